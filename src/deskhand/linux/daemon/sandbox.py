"""Starts the desktop process inside bubblewrap."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from deskhand.config.paths import DesktopPaths
from deskhand.errors import DesktopDown
from deskhand.linux.confinement import account, loopback, network
from deskhand.linux.confinement.mounts import mount_options
from deskhand.linux.daemon.handover import Handover, Network

_APART = [
    "--unshare-user",
    "--unshare-pid",
    "--unshare-ipc",
    "--cap-drop",
    "ALL",
    "--new-session",
    # As process 1, no app can signal it, and its end is the end of them all.
    "--as-pid-1",
    "--die-with-parent",
    "--chdir",
    "/",
]
_RESOLVER_FILE = Path("/etc/resolv.conf")


class CannotConfine(Exception):
    """The message says why."""


def start(paths: DesktopPaths, handover: Handover) -> tuple[subprocess.Popen[bytes], int]:
    """Bubblewrap, and the desktop's process ID. Hold on to the first: dropping it can reap it."""
    if not shutil.which("bwrap"):
        raise CannotConfine("bwrap is missing: install the bubblewrap package")
    for kind in _networks():
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            within = handover._replace(channel=theirs.fileno(), network=kind)
            bubblewrap, told = _spawn(paths, within)
        if not ours.recv(1):  # The desktop process's first act is to say that it runs.
            status = bubblewrap.wait()
            said = paths.log.read_text(errors="replace").strip().splitlines()[-1:]
            why = f"bubblewrap failed ({''.join(said) or f'status {status}'})"
            # Only a machine that confines nothing at all excuses going without.
            raise DesktopDown(f"{why}.") if _may_confine() else CannotConfine(why)
        pid = json.loads(told)["child-pid"]
        if kind == "shared" or not _lacks_network(pid):
            threading.Thread(target=loopback.serve, args=(ours,), daemon=True).start()
            return bubblewrap, pid
        bubblewrap.kill()
        bubblewrap.wait()
        os.waitpid(pid, 0)
    raise CannotConfine("that needs slirp4netns with /dev/net/tun, or Landlock from Linux 6.12")


def _lacks_network(pid: int) -> bool:
    """False too if the desktop has ended meanwhile, for a cause of its own."""
    with suppress(FileNotFoundError, ProcessLookupError):
        return not network.connect_to_outside(pid) and Path(f"/proc/{pid}/ns/net").exists()
    return False


def _may_confine() -> bool:
    plainest = ["bwrap", *_APART, "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "true"]
    return subprocess.run(plainest, capture_output=True, check=False).returncode == 0


def _networks() -> Iterator[Network]:
    if network.may_have_own_network():
        yield "own"
    if network.may_scope_sockets():
        yield "shared"


def _spawn(paths: DesktopPaths, handover: Handover) -> tuple[subprocess.Popen[bytes], bytes]:
    with ExitStack() as files:
        told, tell = os.pipe()
        files.callback(os.close, tell)
        command = ["bwrap", *_APART, *account.options(), "--info-fd", str(tell)]
        command += mount_options(paths, handover.options)
        given = [handover.lock, handover.listener, handover.socket_file, handover.report]
        is_own = handover.network == "own"
        replaced = account.files(paths.home)
        if _RESOLVER_FILE.exists():
            replaced[_RESOLVER_FILE] = network.RESOLVER if is_own else _RESOLVER_FILE.read_text()
        for path, text in replaced.items():
            file = files.enter_context(os.fdopen(os.memfd_create(path.name), "w+"))
            file.write(text)
            file.seek(0)
            given.append(file.fileno())
            command += ["--ro-bind-data", str(file.fileno()), str(path.resolve())]
        command += ["--unshare-net"] if is_own else []
        command += [sys.executable, "-P", "-m", "deskhand.linux.daemon.startup"]
        command += [json.dumps(handover)]
        bubblewrap = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, pass_fds=[*given, handover.channel, tell]
        )
    with os.fdopen(told, "rb") as information:
        return bubblewrap, information.read()
