"""Finds the few children in view among thousands, without listing the rest."""

import itertools
from collections.abc import Sequence

from deskhand.linux.atspi.bounds import Place
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import rect_from
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.node import Node

FEW = 60
_SAMPLES = 16
# Banners and dialogs that float over a page are mostly among its first or last children.
_FIRST, _LAST = 3, 5
_MARGIN = 2
_LISTS = (Role.LIST, Role.LIST_BOX)
_NARROWEST_COLUMN = 60


async def indexes_near_view(parent: Ref, count: int, place: Place) -> list[int]:
    """All of them, unless they lie in order from top to bottom."""
    view = place.clip
    if place.parent and place.parent.role in _LISTS and parent.peer.toolkit.remade_children:
        return await _by_hit_tests(parent, count, place)
    start, end = _FIRST, count - _LAST
    while end - start > FEW:
        indexes = [start + (end - 1 - start) * i // (_SAMPLES - 1) for i in range(_SAMPLES)]
        samples = await _rects(parent, indexes, place)
        if any(
            later.bottom < earlier.y for (_, earlier), (_, later) in itertools.pairwise(samples)
        ):
            break
        above = [index for index, rect in samples if rect.bottom <= view.y]
        below = [index for index, rect in samples if rect.y >= view.bottom]
        narrowed = max(above, default=start), min(below, default=end - 1) + 1
        if narrowed[1] - narrowed[0] > (end - start) * 3 // 4 or narrowed[0] > narrowed[1]:
            break
        start, end = narrowed
    middle = range(max(start - _MARGIN, 0), min(end + _MARGIN, count))
    # So may an alert that has just been added anywhere among them.
    added = [child for holder, child in parent.peer.additions if holder == parent.path][-_LAST:]
    recent = await parent.peer.ask_each([(path, calls.INDEX) for path in added])
    recent = [index for index in recent if index is not None and 0 <= index < count]
    return sorted({*range(_FIRST), *middle, *range(count - _LAST, count), *recent})


def recycles(handle: Handle) -> bool:
    """Whether it is a list that has widgets only for the items in view, or near it."""
    return (
        handle.ref.peer.toolkit.recycles_list_items
        and handle.role == Role.LIST
        and bool(handle.parent and handle.parent.role in (Role.SCROLL_PANE, Role.TREE_TABLE))
    )


async def indexes_drawn(parent: Ref, count: int) -> Sequence[int]:
    """For such a list, where those that are not drawn keep the places that they last had."""

    async def drawn_among(indexes: range) -> list[int]:
        children = await parent.ask_all(*map(calls.child_at, indexes))
        paths = {i: each[1] for i, each in zip(indexes, children, strict=True) if each}
        extents = await parent.peer.ask_each([(p, calls.WINDOW_EXTENTS) for p in paths.values()])
        rects = zip(paths, map(rect_from, extents), strict=True)
        tests = {i: calls.holds_in_window(rect.centre) for i, rect in rects if rect and rect.area}
        answers = await parent.peer.ask_each([(paths[i], test) for i, test in tests.items()])
        return [index for index, is_drawn in zip(tests, answers, strict=True) if is_drawn]

    for stride in (_SAMPLES, 4, 1) if count > FEW else (1,):
        if found := await drawn_among(range(0, count, stride)):
            around = range(max(found[0] - stride + 1, 0), min(found[-1] + stride, count))
            return found if stride == 1 else await drawn_among(around)
    return ()


async def note_scrolled_away(node: Node, in_view_only: bool) -> None:
    """For such a list, only its scroll bar tells whether there is more, and how far it moved."""
    handle: Handle = node.handle
    pane = next((each for each in handle.lineage() if each.role == Role.SCROLL_PANE), None)
    if not (pane and handle.rect and (bar := await _vertical_bar(pane.ref))):
        return
    start, whole = (round((each or 0) * handle.transform.scale) for each in bar)
    node.hidden = {"above"} if start > 0 else set()
    node.hidden |= {"below"} if start + handle.rect.height < whole else set()
    for each in node.walk():
        each.top_left = None
    node.top_left, node.extent = (handle.rect.x, handle.rect.y - start), None
    if node.hidden and not in_view_only:
        node.unread = "items out of view, which the app has not drawn"


async def _vertical_bar(pane: Ref) -> list[float | None] | None:
    """Where the view starts, and the height of all that it scrolls through."""
    for _, path in reversed(await pane.ask(calls.CHILDREN) or ()):
        bar = pane.at(path)
        role, state, inner = await bar.ask_all(calls.ROLE, calls.STATE, calls.child_at(0))
        if role == Role.SCROLL_BAR and state_bits(state) & State.VERTICAL and inner:
            return await bar.at(inner[1]).ask_all(calls.NUMBER, calls.MAXIMUM)
    return None


async def _by_hit_tests(parent: Ref, count: int, place: Place) -> list[int]:
    """For a list whose rows have no place while they are out of view."""
    view = place.clip
    ends = Point(view.x + 1, view.y + 1), Point(view.x + 1, view.bottom - 1)
    hits = await parent.ask_all(*(calls.at_point(place.transform.back(end)) for end in ends))
    found = await parent.peer.ask_each([(hit[1], calls.INDEX) for hit in hits if hit])
    if len(found) < 2 or None in found or not 0 <= found[0] < found[1]:
        return list(range(count))
    first, last = found
    # A list in several columns goes on to the right.
    end = first + (last - first + 1) * max(view.width // _NARROWEST_COLUMN, 1)
    return list(range(max(first - 1, 0), min(end + 1, count)))


async def _rects(parent: Ref, indexes: list[int], place: Place) -> list[tuple[int, Rect]]:
    children = await parent.ask_all(*map(calls.child_at, indexes))
    present = [(index, child[1]) for index, child in zip(indexes, children, strict=True) if child]
    call = parent.peer.toolkit.extents_call
    extents = await parent.peer.ask_each([(path, call) for _, path in present])
    rects = zip(
        (index for index, _ in present),
        (rect_from(each, place.transform) for each in extents),
        strict=True,
    )
    return [(index, rect) for index, rect in rects if rect and rect.area]
