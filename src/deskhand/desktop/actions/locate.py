"""From an element ID to the element as it is now, in view and ready for the pointer."""

import time
from collections.abc import Callable
from functools import partial

from deskhand.backend.keys import Chord
from deskhand.backend.types import Direction, Handle, ReadScope
from deskhand.desktop.action import Place
from deskhand.desktop.actions.wheel import Wheel, view_of
from deskhand.desktop.actions.work import Work
from deskhand.desktop.read.look import binding_in, changed, look_into
from deskhand.desktop.sheets import cell_in_view
from deskhand.errors import Code, ToolError
from deskhand.tree.cells import Block
from deskhand.tree.geometry import Point
from deskhand.tree.ids import Binding
from deskhand.tree.node import Node
from deskhand.tree.render import mention

# Chromium reports new bounds up to half a second after a scroll.
_BOUNDS_SECONDS = 1.5
_LAG_SECONDS = 0.25
_SLIDE_SECONDS = 2
_STILL_SECONDS = 0.12
_MOST_WHEEL_TURNS = 200
_MOST_TURNS_SIDEWAYS = 10
# In a smaller box, the wheel would be over a field.
_WHEEL_ROOM = 100
_CLEAR_OF_A_HEADER = 0.3
_DEEPEST_MENU = 4
_NAMED_BY_WHAT_SHOWS = ("clickable", "item")


async def check_current(work: Work, element_id: str) -> None:
    """Raises STALE_ELEMENT unless the ID still means what the reader saw."""
    if work.block_named(element_id):
        return
    binding = binding_in(work.context, work.window, element_id)
    if work.snapshot.with_id(element_id):
        return
    if _in_view(work, binding):
        raise changed(binding)
    scope = ReadScope.ALL if binding.role in _NAMED_BY_WHAT_SHOWS else ReadScope.VIEW
    await look_into(work.context, work.snapshot, binding, scope)


def _in_view(work: Work, binding: Binding) -> Node | None:
    """Not while a part of its name is out of view."""
    node = work.snapshot.with_key(binding.key)
    is_cut = node and node.role in _NAMED_BY_WHAT_SHOWS and any(e.hidden for e in node.walk())
    return work.snapshot.with_id(binding.element_id) if is_cut else node


async def locate(work: Work, element_id: str, *, enabled: bool = True) -> Node:
    if block := work.block_named(element_id):
        return await _locate_cell(work, block)
    await check_current(work, element_id)
    binding = binding_in(work.context, work.window, element_id)
    if not work.snapshot.with_id(element_id):
        await reveal(work, binding.handle, partial(_in_view, work, binding))
    node = work.snapshot.with_id(element_id)
    if node and enabled and "disabled" in node.states:
        # Apps enable a button a moment after the field that it depends on was filled.
        await work.refresh_until(lambda: not _is_disabled(work.snapshot.with_id(element_id)))
        node = work.snapshot.with_id(element_id)
    if not node:
        raise changed(binding)
    if enabled and "disabled" in node.states:
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"@{element_id} ({mention(node)}) is disabled.",
            "Do first what enables it.",
        )
    if work.controls.is_behind_menu(node):
        await close_menus(work, node)
    work.baseline = work.snapshot
    return work.snapshot.with_id(element_id) or node


async def close_menus(work: Work, outside: Node) -> None:
    for _ in range(_DEEPEST_MENU):
        if not work.controls.is_behind_menu(outside):
            return
        await work.hands.press(Chord("escape"))
        await work.refresh()


async def at_rest(work: Work, node: Node) -> Node:
    """A page may be sliding it into place, and the pointer comes frames after the hit test."""
    deadline = time.monotonic() + _SLIDE_SECONDS
    lag = 0 if work.controls.aims_itself(node) else _STILL_SECONDS
    may_move = node.in_document
    while may_move and time.monotonic() < deadline:
        may_move = await work.refresh_until(partial(_has_moved, work, node), at_most=lag)
        node = work.snapshot.with_key(node.key) or node
        work.baseline = work.snapshot
    return node


