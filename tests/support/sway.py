"""A person's own Wayland session, under headless sway. None of this uses Deskhand's code."""

import json
import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from deskhand.linux import locales
from support.driver import last_reports, read_journal
from support.person import make_x_socket_folder
from support.waiting import eventually

APPS = Path(__file__).parent.with_name("fixtures") / "apps"
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_NO_HARDWARE = {
    "WLR_BACKENDS": "headless",
    "WLR_RENDERER": "pixman",
    "WLR_LIBINPUT_NO_DEVICES": "1",
}
# Tabs, so that the person's window covers every other.
_CONFIG = """
output * resolution 1440x900
workspace_layout tabbed
swaybg_command -
xwayland {xwayland}
exec {let_in}env > "$XDG_RUNTIME_DIR/.env" && mv "$XDG_RUNTIME_DIR/.env" "$XDG_RUNTIME_DIR/env"
"""


class SwaySession:
    def __init__(self, home, xwayland=True):
        self.home = home
        runtime = home / "run"
        runtime.mkdir(mode=0o700, parents=True)
        self.environment = {
            **locales.variables(),
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(runtime),
            "XDG_SESSION_TYPE": "wayland",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={runtime / 'bus'}",
            "GSK_RENDERER": "cairo",
            "GIO_USE_VFS": "local",
            "QT_QPA_PLATFORM": "wayland",
        }
        self._processes = []
        self._folder = Path(tempfile.mkdtemp(prefix="sway-"))
        try:
            self._start_sway(xwayland)
            self._log_in(runtime)
        except BaseException:
            self.close()
            raise

    def _start_sway(self, xwayland):
        """It refuses to be root, so root runs it as nobody, and visits."""
        make_x_socket_folder()
        as_user = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            as_user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        config = self._folder / "config"
        let_in = "xhost +si:localuser:root && " if as_user and xwayland else ""
        config.write_text(
            _CONFIG.format(xwayland="force" if xwayland else "disable", let_in=let_in)
        )
        config.chmod(0o644)
        own = {"PATH": os.defpath, "HOME": str(self._folder), "XDG_RUNTIME_DIR": str(self._folder)}
        self.sway = subprocess.Popen(
            ["sway", "--config", config], env=own | _NO_HARDWARE, cwd="/", **as_user, **_QUIET
        )
        self._processes.append(self.sway)
        told = self._folder / "env"
        eventually(lambda: told.exists() or self.sway.poll() is not None)
        assert told.exists(), "sway did not start"
        variables = dict(line.split("=", 1) for line in told.read_text().splitlines())
        self.environment["WAYLAND_DISPLAY"] = str(self._folder / variables["WAYLAND_DISPLAY"])
        self.environment |= {n: variables[n] for n in ("SWAYSOCK", "DISPLAY") if n in variables}

    def _log_in(self, runtime):
        address = "--address=" + self.environment["DBUS_SESSION_BUS_ADDRESS"]
        self.start("dbus-daemon", "--session", "--nofork", address)
        eventually((runtime / "bus").exists)
        self._plug_in_keyboard()  # With none, no app has the focus.
        self.editor = self.start("/usr/bin/python3", "-B", str(APPS / "persons_editor.py")).pid
        eventually(lambda: self.focused() == self.editor)

    def _plug_in_keyboard(self):
        def count():
            return len(json.loads(self.run("swaymsg", "-t", "get_inputs")))

        before = count()
        self.start("wtype", "-", stdin=subprocess.PIPE)
        eventually(lambda: count() > before)

    def close(self):
        for process in reversed(self._processes):
            children = []
            with suppress(psutil.Error):
                children = psutil.Process(process.pid).children(recursive=True)
            # Sway is asked, so that it removes XWayland's socket.
            process.terminate() if process.args[0] == "sway" else process.kill()
            process.communicate()
            for child in children:
                with suppress(psutil.Error):
                    child.kill()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self, *command, variables=None, **options):
        environment = self.environment | (variables or {})
        process = subprocess.Popen(command, env=environment, cwd=self.home, **_QUIET, **options)
        self._processes.append(process)
        return process

    def open(self, *command, **variables):
        """The person starts an app, then goes back to the editor."""
        if command[0].endswith(".py"):
            command = ("/usr/bin/python3", "-B", str(APPS / command[0]), *command[1:])
        before = {window["id"] for window in self.windows()}
        process = self.start(*command, variables=variables)
        eventually(lambda: {window["id"] for window in self.windows()} - before)
        self.come_back()
        return process

    def run(self, *command):
        return subprocess.check_output(command, env=self.environment, text=True, timeout=30)

    def come_back(self):
        self.run("swaymsg", f"[pid={self.editor}] focus")

    def windows(self):
        pending, found = [json.loads(self.run("swaymsg", "-t", "get_tree"))], []
        while pending:
            node = pending.pop()
            pending += node["nodes"] + node["floating_nodes"]
            found += [node] if "pid" in node else []
        return found

    def focused(self):
        """The process whose window has the keyboard."""
        return next((window["pid"] for window in self.windows() if window["focused"]), None)

    def is_undisturbed(self):
        """The person presses a key too: a popup's grab would take it, with the focus unmoved."""
        assert self.focused() == self.editor
        before = len(self.journal("persons-editor"))
        self.run("wtype", "k")
        # That keyboard has gone and left the seat no keymap, on which a new Chromium crashes.
        self._plug_in_keyboard()
        return eventually(lambda: self.journal("persons-editor")[before:]) == [{"key": "k"}]

    def journal(self, app):
        return read_journal(self.home, app)

    def state(self, app):
        return last_reports(self.journal(app))
