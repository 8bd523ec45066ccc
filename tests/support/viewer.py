"""A bare RFB client on the Gateway's desktop route, which sends input whether or not it may."""

import struct
from contextlib import ExitStack

from websockets.sync.client import connect


def observe(client, environment="main", control=False):
    source = {"kind": "environment", "environmentId": environment}
    return client.call("desktop.observe", source=source, control=control)["wsPath"]


class Viewer:
    def __init__(self, url, **options):
        self._stack = ExitStack()
        self.socket = self._stack.enter_context(connect(url, proxy=None, **options))
        self._buffer = b""
        self.socket.send(self._read(12))
        for offered in (2, 4):
            self._read(offered)
            self.socket.send(b"\1")
        self.size = struct.unpack(">HH", (beginning := self._read(24))[:4])
        self._read(int.from_bytes(beginning[20:]))

    def type(self, text):
        """Returns when the server has dealt with the keys."""
        for character in text:
            for down in (1, 0):
                self.socket.send(struct.pack(">BBxxI", 4, down, ord(character)))
        self.socket.send(struct.pack(">BBHHHH", 3, 0, 0, 0, 1, 1))
        kind, rectangles = struct.unpack(">BxH", self._read(4))
        assert kind == 0, f"message {kind} came before the picture"
        for _ in range(rectangles):
            width, height = struct.unpack(">4xHH4x", self._read(12))
            self._read(4 * width * height)

    def close(self):
        self._stack.close()

    def _read(self, count):
        while len(self._buffer) < count:
            self._buffer += self.socket.recv(60)
        taken, self._buffer = self._buffer[:count], self._buffer[count:]
        return taken
