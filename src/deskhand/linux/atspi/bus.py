"""The accessibility bus: which apps are on it, and a line to each."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dbus_fast import Message

from deskhand.errors import Unavailable
from deskhand.linux.atspi import status
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.dbus import BusCall, BusConnection, Gone
from deskhand.linux.toolkits import registry
from deskhand.linux.toolkits.base import AppIdentity, Toolkit

_REGISTRY = "org.a11y.atspi.Registry"
_ADDITIONS_KEPT = 200
_SHOWN_KEPT = 30
_EVENTS = ("Object", "Window", "Document")


@dataclass(eq=False)
class Peer:
    """One app. It has a connection to itself, so that when it hangs no other app is held up."""

    bus: "AccessibilityBus"
    name: str
    toolkit: Toolkit
    connection: BusConnection
    destination: str | None
    additions: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=_ADDITIONS_KEPT))
    """The paths of the latest new children, each after its parent's."""

    newly_shown: deque[str] = field(default_factory=lambda: deque(maxlen=_SHOWN_KEPT))
    mapped: set[str] = field(default_factory=set)
    """What has been announced as showing, if the toolkit does that before its state says so."""

    on_new_content: Callable[[str], None] | None = None
    """Is given the path of whatever was added or shown, or got new text."""

    cells: dict[tuple[str, int, int], str] = field(default_factory=dict)
    """Paths by table, row and column, where `cells_are_costly`."""

    bulk_cache_size: int = 0
    last_read: tuple[object, dict["Ref", Any]] = field(default_factory=lambda: (None, {}))
    """Which window, and what `prefetch.py` has noted on each of its objects."""

    @property
    def root(self) -> "Ref":
        return Ref(self, calls.ROOT_PATH)

    def note_showing(self, path: str, is_showing: bool) -> None:
        if not is_showing:
            self.mapped.discard(path)
            return
        self.newly_shown.append(path)
        self.note_content(path)
        if self.toolkit.announces_showing_early:
            self.mapped.add(path)

    def note_content(self, path: str) -> None:
        if self.on_new_content:
            self.on_new_content(path)

    def ask_each(self, requests: Iterable[tuple[str, BusCall]]) -> asyncio.Future[list[Any]]:
        return self.connection.ask_all(self.destination, tuple(requests))

    async def ask_apart(self, requests: list[tuple[str, BusCall]]) -> list[Any]:
        """On a line of its own, if the app has a socket: see `button_actions_can_hang`."""
        if self.destination:
            return await self.ask_each(requests)
        line = await BusConnection.open(await self.root.ask(calls.OWN_ADDRESS), bus=False)
        try:
            return await line.ask_all(None, requests)
        finally:
            line.close()

    async def resolve(self, answer: Any) -> "Ref | None":
        """A reference from one of this app's answers. Embedded content can be another app's."""
        if not answer or answer[1] == calls.NULL_PATH:
            return None
        name, path = answer
        return Ref(self if name in (self.name, "") else await self.bus.peer(name), path)


class Ref(NamedTuple):
    peer: Peer
    path: str

    @property
    def key(self) -> tuple[str, str]:
        return self.peer.name, self.path

    def at(self, path: str) -> "Ref":
        return Ref(self.peer, path)

    def ask_all(self, *requests: BusCall) -> asyncio.Future[list[Any]]:
        return self.peer.ask_each([(self.path, call) for call in requests])

    async def ask(self, call: BusCall) -> Any:
        return (await self.ask_all(call))[0]

    async def follow(self, call: BusCall) -> "Ref | None":
        return await self.peer.resolve(await self.ask(call))


