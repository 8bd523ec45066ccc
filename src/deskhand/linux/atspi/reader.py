"""Walks an app's tree. Every branch is a task, so all their calls are in flight together."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Literal

from deskhand.backend.types import ReadScope
from deskhand.linux.atspi import (
    bulk_cache,
    hypertext,
    icons,
    long_lists,
    normalise,
    paged_documents,
    sheets,
    tables,
    undrawn,
    values,
)
from deskhand.linux.atspi.bounds import MARKUP_BOXES, Place, is_speck
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi.prefetch import Prefetch
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import rect_from
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits, state_words
from deskhand.tree.geometry import Rect
from deskhand.tree.node import COLLECTIONS, CONTROLS, FIELDS, PRESSABLE, Extent, Node, Side

_SAYS_NOTHING = (None, Role.SCROLL_BAR, Role.SEPARATOR)
_TABLES = (Role.TABLE, Role.TREE_TABLE, Role.TREE, Role.LIST)
_MAY_BE_CLICKABLE = ("group", "image", "heading", "cell", "row", "item", "list")
# What floats over a page can belong to a part that is out of view. This many are looked into.
_MOST_PROBED = 80
_FAR_LEFT = 900
_SHADOW = 12
_DEEPEST = 150
# Below this depth a page's plain wrappers give way to what they hold, and add no depth.
_DEEPEST_WRAPPER = 60
_TOO_DEEP = "what is nested more deeply than can be read"
_DRAWN_BY_THE_PAGE = (Role.CHECK_BOX, Role.RADIO, Role.SWITCH, Role.SLIDER)
_MOST_LISTED = 200
_MOST_CHILDREN = 200_000

Graft = Callable[[Node, ReadScope], Awaitable[None] | None]
"""For a node whose content comes from elsewhere, what fills it in. None for any other."""

_LeftOut = Side | Literal["somewhere"]


class Reader:
    """One read."""

    def __init__(
        self,
        scope: ReadScope,
        popups: Sequence[Rect],
        prefetch: Prefetch,
        layout_lags: bool = False,
        graft: Graft = lambda node, scope: None,
    ) -> None:
        """`layout_lags` if the window may be getting no frames, so new widgets have no place."""
        self._scope = scope
        self._prefetch = prefetch
        self._graft = graft
        self._layout_lags = layout_lags
        self._in_view_only = scope is ReadScope.VIEW
        self._with_menus = scope is ReadScope.ALL_AND_MENUS
        self._popups = popups
        self._probes_left = _MOST_PROBED
        self._visited: set[Ref] = set()
        self._cached: dict[str, bulk_cache.Facts] = {}
        self._out_of_view: dict[Ref, Rect] = {}
        self._weaver = hypertext.Weaver()

    async def read(self, ref: Ref, place: Place) -> Node | None:
        self._cached = {} if place.parent else await bulk_cache.load(ref.peer)
        found = await self._visit(ref, place, is_root=True)
        if not isinstance(found, Node):
            return None
        ref.peer.toolkit.finish_tree(found)
        return found

    async def _visit(
        self, ref: Ref, place: Place, is_root: bool = False, key: Hashable = None
    ) -> Node | _LeftOut | None:
        """None for what is hidden or gone, as opposed to out of view."""
        if ref in self._visited:
            return None
        self._visited.add(ref)
        toolkit, ask_all = ref.peer.toolkit, self._prefetch.ask_all
        # Extents first: Firefox works out SHOWING only when it is asked for them.
        if known := self._cached.get(ref.path):
            state, (extents, *placing) = known.state, await ask_all(ref, toolkit.extents_call)
        else:
            extents, state, *placing = await ask_all(
                ref, toolkit.extents_call, calls.STATE, *toolkit.placing_calls
            )
        bits, transform = state_bits(state), place.transform
        if toolkit.may_change_transform(transform):
            parent = place.parent.ref if place.parent else None
            transform = await toolkit.transform_for(ref, parent, transform, extents, placing)
        if key:  # Out of view, such a row says that it is hidden.
            bits |= State.VISIBLE | (State.SHOWING if rect_from(extents) else 0)
        never_shows = (place.in_popup and toolkit.popups_never_show) or (
            place.parent and place.parent.role in toolkit.children_never_show
        )
        if never_shows and rect_from(extents):
            bits |= State.SHOWING
        in_markup = toolkit.windows_are_markup and not place.in_page
        may_be_boxless = in_markup and not (bits & State.SHOWING or place.closed)
        if may_be_boxless and await _is_boxless(ref, rect_from(extents)):
            bits |= State.SHOWING
        table = place.parent if toolkit.scrolled_rows_hide and not bits & State.VISIBLE else None
        if table and table.role in _TABLES and table.rect and bits & State.SHOWING:
            bits ^= State.VISIBLE | State.SHOWING
            place = place._replace(clip=table.rect.overlap(place.clip) or place.clip, scrolls=True)
        if place.closed and bits & State.EDITABLE and _is_combo_box(place.parent):
            place = place._replace(closed=False)  # Its field is no part of its list.
        if bits == State.DEFUNCT and toolkit.defunct_may_show and rect_from(extents):
            bits = State.VISIBLE | State.SHOWING
        wanted_anyway = is_root or place.closed
        if bits & State.DEFUNCT or not (bits & State.VISIBLE or wanted_anyway):
            return None

        rect = rect_from(extents, transform)
        # GTK 3 says that a viewport stops showing once it has scrolled by more than its height.
        is_viewport = not rect and place.parent and place.parent.role == Role.SCROLL_PANE
        shown, side = bool(bits & toolkit.shown or is_viewport), place.side_of(rect)
        if self._layout_lags and ref.path in ref.peer.mapped and tuple(extents or ())[2:] == (1, 1):
            shown, side, rect = True, None, None
        in_view = shown and not side and not place.closed
        # Firefox says that a speck does not show, and neither browser that what it cuts off does.
        clipped = place.in_page and (is_speck(rect) or (place.clipped and not shown))
        if clipped and place.parent_in_view and (place.clipped or not side):
            in_view = True
        elif place.in_page and (
            (place.parent_in_view and not side and _is_caret_field(bits, rect))
            or (not in_view and await self._is_hidden_by_design(ref, rect, place))
        ):
            in_view, rect = True, None
        if not (in_view or wanted_anyway):
            is_scrolled_away = shown if side else place.scrolls
            if in_markup and place.scrolls:
                is_scrolled_away = bool(rect and rect.area)
            if not (place.in_page or key or is_scrolled_away):
                return None
            if rect and place.in_page:
                self._out_of_view[ref] = rect
            if self._in_view_only and not self._may_probe(ref, place):
                return side or "somewhere"

        role, raw_name, count = (
            known[1:] if known else await ask_all(ref, calls.ROLE, calls.NAME, calls.CHILD_COUNT)
        )
        raw_name, count = raw_name or "", count or 0
        if not (known or place.in_page):
            self._prefetch.note_role(ref, role)
        if role in _SAYS_NOTHING:
            return None
        if toolkit.has_wrong_roles and place.parent:
            role, bits = toolkit.corrected(role, bits, (e.role for e in place.parent.lineage()))
        if rect and not rect.area and not (place.in_page or wanted_anyway):
            may_be_new = toolkit.new_widgets_are_flat and self._layout_lags
            if toolkit.flat_nodes_hide_children and (self._in_view_only or not may_be_new):
                return None
        if rect and toolkit.has_popovers and self._is_popover(ref, role, raw_name, rect, place):
            if not (self._popups and shown):
                return None
            place = place.in_popover(rect, self._popups)
            transform, rect, in_view = place.transform, rect_from(extents, place.transform), shown

        is_framed = not place.in_page and place.parent and place.parent.role == Role.INNER_FRAME
        if is_framed and role != Role.WEB_DOCUMENT:
            role = await toolkit.role_in_frame(ref, role)
        word = normalise.word_for(role, bits, count, place)
        in_page = place.in_page or role == Role.WEB_DOCUMENT
        name = toolkit.clean_name(role, raw_name)
        node = Node(key or ref.key, word, name, states=state_words(word, bits))
        clipped |= place.clipped and word == "text"
        if clipped and word not in CONTROLS:
            node.name, node.hint = "", node.name
        node.handle = Handle(ref, role, place.parent, in_page, place.in_popup, transform, rect=rect)
        if role == Role.WEB_DOCUMENT and bits & State.BUSY:
            node.handle = node.handle._replace(was_loading=True)
        if place.closed:
            node.states.add("unopened")
        if rect:
            node.top_left, node.bounds = rect[:2], rect.overlap(place.clip) if in_view else None
        inner = place.within(node, rect, self._popups)._replace(clipped=clipped)
        if clipped and place.clipped and word in CONTROLS:
            node.bounds = None  # No pointer reaches it.
        if self._is_passed_through(node, count, place):
            inner = inner._replace(depth=place.depth)
        elif count and place.depth >= _DEEPEST:
            node.unread, count = _TOO_DEEP, 0
        if self._in_view_only and not (in_view or wanted_anyway):
            holder = await self._floating_from(node, bits, count, inner)
            if holder and any(each.bounds for each in holder.walk()):
                return holder
            is_flat = in_page and word == "group" and not (rect and min(rect[2:]) > 1)
            is_empty = not count or (holder and not holder.hidden and not side)
            return None if is_flat and is_empty else side or "somewhere"
        if grafting := self._graft(node, self._scope):
            await grafting
            return node
        await self._fill_in(node, bits, count, inner)
        normalise.finish(node, bits)
        if in_page and not node.name:
            await icons.name_if_bare(node)
        if in_page:
            await undrawn.note_undrawn(node)
        if (
            inner.depth == place.depth
            and len(node.children) == 1
            and not (node.states or node.hidden)
        ):
            return node.children[0] if node.children[0].role == "group" else node
        return None if normalise.says_nothing(node, in_view) else node

    def _is_popover(self, ref: Ref, role: int, raw_name: str, rect: Rect, place: Place) -> bool:
        fits = not place.in_popup and any(
            0 <= popup.width - rect.width <= _SHADOW and 0 <= popup.height - rect.height <= _SHADOW
            for popup in self._popups
            if popup.overlap(rect)
        )
        return ref.peer.toolkit.is_popover(role, raw_name, fits)

    def _is_passed_through(self, node: Node, count: int, place: Place) -> bool:
        is_wrapper = place.in_page and node.role == "group" and count == 1 and not node.name
        return is_wrapper and place.depth >= _DEEPEST_WRAPPER

    async def _is_hidden_by_design(self, ref: Ref, rect: Rect | None, place: Place) -> bool:
        """Pages shrink a checkbox, or put it far to the left, and draw their own beside it."""
        is_tucked_away = not rect or rect.area <= 4 or rect.right < place.clip.x - _FAR_LEFT
        # Chromium gives one of no size the place of its label, and says only that it does not show.
        around = place.parent and place.parent.rect
        is_tucked_away |= bool(
            rect and around and around.holds(rect.centre) and not place.side_of(rect)
        )
        if not (is_tucked_away and place.parent_in_view) or place.closed:
            return False
        return await ref.ask(calls.ROLE) in _DRAWN_BY_THE_PAGE

    def _may_probe(self, ref: Ref, place: Place) -> bool:
        self._probes_left -= 1
        may_hold_popover = bool(self._popups) and ref.peer.toolkit.has_popovers
        return may_hold_popover or (place.in_page and self._probes_left >= 0)

    async def _floating_from(self, node: Node, bits: int, count: int, inner: Place) -> Node | None:
        """For a node out of view: a holder of what floats into view. None if it did not look."""
        if not count or count > long_lists.FEW or bits & State.MANAGES_DESCENDANTS or inner.closed:
            return None
        holder = Node(node.key, "group", handle=node.handle)
        found = (await self._children(holder, count, inner)).values()
        holder.children = [each for each in found if not each.name.isspace()]
        return holder

    async def _fill_in(self, node: Node, bits: int, count: int, inner: Place) -> None:
        handle: Handle = node.handle
        is_table = handle.role in _TABLES and not handle.in_page
        if is_table and handle.ref.peer.toolkit.makes_cells_on_demand(handle.role, bits):
            is_sheet = handle.parent and handle.parent.role == Role.SPREADSHEET
            load = sheets.load_sheet if is_sheet else tables.load_table
            await load(node, self._in_view_only)
            if count and not (is_sheet or node.children or node.extent or node.unread):
                await self._fill_in_flow_box(node, count, inner)
            return
        if node.role in FIELDS or (node.role in CONTROLS and not node.name):
            await values.load_label(node)
        if node.role == "combobox" and await self._fill_in_wrapped_field(node, count, inner):
            return
        if await self._load_value(node) or not self._has_more(node, bits, inner):
            return
        if handle.in_page or handle.role in (Role.PARAGRAPH, Role.HEADING) or _draws_text(node):
            await self._fill_in_hypertext(node, count, inner)
            if handle.role == Role.TABLE:
                await tables.align_columns(node)
        elif count and handle.role == Role.DOCUMENT_FRAME and await paged_documents.is_paged(node):
            await paged_documents.load_pages(
                node,
                count,
                self._in_view_only,
                lambda page, parts: self._children(page, parts, inner._replace(parent=page.handle)),
            )
        elif count and long_lists.recycles(handle):
            inner = inner._replace(clip=node.bounds or inner.clip)
            node.children = list((await self._children(node, count, inner)).values())
            await long_lists.note_scrolled_away(node, self._in_view_only)
        elif count:
            children = await self._children(node, count, inner)
            if count > 1 and handle.ref.peer.toolkit.hit_tests_tell_what_shows:
                children = await undrawn.without_hidden_pages(node, children)
            node.children = list(children.values())

    async def _fill_in_wrapped_field(self, combo: Node, count: int, inner: Place) -> bool:
        """A date or time picker becomes one editable combo box. False if it wraps no field."""
        handle: Handle = combo.handle
        if count < 2 or not await handle.ref.peer.toolkit.wraps_field(handle.ref):
            return False
        first = await handle.ref.follow(calls.child_at(0))
        if not first or await first.ask(calls.ROLE) != Role.ENTRY:
            return False
        beside_list = inner._replace(in_popup=handle.in_popup, closed="unopened" in combo.states)
        if not isinstance(field := await self._visit(first, beside_list), Node):
            return False
        options = await handle.ref.follow(calls.child_at(count - 1))
        option = options and await options.follow(calls.child_at(0))
        has_options = option and await option.ask(calls.ROLE) == Role.MENU_ITEM
        if not inner.closed or (has_options and self._with_menus):
            combo.children = list((await self._children(combo, count, inner)).values())
        combo.value = field.value
        if has_options:
            combo.children.insert(0, field)  # Only the box opens them, so both are needed.
            return True
        combo.length, combo.handle = field.length, field.handle._replace(stands_for_parent=True)
        combo.bounds = combo.bounds and field.bounds
        combo.states.discard("focused")  # Tab stops at the box first, which takes no typing.
        # The app makes a date of its text only once the focus leaves, and maybe another one.
        combo.states |= field.states | {"parsed"}
        return True

    async def _fill_in_flow_box(self, node: Node, count: int, inner: Place) -> None:
        """GTK 3 calls it a table, but it has children and no rows."""
        if await node.handle.ref.ask(calls.ROW_COUNT) is None:
            node.role = "group"
            items = (await self._children(node, count, inner)).values()
            node.children = [normalise.unwrapped(item) for item in items]

    async def _load_value(self, node: Node) -> bool:
        """True if that is all there is to it."""
        handle: Handle = node.handle
        holds_text = "editable" in node.states and (
            node.role != "combobox"
            or handle.in_page
            or handle.ref.peer.toolkit.editable_combo_holds_text
        )
        is_page = handle.role == Role.WEB_DOCUMENT
        if holds_text and is_page and handle.ref.peer.toolkit.composes_letters:
            await hypertext.load_letter(node, self._in_view_only)
        elif holds_text or node.role in ("entry", "password", "terminal"):
            await values.load_text(node, self._in_view_only)
            if values.EMBEDDED in (node.value or ""):
                node.value = await hypertext.flatten(handle.ref)
        elif node.role in ("slider", "progress", "spinbox"):
            await values.load_number(node)
            if node.role == "spinbox" and handle.in_page:
                # A part of a date. Firefox's number stays 0, and only its text is true.
                node.value = await hypertext.flatten(handle.ref) or node.value
        elif node.role == "toggle" and not node.name and handle.parent:
            return await handle.ref.peer.toolkit.read_nameless_toggle(node, handle.parent.ref)
        elif node.role == "text" and not node.name and not handle.in_page:
            await values.load_text(node, self._in_view_only)
            node.name, node.value = node.value or "", None
        elif node.role == "combobox":
            toolkit, parent = handle.ref.peer.toolkit, handle.parent
            if not (parent and await toolkit.read_drawn_combo_box(node, parent.ref)):
                await values.load_choice(node)
                return False
        else:
            return False
        return True

    def _has_more(self, node: Node, bits: int, inner: Place) -> bool:
        """Whether what lies below this node is worth its calls."""
        handle: Handle = node.handle
        if inner.closed and not self._with_menus:
            return node.role == "combobox" and not handle.in_page
        if handle.role == Role.TAB and handle.ref.peer.toolkit.pages_lie_under_tabs:
            return bool(bits & State.SELECTED)
        if handle.role in handle.ref.peer.toolkit.remade_children:
            return "collapsed" not in node.states
        return node.role != "text"

    async def _fill_in_hypertext(self, node: Node, count: int, inner: Place) -> None:
        handle: Handle = node.handle
        if handle.in_page and node.role in _MAY_BE_CLICKABLE and handle.role != Role.LABEL:
            length, action = await handle.ref.ask_all(calls.LENGTH, calls.FIRST_ACTION)
            node.states.update(["clickable"] if action == "click" else [])
        else:
            length = await handle.ref.ask(calls.LENGTH)
        if node.role in PRESSABLE and length == len(node.name) and count <= 1 < length:
            return  # Its name is its text.
        text = await hypertext.own_text(node, length or 0, count, self._in_view_only)
        if not node.extent:
            needs_children = hypertext.needs_children(node, text, count)
            children = await self._children(node, count, inner) if needs_children else {}
            if inner.clipped and node.role not in CONTROLS:
                node.hint, text = node.hint or text.replace(values.EMBEDDED, "").strip(), ""
            node.children = await self._weaver.weave(node, text, children)

    async def _children(self, node: Node, count: int, inner: Place) -> dict[int, Node]:
        """By index. Also notes on the node what was left out."""
        if count > _MOST_CHILDREN:
            node.note = f"{count} children, too many to read"
            return {}
        if node.role == "combobox" and not self._with_menus:
            inner = inner._replace(closed=False)
        refs = await self._child_refs(node.handle, count, inner)
        by_place = node.handle.role in node.handle.ref.peer.toolkit.remade_children
        visits = [
            self._visit(ref, inner, key=(node.key, index) if by_place else None)
            for index, ref in refs.items()
        ]
        # A task costs time, but a long chain of plain awaits would overflow the stack.
        is_direct = len(visits) == 1 and inner.depth < _DEEPEST_WRAPPER
        results = [await visits[0]] if is_direct else await asyncio.gather(*visits)
        found = dict(zip(refs, results, strict=True))
        children = {i: child for i, child in found.items() if isinstance(child, Node)}
        left_out = {i: child for i, child in found.items() if isinstance(child, str)}
        if left_out.get(0) in ("above", "left") and 1 not in left_out and inner.in_page:
            is_parked = _starts_in_view(node, children)
            if is_parked and await refs[0].ask(calls.ROLE) == Role.LINK:
                del left_out[0]  # A link for skipping to the content, which no scrolling reaches.
        if left_out:
            _note_left_out(node, children, left_out, count)
            rects = ((refs[i], self._out_of_view.get(refs[i])) for i in left_out)
            node.beyond = {ref.key: rect[:2] for ref, rect in rects if rect}
        return children

    async def _child_refs(self, handle: Handle, count: int, inner: Place) -> dict[int, Ref]:
        ref = handle.ref
        indexes: Sequence[int] = range(count)
        if ref.peer.toolkit.hit_tests_tell_what_shows and long_lists.recycles(handle):
            indexes = await long_lists.indexes_drawn(ref, count) or indexes[: long_lists.FEW]
        elif self._in_view_only and count > long_lists.FEW and not inner.in_popup:
            indexes = await long_lists.indexes_near_view(ref, count, inner)
        # Listing children takes Chromium time that grows with the square of their number.
        if len(indexes) < count or count > _MOST_LISTED:
            answers = dict(
                zip(indexes, await ref.ask_all(*map(calls.child_at, indexes)), strict=True)
            )
        else:
            (listed,) = await self._prefetch.ask_all(ref, calls.CHILDREN)
            answers = dict(enumerate(listed or ()))
        return {i: child for i, each in answers.items() if (child := await ref.peer.resolve(each))}


async def _is_boxless(ref: Ref, rect: Rect | None) -> bool:
    """Such as with `display: contents`. It never says that it shows, though its children do."""
    if not rect:
        return False
    if not rect.area:
        return bool(await ref.ask(calls.ROLE) == Role.SECTION)
    attributes = await ref.ask(calls.ATTRIBUTES) or {}
    return "tag" in attributes and attributes.get("display", "contents") == "contents"


def _is_combo_box(handle: Handle | None) -> bool:
    """One that does not itself lie in a menu."""
    return bool(handle and handle.role == Role.COMBO_BOX and not handle.in_popup)


def _draws_text(node: Node) -> bool:
    """For a part of an app's own window. One of no size speaks only to screen readers."""
    handle: Handle = node.handle
    if not handle.ref.peer.toolkit.windows_are_markup or handle.role not in MARKUP_BOXES:
        return False
    return bool(handle.rect and handle.rect.area and not is_speck(handle.rect))


def _starts_in_view(node: Node, children: dict[int, Node]) -> bool:
    """Then it has not been scrolled, and what lies before its start is only parked there."""
    first = children[min(children)] if children else node
    if not (node.top_left and first.top_left):
        return False
    is_cut = any(each.bounds and each.bounds[:2] != each.top_left for each in (node, first))
    return not is_cut and first.top_left[1] >= node.top_left[1]


def _note_left_out(
    node: Node, children: dict[int, Node], left_out: dict[int, _LeftOut], count: int
) -> None:
    first = min(children, default=-1)
    node.hidden = {
        ("above" if index < first else "below") if side == "somewhere" else side
        for index, side in left_out.items()
    }
    if children and node.role in COLLECTIONS:
        node.extent = Extent("items", first, max(children) + 1, count)


def _is_caret_field(bits: int, rect: Rect | None) -> bool:
    """Monaco takes keys through one of no width, which Firefox says does not show."""
    takes_text = bits & State.FOCUSABLE and bits & State.EDITABLE and bits & State.MULTI_LINE
    return bool(takes_text and not (rect and rect.area))
