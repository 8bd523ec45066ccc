"""Keeps the layout of the agent's keyboard the same as the person's.

An app that is being worked loads the agent's keymap, and goes on using it for the person's keys.
"""

import asyncio
import subprocess

from deskhand.errors import Unavailable
from deskhand.linux.x11.display import Display
from deskhand.linux.x11.keymap import read_keymap
from deskhand.linux.x11.second_seat import SecondSeat


async def copy_layout(persons: Display, seat: SecondSeat) -> None:
    if _first_levels(persons) != _first_levels(seat.display):
        await asyncio.to_thread(_copy, persons.name, (seat.test_keyboard, seat.keyboard))


def _first_levels(display: Display) -> list[list[int]]:
    return [keysyms[:4] for keysyms in read_keymap(display).values()]


def _copy(display: str, devices: tuple[int, ...]) -> None:
    def xkbcomp(*arguments: str, layout: bytes = b"") -> bytes:
        command = ("xkbcomp", "-w", "0", *arguments)
        return subprocess.run(command, input=layout, capture_output=True, timeout=10).stdout

    try:
        layout = xkbcomp("-xkb", display, "-")
        for device in devices:
            xkbcomp("-i", str(device), "-", display, layout=layout)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unavailable(f"xkbcomp, from the x11-xkb-utils package, failed: {error}.") from None
