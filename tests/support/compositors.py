"""A person's own session under headless GNOME Shell, Mutter or KWin, in a native window.

It knows the compositor's state only as the person would: by where their keys and pointer arrive.
"""

import itertools
import json
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import xcffib
from xcffib import xproto

from deskhand.errors import ToolError
from support.driver import DESKHAND
from support.person import EDITOR, PersonsSession, make_x_socket_folder
from support.virtual_input import KWinInput, MutterInput
from support.waiting import eventually

_SOCKET = "wayland-test"
_HEADLESS = ["--headless", "--wayland", "--sm-disable", "--virtual-monitor", "1440x900"]
COMPOSITORS = {
    "gnome-shell": ["gnome-shell", *_HEADLESS, "--wayland-display", _SOCKET],
    "mutter-wayland": ["mutter", *_HEADLESS, "--wayland-display", _SOCKET],
    "kwin": [
        *("kwin_wayland", "--virtual", "--xwayland", "--no-lockscreen"),
        *("--width", "1440", "--height", "900", "--socket", _SOCKET),
    ],
}
_X_KEYCODE_OFFSET, _LEFT_BUTTON = 8, 0x110
_START_SECONDS, _ARRIVAL_SECONDS = 120, 3


def install_extension(session):
    session.run(DESKHAND, "extension", "install")


def click_and_lose_focus(host, element_id):
    """A window may get the focus only after the reply, and a later call then says so."""
    with pytest.raises(ToolError) as caught:  # noqa: PT012
        host.do("click", element_id)
        eventually(lambda: not host.call("list_windows"), _ARRIVAL_SECONDS * 5)
    assert caught.value.code == "FOCUS_LOST", caught.value
    return host.read()


