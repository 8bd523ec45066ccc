"""Scrolling, and reading what passes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from deskhand.backend.types import Direction
from deskhand.desktop.actions.locate import locate
from deskhand.desktop.actions.perform import working_on
from deskhand.desktop.actions.wheel import Wheel
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Listing
from deskhand.desktop.read import paging
from deskhand.desktop.response import Response
from deskhand.desktop.snapshot import Snapshot
from deskhand.tree.diff import diff
from deskhand.tree.node import COLLECTIONS, Node
from deskhand.tree.outline import Line
from deskhand.tree.render import describe

# Less than this is not worth another turn of the wheel.
_CLOSE_ENOUGH = 0.12


async def scroll(
    context: Context,
    window_id: str | None,
    element_id: str | None,
    direction: Direction,
    views: float,
) -> Response:
    async with working_on(context, window_id, element_id) as work:
        if element_id:
            area = _area_around(await locate(work, element_id, enabled=False))
        else:
            area = _main_area(work.snapshot)
        await context.observer.scrolling(work.snapshot, element_id, direction, views)
        wheel = Wheel(work, area)
        _, known = context.conversation.seen.get(work.window.number, ("", []))
        passed = _unseen(known, work.snapshot.lines)
        at_start = work.snapshot.lines
        covered, moved = 0.0, 1.0
        while moved and work.is_open and (not covered or views - covered > _CLOSE_ENOUGH):
            before = work.snapshot.lines
            moved = await wheel.turn(direction, views - covered)
            covered += moved
            await work.give_way()
            passed += _unseen(before, work.snapshot.lines)
        await work.let_toolbars_follow()
    context.conversation.seen[work.window.number] = work.window.title, work.snapshot.lines
    summary = f"Scrolled {direction} {covered:.1f} views"
    if not covered and diff(at_start, work.snapshot.lines):
        outcome = (
            f"The window changed, but how far it scrolled {direction}, if at all, was not seen."
        )
    elif not covered:
        outcome = f"Did not scroll {direction}: it is at the end already, or does not scroll."
    else:
        outcome = f"{summary} and reached the end." if not moved else f"{summary}, as far as asked."
    if wheel.skipped:
        outcome += (
            " It moved more than a view at a time, so some content may have been passed over."
        )
    if not work.snapshot.tree:
        outcome += " The window has no tree: take a screenshot to see it."
    lines, rest = await paging.page(context, Listing(work.window, _without_repeats(passed)))
    if lines:
        outcome += " Came into view:"
    return Response([outcome, *lines, *rest], summary)


def _unseen(before: list[Line], after: list[Line]) -> list[Line]:
    known = Counter(_signature(line) for line in before)
    return [line for line in after if not known[_signature(line)]]


def _signature(line: Line) -> tuple[object, str]:
    return line.node.key, describe(line.node, with_focus=False)


def _without_repeats(lines: list[Line]) -> tuple[Line, ...]:
    """A list's own line changes with each turn. It stands once, as it was last."""
    latest = {line.node.key: line for line in lines if line.node.role in COLLECTIONS}
    unique: dict[object, Line] = {}
    for line in lines:
        is_list = line.node.key in latest
        unique.setdefault(
            line.node.key if is_list else _signature(line), latest.get(line.node.key, line)
        )
    return tuple(_nested_truly(unique.values()))


def _nested_truly(lines: Iterable[Line]) -> Iterator[Line]:
    """Under those of them that hold it, since its other holders were in view before."""
    holders: list[object] = []
    for line in lines:
        around = {each.key for each in line.node.ancestors() if each.role != "document"}
        holders = [key for key in holders if key in around]
        yield replace(line, depth=len(holders))
        holders.append(line.node.key)


def _scrolls(node: Node) -> bool:
    holds_more = node.hidden or node.extent or "multiline" in node.states
    return bool(node.bounds and (holds_more or node.role in ("sheet", "document")))


def _area_around(node: Node) -> Node:
    return next((each for each in (node, *node.ancestors()) if _scrolls(each)), node)


def _main_area(snapshot: Snapshot) -> Node:
    areas = [node for node in snapshot.root.walk() if _scrolls(node)]
    return max(
        areas,
        key=lambda node: (bool(node.hidden or node.extent), node.bounds.area if node.bounds else 0),
        default=snapshot.root,
    )
