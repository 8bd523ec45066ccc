"""The products, each behind MCP on standard input and output, through the same thin client."""

import itertools
import json
import re
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

DESKHAND = str(Path(sys.executable).with_name("deskhand"))
INTO_FOCUS = "type_text into the focus"
MCP_GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}
_QUIET_PEER = {"CUA_DRIVER_RS_TELEMETRY_ENABLED": "false", "CUA_DRIVER_RS_UPDATE_CHECK": "false"}


class WrongResult(Exception):
    pass


class Window(NamedTuple):
    pid: int
    number: int

    def __str__(self) -> str:
        return f"{self.pid}/{self.number}"


class Answer(NamedTuple):
    text: str
    image: str

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> "Answer":
        text = "\n".join(block.get("text", "") for block in result["content"])
        if result.get("isError"):
            raise WrongResult(text)
        return cls(text, "".join(block.get("data", "") for block in result["content"]))


class McpServer:
    """Not the official client, which would validate the peer's larger answers in its time."""

    def __init__(
        self,
        command: list[str],
        environment: Mapping[str, str] | None = None,
        folder: Path | None = None,
    ) -> None:
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=quiet, env=environment, cwd=folder
        )
        self._numbers = itertools.count(1)
        self._ask("initialize", **MCP_GREETING)
        self._send(method="notifications/initialized")

    def call(self, tool: str, /, **arguments: object) -> Answer:
        return Answer.of(self._ask("tools/call", name=tool, arguments=arguments))

    def tools(self) -> list[str]:
        return [tool["name"] for tool in self._ask("tools/list")["tools"]]

    def close(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def _ask(self, method: str, **params: object) -> Any:
        assert self.process.stdout
        self._send(id=(number := next(self._numbers)), method=method, params=params)
        while (frame := json.loads(self.process.stdout.readline())).get("id") != number:
            pass
        if "error" in frame:
            raise WrongResult(frame["error"]["message"])
        return frame["result"]

    def _send(self, **frame: object) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **frame}).encode() + b"\n")
        self.process.stdin.flush()


@dataclass
class Spent:
    """What a job has cost so far."""

    milliseconds: float = 0
    calls: int = 0
    characters: int = 0
    unread: int = 0
    """The characters of what its replies only pointed to, and the solution did not read."""

    transcript: list[str] = field(default_factory=list)

    def call(self, server: McpServer, tool: str, arguments: Mapping[str, object]) -> str:
        self.transcript.append(f"> {tool} {json.dumps(arguments, ensure_ascii=False)}")
        start = time.perf_counter()
        text = server.call(tool, **arguments).text
        took = 1000 * (time.perf_counter() - start)
        self.transcript.append(f"> {took:.0f} ms")
        self.milliseconds += took
        self.calls += 1
        return self.read(text)

    @property
    def all_characters(self) -> int:
        return self.characters + self.unread

    def read(self, text: str) -> str:
        self.transcript.append(text)
        self.characters += len(text)
        return text


@dataclass(frozen=True)
class Act:
    action: str
    """`click`, `fill` or `type`."""

    name: str
    text: str = ""


class Deskhand(McpServer):
    def __init__(self, *flags: str, environment: Mapping[str, str] | None = None) -> None:
        super().__init__([DESKHAND, "mcp", *flags], environment)

    def read(self, window: Window) -> str:
        return self.call("read_screen_ax", windowID=str(window)).text

    def read_whole(self, window: Window) -> str:
        pages = [self.call("read_screen_ax", windowID=str(window), scope="all").text]
        while cursor := re.search(r'cursor "(\w+)"\.$', pages[-1], re.MULTILINE):
            pages.append(self.call("read_screen_ax", cursor=cursor[1]).text)
        return "\n".join(pages)

    def screenshot(self, window: Window) -> str:
        return self.call("computer_use_screenshot", windowID=str(window)).image

    def act(self, read: str, acts: list[Act]) -> str:
        steps = [
            {"action": each.action, "elementID": _find(rf"{_control(each.name)}.*@(\w+)$", read)}
            | ({"text": each.text} if each.text else {})
            for each in acts
        ]
        if len(steps) == 1:
            return self.call("perform", **steps[0]).text
        return self.call("perform_sequence", steps=steps).text


@dataclass(frozen=True)
class Mode:
    """One of the peer's ways to act. Each is tried, and its best counts."""

    delivery: str
    writes_by: str

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.delivery, self.writes_by)))


class Peer(McpServer):
    def __init__(self, desktop_environment: Mapping[str, str]) -> None:
        # The program itself, so that its Python wrapper's memory does not count against it.
        program = files("cua_driver") / "bin" / "cua-driver"
        super().__init__([str(program), "mcp"], {**desktop_environment, **_QUIET_PEER})
        self.call("set_agent_cursor_enabled", enabled=False)  # Its animation takes time.

    def read(self, window: Window, **options: object) -> str:
        options = {"include_screenshot": False, **options}
        return self.call("get_window_state", **_target(window), **options).text

    def read_whole(self, window: Window) -> str:
        return self.read(window, max_elements=100_000, timeout_ms=120_000)

    def screenshot(self, window: Window) -> str:
        options = {"include_accessibility_tree": False, **_target(window)}
        return self.call("get_window_state", **options).image

    def act(self, window: Window, read: str, acts: list[Act], mode: Mode) -> str:
        """`read` is its latest whole read. Unlike ours, the reply does not say what changed."""
        snapshot = _find(r"snapshot_id=(\w+)", read)
        calls: list[tuple[str, dict[str, object]]] = []
        for each in acts:
            row = _find(rf"\[(\d+)\] (?:push |check )?{_control(each.name)}", read)
            tool = "click" if each.action == "click" else mode.writes_by.split()[0]
            text = {"value" if tool == "set_value" else "text": each.text} if each.text else {}
            place = {} if mode.writes_by == INTO_FOCUS else {"element_token": f"{snapshot}:{row}"}
            calls.append((tool, _target(window) | place | text | {"delivery_mode": mode.delivery}))
        if len(calls) == 1:
            return self.call(calls[0][0], **calls[0][1]).text
        steps = [{"tool": tool, "args": arguments} for tool, arguments in calls]
        return self.call("run_steps", steps=steps).text


def _target(window: Window) -> dict[str, int]:
    return {"pid": window.pid, "window_id": window.number}


def _control(name: str) -> str:
    return rf'(?:button|entry|text|box|checkbox) "{re.escape(name)}(?: {re.escape(name)})?"'


def _find(pattern: str, text: str) -> str:
    if not (found := re.search(pattern, text, re.MULTILINE)):
        raise WrongResult(f"Nothing matches {pattern} in:\n{text}")
    return found[1]
