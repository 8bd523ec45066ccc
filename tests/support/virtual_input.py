"""The person's keyboard and mouse under a headless compositor, by Linux's key and button codes."""

import socket
import struct
from contextlib import ExitStack
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

_REMOTE = "org.gnome.Mutter.RemoteDesktop"
_FAR = -10_000.0


class MutterInput:
    """A remote desktop session, which lasts as long as its connection."""

    def __init__(self, environment):
        self._stack = ExitStack()
        self._portal = self._stack.enter_context(start_blocking_portal())

        async def connect():
            return await MessageBus(environment["DBUS_SESSION_BUS_ADDRESS"]).connect()

        self._bus = self._portal.call(connect)
        self._stack.callback(self._portal.call, self._bus.disconnect)
        (self._path,) = self._call("/org/gnome/Mutter/RemoteDesktop", _REMOTE, "CreateSession")
        self._tell("Start")
        self._place = None

    def key(self, code, down):
        self._tell("NotifyKeyboardKeycode", "ub", code, down)

    def button(self, code, down):
        self._tell("NotifyPointerButton", "ib", code, down)

    def move(self, x, y):
        """By the difference, since a place can be named only in a screen cast."""
        if not self._place:
            self._tell("NotifyPointerMotionRelative", "dd", _FAR, _FAR)
        was_x, was_y = self._place or (0, 0)
        self._tell("NotifyPointerMotionRelative", "dd", float(x - was_x), float(y - was_y))
        self._place = x, y

    def close(self):
        self._stack.close()

    def _tell(self, member, *arguments):
        self._call(self._path, f"{_REMOTE}.Session", member, *arguments)

    def _call(self, path, interface, member, signature="", *body):
        message = Message(_REMOTE, path, interface, member, signature=signature, body=list(body))
        reply = self._portal.call(self._bus.call, message)
        assert reply.message_type is MessageType.METHOD_RETURN, reply.body
        return reply.body


class KWinInput:
    """A Wayland client of one interface, org_kde_kwin_fake_input."""

    _DISPLAY, _REGISTRY, _CALLBACK, _INPUT = 1, 2, 3, 4
    _AUTHENTICATE, _BUTTON, _MOVE, _KEY = 0, 2, 9, 10

    def __init__(self, environment):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(
            str(Path(environment["XDG_RUNTIME_DIR"], environment["WAYLAND_DISPLAY"]))
        )
        self._events = self._socket.makefile("rb")
        self._send(self._DISPLAY, 1, self._REGISTRY)
        wanted = "org_kde_kwin_fake_input"
        offer = next(body for body in self._round_trip() if wanted.encode() in body)
        self._send(self._REGISTRY, 0, struct.unpack_from("=I", offer)[0], wanted, 4, self._INPUT)
        self._tell(self._AUTHENTICATE, "tests", "to play the person")

    def key(self, code, down):
        self._tell(self._KEY, code, down)

    def button(self, code, down):
        self._tell(self._BUTTON, code, down)

    def move(self, x, y):
        self._tell(self._MOVE, x * 256, y * 256)

    def close(self):
        self._events.close()
        self._socket.close()

    def _tell(self, request, *arguments):
        self._send(self._INPUT, request, *arguments)
        self._round_trip()

    def _send(self, receiver, request, *arguments):
        body = b"".join(map(_packed, arguments))
        self._socket.sendall(struct.pack("=IHH", receiver, request, 8 + len(body)) + body)

    def _round_trip(self):
        """The events that came meanwhile."""
        self._send(self._DISPLAY, 0, self._CALLBACK)
        bodies = []
        while True:
            sender, _, size = struct.unpack("=IHH", self._events.read(8))
            bodies.append(self._events.read(size - 8))
            if sender == self._CALLBACK:
                return bodies


def _packed(argument):
    if isinstance(argument, int):
        return struct.pack("=I", argument)
    text = argument.encode() + b"\0"
    return struct.pack("=I", len(text)) + text + bytes(-len(text) % 4)
