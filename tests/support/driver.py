"""Calls tools as a model would, and looks behind them as a model could not."""

import json
import re
import shlex
import sys
from pathlib import Path

import psutil
import pytest

from deskhand.config.paths import DesktopPaths
from deskhand.environments import local
from deskhand.errors import ToolError
from deskhand.ipc import protocol
from deskhand.ipc.messages import RunCommand
from support.waiting import eventually

DESKHAND = str(Path(sys.executable).with_name("deskhand"))
CALLS_ON_A_WINDOW = [
    ("read_screen_ax", {}),
    ("read_screen_ax", {"query": "a"}),
    ("computer_use_screenshot", {}),
    ("get_active_app_context", {}),
    ("perform", {"x": 5, "y": 5}),
    ("perform_sequence", {"steps": [{"shortcut": "enter"}]}),
    ("scroll", {}),
    ("wait", {"until": "a"}),
    ("wait", {"milliseconds": 1}),
]


def element(text, name, role=r"\w+", nth=0):
    """The ID on the line with this name."""
    words, ending = re.fullmatch(r'(.*?)(\.*")', json.dumps(name, ensure_ascii=False)).groups()
    access_key = r"(?:\([A-Z]\))?"  # As a Japanese label has.
    named = f" {re.escape(words)}{access_key}{re.escape(ending)}" if name else r'\b(?! ")'
    found = re.findall(rf"^[+~ ]*{role}{named}.*@(\w+)$", text, re.MULTILINE)
    assert len(found) > nth, f"no {role} {name!r} in:\n{text}"
    return found[nth]


def window_id(text):
    return re.search(r"(?:Stable Window ID:|windowID) (\d+/\d+)", text)[1]


def pid_in(text):
    """As the desktop sees it. A confined one has process IDs of its own."""
    return int(window_id(text).partition("/")[0])


def read_journal(home, app):
    """All that a fixture app has reported, in order."""
    path = home / f"{app}.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


def last_reports(journal):
    return {key: value for entry in journal for key, value in entry.items()}


class Driver:
    """`send(tool, arguments)` returns a Reply or raises ToolError."""

    def __init__(self, send, name="main"):
        self.send = send
        self.name = name
        self.home = DesktopPaths(name).home
        self.workspace = DesktopPaths(name).workspace

    def call(self, tool, **arguments):
        return self.send(tool, arguments).text

    def fails(self, code, tool, **arguments):
        """The message of the error that this call must end in."""
        with pytest.raises(ToolError) as caught:
            self.call(tool, **arguments)
        assert caught.value.code == code, caught.value
        return caught.value.message

    def open(self, app):
        return self.call("open_app", bundleId=app)

    def read(self, **arguments):
        return self.call("read_screen_ax", **arguments)

    def do(self, action, element_id=None, **arguments):
        return self.call("perform", action=action, elementID=element_id, **arguments)

    def follow(self, reply, text):
        """That reply and those of waits, until one has the text: an app may be slow."""
        replies = [reply]

        def has_come():
            if text not in replies[-1]:
                replies.append(self.call("wait", milliseconds=100))
            return text in replies[-1]

        eventually(has_come)
        return "\n".join(replies)

    def journal(self, app):
        return read_journal(self.home, app)

    def state(self, app):
        return last_reports(self.journal(app))

    def kill_apps(self):
        def have_gone():
            listing = self.call("list_windows")
            if pids := re.findall(r"^    PID: (\d+)$", listing, re.MULTILINE):
                self.shell(f"kill -KILL {' '.join(pids)}; true")
            return "(0 total)" in listing

        eventually(have_gone)

    def process(self):
        self.call("list_windows")
        (status,) = (each for each in local.list_desktops() if each.name == self.name)
        assert status.pid, "it has no process"
        return psutil.Process(status.pid)

    def shell(self, line):
        """Runs a command on the desktop and in its home, behind the tools' backs."""
        request = protocol.request_line(RunCommand(f"cd; {line}", 60), 1)
        with local.attach(self.name).socket as connection, connection.makefile("rb") as lines:
            connection.settimeout(None)
            connection.sendall(request)
            verdict, _, output = protocol.answer_in(json.loads(lines.readline())).partition("\n")
        assert verdict == "Exit status 0.", f"{verdict} {output}"
        return output

    def run(self, *command):
        return self.shell(shlex.join(command))

    def start(self, *command, title):
        """Starts an app, and returns its process ID on the desktop."""
        pid = self.shell(f"{shlex.join(command)} &>/dev/null & echo $!")
        eventually(lambda: title in self.call("list_windows"))
        return int(pid)
