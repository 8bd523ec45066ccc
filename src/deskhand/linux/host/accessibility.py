"""The session's accessibility switch, which the session saves. It is on only while we run."""

from pathlib import Path

from deskhand.linux.atspi import switch


async def turn_on(session_address: str, note: Path) -> None:
    if not await switch.is_on(session_address):
        note.touch()
        await switch.turn(session_address, True)


async def put_back(session_address: str, note: Path) -> None:
    """Unless a screen reader has come to depend on it meanwhile."""
    if note.exists():
        if not await switch.screen_reader_is_on(session_address):
            await switch.turn(session_address, False)
        note.unlink()
