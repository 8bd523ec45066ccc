"""`python -m deskhand.linux.confinement.graft PID`: mounts a folder within a running sandbox.

Its input is the mounts in JSON, each as (place, source, read-only), with the folder itself first.
They are put together out of the sandbox's sight and attached in one step, so what is to be hidden
never shows. No link is followed, on either side. It is a process of its own, because it changes
namespaces.
"""

import ctypes
import fcntl
import json
import os
import stat
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_OPEN_TREE, _MOVE_MOUNT, _MOUNT_SETATTR = 428, 429, 442  # The same on every architecture.
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_NS_GET_USERNS = 0xB701
_OPEN_TREE_CLONE = 1
_WHOLE_TREE = 0x1000 | 0x8000  # AT_EMPTY_PATH | AT_RECURSIVE
_BY_DESCRIPTORS = 0x04 | 0x40  # MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH
_READ_ONLY, _NO_SUID_OR_DEVICES = 1, 2 | 4
_STAGE = "/tmp"

_libc = ctypes.CDLL(None, use_errno=True)


def graft(pid: int, mounts: Sequence[tuple[str, str | None, bool]]) -> None:
    sandbox = os.open(f"/proc/{pid}/ns/mnt", os.O_RDONLY)
    # Whoever made a user namespace has every right in it, and so over a copy of their own mounts.
    _checked(_libc.setns(fcntl.ioctl(sandbox, _NS_GET_USERNS), _CLONE_NEWUSER))
    _checked(_libc.unshare(_CLONE_NEWNS))
    trees = [
        (place, _copy(_open("/", source), read_only) if source else None)
        for place, source, read_only in mounts
    ]
    _empty(_STAGE)
    for place, tree in trees:
        if tree is None:
            _empty(f"/proc/self/fd/{_open(_STAGE, place, stat.S_IFDIR)}")
        else:
            _attach(tree, _STAGE, place)
    folder = mounts[0][0]
    whole = _copy(_open(_STAGE, folder), read_only=False)
    _checked(_libc.setns(sandbox, _CLONE_NEWNS))
    _attach(whole, "/", folder)


def _open(root: str, path: str, make: int = 0) -> int:
    """`make` is the type of file to create at the end, with its folders, if none is there."""
    at, parts = os.open(root, os.O_PATH), Path(path).parts[1:]
    for depth, part in enumerate(parts, 1):
        with suppress(FileExistsError):
            if make and (depth < len(parts) or make == stat.S_IFDIR):
                os.mkdir(part, dir_fd=at)
            elif make:
                os.mknod(part, dir_fd=at)
        at = os.open(part, os.O_PATH | os.O_NOFOLLOW, dir_fd=at)
        if stat.S_ISLNK(os.fstat(at).st_mode):
            raise OSError(f"{Path('/', *parts[:depth])} is a link there")
    return at


def _copy(source: int, read_only: bool) -> int:
    tree = _checked(_libc.syscall(_OPEN_TREE, source, b"", _OPEN_TREE_CLONE | _WHOLE_TREE))
    added = struct.pack("4Q", _NO_SUID_OR_DEVICES | (_READ_ONLY if read_only else 0), 0, 0, 0)
    size = ctypes.c_size_t(len(added))
    _checked(_libc.syscall(_MOUNT_SETATTR, tree, b"", _WHOLE_TREE, added, size))
    return tree


def _attach(tree: int, root: str, place: str) -> None:
    target = _open(root, place, stat.S_IFMT(os.fstat(tree).st_mode))
    _checked(_libc.syscall(_MOVE_MOUNT, tree, b"", target, b"", _BY_DESCRIPTORS))


def _empty(place: str) -> None:
    flags = ctypes.c_ulong(_NO_SUID_OR_DEVICES)
    _checked(_libc.mount(b"tmpfs", os.fsencode(place), b"tmpfs", flags, b"mode=0755"))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(os.strerror(ctypes.get_errno()))
    return result


if __name__ == "__main__":
    try:
        graft(int(sys.argv[1]), json.load(sys.stdin))
    except OSError as error:
        sys.exit(str(error))
