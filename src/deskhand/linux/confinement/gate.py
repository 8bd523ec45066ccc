"""The keeper's hold on what a confined desktop reaches.

Clients outside may open addresses. The desktop may only ask which of the machine's ports are open
to it, for a connection to one (see `mirror`), and what it was refused.
"""

import json
import os
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address, ip_network
from typing import Any

import psutil

from deskhand import logs
from deskhand.backend.platform import LOOPBACK
from deskhand.config import outer_machine, own_ports
from deskhand.config.addresses import Address
from deskhand.errors import Unavailable
from deskhand.ipc.protocol import Message
from deskhand.ipc.reach import JudgeAddresses, OpenAddresses, Reachability, UsesProxy
from deskhand.linux.confinement import netlink
from deskhand.linux.confinement.network import Network
from deskhand.linux.confinement.rules import IpRange, Reach, is_loopback

LIST, REFUSED = b"list", b"refused"

_CONNECT_SECONDS = 2
_WATCH_SECONDS = 1
_MOST_TOLD = 8


class Gate:
    def __init__(self, pid: int, proxy: str) -> None:
        """Gives this process's network its rules and its way out. Raises OSError."""
        self._network = Network(pid, with_proxy=bool(proxy))
        self._proxy = proxy
        self._reach = Reach(has_proxy=bool(proxy))
        self._changing = threading.Lock()
        self._refused_by_proxy: deque[tuple[Address, Reachability]] = deque(maxlen=_MOST_TOLD)
        self._proxy_has_refused = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_CLOEXEC)
        # The desktop gets this, and so need not ask after every call. It reads nothing by it.
        self._has_refused = select.epoll()
        for source in (self._network.packet_log.fileno(), self._proxy_has_refused):
            self._has_refused.register(source, select.EPOLLIN)
        self._update()
        self._network.connect_to_outside()

    def serve(self, channel: socket.socket) -> None:
        """In threads of its own."""
        threading.Thread(target=self._answer, args=(channel,), daemon=True).start()
        threading.Thread(target=self._watch_the_machine, daemon=True).start()
        if listener := self._network.proxy_listener:
            from deskhand.linux.confinement.proxy import ProxyRelay

            relay = ProxyRelay(self._proxy, self._access_now, self._note_refusal)
            threading.Thread(target=relay.serve, args=(listener,), daemon=True).start()

    @property
    def handlers(self) -> dict[type[Message[object]], Callable[[Any], object]]:
        """For the requests of clients outside."""
        return {
            OpenAddresses: self._open,
            JudgeAddresses: self._judge,
            UsesProxy: lambda request: request.url == self._proxy,
        }

    def _open(self, request: OpenAddresses) -> None:
        added = frozenset(map(Address._make, request.ranges))
        if not added <= self._reach.opened:
            try:
                self._update(added)
            except OSError as error:
                raise Unavailable(f"The address cannot be opened: {error}.") from None

    def _judge(self, request: JudgeAddresses) -> list[str]:
        reach, listening = self._now()
        inside = netlink.listeners(self._network.listener_list)

        def access(host: str, port: int) -> Reachability:
            judged = reach.judge(host, port)
            if judged is Reachability.OPEN or not is_loopback(host):
                return judged
            if any(each.port == port for each in inside):
                return Reachability.OPEN  # That is the desktop's own server.
            return judged if port in listening else Reachability.UNUSED

        return [access(host, request.port) for host in request.hosts]

    def _now(self) -> tuple[Reach, set[int]]:
        """With the ports that listen on the machine's loopback."""
        with netlink.listener_list() as kernel:
            found = netlink.listeners(kernel)
        own = frozenset(own_ports.among((each.port, each.inode) for each in found))
        listening = {each.port for each in found if each.is_on_loopback}
        return replace(self._reach, own_ports=own), listening

    def _now_or_no_ports(self) -> tuple[Reach, set[int]]:
        """For the desktop's questions, which a passing failure must not leave unanswered."""
        try:
            return self._now()
        except OSError as error:
            logs.note("network.ports_unknown", cause=str(error))
            return self._reach, set()

    def _access_now(self, host: str, port: int) -> Reachability:
        return self._now()[0].judge(host, port)

    def _update(self, added: frozenset[Address] = frozenset()) -> None:
        with self._changing:
            reach, _ = self._now()
            reach = replace(reach, opened=reach.opened | added, machine=_machine_addresses())
            self._network.set_rules(reach.ruleset())
            self._reach = reach

    def _watch_the_machine(self) -> None:
        """It may gain an address, and the Gateway a port."""
        while True:
            time.sleep(_WATCH_SECONDS)
            try:
                self._update()
                self._network.connect_to_outside()
            except Exception as error:
                self._network.cut_off()  # The old rules may leave either open.
                logs.note("network.not_updated", cause=str(error))

    def _answer(self, channel: socket.socket) -> None:
        with suppress(OSError):
            while request := channel.recv(16):
                if request == LIST:
                    channel.send(json.dumps(self._open_ports()).encode())
                elif request == REFUSED:
                    answer = json.dumps(self._refused()).encode()
                    socket.send_fds(channel, [answer], [self._has_refused.fileno()])
                elif request.isdigit() and (server := self._connect(int(request))):
                    with server:
                        socket.send_fds(channel, [request], [server.fileno()])
                else:
                    channel.send(request)

    def _open_ports(self) -> list[int]:
        if not self._reach.opened:
            return []
        reach, listening = self._now_or_no_ports()
        return [port for port in listening if reach.judge(LOOPBACK[0], port) is Reachability.OPEN]

    def _connect(self, port: int) -> socket.socket | None:
        for address in LOOPBACK if port in self._open_ports() else ():
            with suppress(OSError):
                return socket.create_connection((address, port), _CONNECT_SECONDS)
        return None

    def _note_refusal(self, refusal: tuple[Address, Reachability]) -> None:
        self._refused_by_proxy.append(refusal)
        os.eventfd_write(self._proxy_has_refused, 1)

    def _refused(self) -> list[tuple[Address, Reachability]]:
        """Since it was last asked."""
        with suppress(BlockingIOError):
            os.eventfd_read(self._proxy_has_refused)
        refused = dict(self._refused_by_proxy.popleft() for _ in range(len(self._refused_by_proxy)))
        if tried := dict.fromkeys(netlink.refused(self._network.packet_log)):
            reach, listening = self._now_or_no_ports()
            for host, port in tried:
                # Else it is the desktop's own server that is down, or an app that looks for peers.
                is_wanted = port in listening if is_loopback(host) else _is_one_host(host)
                if is_wanted and (access := reach.judge(host, port)) is not Reachability.OPEN:
                    refused[Address(host, port)] = access
        return list(refused.items())[:_MOST_TOLD]


def _is_one_host(host: str) -> bool:
    return not (ip_address(host).is_multicast or ip_address(host).is_reserved)


def _machine_addresses() -> frozenset[IpRange]:
    """On the loopback device, an IPv4 address makes its whole range the machine's."""
    return frozenset(map(ip_network, outer_machine.addresses())) | frozenset(
        ip_network(f"{each.address}/{each.netmask}", strict=False)
        if device == "lo" and each.family == socket.AF_INET
        else ip_network(each.address.partition("%")[0])
        for device, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family in (socket.AF_INET, socket.AF_INET6)
    )