class CompositorSession(PersonsSession):
    """Keycodes are X's, as in its base. `stacking` has XWayland's windows and the editor."""

    editor = "editor"

    def __init__(self, home, compositor, prepare=None):
        """`prepare(session)` runs once there is a session bus, before the compositor starts."""
        self._prepare, self._input, self.compositor = prepare, None, None
        self._place = None
        self.keeps_focus = compositor == "kwin" or bool(prepare)
        super().__init__(home, compositor)

    def _log_in(self, name, scale):
        del self.environment["DISPLAY"], self.environment["XAUTHORITY"]
        self.environment |= {
            "XDG_SESSION_TYPE": "wayland",
            "XDG_CURRENT_DESKTOP": {"gnome-shell": "GNOME", "kwin": "KDE"}.get(name, "Mutter"),
            # An empty one, so that no service of this machine hears of the session.
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.home / 'run' / 'system-bus'}",
        }
        self._start_buses()
        if name == "gnome-shell":
            self.run(
                "gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "999"
            )
            self.run(
                "gsettings", "set", "org.gnome.desktop.interface", "enable-hot-corners", "false"
            )
        if self._prepare:
            self._prepare(self)
        self._start_compositor(name)
        self._input = (KWinInput if name == "kwin" else MutterInput)(self.environment)
        self._input.move(700, 500)
        self.tap(50)  # Shift. Until a key is pressed there is no keyboard, and so no focus.
        if name == "gnome-shell":
            self._leave_overview()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        self._editor = self.start("/usr/bin/python3", "-B", str(EDITOR), "--answer", **pipes)
        self.editor_pid = self._editor.pid
        eventually(lambda: self._ask()["active"], _START_SECONDS)
        self._take_selections()
        self.move(700, 850)

    def _start_buses(self):
        empty = self.home / "run" / "system-bus.conf"
        empty.write_text(
            "<busconfig><listen>unix:tmpdir=/tmp</listen><policy context='default'>"
            "<allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/>"
            "</policy></busconfig>"
        )
        for kind, configuration in {
            "SYSTEM": f"--config-file={empty}",
            "SESSION": "--session",
        }.items():
            address = "--address=" + self.environment[f"DBUS_{kind}_BUS_ADDRESS"]
            self._start_reporting(
                ["dbus-daemon", configuration, "--nofork", address, "--print-address"]
            )

    def _start_compositor(self, name):
        make_x_socket_folder()
        program, *flags = COMPOSITORS[name]
        own = ()
        if name == "kwin":
            own = ("KWIN_WAYLAND_NO_PERMISSION_CHECKS=1", "KWIN_COMPOSE=Q")
            # A copy asks for no real-time priority, which containers do not grant.
            program = shutil.copy(shutil.which(program), self.home)
        with (self.home / "compositor.log").open("w") as log:
            self.compositor = self.start("env", *own, program, *flags, stdout=log, stderr=log)
        words = eventually(self._xwaylands_command, _START_SECONDS)
        found = {"WAYLAND_DISPLAY": _SOCKET, "DISPLAY": words[1]}
        if "-auth" in words:
            found["XAUTHORITY"] = words[words.index("-auth") + 1]
            self.cookie = Path(found["XAUTHORITY"]).read_bytes()[-16:]
        self.environment |= found
        self.run("dbus-update-activation-environment", *found)
        self.x = self.connect()
        self.root = self.x.get_setup().roots[0].root
        eventually(lambda: self.numbers(self.root, "_NET_SUPPORTING_WM_CHECK"), _START_SECONDS)
        if name != "kwin":
            self.run("gdbus", "wait", "--session", "org.gnome.Mutter.RemoteDesktop")

    def _xwaylands_command(self):
        assert self.compositor.poll() is None, (self.home / "compositor.log").read_text()
        with suppress(psutil.Error):
            for child in psutil.Process(self.compositor.pid).children():
                if child.name() == "Xwayland":
                    return child.cmdline()
        return None

    def _leave_overview(self):
        """GNOME Shell starts in it, and takes the keys until it has."""
        log = self.home / "compositor.log"
        eventually(lambda: "GNOME Shell started" in log.read_text(), _START_SECONDS)
        self.run(
            *(
                "gdbus",
                "call",
                "--session",
                "-d",
                "org.gnome.Shell",
                "-o",
                "/org/gnome/Shell",
                "-m",
            ),
            *(
                "org.freedesktop.DBus.Properties.Set",
                "org.gnome.Shell",
                "OverviewActive",
                "<false>",
            ),
        )

    def _take_selections(self):
        """A Wayland app may only just after a key."""
        self.tap(50)
        eventually(lambda: self._ask("copy")["active"] and all(self._ask("paste").values()))

    def close(self):
        if self._input:
            self._input.close()
        if self.compositor and self.compositor.poll() is None:
            # It is asked, so that it removes XWayland's socket.
            self.compositor.send_signal(signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                self.compositor.wait(10)
        super().close()

    def open(self, *command, native=False):
        """The person starts an app, then goes back to the editor."""
        before = set(self.x_windows())
        process = (self.start if native else self.start_under_x11)(*command)
        eventually(
            lambda: not self._ask()["active"] if native else set(self.x_windows()) - before, 60
        )
        self.come_back()
        return process

    def start_under_x11(self, *command):
        return self.start(
            "env", "-u", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE=x11", "GDK_BACKEND=x11", *command
        )

    def come_back(self):
        """The editor shows its window anew, which is the one way that every compositor heeds."""

        def gets_back():
            if self._is_in_editor():
                return True
            self._ask("show")
            with suppress(AssertionError):
                eventually(lambda: self._ask()["active"], _ARRIVAL_SECONDS)
            return None

        eventually(gets_back, 60)

    def move(self, x, y):
        self._place = x, y
        self._input.move(x, y)

    def click(self):
        for down in (True, False):
            self._input.button(_LEFT_BUTTON, down)

    def key(self, keycode, down):
        self._input.key(keycode - _X_KEYCODE_OFFSET, down)

    def pointer(self):
        """Where they left it: no client can move a Wayland pointer."""
        return self._place

    def active(self):
        return self.editor if self._ask()["active"] else super().active()

    def stacking(self):
        on_x = self.x_windows()
        above = [each for each in on_x if self._covers_editor(each)]
        return [*(each for each in on_x if each not in above), self.editor, *above]

    def selection(self, name):
        return self._ask("paste")[name]

    def surroundings(self):
        return {
            "focus": self.active(),
            "stacking": self.stacking(),
            "clipboard": self.selection("clipboard"),
            "primary selection": self.selection("primary"),
            "keymap": self.keymap(),
            "keys received": self.received("key"),
            "clicks received": self.received("click"),
        }

    def _is_in_editor(self):
        return self.editor == self.active() == self.stacking()[-1]

    def _ask(self, request="state"):
        self._editor.stdin.write(f"{request}\n".encode())
        return json.loads(self._editor.stdout.readline())

    def _covers_editor(self, window):
        """Whether the person's pointer reaches XWayland in the middle of that window."""
        try:
            x, y = self._place_clear_of_menus(window)
        except (xcffib.Error, StopIteration):
            return False
        steps, in_editor, on_x = itertools.count(), set(), set()

        def is_followed():
            """Twice, since the first may be an earlier move that came late."""
            self._input.move(x + next(steps) % 8, y)
            in_editor.update(at for at, _ in self._ask()["pointer"] if 0 <= at - x < 8)
            on_x.update(at for at, _ in [PersonsSession.pointer(self)] if 0 <= at - x < 8)
            return len(in_editor) > 1 or len(on_x) > 1

        eventually(is_followed)
        self._input.move(*self._place)
        return len(on_x) > 1

    def _place_clear_of_menus(self, window):
        core = self.x.core
        menus = [
            core.GetGeometry(each).reply()
            for each in core.QueryTree(self.root).reply().children
            for facts in [core.GetWindowAttributes(each).reply()]
            if facts.override_redirect and facts.map_state == xproto.MapState.Viewable
            if facts._class == xproto.WindowClass.InputOutput
        ]
        size = core.GetGeometry(window).reply()
        origin = core.TranslateCoordinates(window, self.root, 0, 0).reply()
        places = (
            (origin.dst_x + size.width * across // 8, origin.dst_y + size.height * down // 8)
            for across in (4, 2, 6)
            for down in (4, 2, 6)
        )
        return next(
            (x, y)
            for x, y in places
            if not any(-9 < x - m.x < m.width and -2 < y - m.y < m.height for m in menus)
        )
