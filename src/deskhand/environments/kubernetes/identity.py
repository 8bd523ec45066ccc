"""The secret from which a Gateway derives its label, and its pods' names and credentials."""

import hmac
import os
import re
import secrets
from dataclasses import dataclass, field

from deskhand.config.paths import database_file
from deskhand.errors import Unavailable

_FORMAT = "1"


@dataclass(frozen=True)
class Identity:
    secret: bytes = field(repr=False)

    @classmethod
    def load(cls) -> "Identity":
        path = database_file().with_name("pods.key")
        try:
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                with draft.open("w") as file:
                    print(_FORMAT, secrets.token_hex(32), file=file, flush=True)
                    os.fsync(file)
                draft.replace(path)
            text = path.read_text(errors="replace")
        except OSError as error:
            raise Unavailable(f"{path} cannot be used: {error.strerror}.") from None
        if not (found := re.fullmatch(rf"{_FORMAT} ([0-9a-f]{{64}})\s*", text)):
            raise Unavailable(f"{path} is not a key of format {_FORMAT}.")
        return cls(bytes.fromhex(found[1]))

    @property
    def label(self) -> str:
        return self._derive("label").hex()[:16]

    def pod_name(self, name: str) -> str:
        """Also its home's. A desktop's name may hold what a pod's may not."""
        plain = re.sub("[^a-z0-9]", "-", name.lower())
        return f"deskhand-{plain}-{self._derive(f'name {name}').hex()[:10]}"

    def credential(self, nonce: str) -> bytes:
        return self._derive(f"credential {nonce}")

    def _derive(self, purpose: str) -> bytes:
        return hmac.digest(self.secret, purpose.encode(), "sha256")
