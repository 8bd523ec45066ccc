"""Shells on real terminals. One lasts until it ends or is closed, whoever watches."""

import asyncio
import codecs
import os
import secrets
import signal
import termios
import time
from contextlib import suppress
from pathlib import Path

import psutil

from deskhand.backend.session import RunningJob
from deskhand.daemon.workspace.scrollback import Scrollback
from deskhand.daemon.workspace.shell import Shell
from deskhand.errors import Code, NotThere, Unavailable
from deskhand.ipc import protocol
from deskhand.ipc.messages import RunningTerminal, TerminalOutput
from deskhand.ipc.relay import CHUNK_BYTES

MOST_TERMINALS = 16
_MOST_UNSENT_BYTES = 2**20
_VARIABLES = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}


class Terminal:
    def __init__(self, shell: Shell, cols: int, rows: int) -> None:
        self.id = secrets.token_hex(6)
        self.created_at = time.time_ns() // 1_000_000
        self.program = shell.session.environment.get("SHELL", "")
        if not os.access(self.program, os.X_OK) or self.program.endswith(("nologin", "false")):
            self.program = "bash"
        self.scrollback = Scrollback()
        self.viewers: set[asyncio.StreamWriter] = set()
        self._ours, theirs = os.openpty()
        try:
            self.resize(cols, rows)
            self._process, self._ended = shell.start([self.program], _VARIABLES, theirs)
        except BaseException:
            os.close(self._ours)
            raise
        finally:
            os.close(theirs)
        os.set_blocking(self._ours, False)
        self._unsent = b""
        self.life = asyncio.create_task(self._live())

    def type(self, text: str) -> None:
        if len(self._unsent) < _MOST_UNSENT_BYTES:
            self._unsent += text.encode()
        self._send()

    def resize(self, cols: int, rows: int) -> None:
        termios.tcsetwinsize(self._ours, (rows, cols))

    @property
    def is_busy(self) -> bool:
        with suppress(psutil.Error):
            return bool(psutil.Process(self._process.pid).children())
        return False

    @property
    def in_foreground(self) -> str:
        with suppress(OSError, psutil.Error):
            return psutil.Process(os.tcgetpgrp(self._ours)).name()
        return Path(self.program).name

    def is_its_shell(self, job: RunningJob) -> bool:
        """Not once `exec` has made another program of it."""
        return (job.pid, job.command) == (self._process.pid, [self.program])

    def redraw(self) -> None:
        """A full-screen program may have drawn its frame before the scrollback begins."""
        with suppress(OSError):
            if (group := os.tcgetpgrp(self._ours)) > 0 and group != self._process.pid:
                os.killpg(group, signal.SIGWINCH)

    def _send(self) -> None:
        loop = asyncio.get_running_loop()
        with suppress(BlockingIOError):
            self._unsent = self._unsent[os.write(self._ours, self._unsent) :]
        if self._unsent:
            loop.add_writer(self._ours, self._send)
        else:
            loop.remove_writer(self._ours)

    async def _live(self) -> None:
        """Cancelling it hangs up."""
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        try:
            while data := await self._read():
                self.scrollback.add(text := decoder.decode(data))
                self._tell(TerminalOutput(text))
                # So that a flood of output waits for its viewers, and Ctrl-C shows at once.
                await asyncio.gather(*(v.drain() for v in self.viewers), return_exceptions=True)
            await asyncio.wait([self._ended])
        finally:
            asyncio.get_running_loop().remove_writer(self._ours)
            os.close(self._ours)
            self._ours = -1
            self._tell(TerminalOutput(exit_code=self._process.returncode))
            for viewer in self.viewers:
                viewer.close()

    async def _read(self) -> bytes:
        """Nothing once the shell has ended, even if a program that it left holds the terminal."""
        loop = asyncio.get_running_loop()
        readable: asyncio.Future[None] = loop.create_future()
        loop.add_reader(self._ours, readable.cancel)  # Unlike a result, that may come twice.
        try:
            await asyncio.wait([readable, self._ended], return_when=asyncio.FIRST_COMPLETED)
        finally:
            loop.remove_reader(self._ours)
        with suppress(OSError):
            return os.read(self._ours, CHUNK_BYTES)
        return b""

    def _tell(self, output: TerminalOutput) -> None:
        line = protocol.encode(output)
        for viewer in self.viewers:
            viewer.write(line)


class Terminals:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.by_id: dict[str, Terminal] = {}

    def open(self, cols: int, rows: int) -> Terminal:
        if len(self.by_id) >= MOST_TERMINALS:
            unwatched = (t for t in self.by_id.values() if not (t.viewers or t.is_busy))
            if not (oldest := next(unwatched, None)):
                raise Unavailable(
                    f"{MOST_TERMINALS} terminals are in use here.",
                    "Close one first.",
                )
            oldest.life.cancel()
        terminal = Terminal(self._shell, cols, rows)
        self.by_id[terminal.id] = terminal
        terminal.life.add_done_callback(lambda _: self.by_id.pop(terminal.id))
        return terminal

    def describe(self) -> list[RunningTerminal]:
        return [
            RunningTerminal(t.id, t.program, t.in_foreground, bool(t.viewers), t.created_at)
            for t in self.by_id.values()
        ]

    def find(self, terminal_id: str) -> Terminal:
        if terminal_id not in self.by_id:
            raise NotThere(Code.INVALID_ARGUMENT, "That terminal has ended.")
        return self.by_id[terminal_id]
