"""The same calls through every way in, beside the desktop's own socket."""

import asyncio
import http.client
import itertools
import json
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, closing, contextmanager
from functools import partial
from typing import Any

from websockets.sync.client import connect

import deskhand
from benchmarks import workloads
from benchmarks.contenders import DESKHAND, MCP_GREETING, Answer
from benchmarks.crowd import new_token, sign_in
from benchmarks.stage import Stage
from benchmarks.timing import Row, Samples, require
from deskhand.config.settings import config_file
from deskhand.environments import local
from deskhand.reply import Reply

Call = Callable[[str, dict[str, Any]], Answer]

_SETTINGS = """
max_steps = 40
allowed_apps = ["*"]
blocked_apps = ["gimp", "thunderbird"]

[profiles.spare]
start_seconds = 30
"""


def measure(stage: Stage, runs: int) -> Iterator[Row]:
    config_file().write_text(_SETTINGS)
    stage.page = workloads.catalogue(5_000)
    stage.ours.call("open_urls", urls=[stage.url])
    window = re.findall(r"Stable Window ID: (\S+)", stage.ours.call("list_windows").text)[0]
    works: dict[str, tuple[str, dict[str, Any], str]] = {
        "List the windows": ("list_windows", {}, "Catalogue"),
        "A long read": ("read_screen_ax", {"windowID": window, "scope": "all"}, "Buy 100"),
        "A screenshot": ("computer_use_screenshot", {"windowID": window}, ""),
    }
    with _served() as (address, token):
        ways: dict[str, Call] = {
            "`deskhand call`": _by_command,
            "MCP": lambda tool, arguments: stage.ours.call(tool, **arguments),
            "Python API": stage.enter_context(_by_api()),
            "Gateway": stage.enter_context(_by_gateway(address, token)),
            "Gateway's MCP": _by_http(address, token),
        }
        for (work, (tool, arguments, wanted)), (way, call) in itertools.product(
            works.items(), ways.items()
        ):
            trial = partial(_time, tool, arguments, wanted)
            ours, bare = Samples(), Samples()
            trial(call, Samples())
            for _ in range(runs):
                trial(call, ours)
                trial(_by_socket, bare)
            yield Row(work, way, ours, bare, remark="The desktop's socket", is_baseline=True)


def _time(tool: str, arguments: dict[str, Any], wanted: str, call: Call, samples: Samples) -> None:
    with samples.timing():
        answer = call(tool, arguments)
    require(wanted in answer.text if wanted else answer.image, f"{tool} gave: {answer.text}")


def _answer(reply: Reply) -> Answer:
    return Answer(reply.text, "a picture" if reply.image else "")


def _by_socket(tool: str, arguments: dict[str, Any]) -> Answer:
    return _answer(local.call_once("main", tool, arguments))


def _by_command(tool: str, arguments: dict[str, Any]) -> Answer:
    text = subprocess.check_output([DESKHAND, "call", tool, json.dumps(arguments)], text=True)
    return Answer(text, text.partition("\nimage: ")[2])


@contextmanager
def _by_api() -> Iterator[Call]:
    with asyncio.Runner() as loop:
        stack = AsyncExitStack()
        desktop = loop.run(stack.enter_async_context(deskhand.connect()))
        try:
            yield lambda tool, arguments: _answer(loop.run(desktop.call(tool, arguments)))
        finally:
            loop.run(stack.aclose())


@contextmanager
def _served() -> Iterator[tuple[str, str]]:
    """Its host and port, and a token."""
    token, command = new_token(), [DESKHAND, "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield re.findall(r"http://(\S+)\.", server.stdout.readline())[0], token
        finally:
            server.kill()


@contextmanager
def _by_gateway(address: str, token: str) -> Iterator[Call]:
    with connect(f"ws://{address}", proxy=None, compression=None, max_size=None) as socket:

        def ask(method: str, **params: object) -> Any:
            socket.send(json.dumps({"type": "req", "id": "1", "method": method, "params": params}))
            while "id" not in (frame := json.loads(socket.recv())):
                pass
            require(frame["ok"] and frame["payload"].get("ok", True), str(frame))
            return frame["payload"]

        ask("connect", **sign_in(token))
        yield lambda tool, arguments: Answer.of(
            ask("tools.invoke", name=tool, args=arguments)["output"]
        )


def _by_http(address: str, token: str) -> Call:
    headers = {
        "Authorization": f"Bearer {token}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
    }

    def send(**frame: object) -> str:
        with closing(http.client.HTTPConnection(address)) as connection:
            body = json.dumps({"jsonrpc": "2.0", **frame}).encode()
            connection.request("POST", "/mcp", body, headers)
            response = connection.getresponse()
            if session := response.getheader("Mcp-Session-Id"):
                headers["Mcp-Session-Id"] = session
            return response.read().decode()

    def call(tool: str, arguments: dict[str, Any]) -> Answer:
        events = send(id=1, method="tools/call", params={"name": tool, "arguments": arguments})
        return Answer.of(json.loads(events.rpartition("\ndata: ")[2])["result"])

    send(id=0, method="initialize", params=MCP_GREETING)
    send(method="notifications/initialized")
    return call
