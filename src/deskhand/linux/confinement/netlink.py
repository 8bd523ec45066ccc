"""What the kernel tells of a network: who listens there, and which packets its rules refused."""

import errno
import socket
import struct
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.config.addresses import Address

_SOCK_DIAG, _BY_FAMILY, _DUMP_REQUEST, _LISTENING = 4, 20, 0x301, 1 << 10
_ON_LOOPBACK = {bytes(16), b"\x7f\0\0\1".ljust(16, b"\0"), b"\1".rjust(16, b"\0")}
_NETFILTER, _LOGGED_PACKET, _LOG_CONFIG, _ACKNOWLEDGED_REQUEST = 12, 0x400, 0x401, 5
_BIND = struct.pack("HHB3x", 5, 1, 1)
_COPY_PACKETS = struct.pack("HH", 10, 2) + struct.pack("!IB3x", 64, 2)
_PAYLOAD = 9
_RESET = 0x04


class Listener(NamedTuple):
    port: int
    inode: int
    is_on_loopback: bool


def listener_list() -> socket.socket:
    """It tells of the network in which it was made."""
    return socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _SOCK_DIAG)


def listeners(kernel: socket.socket) -> list[Listener]:
    """By netlink, because /proc/net/tcp takes milliseconds to walk every connection."""
    found = []
    for family in (socket.AF_INET, socket.AF_INET6):
        query = struct.pack("BBxxI48x", family, socket.IPPROTO_TCP, _LISTENING)
        _send(kernel, _BY_FAMILY, _DUMP_REQUEST, query)
        for entry in _dump(kernel):
            port, address = struct.unpack_from("!4xH2x16s", entry)
            (inode,) = struct.unpack_from("68xI", entry)
            found.append(Listener(port, inode, address in _ON_LOOPBACK))
    return found


def packet_log(group: int) -> socket.socket:
    """Receives what the rules of this network log. The kernel holds it until it is read."""
    log = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _NETFILTER)
    config = struct.pack("!2xH", group) + _BIND + _COPY_PACKETS
    _send(log, _LOG_CONFIG, _ACKNOWLEDGED_REQUEST, config)
    if failure := struct.unpack_from("16xi", log.recv(2**16))[0]:
        raise OSError(-failure, "the kernel cannot log packets")
    return log


def refused(log: socket.socket, most: int = 1000) -> Iterator[Address]:
    """Where each packet was going or, for a reset, where it came from."""
    for _ in range(most):
        try:
            data = log.recv(2**16, socket.MSG_DONTWAIT)
        except OSError as error:
            if error.errno == errno.ENOBUFS:
                continue  # Some were lost.
            return
        for kind, body in _parts(data, "IH10x"):
            packet = dict(_parts(body[4:], "HH")).get(_PAYLOAD) if kind == _LOGGED_PACKET else None
            if packet and len(inner := packet[(packet[0] & 15) * 4 :]) >= 4:
                source, destination = struct.unpack_from("!HH", inner)
                if packet[9] == socket.IPPROTO_TCP and inner[13:] and inner[13] & _RESET:
                    yield Address(socket.inet_ntoa(packet[12:16]), source)
                else:
                    yield Address(socket.inet_ntoa(packet[16:20]), destination)


def _send(kernel: socket.socket, kind: int, flags: int, body: bytes) -> None:
    kernel.send(struct.pack("IHH8x", 16 + len(body), kind, flags) + body)


def _dump(kernel: socket.socket) -> Iterator[bytes]:
    while True:
        for kind, body in _parts(kernel.recv(2**16), "IH10x"):
            if kind != _BY_FAMILY:
                return
            yield body


def _parts(data: bytes, header: str) -> Iterator[tuple[int, bytes]]:
    """Messages and their attributes alike begin with a length and a kind."""
    while data:
        length, kind = struct.unpack_from(header, data)
        yield kind, data[struct.calcsize(header) : length]
        data = data[(length + 3) & ~3 :]
