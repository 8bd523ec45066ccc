"""Which accessible top-level is which window on the screen. Nothing in either says so outright."""

import asyncio
from typing import NamedTuple

from deskhand.backend.types import Window
from deskhand.linux.atspi.bus import Peer, Ref
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import Transform, rect_from
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits
from deskhand.tree.geometry import Rect

# A frame's extents may or may not take in its title bar and shadow.
_DECORATION = 130


class Frame(NamedTuple):
    ref: Ref
    role: int
    name: str
    bits: int
    rect: Rect


async def frames_of(peer: Peer) -> list[Frame]:
    refs = [await peer.resolve(child) for child in await peer.root.ask(calls.CHILDREN) or ()]
    return list(await asyncio.gather(*(_frame(ref) for ref in refs if ref)))


async def announced_menus(peer: Peer) -> list[Frame]:
    """For context menus that are nobody's children. Only the event of their showing names them."""
    paths = dict.fromkeys(peer.newly_shown)
    shown = await asyncio.gather(*(_frame(Ref(peer, path)) for path in paths))
    return [frame for frame in shown if frame.role == Role.POPUP_MENU]


def frame_for(window: Window, siblings: list[Window], frames: list[Frame]) -> Frame | None:
    """`siblings` are the app's windows that have no frame yet, this one among them."""
    ranked = sorted(
        (score, index)
        for index, frame in enumerate(frames)
        if (score := _mismatch(window, frame)) is not None
    )
    best = [frames[index] for score, index in ranked if score == ranked[0][0]]
    if len(best) <= 1:
        return best[0] if best else None
    # Twins in title, size and place: both lists are in the order of creation.
    twins = sorted(each.number for each in siblings if _mismatch(each, best[0]) == ranked[0][0])
    return best[min(twins.index(window.number), len(best) - 1)]


def popup_frames(
    frames: list[Frame], popups: list[Rect], transform: Transform
) -> list[tuple[Frame, Rect]]:
    """Chromium keeps hidden popups SHOWING, so each must be where a real one is."""
    return [
        (frame, bounds)
        for frame in frames
        if frame.bits & State.SHOWING and frame.role != Role.TOOL_TIP
        if (bounds := rect_from(frame.rect, transform))
        if any(_distance(bounds, popup) <= _DECORATION * transform.scale for popup in popups)
    ]


def scale_between(reported: Rect, real: Rect) -> float:
    """Some toolkits report logical pixels. Only Qt, which has no shadows, scales by fractions."""
    ratios = real.width / max(reported.width, 1), real.height / max(reported.height, 1)
    quarters = round(ratios[0] * 4) / 4
    if quarters > 1 and all(abs(ratio - quarters) < 0.01 for ratio in ratios):
        return quarters
    return max(int(ratios[0] + 0.1), 1)


def _mismatch(window: Window, frame: Frame) -> tuple[bool, int, bool] | None:
    if not (frame.bits & frame.ref.peer.toolkit.shown or window.minimised or window.elsewhere):
        return None
    scale = scale_between(frame.rect, window.bounds)
    rect = rect_from(frame.rect, Transform(scale=scale)) or frame.rect
    if frame.ref.peer.toolkit.has_relative_extents:
        rect = rect._replace(x=window.bounds.x, y=window.bounds.y)
    distance = _distance(rect, window.bounds)
    is_near = distance <= _DECORATION * scale
    # After a drag, GTK keeps a nameless window of one pixel.
    is_speck = not frame.name and frame.rect.area == 1
    if not is_near and (frame.name != window.title or is_speck):
        return None
    # Having no title tells nothing: a message box has none, and its frame is called "Question".
    fits = frame.name == window.title if window.title else is_near
    return not fits, distance, bool(frame.bits & State.ACTIVE) != window.active


def _distance(one: Rect, other: Rect) -> int:
    return sum(abs(a - b) for a, b in zip(one, other, strict=True))


async def _frame(ref: Ref) -> Frame:
    role, name, state, extents = await ref.ask_all(
        calls.ROLE, calls.NAME, calls.STATE, calls.EXTENTS
    )
    rect = rect_from(extents) or Rect(0, 0, 0, 0)
    return Frame(ref, role or 0, name or "", state_bits(state), rect)
