"""Catches a page's alerts and status messages as they come, since they may go before any read."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from deskhand.backend.types import Alert
from deskhand.linux.atspi import hypertext
from deskhand.linux.atspi.bus import Peer, Ref
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import rect_from
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits
from deskhand.linux.dbus import Gone, Hung

# A page that loads changes thousands of objects. Only the latest few of each round are asked about.
_ROUND_SECONDS = 0.15
_MOST_A_ROUND = 30
_MOST_KEPT = 30
_MOST_PLAIN = 5000
_DEEPEST = 80
_LARGEST_UNSEEN = 4
_MESSAGE_ROLES = ("alert", "status")
_RUNNING_ROLES = ("log", "timer", "marquee")


def recent(frame: Ref) -> list[Alert]:
    """An app is watched from the first time that it is asked about."""
    peer = frame.peer
    if not isinstance(peer.on_new_content, _Watch):
        peer.on_new_content = _Watch(peer)
    return [alert for path, alert in peer.on_new_content.caught if path == frame.path]


class _Watch:
    def __init__(self, peer: Peer) -> None:
        self.caught: deque[tuple[str, Alert]] = deque(maxlen=_MOST_KEPT)
        """Each after the path of its window."""

        self._peer = peer
        self._changed: dict[str, float] = {}
        self._plain: set[str] = set()
        self._task: asyncio.Task[None] | None = None

    def __call__(self, path: str) -> None:
        if path not in self._plain:
            self._changed.setdefault(path, time.monotonic())
            if not self._task or self._task.done():
                self._task = asyncio.create_task(self._look_at_changes())

    async def _look_at_changes(self) -> None:
        while self._changed:
            await asyncio.sleep(_ROUND_SECONDS)
            latest, self._changed = list(self._changed.items())[-_MOST_A_ROUND:], {}
            if len(self._plain) > _MOST_PLAIN:
                self._plain.clear()
            with suppress(Gone, Hung):
                await self._look_at(dict(latest))

    async def _look_at(self, changed: dict[str, float]) -> None:
        # Asking an object that has gone for more than its state can crash Firefox.
        states = await self._peer.ask_each((path, calls.STATE) for path in changed)
        paths = [p for p, s in zip(changed, states, strict=True) if _is_readable(state_bits(s))]
        answers = await self._peer.ask_each((path, calls.ATTRIBUTES) for path in paths)
        messages: dict[Ref, float] = {}
        for path, attributes in zip(paths, answers, strict=True):
            if not _is_live(attributes or {}):
                self._plain.add(path)
            elif message := await _message_around(Ref(self._peer, path)):
                messages.setdefault(message, changed[path])
        for message, moment in messages.items():
            await self._catch(message, moment)

    async def _catch(self, message: Ref, moment: float) -> None:
        extents, name = await message.ask_all(message.peer.toolkit.extents_call, calls.NAME)
        box = rect_from(extents)
        if box and 0 < box.area <= _LARGEST_UNSEEN:
            return  # It speaks to screen readers only, as editors do at every key.
        text = " ".join((await hypertext.flatten(message) or name or "").split())
        titles, holder = [], message
        for _ in range(_DEEPEST if text else 0):
            parent = await holder.follow(calls.PARENT)
            if not parent or parent.path == calls.ROOT_PATH:
                break
            holder = parent
            if await holder.ask(calls.ROLE) == Role.WEB_DOCUMENT:
                titles.append(await holder.ask(calls.NAME) or "")
        if titles:
            self.caught.append((holder.path, Alert(message.key, text, moment, " ".join(titles))))


def _is_readable(bits: int) -> bool:
    return not bits & (State.DEFUNCT | State.EDITABLE)


def _is_live(attributes: dict[str, str]) -> bool:
    if attributes.get("container-live-role") in _RUNNING_ROLES:
        return False
    is_announced = attributes.get("container-live") in ("polite", "assertive")
    return is_announced or attributes.get("xml-roles") in _MESSAGE_ROLES


async def _message_around(part: Ref) -> Ref | None:
    """The alert or status that it is in. In a plain live region, only the part is news."""
    holder: Ref | None = part
    while holder and _is_live(attributes := await holder.ask(calls.ATTRIBUTES) or {}):
        if attributes.get("xml-roles") in _RUNNING_ROLES:
            return None
        if attributes.get("xml-roles") in _MESSAGE_ROLES:
            return holder
        holder = await holder.follow(calls.PARENT)
    return part