async def point_on(work: Work, node: Node) -> Point:
    """A point at which the pointer would reach this very node."""
    if point := await work.controls.point_in(node):
        return point
    key, editing = node.key, _field_with_popup(work, node)
    # Its bounds may lag behind a scroll, or it may lie under a sticky header or footer.
    for edge in (None, "centre", "bottom", "top", "wheel", None):
        for point in _candidates(node):
            if await work.controls.is_at(node, point):
                return point
        if editing and not edge:
            await work.controls.focus(node)
        elif edge == "wheel":
            # Centring it scrolls only its own small box, which is now under the page's header.
            if not (page := _page_around_its_box(work, node)):
                continue
            await Wheel(work, page).turn(Direction.UP, _CLEAR_OF_A_HEADER)
        elif edge and (node.bounds or node.in_document):
            await work.controls.scroll_into_view(node.handle, edge)
        lag = 0 if work.controls.aims_itself(node) and edge != "bottom" else _LAG_SECONDS
        await work.refresh_until(partial(_has_moved, work, node), at_most=lag)
        node = work.snapshot.with_key(key) or node
        work.baseline = work.snapshot
    if editing:
        await work.controls.focus(editing)
    raise ToolError(
        Code.NOT_ACTIONABLE,
        f"The {mention(node)} is covered or invisible, so a click there would hit something else.",
        "Close what lies over it, or take a screenshot.",
    )


def _field_with_popup(work: Work, target: Node) -> Node | None:
    """A page's focused field may keep its calendar or its suggestions over the target."""
    field = work.snapshot.focused
    if not (field and field.in_document and target.in_document) or field.key == target.key:
        return None
    holders = [
        {each for each in node.ancestors() if each.role == "dialog"} for node in (field, target)
    ]
    return field if "editable" in field.states and holders[0] == holders[1] else None


async def screen_point(work: Work, place: Place) -> Point:
    if isinstance(place, str):
        return await point_on(work, await locate(work, place, enabled=False))
    bounds, scale = work.window.bounds, work.conversation.scales.get(work.window.number, 1)
    point = Point(bounds.x + round(place.x / scale), bounds.y + round(place.y / scale))
    in_a_popup = any(n.bounds and n.bounds.holds(point) for n in work.snapshot.root.walk())
    if not (bounds.holds(point) or in_a_popup):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"({place.x}, {place.y}) is outside window {work.window.stable_id}, which is "
            f"{round(bounds.width * scale)}x{round(bounds.height * scale)}.",
            "Use pixels of its screenshot.",
        )
    return point


async def reveal(work: Work, handle: Handle, found: Callable[[], Node | None]) -> Node:
    """Scrolls until `found` gives the node."""
    if await work.controls.scroll_into_view(handle):
        # Chromium may stop with it just beyond the edge.
        if not await work.refresh_until(found):
            await work.controls.scroll_into_view(handle, "top")
            await work.refresh_until(found, _BOUNDS_SECONDS)
    else:
        await _wheel_to(work, handle, found)
        await _wheel_sideways(work, handle, found)
    if node := found():
        return node
    raise ToolError(
        Code.NOT_ACTIONABLE,
        "The element does not show, and scrolling did not bring it into sight.",
        "Close what covers it, such as a field's calendar, or open the menu or tab that holds it.",
    )


async def _wheel_to(work: Work, handle: Handle, found: Callable[[], Node | None]) -> None:
    ancestors, row = work.controls.lineage(handle)
    holders = (node for key in ancestors if (node := work.snapshot.with_key(key)))
    area = next((node for node in holders if node.bounds and node.hidden), None)
    if not area:
        return
    wheel = Wheel(work, area)
    direction = Direction.DOWN
    for _ in range(_MOST_WHEEL_TURNS):
        views = 1.0
        if row is not None and (extent := wheel.area.extent):
            distance = row - (extent.start + extent.end) / 2
            direction = Direction.DOWN if distance > 0 else Direction.UP
            views = abs(distance) / max(extent.end - extent.start, 1)
        moved = await wheel.turn(direction, views, may_skip=row is not None)
        if found() or (not moved and direction is Direction.UP):
            return
        direction = direction if moved else Direction.UP


