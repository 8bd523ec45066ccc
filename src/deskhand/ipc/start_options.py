"""What is fixed when a desktop starts."""

import json
from typing import NamedTuple

VARIABLE = "DESKHAND_START"
"""Carries them to the keeper."""


class StartOptions(NamedTuple):
    confine: bool = True
    share: tuple[str, ...] = ()
    share_read_only: tuple[str, ...] = ()
    idle_seconds: int = 60

    def encode(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def decode(cls, text: str) -> "StartOptions":
        return cls(**json.loads(text))
