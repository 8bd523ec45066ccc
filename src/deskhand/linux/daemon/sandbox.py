"""Starts the desktop process inside bubblewrap."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from deskhand.config.paths import DesktopPaths
from deskhand.errors import DesktopDown
from deskhand.ipc.memory_file import memory_file
from deskhand.linux.confinement import account, network
from deskhand.linux.confinement.mounts import mount_options
from deskhand.linux.daemon.control import Handlers
from deskhand.linux.daemon.handover import Handover
from deskhand.linux.machine import apparmor

_APART = [
    "--unshare-user",
    "--unshare-pid",
    "--unshare-ipc",
    "--unshare-net",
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


def start(paths: DesktopPaths, handover: Handover) -> tuple[subprocess.Popen[bytes], int, Handlers]:
    """Bubblewrap, the desktop's process ID, and what clients may ask of its network.

    Hold on to the first: dropping it can reap it.
    """
    if not shutil.which("bwrap"):
        raise CannotConfine("bwrap is missing: install the bubblewrap package")
    if missing := network.what_is_missing():
        raise CannotConfine(missing)
    proxy = handover.options.proxy
    # The proxy's credential stays out here.
    options = handover.options._replace(proxy=proxy and f"http://{network.PROXY_ADDRESS}")
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        within = handover._replace(channel=theirs.fileno(), options=options)
        bubblewrap, told = _spawn(paths, within)
    from deskhand.linux.confinement.gate import Gate  # While the desktop process starts.

    if not ours.recv(1):  # The desktop process's first act is to say that it runs.
        status = bubblewrap.wait()
        said = paths.log.read_text(errors="replace").strip().splitlines()[-1:]
        why = f"bubblewrap failed ({''.join(said) or f'status {status}'})"
        # Only a machine that confines nothing at all excuses going without.
        raise DesktopDown(f"{why}.") if _may_confine() else CannotConfine(why + _apparmor_fix())
    pid = json.loads(told)["child-pid"]
    try:
        gate = Gate(pid, proxy)
    except OSError as error:
        if not Path(f"/proc/{pid}/ns/net").exists():
            return bubblewrap, pid, {}  # It has ended meanwhile, for a cause of its own.
        bubblewrap.kill()
        bubblewrap.wait()
        os.waitpid(pid, 0)
        raise CannotConfine(str(error)) from None
    gate.serve(ours)
    return bubblewrap, pid, gate.handlers


def _apparmor_fix() -> str:
    command = apparmor.how_to_allow()
    return command and f", since AppArmor restricts user namespaces. `{command}` allows ours"


def _may_confine() -> bool:
    mounts = ["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]
    plainest = [apparmor.bubblewrap(), *_APART, *mounts, "true"]
    return subprocess.run(plainest, capture_output=True, check=False).returncode == 0


def _spawn(paths: DesktopPaths, handover: Handover) -> tuple[subprocess.Popen[bytes], bytes]:
    with ExitStack() as files:
        told, tell = os.pipe()
        files.callback(os.close, tell)
        command = [apparmor.bubblewrap(), *_APART, *account.options(), "--info-fd", str(tell)]
        command += mount_options(paths, handover.options)
        given = [handover.lock, handover.listener, handover.socket_file, handover.report]
        replaced = account.files(paths.home)
        if _RESOLVER_FILE.exists():
            replaced[_RESOLVER_FILE] = network.RESOLVER
        for path, text in replaced.items():
            file = files.enter_context(memory_file(text))
            given.append(file.fileno())
            command += ["--ro-bind-data", str(file.fileno()), str(path.resolve())]
        command += [sys.executable, "-P", "-m", "deskhand.linux.daemon.startup"]
        command += [json.dumps(handover)]
        bubblewrap = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, pass_fds=[*given, handover.channel, tell]
        )
    with os.fdopen(told, "rb") as information:
        return bubblewrap, information.read()
