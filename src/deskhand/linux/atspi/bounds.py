"""Where a node really is on the screen, and what clips it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi_protocol.extents import AS_REPORTED, Transform
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.tree.geometry import Rect
from deskhand.tree.node import Node, Side

_EVERYWHERE = Rect(-(2**20), -(2**20), 2**21, 2**21)
_NOWHERE = Rect(0, 0, 0, 0)
_CLIPS = (Role.SCROLL_PANE, Role.WEB_DOCUMENT)
_OPENS_POPUP = (Role.MENU, Role.POPUP_MENU, Role.COMBO_BOX)
MARKUP_BOXES = frozenset(
    (Role.SECTION, Role.ARTICLE, Role.PARAGRAPH, Role.HEADING, Role.LIST, Role.LIST_BOX)
) | {Role.LIST_ITEM, Role.CELL, Role.ALERT, Role.NOTIFICATION, Role.STATUS_BAR}
"""In a window made of markup, what may hold text of its own, and scroll."""

_POPUP_GAP = 20
_SPECK = 2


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
    clipped: bool = False
    """In a box of a pixel or two, where a page keeps what is only for screen readers."""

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
        hands_down = toolkit.hands_down_transform(handle.role)
        inner = self._replace(
            parent=handle,
            transform=handle.transform if hands_down else self.transform,
            in_page=handle.in_page,
            parent_in_view=node.bounds is not None,
            depth=self.depth + 1,
        )
        if toolkit.windows_are_markup and not handle.in_page:
            # Not handed further down, since the pages of other tabs differ in nothing else.
            is_away = self.scrolls and not node.bounds
            inner = inner._replace(scrolls=is_away or handle.role in MARKUP_BOXES)
        opens_popup = handle.role in _OPENS_POPUP or node.role == "menu"
        if opens_popup and (not handle.in_page or node.role == "combobox"):
            has_popup = not handle.in_page and any(_touches(rect, popup) for popup in popups)
            is_open = node.role == "group" or has_popup or "expanded" in node.states
            closed = self.closed or not is_open
            if rect and has_popup and node.role == "menu" and toolkit.items_start_at_their_menu:
                popup = min(popups, key=partial(_gap, rect))
                unmoved = Transform(scale=self.transform.scale)
                inner = inner._replace(transform=unmoved.moved(popup.x - rect.x, popup.y - rect.y))
            return inner._replace(clip=_EVERYWHERE, in_popup=True, scrolls=False, closed=closed)
        if toolkit.buttons_hold_their_popups and node.role in ("button", "toggle") and rect:
            is_open = any(_touches(rect, popup) for popup in popups)
            return inner._replace(clip=_EVERYWHERE, in_popup=True) if is_open else inner
        if rect and rect.area and (handle.role in _CLIPS or toolkit.every_widget_clips):
            holds_more = handle.role == Role.SCROLL_PANE and toolkit.scroll_panes_hold_more
            scrolls = self.scrolls or holds_more
            return inner._replace(clip=rect.overlap(self.clip) or _NOWHERE, scrolls=scrolls)
        return inner

    def in_popover(self, claimed: Rect, popups: Sequence[Rect]) -> "Place":
        """Moves a popover to the real popup that is nearest to it in size."""
        real = min(
            popups, key=lambda p: abs(p.width - claimed.width) + abs(p.height - claimed.height)
        )
        dx, dy = real.centre.x - claimed.centre.x, real.centre.y - claimed.centre.y
        return self._replace(
            clip=real, transform=self.transform.moved(dx, dy), in_popup=True, closed=False
        )


def is_speck(rect: Rect | None) -> bool:
    return bool(rect and 0 < rect.width <= _SPECK and 0 < rect.height <= _SPECK)


def _gap(menu: Rect, popup: Rect) -> int:
    """From where a menu's own popup would begin: below it, or beside it."""
    corners = (menu.x, menu.bottom), (menu.right, menu.y), (menu.x - popup.width, menu.y)
    return min(abs(popup.x - x) + abs(popup.y - y) for x, y in corners)


def _touches(rect: Rect | None, popup: Rect) -> bool:
    gap = _POPUP_GAP
    around = Rect(popup.x - gap, popup.y - gap, popup.width + 2 * gap, popup.height + 2 * gap)
    return not rect or bool(rect.overlap(around))
