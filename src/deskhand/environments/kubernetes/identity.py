"""The secret from which a Gateway derives its label, and its pods' names and keys."""

import hmac
import os
import re
import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from deskhand.config.paths import database_file
from deskhand.errors import Unavailable
from deskhand.ipc.pod_link import LinkKeys

_FORMAT = "1"


class LinkEnds(NamedTuple):
    gateway: LinkKeys
    pod: LinkKeys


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

    def link(self, nonce: str) -> LinkEnds:
        """The same each time, so that a Gateway which restarts has nothing more to keep."""
        our_key, ours = self._certified("gateway", nonce)
        its_key, its = self._certified("pod", nonce)
        return LinkEnds(LinkKeys(our_key + ours, its), LinkKeys(its_key + its, ours))

    def _certified(self, end: str, nonce: str) -> tuple[str, str]:
        """A private key, and a certificate of it that no wrong clock can outdate."""
        key = Ed25519PrivateKey.from_private_bytes(self._derive(f"link {end} {nonce}"))
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, end)])
        certificate = x509.CertificateBuilder(
            issuer_name=name,
            subject_name=name,
            public_key=key.public_key(),
            serial_number=1,
            not_valid_before=datetime(1970, 1, 1, tzinfo=UTC),
            not_valid_after=datetime(9999, 12, 31, tzinfo=UTC),
        ).sign(key, None)
        private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        return private.decode(), certificate.public_bytes(Encoding.PEM).decode()

    def _derive(self, purpose: str) -> bytes:
        return hmac.digest(self.secret, purpose.encode(), "sha256")
