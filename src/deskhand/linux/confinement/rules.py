"""Which addresses a confined desktop reaches: as a pure function, and as rules for nftables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from ipaddress import (
    IPv4Address,
    IPv4Network,
    IPv6Address,
    IPv6Network,
    collapse_addresses,
    ip_address,
    ip_network,
)

from deskhand.config.addresses import MACHINE, Address
from deskhand.ipc.reach import Reachability, is_name
from deskhand.linux.confinement.network import LOG_GROUP, NAME_SERVER

IpAddress = IPv4Address | IPv6Address
IpRange = IPv4Network | IPv6Network


def _ranges(text: str) -> tuple[IpRange, ...]:
    return tuple(map(ip_network, text.split()))


# VNC and X.
_SCREENS = range(5900, 6100)
_LOOPBACK = _ranges("127.0.0.0/8 0.0.0.0/32 ::1 ::")
# slirp4netns takes each of these for the machine itself.
_ALIASES = _ranges("0.0.0.0/8 10.0.2.0/24 127.0.0.0/8 255.255.255.255")
# With the metadata services that some clouds keep outside the link-local ranges.
_LINK_LOCAL = _ranges("169.254.0.0/16 fe80::/10 100.100.100.200 168.63.129.16 fd00:ec2::254")
# IANA's special-purpose registries. Python's `is_global` differs from version to version.
NOT_PUBLIC = _ranges("""
    0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16 169.254.0.0/16 172.16.0.0/12
    192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24
    203.0.113.0/24 224.0.0.0/3
    ::/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20 4000::/2 8000::/1
""")
_HOLDS_IPV4 = _ranges("::ffff:0:0/96 64:ff9b::/96")
_PRIVATE_NAME = re.compile(r"[^.]*|.*\.(local|localdomain|internal|lan|home|corp|arpa)")


@dataclass(frozen=True)
class Reach:
    opened: frozenset[Address] = frozenset()
    """Ranges, MACHINE, and names that had no address."""

    machine: frozenset[IpRange] = frozenset()
    """Its addresses, which may be public ones."""

    own_ports: frozenset[int] = frozenset()
    has_proxy: bool = False

    def judge(self, host: str, port: int) -> Reachability:
        """A name stands for one that this machine cannot look up."""
        if is_name(host):
            return self._judge_name(host, port)
        address = _plain(host)
        is_machine = _within(address, (*_LOOPBACK, *self.machine))
        if is_machine and (port in _SCREENS or port in self.own_ports):
            return Reachability.NEVER
        if is_loopback(host):
            is_open = any(
                only in (0, port) and any(map(opened.overlaps, _LOOPBACK))
                for opened, only in self._openings()
            )
            return Reachability.OPEN if is_open else Reachability.CLOSED
        if _within(address, _ALIASES):
            return Reachability.NEVER
        if any(address in opened and only in (0, port) for opened, only in self._openings()):
            return Reachability.OPEN
        if _within(address, _LINK_LOCAL):
            return Reachability.LINK_LOCAL
        if is_machine or _within(address, NOT_PUBLIC):
            return Reachability.CLOSED
        return Reachability.BY_PROXY if self.has_proxy else Reachability.OPEN

    def ruleset(self) -> str:
        """For all that leaves the desktop, which is IPv4 alone. Its loopback is its own."""
        never = ", ".join(map(str, (f"{_SCREENS[0]}-{_SCREENS[-1]}", *sorted(self.own_ports))))
        machine = _as_set((*_LOOPBACK, *self.machine))
        log = f"log group {LOG_GROUP} snaplen 64 queue-threshold 1"
        ports = "meta l4proto { tcp, udp } th dport"
        openings = "\n".join(
            f"ip daddr {opened} {f'{ports} {port}' if port else ''} accept"
            for opened, port in self._openings()
            if opened.version == 4 and not opened.is_loopback
        )
        return f"""
            flush ruleset
            table inet deskhand {{
                chain closed {{
                    meta l4proto {{ tcp, udp }} {log}
                    meta l4proto tcp reject with tcp reset
                    reject
                }}
                chain leaving {{
                    type filter hook output priority filter; policy drop
                    oif lo ip saddr 127.0.0.0/8 tcp flags == rst | ack tcp sequence 0 {log}
                    oif lo accept
                    ip daddr {NAME_SERVER} {ports} 53 accept
                    ip daddr {_as_set(_ALIASES)} goto closed
                    ip daddr {machine} {ports} {{ {never} }} goto closed
                    {openings}
                    ip daddr {_as_set((*NOT_PUBLIC, *self.machine))} goto closed
                    meta nfproto ipv4 {"goto closed" if self.has_proxy else "accept"}
                }}
            }}
        """

    def _judge_name(self, name: str, port: int) -> Reachability:
        """Only a proxy may know it."""
        is_opened = bool({Address(name), Address(name, port)} & self.opened)
        if self.has_proxy and _PRIVATE_NAME.fullmatch(name.rstrip(".")) and not is_opened:
            return Reachability.CLOSED
        return Reachability.BY_PROXY

    def _openings(self) -> Iterator[tuple[IpRange, int]]:
        for host, port in sorted(self.opened):
            if host == MACHINE:
                ranges = (_LOOPBACK[0], *sorted(self.machine, key=str))
                yield from ((each, port) for each in ranges)
            elif not is_name(host):
                yield ip_network(host if "/" in host else _plain(host)), port


def is_loopback(host: str) -> bool:
    return not is_name(host) and _within(_plain(host), _LOOPBACK)


def _plain(host: str) -> IpAddress:
    address = ip_address(host)
    return IPv4Address(address.packed[-4:]) if _within(address, _HOLDS_IPV4) else address


def _within(address: IpAddress, ranges: Iterable[IpRange]) -> bool:
    return any(address in each for each in ranges)


def _as_set(ranges: Iterable[IpRange]) -> str:
    merged = collapse_addresses(each for each in ranges if isinstance(each, IPv4Network))
    return f"{{ {', '.join(map(str, merged))} }}"
