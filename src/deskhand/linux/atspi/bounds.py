"""Where a node really is on the screen, and what clips it."""

from collections.abc import Sequence
from typing import NamedTuple

from deskhand.linux.atspi import calls
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import AS_REPORTED, Handle, Transform
from deskhand.linux.atspi.roles import Role
from deskhand.linux.atspi.toolkits import LIBREOFFICE, QT
from deskhand.tree.geometry import Rect
from deskhand.tree.node import Node, Side

_EVERYWHERE = Rect(-(2**20), -(2**20), 2**21, 2**21)
_NOWHERE = Rect(0, 0, 0, 0)
_CLIPS = (Role.SCROLL_PANE, Role.WEB_DOCUMENT)
_OPENS_POPUP = (Role.MENU, Role.POPUP_MENU, Role.COMBO_BOX)
_POPUP_GAP = 20


class Place(NamedTuple):
    """What a node inherits."""

    parent: Handle | None
    clip: Rect
    transform: Transform = AS_REPORTED
    in_page: bool = False
    in_popup: bool = False
    scrolls: bool = False
    closed: bool = False
    """In a menu or a combo box that is not open."""

    parent_in_view: bool = True
    depth: int = 0

    def side_of(self, rect: Rect | None) -> Side | None:
        """None unless it lies wholly out of view."""
        if not rect or not rect.area or rect.overlap(self.clip):
            return None
        if rect.y >= self.clip.bottom or rect.bottom <= self.clip.y:
            return "above" if rect.bottom <= self.clip.y else "below"
        return "left" if rect.right <= self.clip.x else "right"

    def within(self, node: Node, rect: Rect | None, popups: Sequence[Rect]) -> "Place":
        """What this node's children inherit."""
        handle: Handle = node.handle
        toolkit = handle.ref.peer.toolkit
        # LibreOffice nests its own widgets and GTK's in each other, so the shift must pass both.
        keeps_shift = toolkit is LIBREOFFICE and handle.role != Role.ROOT_PANE
        inner = self._replace(
            parent=handle,
            transform=self.transform if keeps_shift else handle.transform,
            in_page=handle.in_page,
            parent_in_view=node.bounds is not None,
            depth=self.depth + 1,
        )
        opens_popup = handle.role in _OPENS_POPUP or node.role == "menu"
        if opens_popup and (not handle.in_page or node.role == "combobox"):
            has_popup = not handle.in_page and any(_touches(rect, popup) for popup in popups)
            is_open = node.role == "group" or has_popup or "expanded" in node.states
            closed = self.closed or not is_open
            return inner._replace(clip=_EVERYWHERE, in_popup=True, scrolls=False, closed=closed)
        if rect and rect.area and (handle.role in _CLIPS or toolkit is QT):
            scrolls = self.scrolls or (handle.role == Role.SCROLL_PANE and not toolkit.browser)
            return inner._replace(clip=rect.overlap(self.clip) or _NOWHERE, scrolls=scrolls)
        return inner

    def in_popover(self, claimed: Rect, popups: Sequence[Rect]) -> "Place":
        """Moves a GTK 4 popover to the real popup that is nearest to it in size."""
        real = min(
            popups, key=lambda p: abs(p.width - claimed.width) + abs(p.height - claimed.height)
        )
        dx, dy = real.centre.x - claimed.centre.x, real.centre.y - claimed.centre.y
        return self._replace(
            clip=real, transform=self.transform.moved(dx, dy), in_popup=True, closed=False
        )


async def chromium_transform(ref: Ref, place: Place) -> Transform:
    """Its own controls are in logical pixels, and its pages in real ones."""
    return AS_REPORTED if await ref.ask(calls.ROLE) == Role.WEB_DOCUMENT else place.transform


async def libreoffice_transform(
    ref: Ref, extents: Sequence[int], in_window: Sequence[int], place: Place
) -> Transform:
    if not extents or not place.parent:
        return place.transform
    unshifted = Transform(scale=place.transform.scale)
    # Its own widgets give the same extents for window and screen. GTK's, which are right, don't.
    if in_window != extents:
        return unshifted
    if place.transform == unshifted and await ref.ask(calls.ROLE) == Role.ROOT_PANE:
        holder = await place.parent.ref.ask(calls.EXTENTS) or extents
        dx, dy = (round((holder[axis] - extents[axis]) * unshifted.scale) for axis in (0, 1))
        return unshifted.moved(dx, dy)
    return place.transform


def _touches(rect: Rect | None, popup: Rect) -> bool:
    gap = _POPUP_GAP
    around = Rect(popup.x - gap, popup.y - gap, popup.width + 2 * gap, popup.height + 2 * gap)
    return not rect or bool(rect.overlap(around))