async def _wheel_sideways(work: Work, handle: Handle, found: Callable[[], Node | None]) -> None:
    """A sidebar can be narrower than its controls. GTK 3 does not tell on which side they lie."""
    ancestors, row = work.controls.lineage(handle)
    holders = [node for key in ancestors if (node := work.snapshot.with_key(key))]
    roomy = (e for e in holders if e.bounds and min(e.bounds.width, e.bounds.height) > _WHEEL_ROOM)
    area = next(roomy, None)
    if not area or row is not None or not any(each.hidden for each in holders):
        return
    wheel = Wheel(work, area)
    for direction in (Direction.RIGHT, Direction.LEFT):
        for _ in range(_MOST_TURNS_SIDEWAYS):
            if found() or not await wheel.turn(direction, 1):
                break


async def _locate_cell(work: Work, block: Block) -> Node:
    if not (cell := await cell_in_view(work.snapshot, block)):
        await go_to(work, block)
        cell = await cell_in_view(work.snapshot, block)
    if not cell:
        raise ToolError(Code.NOT_ACTIONABLE, f"Cell {block.first} is hidden, or not in this sheet.")
    return cell


async def go_to(work: Work, block: Block) -> None:
    """Selects the cells."""
    await close_menus(work, work.snapshot.sheet(str(block)))
    sheet = await work.snapshot.sheet_of(block)
    await work.controls.select_cells(sheet, block, work.hands, work.look_until)
    work.baseline = work.snapshot


def _page_around_its_box(work: Work, node: Node) -> Node | None:
    """The outermost page, if the node is in a small frame or scroller there."""
    holders = list(node.ancestors())
    pages = [each for each in holders if each.role == "document"]
    is_boxed = len(pages) > 1 or any(
        each.hidden and each.bounds and each.bounds.height < work.window.bounds.height / 2
        for each in holders
    )
    return pages[-1] if pages and is_boxed else None


def _has_moved(work: Work, node: Node) -> bool:
    return (work.snapshot.with_key(node.key) or node).bounds != node.bounds


def _is_disabled(node: Node | None) -> bool:
    return bool(node and "disabled" in node.states)


def _candidates(node: Node) -> list[Point]:
    if not (box := node.bounds):
        return []
    # Firefox's hit test also finds the part of it that a scrolling box cuts off.
    cutters = [each.bounds for each in node.ancestors() if each.hidden and each.bounds]
    if any(each.overlap(box) and not each.holds(box.centre) for each in cutters):
        box = view_of(node) or box
    # An open branch of a page's tree takes in its children, where a click would be theirs.
    below = [e.bounds.y for e in node.walk() if e.role == "treeitem" and e.bounds and e is not node]
    if node.role == "treeitem" and box.y < min(below, default=box.y) < box.bottom:
        box = box._replace(height=min(below) - box.y)
    # The middle of a wrapped link, or of a wide checkbox's row, may not belong to it.
    inset = min(8, box.height // 2, box.width // 2)
    corners = [
        Point(box.x + inset, box.bottom - 1 - inset),
        Point(box.right - 1 - inset, box.y + inset),
    ]
    if node.role in ("checkbox", "radio") and box.width > 4 * box.height:
        return [Point(box.x + inset, box.centre.y), box.centre]
    # GTK's expander is as wide as its holder and takes in its content, but only its title opens it.
    if node.role == "toggle" and not node.in_document and node.states & {"collapsed", "expanded"}:
        return [Point(box.x + inset, box.y + inset), box.centre]
    # Chromium's hit test has no answer over the text of a menu item, only over its padding.
    padding = Point(box.x + min(2, inset), box.centre.y)
    return [box.centre, padding, *corners] if node.role == "menuitem" else [box.centre, *corners]
