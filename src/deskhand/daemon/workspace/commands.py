"""Shell commands, in the foreground or the background, with deadlines and bounded output."""

import asyncio
import itertools
import os
import signal
from contextlib import suppress

from deskhand.daemon.workspace.shell import Shell
from deskhand.errors import Code, ToolError, Unavailable
from deskhand.ipc.relay import CHUNK_BYTES

MOST_IN_BACKGROUND = 16
_HEAD_BYTES, _TAIL_BYTES = 4000, 8000
_FIRST_OUTPUT_SECONDS = 2
_GRACE_SECONDS = 2
_PLAIN_OUTPUT = {"TERM": "dumb", "NO_COLOR": "1", "PYTHONUNBUFFERED": "1"}


class _Command:
    def __init__(self, shell: Shell, line: str) -> None:
        self._pipe, writer = os.pipe()
        try:
            self.process, self.ended = shell.start(["bash", "-c", line], _PLAIN_OUTPUT, writer)
        except BaseException:
            os.close(self._pipe)
            raise
        finally:
            os.close(writer)
        self._head, self._tail, self._unread = b"", b"", 0
        os.set_blocking(self._pipe, False)
        asyncio.get_running_loop().add_reader(self._pipe, self._take_output)

    async def wait(self, seconds: float) -> bool:
        return bool((await asyncio.wait([self.ended], timeout=seconds))[0])

    async def stop(self) -> None:
        self.signal(signal.SIGTERM)
        await self.wait(_GRACE_SECONDS)
        self.signal(signal.SIGKILL)
        await self.wait(_GRACE_SECONDS)

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, number)

    def report(self, verdict: str) -> str:
        """With the output since the last report."""
        self._take_output()
        left_out = self._unread - len(self._head) - len(self._tail)
        gap = b"\n(%d bytes left out. Send the output to a file for all of it.)\n" % left_out
        output = self._head + (gap if left_out else b"") + self._tail
        self._head, self._tail, self._unread = b"", b"", 0
        return f"{verdict}\n{output.decode(errors='replace')}".rstrip()

    @property
    def ending(self) -> str:
        status = self.process.returncode
        return f"Ended by signal {-status}." if status < 0 else f"Exit status {status}."

    def _take_output(self) -> None:
        if self._pipe < 0:
            return
        with suppress(BlockingIOError):
            if not (data := os.read(self._pipe, CHUNK_BYTES)):
                asyncio.get_running_loop().remove_reader(self._pipe)
                os.close(self._pipe)
                self._pipe = -1
            room = _HEAD_BYTES - len(self._head)
            self._head += data[:room]
            self._tail = (self._tail + data[room:])[-_TAIL_BYTES:]
            self._unread += len(data)


class Commands:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._background: dict[str, _Command] = {}
        self._numbers = itertools.count(1)

    @property
    def running(self) -> list[str]:
        return [name for name, command in self._background.items() if not command.ended.done()]

    async def run(self, line: str, seconds: float) -> str:
        command = _Command(self._shell, line)
        try:
            if await command.wait(seconds):
                return command.report(command.ending)
        except asyncio.CancelledError:
            command.signal(signal.SIGKILL)
            raise
        await command.stop()
        return command.report(
            f"Stopped after {seconds:g} s. Raise timeoutSeconds, or run it in the background."
        )

    async def start(self, line: str) -> str:
        if len(running := self.running) >= MOST_IN_BACKGROUND:
            raise Unavailable(f"These run already: {', '.join(running)}.", "Stop one first.")
        for name in list(self._background)[: -4 * MOST_IN_BACKGROUND]:
            if name not in running:
                del self._background[name]
        name = f"p{next(self._numbers)}"
        self._background[name] = _Command(self._shell, line)
        return await self.check(name, _FIRST_OUTPUT_SECONDS)

    async def check(self, name: str, seconds: float) -> str:
        command = self._find(name)
        has_ended = await command.wait(seconds)
        return command.report(command.ending if has_ended else f"Running as processId {name}.")

    async def stop(self, name: str) -> str:
        if not (command := self._find(name)).ended.done():
            await command.stop()
        return await self.check(name, 0)

    def close(self) -> None:
        for name in self.running:
            self._background[name].signal(signal.SIGTERM)

    def _find(self, name: str) -> _Command:
        if name not in self._background:
            raise ToolError(
                Code.INVALID_ARGUMENT,
                f"There is no such process. Running: {', '.join(self.running) or 'none'}.",
            )
        return self._background[name]
