"""The processes that are connected to the compositor. Only the kernel knows them all."""

import os
import socket
import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

# From linux/netlink.h, linux/sock_diag.h and linux/unix_diag.h.
_NETLINK_SOCK_DIAG, _BY_FAMILY, _DUMP_REQUEST = 4, 20, 0x301
_ESTABLISHED, _SHOW_NAME_AND_PEER = 1 << 1, 0x5
_NAME, _PEER = 0, 2
_HEADER, _SOCKET_FACTS = struct.Struct("=IHHII"), 16


def client_pids(environment: Mapping[str, str]) -> set[int]:
    """Raises OSError where the kernel does not describe its sockets."""
    path = Path(environment["XDG_RUNTIME_DIR"], environment["WAYLAND_DISPLAY"])
    ends = {
        f"socket:[{struct.unpack('=I', facts[_PEER])[0]}]"
        for facts in _connections()
        if _PEER in facts and facts.get(_NAME, b"").rstrip(b"\0") == bytes(path)
    }
    return {pid for pid in psutil.pids() if ends.intersection(_open_files(pid))}


def _open_files(pid: int) -> Iterator[str]:
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                yield str(descriptor.readlink())


def _connections() -> Iterator[dict[int, bytes]]:
    query = struct.pack("=B3xIII8x", socket.AF_UNIX, _ESTABLISHED, 0, _SHOW_NAME_AND_PEER)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _NETLINK_SOCK_DIAG) as kernel:
        size = _HEADER.size + len(query)
        kernel.send(_HEADER.pack(size, _BY_FAMILY, _DUMP_REQUEST, 1, 0) + query)
        while messages := kernel.recv(2**16):
            while messages:
                size, kind, *_ = _HEADER.unpack_from(messages)
                body, messages = messages[_HEADER.size : size], messages[_aligned(size) :]
                if kind == _BY_FAMILY:
                    yield dict(_attributes(body[_SOCKET_FACTS:]))
                elif error := -struct.unpack_from("=i", body)[0]:
                    raise OSError(error, os.strerror(error))
                else:
                    return


def _attributes(packed: bytes) -> Iterator[tuple[int, bytes]]:
    while packed:
        size, kind = struct.unpack_from("=HH", packed)
        yield kind, packed[4:size]
        packed = packed[_aligned(size) :]


def _aligned(size: int) -> int:
    return (size + 3) & ~3