class AccessibilityBus:
    def __init__(
        self, address: str, connection: BusConnection, on_event: Callable[[], None]
    ) -> None:
        self.address = address
        self._connection = connection
        self._on_event = on_event
        self._peers: dict[str, Peer] = {}
        self._pids: dict[str, int] = {}
        self._events: Counter[str] = Counter()
        connection.on_signal = self._count

    @classmethod
    async def open(cls, session_address: str, on_event: Callable[[], None]) -> "AccessibilityBus":
        address = await status.bus_address(session_address)
        if not address:
            raise Unavailable("There is no accessibility bus.", "Install the at-spi2-core package.")
        connection = await BusConnection.open(address)
        for kind in _EVENTS:
            await connection.ask_bus("AddMatch", f"interface='org.a11y.atspi.Event.{kind}'")
            # Apps send no events until somebody says that they listen.
            register = BusCall(_REGISTRY, "RegisterEvent", "sass", (f"{kind.lower()}:", [], ""))
            await connection.ask(_REGISTRY, "/org/a11y/atspi/registry", register)
        return cls(address, connection, on_event)

    @property
    def is_open(self) -> bool:
        return self._connection.is_open

    def close(self) -> None:
        for name in list(self._pids):
            self._forget(name)
        self._connection.close()

    def event_count(self, pid: int) -> int:
        return sum(self._events[name] for name, owner in self._pids.items() if owner == pid)

    async def peers_of(self, pid: int) -> list[Peer]:
        members = await self.members()
        return [await self.peer(name) for name, owner in members.items() if owner == pid]

    async def members(self) -> dict[str, int]:
        """Each app's pid, by its name on the bus. No app is asked, so none can hold this up."""
        listed = await self._connection.ask(_REGISTRY, calls.ROOT_PATH, calls.CHILDREN) or []
        names = [name for name, _ in listed]
        for name in self._pids.keys() - names:
            self._forget(name)
        for name in names:
            if name not in self._pids:
                self._pids[name] = await self._connection.ask_bus(
                    "GetConnectionUnixProcessID", name
                )
        return {name: pid for name in names if (pid := self._pids.get(name))}

    async def peer(self, name: str) -> Peer:
        if name not in self._peers or not self._peers[name].connection.is_open:
            peer = await self._connect(name)
            if name in self._peers and self._peers[name].connection.is_open:
                peer.connection.close()
            else:
                self._peers[name] = peer
        return self._peers[name]

    async def _connect(self, name: str) -> Peer:
        shared = await BusConnection.open(self.address)
        try:
            questions = (calls.TOOLKIT, calls.VERSION, calls.NAME, calls.OWN_ADDRESS)
            *facts, own_address = await shared.ask_all(
                name, [(calls.ROOT_PATH, q) for q in questions]
            )
            toolkit = registry.identify(AppIdentity(*(fact or "" for fact in facts)))
            # The app's own socket skips the bus daemon. A sandbox may hide it.
            with suppress(Gone):
                if own_address and toolkit.serves_own_socket:
                    direct = await BusConnection.open(own_address, bus=False)
                    shared.close()
                    return Peer(self, name, toolkit, direct, None)
        except BaseException:
            shared.close()
            raise
        return Peer(self, name, toolkit, shared, name)

    def _forget(self, name: str) -> None:
        del self._pids[name]
        self._events.pop(name, None)
        if peer := self._peers.pop(name, None):
            peer.connection.close()

    def _note_addition(self, signal: Message) -> None:
        child = signal.body[3].value
        if (peer := self._peers.get(signal.sender or "")) and isinstance(child, list | tuple):
            peer.additions.append((signal.path or "", child[1]))
            peer.note_content(child[1])

    def _count(self, signal: Message) -> None:
        if signal.sender in self._pids:
            self._events[signal.sender] += 1
            if signal.member == "ChildrenChanged" and signal.body[0].startswith("add"):
                self._note_addition(signal)
            elif signal.body[:1] == ["showing"] and (peer := self._peers.get(signal.sender)):
                peer.note_showing(signal.path or "", bool(signal.body[1]))
            elif _is_insertion(signal) and (peer := self._peers.get(signal.sender)):
                peer.note_content(signal.path or "")
        self._on_event()


def _is_insertion(signal: Message) -> bool:
    return signal.member == "TextChanged" and bool(signal.body[0].startswith("insert"))
