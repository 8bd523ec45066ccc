"""Talking to the person at the terminal, on standard error."""

import asyncio
import sys
import termios

from deskhand.cli.terminal import printable


async def prompt(question: str) -> str | None:
    termios.tcflush(sys.stdin, termios.TCIFLUSH)  # Keys pressed earlier are no answer.
    say(question, end="")
    # Not in a thread, which would keep the process alive after Ctrl-C.
    loop, has_line = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(sys.stdin, has_line.set)
    try:
        await has_line.wait()
    finally:
        loop.remove_reader(sys.stdin)
    return sys.stdin.buffer.readline().decode(errors="replace").strip() or None


async def confirm(question: str) -> bool:
    return (await prompt(f"{question} [y/N] ") or "").casefold() in ("y", "yes")


def say(text: str, end: str = "\n") -> None:
    print(printable(text), end=end, file=sys.stderr, flush=True)
