"""A person's own X session, and the person at it. None of this uses Deskhand's code."""

import itertools
import os
import secrets
import signal
import struct
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import xcffib
import xcffib.shape
import xcffib.xinput
import xcffib.xtest
from xcffib import xproto

from deskhand.linux import locales
from support.driver import last_reports, read_journal
from support.processes import of_each
from support.waiting import eventually

EDITOR = Path(__file__).parent.with_name("fixtures") / "apps" / "persons_editor.py"
WINDOW_MANAGERS = {
    "openbox": ["openbox", "--sm-disable"],
    "xfwm4": ["xfwm4", "--sm-client-disable"],
    "mutter": ["mutter", "--x11", "--sm-disable"],
}
_KEY_PRESS, _KEY_RELEASE, _BUTTON_PRESS, _BUTTON_RELEASE, _MOTION = 2, 3, 4, 5, 6
SHIFT, CONTROL = 50, 37


def make_x_socket_folder():
    """As a system does at boot. A compositor would make one that only it can write to."""
    with suppress(FileExistsError):
        Path("/tmp/.X11-unix").mkdir()
        Path("/tmp/.X11-unix").chmod(0o1777)


class PersonsSession:
    keeps_focus = True
    """Whether the agent can keep the person's through a new window."""

    def __init__(self, home, window_manager="openbox", scale=1):
        self.home = home
        runtime = home / "run"
        runtime.mkdir(mode=0o700, parents=True)
        self.cookie = secrets.token_bytes(16)
        fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", self.cookie)
        entry = b"\xff\xff" + b"".join(struct.pack(">H", len(each)) + each for each in fields)
        (runtime / "Xauthority").write_bytes(entry)
        self.environment = {
            **locales.variables(),
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "DISPLAY": f":{100 + secrets.randbelow(59_000)}",
            "XAUTHORITY": str(runtime / "Xauthority"),
            "XDG_RUNTIME_DIR": str(runtime),
            "XDG_SESSION_TYPE": "x11",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={runtime / 'bus'}",
            "GSK_RENDERER": "cairo",
            "GIO_USE_VFS": "local",
            "SAL_USE_VCLPLUGIN": "gtk3",
        }
        if scale != 1:
            self.environment |= {"GDK_SCALE": str(scale), "QT_SCALE_FACTOR": str(scale)}
        self._processes = []
        try:
            self._log_in(window_manager, scale)
        except BaseException:
            self.close()
            raise

    def _log_in(self, window_manager, scale):
        screen = f"{1440 * scale}x{900 * scale}x24"
        x_server = ["Xvfb", self.environment["DISPLAY"], "-screen", "0", screen, "-noreset", "-r"]
        self._start_reporting([*x_server, "-auth", self.environment["XAUTHORITY"], "-displayfd"])
        address = "--address=" + self.environment["DBUS_SESSION_BUS_ADDRESS"]
        self._start_reporting(["dbus-daemon", "--session", "--nofork", address, "--print-address"])
        self.x = self.connect()
        self.root = self.x.get_setup().roots[0].root
        self.start(*WINDOW_MANAGERS[window_manager])
        eventually(lambda: self.numbers(self.root, "_NET_SUPPORTING_WM_CHECK"))
        self._wait_until_windows_are_managed()
        self.start("/usr/bin/python3", "-B", str(EDITOR))
        self.editor = eventually(self.stacking)[0]
        self.come_back()
        self.move(700, 850)

    def _wait_until_windows_are_managed(self):
        """Openbox overlooks a window that comes while it starts."""
        window, core = self.x.generate_id(), self.x.core
        core.CreateWindow(0, window, self.root, 0, 0, 1, 1, 0, 0, 0, 0, [])

        def is_resized():
            core.ConfigureWindow(window, xproto.ConfigWindow.Width, [2])
            return core.GetGeometry(window).reply().width == 2

        eventually(is_resized)
        core.DestroyWindowChecked(window).check()

    def close(self):
        """Apps that Deskhand started here end with the X server."""
        for process in reversed(self._processes):
            if process.poll() is not None:
                continue  # Its pid may be another's by now.
            with suppress(psutil.Error):
                of_each(psutil.Process(process.pid).children(recursive=True), psutil.Process.kill)
            # X is asked, so that it removes its socket.
            process.send_signal(signal.SIGTERM if process.args[0] == "Xvfb" else signal.SIGKILL)
            process.wait()

    def start(self, *command, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, env=self.environment, cwd=self.home, **quiet | options)
        self._processes.append(process)
        return process

    def start_under_x11(self, *command):
        return self.start(*command)

    def open(self, *command):
        """The person starts an app, then goes back to the editor."""
        before = set(self.stacking())
        process = self.start(*command)
        eventually(lambda: self.active() in set(self.stacking()) - before)
        self.come_back()
        return process

    def run(self, *command):
        return subprocess.check_output(command, env=self.environment, text=True, timeout=30)

    def connect(self):
        return xcffib.connect(
            self.environment["DISPLAY"], auth=b"MIT-MAGIC-COOKIE-1:" + self.cookie
        )

    def come_back(self):
        """To the editor, which covers everything else. A starting app may take it again."""

        def is_back():
            if not (is_there := self._is_in_editor()):
                self.run("xdotool", "windowactivate", str(self.editor))
            return is_there

        eventually(is_back)

    def move(self, x, y):
        self._fake(_MOTION, 0, x, y)

    def click(self):
        self._fake(_BUTTON_PRESS, 1)
        self._fake(_BUTTON_RELEASE, 1)

    def key(self, keycode, down):
        self._fake(_KEY_PRESS if down else _KEY_RELEASE, keycode)

    def tap(self, keycode):
        self.key(keycode, True)
        self.key(keycode, False)

    def received(self, kind):
        """The keys or the clicks that the editor has had."""
        return [entry[kind] for entry in self.journal("persons-editor") if kind in entry]

    def has_received(self, kind, expected):
        """Waits for as many as expected, then demands exactly those."""
        with suppress(AssertionError):
            eventually(lambda: len(self.received(kind)) >= len(expected), 10)
        received = self.received(kind)
        pairs = enumerate(itertools.zip_longest(received, expected))
        at = next((index for index, (one, other) in pairs if one != other), None)
        assert at is None, f"from {kind} {at}: {received[at : at + 9]}, not {expected[at : at + 9]}"

    def journal(self, app):
        return read_journal(self.home, app)

    def state(self, app):
        return last_reports(self.journal(app))

    def pointer(self):
        pointer = self.x.core.QueryPointer(self.root).reply()
        return pointer.root_x, pointer.root_y

    def agents_pointer(self):
        xi = self.x(xcffib.xinput.key)
        xi.XIQueryVersion(2, 2).reply()
        masters = {
            info.name.to_string(): info.deviceid for info in xi.XIQueryDevice(1).reply().infos
        }
        position = xi.XIQueryPointer(self.root, masters["Deskhand pointer"]).reply()
        return position.root_x >> 16, position.root_y >> 16

    def numbers(self, window, name):
        atom = self._atom(name)
        reply = self.x.core.GetProperty(False, window, atom, xproto.Atom.Any, 0, 4096).reply()
        return list(memoryview(reply.value.buf()).cast("I")) if reply.format == 32 else []

    def stacking(self):
        return self.x_windows()

    def x_windows(self):
        """Bottom to top, as the server has it."""
        frames = {}
        for window in self.numbers(self.root, "_NET_CLIENT_LIST"):
            with suppress(xcffib.Error):
                frames[self._frame(window)] = window
        top_levels = self.x.core.QueryTree(self.root).reply().children
        return [frames[each] for each in top_levels if each in frames]

    def active(self):
        return next(iter(self.numbers(self.root, "_NET_ACTIVE_WINDOW")), None)

    def focus(self):
        """GTK passes the focus on to a child of its window, a moment after getting it."""
        focus = self.x.core.GetInputFocus().reply().focus
        children = self.x.core.QueryTree(self.editor).reply().children
        return self.editor if focus in children else focus

    def keymap(self):
        reply = self.x.core.GetKeyboardMapping(8, 248).reply()
        width, keysyms = reply.keysyms_per_keycode, list(reply.keysyms)
        return [keysyms[start : start + 4] for start in range(0, len(keysyms), width)]

    def input_shapes(self):
        """Of the editor and its frame."""
        frame = self._frame(self.editor)
        replies = (
            self.x(xcffib.shape.key).GetRectangles(w, 2).reply() for w in (frame, self.editor)
        )
        return [[(r.x, r.y, r.width, r.height) for r in reply.rectangles] for reply in replies]

    def selection(self, name):
        command = ("xclip", "-out", "-selection", name)
        return subprocess.run(command, env=self.environment, capture_output=True, timeout=30).stdout

    def clear_clipboard(self):
        self.x.core.SetSelectionOwnerChecked(0, self._atom("CLIPBOARD"), 0).check()

    def surroundings(self):
        """All that the agent must leave as it is."""
        return {
            "focus": self.focus(),
            "active window": self.active(),
            "stacking": self.stacking(),
            "pointer": self.pointer(),
            "clipboard": self.selection("clipboard"),
            "primary selection": self.selection("primary"),
            "keymap": self.keymap(),
            "input shapes": self.input_shapes(),
            "keys received": self.received("key"),
            "clicks received": self.received("click"),
        }

    def _is_in_editor(self):
        return self.editor == self.active() == self.focus() == self.stacking()[-1]

    def _atom(self, name):
        return self.x.core.InternAtom(False, len(name), name).reply().atom

    def _frame(self, window):
        parent = self.x.core.QueryTree(window).reply().parent
        return window if parent == self.root else self._frame(parent)

    def _fake(self, kind, detail, x=0, y=0):
        self.x(xcffib.xtest.key).FakeInput(kind, detail, 0, self.root, x, y, 0)
        self.x.core.GetInputFocus().reply()

    def _start_reporting(self, command):
        reader, writer = os.pipe()
        self.start(*command, str(writer), pass_fds=[writer])
        os.close(writer)
        with os.fdopen(reader) as report:
            assert report.readline(), f"{command[0]} did not start"
