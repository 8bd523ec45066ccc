"""Calls tools as a model would, and looks behind them as a model could not."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from deskhand.environments import local
from deskhand.errors import ToolError
from deskhand.paths import DesktopPaths
from support.waiting import eventually

DESKHAND = str(Path(sys.executable).with_name("deskhand"))
CALLS_ON_A_WINDOW = [
    ("read_screen_ax", {}),
    ("read_screen_ax", {"query": "a"}),
    ("computer_use_screenshot", {}),
    ("perform", {"x": 5, "y": 5}),
    ("perform_sequence", {"steps": [{"shortcut": "enter"}]}),
    ("scroll", {}),
    ("wait", {"until": "a"}),
    ("wait", {"milliseconds": 1}),
]


def element(text, name, role=r"\w+", nth=0):
    """The ID on the line with this name."""
    named = " " + re.escape(json.dumps(name, ensure_ascii=False)) if name else r'\b(?! ")'
    found = re.findall(rf"^[+~ ]*{role}{named}.*@(\w+)$", text, re.MULTILINE)
    assert len(found) > nth, f"no {role} {name!r} in:\n{text}"
    return found[nth]


def window_id(text):
    return re.search(r"(?:Stable Window ID:|windowID) (\d+/\d+)", text)[1]


def pid_in(text):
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

    def journal(self, app):
        return read_journal(self.home, app)

    def state(self, app):
        return last_reports(self.journal(app))

    def kill_apps(self):
        def have_gone():
            listing = self.call("list_windows")
            for pid in re.findall(r"^    PID: (\d+)$", listing, re.MULTILINE):
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(int(pid)).kill()
            return "(0 total)" in listing

        eventually(have_gone)

    def process(self):
        self.call("list_windows")
        (status,) = (each for each in local.list_desktops() if each.name == self.name)
        assert status.pid, "it has no process"
        return psutil.Process(status.pid)

    def environment(self):
        """What apps on this desktop get."""
        (manager,) = (each for each in self.process().children() if each.name() == "openbox")
        return manager.environ()

    def run(self, *command):
        """Runs a program on the desktop, behind Deskhand's back."""
        options = {"env": self.environment(), "cwd": self.home, "text": True, "timeout": 60}
        return subprocess.check_output(command, **options)

    def start(self, *command, title):
        """Starts an app behind Deskhand's back. It ends with the X server."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, env=self.environment(), cwd=self.home, **quiet)
        eventually(lambda: title in self.call("list_windows"))
        return process
