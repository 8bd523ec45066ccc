"""`ui.command` on a busy Gateway, beside an echo on a bare server that is as busy."""

import asyncio
import gc
import itertools
import json
import random
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.contenders import DESKHAND
from benchmarks.stage import scratch_home
from benchmarks.timing import Row, Samples, require
from deskhand.config.secrets import OWNER

CROWD = "`ui.command`, 99th percentile"
_CONNECTIONS, _TURNS, _CHUNKS_A_SECOND = 500, 50, 20
_COMMANDS, _PAUSE_SECONDS, _ROUNDS = 500, 0.004, 5
_CHUNK = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "stream"}


def measure() -> Iterator[Row]:
    with scratch_home():
        token = new_token()
        ours, bare = Samples(), Samples()
        gc.disable()  # The pauses of this process would count against both servers.
        for _ in range(_ROUNDS):
            ours.values.append(asyncio.run(_round(token)))
            bare.values.append(asyncio.run(_round(None)))
        gc.enable()
    yield Row(CROWD, "an echo on the same stack", ours, bare, is_baseline=True)


def new_token() -> str:
    """The owner's, whose environment is the desktop that commands use."""
    return str(
        json.loads(subprocess.check_output([DESKHAND, "user", "add", OWNER, "--json"]))["token"]
    )


def sign_in(token: str | None) -> dict[str, object]:
    return {
        "minProtocol": 4,
        "maxProtocol": 4,
        "client": {"id": "benchmark", "version": "1", "platform": "linux", "mode": "cli"},
        "scopes": ["operator.write"],
        "caps": ["ui-commands"],
        "auth": {"token": token},
    }


class _Client:
    def __init__(self, connection: ClientConnection) -> None:
        self.words = 0
        self._connection = connection
        self._numbers = itertools.count()
        self._answers: asyncio.Queue[dict[str, Any]] = asyncio.Queue()

    async def listen(self) -> None:
        async for text in self._connection:
            if "id" in (frame := json.loads(text)):
                self._answers.put_nowait(frame)
            elif frame["event"] == "chat":
                self.words += frame["payload"].get("deltaText", "").count(" ")

    async def call(self, method: str, **params: object) -> None:
        frame = {"type": "req", "id": str(next(self._numbers)), "method": method, "params": params}
        await self._connection.send(json.dumps(frame))
        require((answer := await self._answers.get())["ok"], str(answer))


async def _round(token: str | None) -> float:
    """With no token, on the bare server."""
    async with AsyncExitStack() as stack:
        url = await stack.enter_async_context(_served(is_bare=not token))
        clients = [await _join(url, token, stack) for _ in range(_CONNECTIONS)]
        for client in (talkers := clients[:_TURNS]):
            key = f"chat-{time.time_ns()}"
            await client.call("chat.send", sessionKey=key, message="Talk", idempotencyKey=key)
        while not all(each.words > _CHUNKS_A_SECOND for each in talkers):
            await asyncio.sleep(0.05)
        words, start, times = sum(each.words for each in talkers), time.perf_counter(), []
        for client in itertools.islice(itertools.cycle(clients), _COMMANDS):
            await asyncio.sleep(_PAUSE_SECONDS)
            sent = time.perf_counter()
            await client.call("ui.command", command={"kind": "sidebar", "visible": True})
            times.append(1000 * (time.perf_counter() - sent))
        rate = (sum(each.words for each in talkers) - words) / (time.perf_counter() - start)
        require(rate > 0.85 * _TURNS * _CHUNKS_A_SECOND, f"Only {rate:.0f} chunks a second came.")
    return statistics.quantiles(times, n=100)[-1]


async def _join(url: str, token: str | None, stack: AsyncExitStack) -> _Client:
    while True:
        with suppress(ConnectionRefusedError):
            connection = await connect(url, proxy=None, compression=None)
            break
        await asyncio.sleep(0.05)
    client = _Client(connection)
    stack.callback(connection.transport.abort)
    stack.callback(asyncio.create_task(client.listen()).cancel)
    await client.call("connect", **sign_in(token))
    return client


@asynccontextmanager
async def _served(is_bare: bool) -> AsyncIterator[str]:
    model = await asyncio.start_server(_stream_for_ever, "127.0.0.1", 0)
    model_port = model.sockets[0].getsockname()[1]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    command = [DESKHAND, "serve", "--no-open", "--port", port, "--model", "stream"]
    command += ["--model-url", f"http://127.0.0.1:{model_port}/v1"]
    if is_bare:
        command = [sys.executable, "-m", "benchmarks.bare_server", port, str(model_port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            yield f"ws://127.0.0.1:{port}"
        finally:
            server.kill()
            model.close()


async def _stream_for_ever(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    chunk = json.dumps(_CHUNK | {"choices": [{"index": 0, "delta": {"content": "word "}}]})
    with suppress(OSError, EOFError, asyncio.CancelledError):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        while True:
            writer.write(f"data: {chunk}\n\n".encode())
            await writer.drain()
            await asyncio.sleep(random.uniform(0.5, 1.5) / _CHUNKS_A_SECOND)
    writer.close()
