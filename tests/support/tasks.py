"""Runs tasks against a scripted model: through the API, or as the real command."""

import asyncio
import os
import pty
import signal
import subprocess
import termios
from contextlib import contextmanager

import deskhand
from support.driver import DESKHAND
from support.model_server import ModelServer


def pursue(goal="Do it.", ask=None, **settings):
    """The outcome, and the progress messages."""
    progress = []

    async def note(each):
        progress.append(each.message)

    async def task():
        async with deskhand.connect(**settings) as desktop:
            return await desktop.computer_use_task(goal, on_progress=note, ask=ask)

    return asyncio.run(task()), progress


def play(script, **options):
    """The outcome, the progress messages, and the requests that the model got."""
    with ModelServer(script) as server:
        outcome, progress = pursue(model="scripted", model_url=server.url, **options)
    return outcome, progress, server.requests


def command(*arguments):
    return subprocess.run(
        [DESKHAND, *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )


@contextmanager
def started(*arguments, **streams):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A test run in the background ignores SIGINT, and its children would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        process = subprocess.Popen([DESKHAND, *arguments], text=True, **(pipes | streams))
    finally:
        signal.signal(signal.SIGINT, inherited)
    with process:
        try:
            yield process
        finally:
            process.kill()


class Terminal:
    """The person's side of one."""

    def __init__(self, keyboard):
        self._keyboard = keyboard
        self.shown = b""

    def wait_for(self, text):
        start = len(self.shown)
        while text.encode() not in self.shown[start:]:
            self.shown += os.read(self._keyboard, 1000)

    def answer(self, question, text):
        self.wait_for(question)
        os.write(self._keyboard, f"{text}\n".encode())


@contextmanager
def attended(*arguments):
    """The command and its terminal. In a session of its own, it cannot reach the tester's."""
    keyboard, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    try:
        with started(*arguments, stdin=terminal, stderr=terminal, start_new_session=True) as run:
            os.close(terminal)
            yield run, Terminal(keyboard)
    finally:
        os.close(keyboard)
