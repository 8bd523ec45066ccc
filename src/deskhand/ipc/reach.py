"""Asking a desktop's keeper what is closed, and to open it. Blocking, and light to import.

Names are looked up here, outside the desktop. The keeper hears a name only if it has no address.
"""

import socket
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from ipaddress import ip_network
from typing import NamedTuple, Protocol, TypeVar

from deskhand.config.addresses import MACHINE, Address, address_of, parse_address
from deskhand.errors import Code, ToolError
from deskhand.ipc.protocol import Call, Message
from deskhand.text import escape

A = TypeVar("A")

_LOOKUP_SECONDS = 3
_MOST_LOOKUPS = 64


class Reachability(StrEnum):
    OPEN = "open"
    UNUSED = "unused"
    """A closed port of the machine's loopback, on which nothing listens."""

    CLOSED = "closed"
    LINK_LOCAL = "link-local"
    NEVER = "never"
    BY_PROXY = "by-proxy"


@dataclass(frozen=True)
class JudgeAddresses(Message[list[str]]):
    """Answered with the Reachability of each."""

    hosts: Sequence[str]
    port: int


@dataclass(frozen=True)
class OpenAddresses(Message[None]):
    """Until the desktop stops."""

    ranges: Sequence[tuple[str, int]]


@dataclass(frozen=True)
class UsesProxy(Message[bool]):
    url: str


class AskKeeper(Protocol):
    def __call__(self, request: Message[A], /) -> A: ...


class ClosedAddress(NamedTuple):
    address: Address
    access: Reachability
    behind: tuple[Address, ...] = ()
    """The IP addresses that it stands for, or itself if only a proxy may know them."""

    @property
    def cause(self) -> str:
        return f"{escape(str(self.address))} is closed to this desktop."

    @property
    def flag(self) -> str:
        return f"--reach {escape(str(self.address))}"

    @property
    def advice(self) -> str:
        flag = self.flag
        match self.access:
            case Reachability.NEVER:
                return "Screens, Deskhand's own ports and the like cannot be opened."
            case Reachability.LINK_LOCAL:
                return f"It is link-local, so only the person can open it, with {flag}."
            case Reachability.BY_PROXY:
                return f"Go through the proxy in $https_proxy, or the person can give {flag}."
        return f"The person can open it with {flag}, or by approving open_urls to it."

    @property
    def refusal(self) -> ToolError:
        return ToolError(Code.DENIED, self.cause, self.advice)


def open_setting(ask: AskKeeper, reach: Iterable[str]) -> None:
    """A name that has no address just now opens only by way of a proxy, until the next attach."""
    entries = [parse_address(each) for each in reach]
    hosts = _look_up(each.host for each in entries)
    ranges = [
        Address(host, each.port)
        for each in entries
        for host in ([MACHINE] if each == Address(MACHINE) else hosts[each.host])
    ]
    ask(OpenAddresses(ranges))


def open_given(ask: AskKeeper, addresses: Sequence[Address], may_stay_closed: bool = False) -> None:
    """Opens addresses that the person gave. Raises ToolError for one that is not opened so."""
    closed = closed_among(ask, addresses)
    may_open = (Reachability.CLOSED, Reachability.UNUSED)
    if ranges := [ip for each in closed if each.access in may_open for ip in each.behind]:
        ask(OpenAddresses(ranges))
    for each in closed:
        if each.access not in may_open and not may_stay_closed:
            raise each.refusal


def closed_among(ask: AskKeeper, addresses: Sequence[Address]) -> list[ClosedAddress]:
    found, closed = _look_up(each.host for each in addresses), []
    for address in dict.fromkeys(addresses):
        hosts = found[address.host]
        hosts = [each for each in hosts if ":" not in each] or hosts  # It has IPv4 alone.
        judged = dict(zip(hosts, ask(JudgeAddresses(hosts, address.port)), strict=True))
        if not {Reachability.OPEN, Reachability.BY_PROXY} & {*judged.values()}:
            access = next(each for each in Reachability if each in judged.values())
            behind = (Address(host, address.port) for host in hosts if judged[host] == access)
            closed.append(ClosedAddress(address, access, tuple(behind)))
    return closed


def addresses_opened_by(call: Call) -> list[Address]:
    """The desktop will refuse arguments that are not as they should be."""
    urls = call.arguments.get("urls") if call.tool == "open_urls" else None
    texts = urls[:_MOST_LOOKUPS] if isinstance(urls, list | tuple) else ()
    return [address for url in texts if isinstance(url, str) and (address := address_of(url))]


def is_name(host: str) -> bool:
    """As against an IP address or a range."""
    with suppress(ValueError):
        ip_network(host)
        return False
    return True


def ip_addresses(name: str) -> list[str]:
    if f".{name}".rstrip(".").endswith(f".{MACHINE}"):
        return ["127.0.0.1"]  # As browsers have it, whatever the name server says.
    with suppress(OSError, ValueError):
        entries = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
        return list(dict.fromkeys(str(entry[4][0]).partition("%")[0] for entry in entries))
    return []


def _look_up(hosts: Iterable[str]) -> Mapping[str, list[str]]:
    """Side by side, and not for long: behind a proxy, the name server may never answer.

    A name with no address stands for itself.
    """
    found = {host: [host if is_name(host) else host.partition("%")[0]] for host in hosts}

    def look_up(name: str) -> None:
        found[name] = ip_addresses(name) or [name]

    names = filter(is_name, found)
    lookups = [threading.Thread(target=look_up, args=(name,), daemon=True) for name in names]
    for lookup in lookups:
        lookup.start()
    deadline = time.monotonic() + _LOOKUP_SECONDS
    for lookup in lookups:
        lookup.join(deadline - time.monotonic())
    return dict(found)
