"""Sharing a folder with a desktop that runs. Light to import, for `deskhand call` and a keeper."""

from dataclasses import dataclass

from deskhand.ipc.protocol import Message


@dataclass(frozen=True)
class AddShare(Message[None]):
    """First to the keeper, which mounts it. Then to the desktop, which only notes it."""

    folder: str
    read_only: bool
