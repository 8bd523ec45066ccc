"""Walks an app's tree. Every branch is a task, so all their calls are in flight together."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.desktop.backend import Scope
from deskhand.linux.atspi import calls, contents, hypertext, sheets, siblings, tables
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle, rect_from
from deskhand.linux.atspi.roles import WORDS, Role, State, state_bits, state_words
from deskhand.linux.atspi.toolkits import GTK4, LIBREOFFICE, QT, clean_name, is_popover
from deskhand.tree.geometry import Rect
from deskhand.tree.node import CONTROLS, FIELDS, PRESSABLE, ROWS, Extent, Node, Side

_EVERYWHERE = Rect(-(2**20), -(2**20), 2**21, 2**21)
_SAYS_NOTHING = (Role.SCROLL_BAR, Role.SEPARATOR)
_CLIPS = (Role.SCROLL_PANE, Role.VIEWPORT, Role.WEB_DOCUMENT)
_OPENS_POPUP = (Role.MENU, Role.POPUP_MENU, Role.COMBO_BOX)
_TABLES = (Role.TABLE, Role.TREE_TABLE, Role.TREE, Role.LIST)
_MAY_BE_CLICKABLE = ("group", "image", "heading", "cell", "row", "item")
# What floats over a page can belong to a part that is out of view. This many are looked into.
_MOST_PROBED = 80
_DEEPEST = 150
_MOST_CHILDREN = 200_000


class Place(NamedTuple):
    """What a node inherits."""

    parent: Handle | None
    clip: Rect
    shift: tuple[int, int] = (0, 0)
    in_page: bool = False
    in_popup: bool = False
    scrolls: bool = False
    closed: bool = False
    """In a menu or combo box that is not open."""

    depth: int = 0


class Reader:
    """One read."""

    def __init__(self, scope: Scope, popups: Sequence[Rect]) -> None:
        self._scope = scope
        self._in_view_only = scope is Scope.VIEW
        self._popups = popups
        self._probes_left = _MOST_PROBED
        self._visited: set[Ref] = set()

    async def read(self, ref: Ref, place: Place) -> Node | None:
        found = await self._visit(ref, place, is_root=True)
        return found if isinstance(found, Node) else None

    async def _visit(self, ref: Ref, place: Place, is_root: bool = False) -> Node | bool:
        """Instead of a node, True for one that is only out of view."""
        if ref in self._visited or place.depth > _DEEPEST:
            return False
        self._visited.add(ref)
        toolkit = ref.peer.toolkit
        # Extents first: Firefox works out SHOWING only when it is asked for them.
        extents, state = await ref.ask_all(calls.EXTENTS, calls.STATE)
        bits = state_bits(state)
        if bits & State.DEFUNCT or not (bits & State.VISIBLE or is_root or place.closed):
            return False
        shift = await self._shift(ref, extents, place)
        rect = rect_from(extents, shift)
        shown = bool(bits & toolkit.shown)
        outside = bool(rect and rect.area and not rect.overlap(place.clip))
        in_view = shown and not outside and not place.closed
        if not (in_view or is_root or place.closed):
            reachable = place.in_page or (shown if outside else place.scrolls)
            if not reachable and not self._may_hold_popup(ref):
                return False
            if self._in_view_only and not self._probe(place, ref):
                return True

        role, raw_name, count = await ref.ask_all(calls.ROLE, calls.NAME, calls.CHILD_COUNT)
        if role is None or role in _SAYS_NOTHING:
            return False
        if is_popover(toolkit, role, raw_name or "") and rect and not place.in_popup:
            place = self._in_popover(place, rect)
            shift, rect, in_view = place.shift, rect_from(extents, place.shift), shown
        is_flat = rect and not rect.area and not toolkit.browser and not place.in_page
        if is_flat and not (is_root or place.closed):
            return False

        word = _word(role, bits, count or 0, place, toolkit.browser)
        in_page = place.in_page or role == Role.WEB_DOCUMENT
        handle = Handle(ref, role, place.parent, in_page, place.in_popup, shift)
        name = clean_name(toolkit, role, raw_name or "")
        node = Node(ref.key, word, name, states=state_words(word, bits), handle=handle)
        if place.closed:
            node.states.add("unopened")
        if rect:
            node.top_left = rect.x, rect.y
            node.bounds = rect.overlap(place.clip) if in_view else None
        inner = self._place_within(node, rect, place)
        if in_view or is_root or not self._in_view_only:
            await self._fill_in(node, bits, count or 0, inner)
            return _tidy(node, bits, in_view)
        # Out of view itself: all that counts is what floats into view from within it.
        node.role, node.name, node.states = "group", "", set()
        if count and count <= siblings.FEW and not bits & State.MANAGES_DESCENDANTS:
            node.children = list((await self._children(node, count, inner)).values())
        return node if node.children else bool(place.in_page or outside)

    async def _fill_in(self, node: Node, bits: int, count: int, inner: Place) -> None:
        handle: Handle = node.handle
        if handle.role in _TABLES and bits & State.MANAGES_DESCENDANTS and not handle.in_page:
            is_sheet = handle.parent and handle.parent.role == Role.SPREADSHEET
            await (sheets.load_sheet if is_sheet else tables.load_table)(node, self._in_view_only)
            return
        if node.role in FIELDS or (node.role in CONTROLS and not node.name):
            await contents.load_label(node)
        is_text_field = "editable" in node.states and (
            node.role != "combobox" or handle.in_page or handle.ref.peer.toolkit.browser
        )
        if node.role in ("entry", "password", "terminal") or is_text_field:
            await contents.load_text(node, self._in_view_only)
            if contents.EMBEDDED in (node.value or ""):
                node.value = await hypertext.flatten(handle.ref)
            if node.role != "spinbox":
                return
        elif node.role in ("slider", "progress", "spinbox"):
            await contents.load_number(node)
        elif node.role == "combobox":
            await contents.load_choice(node)
        if node.role in ("slider", "progress", "spinbox") or not self._has_more(node, bits, inner):
            return
        if handle.in_page or handle.role in (Role.PARAGRAPH, Role.HEADING):
            await self._fill_in_page_part(node, count, inner)
        elif count:
            node.children = list((await self._children(node, count, inner)).values())

    async def _fill_in_page_part(self, node: Node, count: int, inner: Place) -> None:
        ref = node.handle.ref
        if node.role in _MAY_BE_CLICKABLE and node.handle.role != Role.LABEL and inner.in_page:
            length, action = await ref.ask_all(calls.LENGTH, calls.FIRST_ACTION)
            node.states.update(["clickable"] if action == "click" else [])
        else:
            length = await ref.ask(calls.LENGTH)
        text = await hypertext.own_text(node, length or 0, count, self._in_view_only)
        if node.extent:
            return
        needs_children = count and (not text or contents.EMBEDDED in text)
        children = await self._children(node, count, inner) if needs_children else {}
        node.children = hypertext.weave(node, text, children, count)

    def _has_more(self, node: Node, bits: int, inner: Place) -> bool:
        """Whether what lies below this node is worth its calls."""
        role = node.handle.role
        if inner.closed and self._scope is not Scope.ALL_AND_MENUS:
            return node.role == "combobox" and not node.handle.in_page
        if role == Role.TAB and not node.handle.ref.peer.toolkit.browser:
            # GTK 3 keeps each page under its tab.
            return bool(bits & State.SELECTED)
        if role == Role.STATIC or (node.role == "text" and node.name):
            return False
        return not (node.name and node.role in PRESSABLE - {"link", "tab"} and inner.in_page)

    async def _children(self, node: Node, count: int, inner: Place) -> dict[int, Node]:
        """By index. Also notes on the node what was left out."""
        ref: Ref = node.handle.ref
        if count > _MOST_CHILDREN:
            node.note = f"{count} children, too many to read"
            return {}
        if node.role == "combobox" and self._scope is not Scope.ALL_AND_MENUS:
            inner = inner._replace(closed=False)
        indexes: Sequence[int]
        if self._in_view_only and count > siblings.FEW and not inner.in_popup:
            view = inner.clip.moved(-inner.shift[0], -inner.shift[1])
            indexes = await siblings.indexes_near_view(ref, count, view)
        else:
            indexes = range(count)
        if len(indexes) < count:
            answers = await ref.ask_all(*map(calls.child_at, indexes))
        else:
            answers = await ref.ask(calls.CHILDREN) or []
            indexes = range(len(answers))
        refs = {i: await ref.peer.resolve(each) for i, each in zip(indexes, answers, strict=True)}
        visits = {i: self._visit(child, inner) for i, child in refs.items() if child}
        if len(visits) == 1:
            results = [await next(iter(visits.values()))]
        else:
            results = await asyncio.gather(*visits.values())
        found = dict(zip(visits, results, strict=True))
        children = {i: child for i, child in found.items() if isinstance(child, Node)}
        if node.handle.role != Role.SCROLL_PANE:
            _note_left_out(
                node, children, [i for i, child in found.items() if child is True], count
            )
        return children

    def _place_within(self, node: Node, rect: Rect | None, place: Place) -> Place:
        handle: Handle = node.handle
        toolkit = handle.ref.peer.toolkit
        clip, in_popup, scrolls, closed = place.clip, place.in_popup, place.scrolls, place.closed
        opens_popup = handle.role in _OPENS_POPUP or node.role == "menu"
        if opens_popup and (not handle.in_page or node.role == "combobox"):
            clip, in_popup, scrolls = _EVERYWHERE, True, False
            is_open = any(not rect or popup.overlap(_grown(rect)) for popup in self._popups)
            closed = closed or (
                node.role != "group" and not is_open and "expanded" not in node.states
            )
        elif rect and rect.area and (handle.role in _CLIPS or toolkit is QT):
            clip = rect.overlap(clip) or Rect(0, 0, 0, 0)
            scrolls = scrolls or (handle.role == Role.SCROLL_PANE and not toolkit.browser)
        shift = place.shift if toolkit is LIBREOFFICE else handle.shift
        if toolkit is LIBREOFFICE and handle.role == Role.ROOT_PANE:
            shift = handle.shift
        return Place(
            handle, clip, shift, handle.in_page, in_popup, scrolls, closed, place.depth + 1
        )

    async def _shift(self, ref: Ref, extents: Sequence[int], place: Place) -> tuple[int, int]:
        if ref.peer.toolkit is not LIBREOFFICE or not extents or not place.parent:
            return place.shift
        # Its own widgets give the same extents for window and screen. GTK's, which are right, don't.
        if await ref.ask(calls.WINDOW_EXTENTS) != extents:
            return 0, 0
        if place.shift == (0, 0) and await ref.ask(calls.ROLE) == Role.ROOT_PANE:
            holder = await place.parent.ref.ask(calls.EXTENTS) or extents
            return holder[0] - extents[0], holder[1] - extents[1]
        return place.shift

    def _in_popover(self, place: Place, rect: Rect) -> Place:
        if not self._popups:
            return place
        real = min(
            self._popups, key=lambda p: abs(p.width - rect.width) + abs(p.height - rect.height)
        )
        dx, dy = real.centre.x - rect.centre.x, real.centre.y - rect.centre.y
        shift = place.shift[0] + dx, place.shift[1] + dy
        return place._replace(clip=real, shift=shift, in_popup=True, closed=False)

    def _may_hold_popup(self, ref: Ref) -> bool:
        return bool(self._popups) and ref.peer.toolkit is GTK4

    def _probe(self, place: Place, ref: Ref) -> bool:
        self._probes_left -= 1
        return self._probes_left >= 0 and (place.in_page or self._may_hold_popup(ref))


def _word(role: int, bits: int, count: int, place: Place, browser: bool) -> str:
    word = WORDS.get(role, "group")
    if role == Role.MENU and bits & (State.SELECTABLE | State.HAS_POPUP):
        return "menu"
    if word in ("menuitem", "item") and place.parent:
        holders = (each.role for each in place.parent.lineage())
        if place.parent.role == Role.LIST_BOX or Role.COMBO_BOX in holders:
            return "option"
        if word == "menuitem" and count and not browser and place.parent.ref.peer.toolkit is QT:
            return "menu"
    if word == "image" and bits & State.SELECTABLE:
        return "item"
    if place.in_page and word == "group" and bits & State.EDITABLE and bits & State.FOCUSABLE:
        return "entry"
    if word == "text" and (place.in_page or count) and role == Role.LABEL:
        return "group"
    if word == "text" and role == Role.STATIC and count and place.in_page:
        return "group"
    return word


def _tidy(node: Node, bits: int, in_view: bool) -> Node | bool:
    handle: Handle = node.handle
    if node.role not in CONTROLS and node.role not in ROWS:
        node.states &= {"clickable", "unopened"}
    if handle.role == Role.TEXT_DOCUMENT and bits & State.EDITABLE:
        node.states.add("editable")
    if handle.role == Role.WEB_DOCUMENT and not node.children and not node.bounds:
        return False
    if node.role == "item" and not handle.in_page and bits & State.FOCUSABLE:
        node.states.add("selectable")
    if handle.role in (Role.LABEL, Role.ROOT_PANE, Role.SPREADSHEET) and node.role == "group":
        node.name = "" if node.children else node.name
    if node.role == "entry" and "readonly" in node.states and not (node.name or node.length):
        return False
    if in_view and not node.bounds and node.role == "text" and handle.in_page:
        return False
    if not handle.in_page:
        node.name = node.name.strip()
    return node


def _note_left_out(node: Node, children: dict[int, Node], left_out: list[int], count: int) -> None:
    if not left_out:
        return
    first, last = min(children, default=count), max(children, default=-1)
    sides: dict[Side, bool] = {"above": left_out[0] < first, "below": left_out[-1] > last}
    node.hidden = {side for side, has in sides.items() if has and children} or {"below"}
    if children and node.role in ("list", "listbox", "table", "tree"):
        node.extent = Extent("items", first, last + 1, count)


def _grown(rect: Rect) -> Rect:
    return Rect(rect.x - 20, rect.y - 20, rect.width + 40, rect.height + 40)
