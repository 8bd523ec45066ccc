"""The keeper's half of letting a desktop with its own network open the machine's local servers.

The desktop asks which ports listen, and for a connection to one. See `mirror` for its half.
"""

import socket
import struct
from collections.abc import Iterator
from contextlib import suppress

from deskhand.backend.platform import LOOPBACK

LIST = b"list"

# VNC and X: the person's screen.
_NEVER = range(5900, 6100)
_NETLINK_SOCK_DIAG, _BY_FAMILY, _DUMP_REQUEST, _LISTENING = 4, 20, 0x301, 1 << 10
_LOCAL = {bytes(16), b"\x7f\0\0\1".ljust(16, b"\0"), b"\1".rjust(16, b"\0")}
_CONNECT_SECONDS = 2


def serve(channel: socket.socket) -> None:
    with suppress(OSError):
        while request := channel.recv(16):
            ports = {port for port in _listening_ports() if port not in _NEVER}
            if request == LIST:
                channel.send(b" ".join((LIST, *(b"%d" % port for port in ports))))
            elif request.isdigit() and int(request) in ports and (server := _connect(int(request))):
                with server:
                    socket.send_fds(channel, [request], [server.fileno()])
            else:
                channel.send(request)


def _connect(port: int) -> socket.socket | None:
    for address in LOOPBACK:
        with suppress(OSError):
            return socket.create_connection((address, port), _CONNECT_SECONDS)
    return None


def _listening_ports() -> Iterator[int]:
    """By netlink, because /proc/net/tcp takes milliseconds to walk every connection."""
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _NETLINK_SOCK_DIAG) as kernel:
        for family in (socket.AF_INET, socket.AF_INET6):
            query = struct.pack("BBxxI48x", family, socket.IPPROTO_TCP, _LISTENING)
            kernel.send(struct.pack("IHH8x", 16 + len(query), _BY_FAMILY, _DUMP_REQUEST) + query)
            for entry in _entries(kernel):
                port, address = struct.unpack_from("!4xH2x16s", entry)
                if address in _LOCAL:
                    yield port


def _entries(kernel: socket.socket) -> Iterator[bytes]:
    while True:
        data = kernel.recv(2**16)
        while data:
            length, kind = struct.unpack_from("IH", data)
            if kind != _BY_FAMILY:
                return
            yield data[16:length]
            data = data[length:]
