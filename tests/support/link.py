"""A TCP relay on loopback, which a test can cut as a bad network would."""

import socket
import socketserver
import threading
from contextlib import suppress


class Link:
    def __init__(self, port):
        self.is_cut = False
        self.loses_answers = False
        self._sockets = []
        self._abandoned = set()
        link = self

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                with suppress(OSError):
                    link._relay(self.request, port)

        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = True
        self.origin = f"http://127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def cut(self, unnoticed_by_server=False):
        """Pages still load afterwards, so that a test can reload one. WebSockets fail."""
        self.is_cut = True
        while self._sockets:
            near, far = self._sockets.pop()
            if unnoticed_by_server:
                self._abandoned.add(far)
            for each in {near, far} - self._abandoned:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)
        self.loses_answers = False

    def mend(self):
        self.is_cut = False

    def close(self):
        self.cut()
        self._server.shutdown()
        self._server.server_close()

    def _relay(self, near, port):
        is_websocket = b"upgrade: websocket" in near.recv(65536, socket.MSG_PEEK).lower()
        if self.is_cut and is_websocket:
            return
        with socket.create_connection(("127.0.0.1", port)) as far:
            self._sockets.append((near, far))
            threading.Thread(target=self._copy, args=(near, far), daemon=True).start()
            self._copy(far, near, loses=lambda: self.loses_answers and is_websocket)

    def _copy(self, source, sink, loses=lambda: False):
        with suppress(OSError):
            while data := source.recv(65536):
                if not loses():
                    sink.sendall(data)
            if sink not in self._abandoned:
                sink.shutdown(socket.SHUT_RDWR)
