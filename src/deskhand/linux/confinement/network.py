"""Two ways to keep a desktop from the person's abstract sockets, their X server's among them.

A network of its own also keeps desktops from each other's ports, but needs slirp4netns and
/dev/net/tun. Landlock needs Linux 6.12, and leaves the network shared.
"""

import ctypes
import fcntl
import os
import shutil
import struct
import subprocess
from pathlib import Path

RESOLVER = "nameserver 10.0.2.3\n"

_NS_GET_USERNS = 0xB701
_CLONE_NEWNET = 0x40000000
_CREATE_RULESET, _RESTRICT_SELF = 444, 446
_ASK_VERSION, _VERSION_WITH_SCOPES, _SCOPE_ABSTRACT_SOCKETS = 1, 6, 1
_libc = ctypes.CDLL(None, use_errno=True)


def may_have_own_network() -> bool:
    return bool(shutil.which("slirp4netns")) and os.access("/dev/net/tun", os.R_OK | os.W_OK)


def connect_to_outside(pid: int) -> bool:
    """Gives this process's network a way out, for as long as we live."""
    network = os.open(f"/proc/{pid}/ns/net", os.O_RDONLY)
    # bubblewrap may have moved on to a second user namespace, which has no say over the network.
    owner = fcntl.ioctl(network, _NS_GET_USERNS)
    _keep_ipv6_to_loopback(network, owner)
    (ready, tell_ready), (until_closed, _) = os.pipe(), os.pipe()
    given = (network, owner, tell_ready, until_closed)
    subprocess.Popen(
        [
            "slirp4netns",
            "--configure",
            "--mtu=65520",
            "--disable-host-loopback",
            "--enable-seccomp",
            f"--ready-fd={tell_ready}",
            f"--exit-fd={until_closed}",
            "--netns-type=path",
            f"--userns-path=/proc/self/fd/{owner}",
            f"/proc/self/fd/{network}",
            "tap0",
        ],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=given,
    )
    for descriptor in given:
        os.close(descriptor)
    with os.fdopen(ready, "rb") as answer:
        return bool(answer.read(1))


def _keep_ipv6_to_loopback(network: int, owner: int) -> None:
    """Or tap0 gains an address a second after it is up, and Chromium drops its queued requests."""
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        _libc.setns(owner, 0)  # Refused, and not needed, if we are in that user namespace.
        if _libc.setns(network, _CLONE_NEWNET) == 0:
            Path("/proc/sys/net/ipv6/conf/default/disable_ipv6").write_text("1")
    finally:
        os._exit(0)


def may_scope_sockets() -> bool:
    return int(_libc.syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)) >= _VERSION_WITH_SCOPES


def scope_sockets() -> None:
    """From now on we and our children reach only the abstract sockets that one of us made."""
    rules = struct.pack("QQQ", 0, 0, _SCOPE_ABSTRACT_SOCKETS)
    ruleset = _libc.syscall(_CREATE_RULESET, rules, len(rules), 0)
    if ruleset < 0 or _libc.syscall(_RESTRICT_SELF, ruleset, 0):
        raise OSError(ctypes.get_errno(), "Landlock refused")
    os.close(ruleset)
