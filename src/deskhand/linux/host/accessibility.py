"""The session's accessibility switch, which the session saves. It is on only while we run."""

from pathlib import Path

from deskhand.linux.atspi import status


async def turn_on(session_address: str, note: Path) -> None:
    if not await status.is_on(session_address):
        note.touch()
        await status.turn(session_address, True)


async def put_back(session_address: str, note: Path) -> None:
    """Unless a screen reader has come to depend on it meanwhile."""
    if note.exists():
        if not await status.screen_reader_is_on(session_address):
            await status.turn(session_address, False)
        note.unlink()
