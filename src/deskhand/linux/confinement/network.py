"""A confined desktop's own network, which its keeper sets up from outside.

Nothing inside has the right to change the rules, and they are in place before there is a way out.
"""

import ctypes
import fcntl
import os
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from deskhand.config.addresses import Address
from deskhand.linux.confinement import netlink

LOG_GROUP = 1
NAME_SERVER = "10.0.2.3"
RESOLVER = f"nameserver {NAME_SERVER}\n"
PROXY_ADDRESS = Address("127.0.0.1", 61080)
"""Inside, and above the ports that the kernel hands out."""

PACKAGES = {"slirp4netns": "slirp4netns", "nft": "nftables", "nsenter": "util-linux"}
_NS_GET_USERNS = 0xB701
_CLONE_NEWNET = 0x40000000
_libc = ctypes.CDLL(None, use_errno=True)


def what_is_missing() -> str:
    if missing := [program for program in PACKAGES if not path_of(program)]:
        return "; ".join(f"{p} is missing: install the {PACKAGES[p]} package" for p in missing)
    return "" if os.access("/dev/net/tun", os.R_OK | os.W_OK) else "/dev/net/tun cannot be opened"


def path_of(program: str) -> str:
    # Debian keeps sbin off an ordinary user's PATH.
    return shutil.which(program) or shutil.which(program, path="/usr/sbin:/sbin") or ""


class Network:
    """Its methods raise OSError. It forks, so make it before any thread."""

    def __init__(self, pid: int, with_proxy: bool) -> None:
        self._network = os.open(f"/proc/{pid}/ns/net", os.O_RDONLY)
        # bubblewrap may have moved on to a second user namespace, which has no say over this.
        self._owner = fcntl.ioctl(self._network, _NS_GET_USERNS)
        self._rules = ""
        self.packet_log, self.listener_list, *proxy = self._sockets_within(with_proxy)
        self.proxy_listener = proxy[0] if proxy else None
        self._while_we_live, _ = os.pipe()
        self._way_out: subprocess.Popen[bytes] | None = None

    def set_rules(self, rules: str) -> None:
        """All at once, or not at all."""
        if rules == self._rules:
            return
        enter = [path_of("nsenter"), "--preserve-credentials"]
        enter += [f"--user=/proc/self/fd/{self._owner}", f"--net=/proc/self/fd/{self._network}"]
        nft = subprocess.run(
            [*enter, path_of("nft"), "-f", "-"],
            input=rules,
            capture_output=True,
            text=True,
            pass_fds=(self._owner, self._network),
            check=False,
        )
        if nft.returncode:
            said = nft.stderr.strip().partition("\n")[0]
            raise OSError(f"nft failed ({said or f'status {nft.returncode}'})")
        self._rules = rules

    def connect_to_outside(self) -> None:
        """Unless it is connected."""
        assert self._rules
        if self._way_out:
            return
        ready, tell_ready = os.pipe()
        with os.fdopen(ready, "rb") as answer:
            try:
                self._way_out = self._start_slirp(tell_ready)
            finally:
                os.close(tell_ready)
            if not answer.read(1):
                self.cut_off()
                raise OSError("slirp4netns failed")

    def cut_off(self) -> None:
        if self._way_out:
            self._way_out.kill()
            self._way_out.wait()
            self._way_out = None

    def _start_slirp(self, tell_ready: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [
                path_of("slirp4netns"),
                "--configure",
                "--mtu=65520",
                "--disable-host-loopback",
                "--enable-seccomp",
                f"--ready-fd={tell_ready}",
                f"--exit-fd={self._while_we_live}",
                "--netns-type=path",
                f"--userns-path=/proc/self/fd/{self._owner}",
                f"/proc/self/fd/{self._network}",
                "tap0",
            ],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=(self._network, self._owner, tell_ready, self._while_we_live),
        )

    def _sockets_within(self, with_proxy: bool) -> list[socket.socket]:
        """A child makes them, since there is no way back from a user namespace."""
        ours, theirs = socket.socketpair()
        if not (child := os.fork()):
            try:
                made = self._prepare(with_proxy)
                socket.send_fds(theirs, [b"!"], [each.fileno() for each in made])
            except OSError as error:
                theirs.send(str(error).encode())
            finally:
                os._exit(0)
        theirs.close()
        with ours:
            problem, descriptors, *_ = socket.recv_fds(ours, 1000, 3)
        os.waitpid(child, 0)
        if not descriptors:
            raise OSError(f"its network cannot be set up ({problem.decode()})")
        return [socket.socket(fileno=each) for each in descriptors]

    def _prepare(self, with_proxy: bool) -> list[socket.socket]:
        if _libc.setns(self._owner, 0) or _libc.setns(self._network, _CLONE_NEWNET):
            raise OSError(os.strerror(ctypes.get_errno()))
        # Or tap0 gains an address a second after it is up, and Chromium drops its queued requests.
        with suppress(OSError):
            Path("/proc/sys/net/ipv6/conf/default/disable_ipv6").write_text("1")
        proxy = [socket.create_server(PROXY_ADDRESS)] if with_proxy else []
        return [netlink.packet_log(LOG_GROUP), netlink.listener_list(), *proxy]
