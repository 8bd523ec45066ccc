"""Clicking, hovering and dragging."""

import asyncio
import time

from deskhand.desktop.action import Action
from deskhand.desktop.actions.locate import (
    at_rest,
    check_current,
    go_to,
    locate,
    point_on,
    screen_point,
)
from deskhand.desktop.actions.work import Work
from deskhand.desktop.sheets import cell_in_view
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.cells import Block
from deskhand.tree.geometry import Point
from deskhand.tree.node import PRESSABLE, Node
from deskhand.tree.outline import link_of_tab
from deskhand.tree.render import mention, mention_as_object


async def click_node(work: Work, node: Node) -> None:
    node = link_of_tab(node) or node
    if work.controls.aims_itself(node) and await work.controls.press(node, can_point=True):
        work.hands.has_sent = True
        return
    # A page lets an action through whatever covers the element, as a person's click would not go.
    if node.in_document and has_size(node):
        await point_on(work, node)
    if not await work.controls.press(node, can_point=has_size(node)):
        point = await point_on(work, await at_rest(work, node))
        if node.role not in PRESSABLE and node.role != "menu":
            await work.hands.pause_after_click(point)
        await work.hands.click(point)
        if "prose" in node.states and work.controls.aims_itself(node) and await work.refresh():
            # That only took the keyboard from a comment, say. The caret belongs at the end.
            await work.controls.press(node, can_point=True)


def has_size(node: Node) -> bool:
    """Pages hide the real checkbox behind a drawn one."""
    return bool(node.bounds and min(node.bounds.width, node.bounds.height) > 2)


async def click(work: Work, step: Action) -> str:
    assert step.place is not None
    if lag := work.apps.typing_lag(work.window):
        since_typing = time.monotonic() - work.context.desktop.typed_at
        await asyncio.sleep(lag - since_typing)
    block = work.block_named(step.place)
    # A click would only end the editing of a note, and leave that note's cell selected.
    is_in_drawing = any("in drawing" in line.node.states for line in work.snapshot.lines)
    if block and (block.first != block.last or is_in_drawing) and not step.modifiers:
        before = work.snapshot
        await go_to(work, block)
        work.baseline = before
        return f"Selected {block}"
    if isinstance(step.place, str) and not step.modifiers:
        before = work.snapshot
        node = await locate(work, step.place)
        await click_node(work, node)
        if block:  # Going to a cell selects it, which is all that the click is for.
            work.baseline = before
        return f"Clicked {mention_as_object(node)}"
    point, what = await _aim(work, step)
    await work.hands.pause_after_click(point)
    await work.hands.click(point, modifiers=step.modifiers)
    return f"Clicked {what}"


async def double_click(work: Work, step: Action) -> str:
    point, what = await _aim(work, step)
    await work.hands.pause_after_click(point)
    await work.hands.click(point, count=2, modifiers=step.modifiers)
    return f"Double-clicked {what}"


async def right_click(work: Work, step: Action) -> str:
    point, what = await _aim(work, step)
    await work.hands.click(point, "right", modifiers=step.modifiers)
    return f"Right-clicked {what}"


async def hover(work: Work, step: Action) -> str:
    point, what = await _aim(work, step, enabled=False)
    await work.hands.hover(point)
    node = work.snapshot.with_id(step.place) if isinstance(step.place, str) else None
    if node and (tooltip := await work.tree.tooltip(node)):
        work.remarks.append(f"Its tooltip is {brief(tooltip, 300)}.")
    return f"Hovered over {what}"


async def drag(work: Work, step: Action) -> str:
    assert step.destination is not None
    if not step.modifiers and (moved := await _move_slide(work, step)):
        return moved
    end = await screen_point(work, step.destination)
    snapshot = work.snapshot
    start, what = await _aim(work, step)
    if work.snapshot is not snapshot and isinstance(step.destination, str):
        # Bringing the start into view may have moved the end.
        snapshot = work.snapshot
        end = await screen_point(work, step.destination)
        if work.snapshot is not snapshot:
            raise ToolError(
                Code.NOT_ACTIONABLE,
                "The two ends of the drag are not in view together.",
                "Drag in shorter stretches.",
            )
    ends = [work.snapshot.with_id(each) for each in step.element_ids]
    if len(ends) == 2 and ends[0] and ends[1]:
        end = _past_the_middle(ends[0], ends[1], start, end)
    await work.hands.drag(start, end, step.modifiers)
    return f"Dragged {what}"


async def _move_slide(work: Work, step: Action) -> str | None:
    """Impress's list of slides takes no drop from the pointer."""
    ids = work.conversation.ids
    ends = [end for each in step.element_ids if (end := ids.get(each)) and end.role == "slide"]
    if len(ends) != 2:
        return None
    for each in step.element_ids:
        await check_current(work, each)
    before = work.snapshot
    slide = await locate(work, ends[0].element_id)
    if not await work.controls.move_to(slide.handle, ends[1].handle):
        return None
    work.hands.has_sent, work.baseline = True, before
    return f"Dragged {mention(slide)}"


def _past_the_middle(item: Node, target: Node, start: Point, end: Point) -> Point:
    """In a page's sortable list, an item gives way only once the pointer is past its middle."""
    box = target.bounds
    if not (box and end == box.centre and item.in_document and item.parent is target.parent):
        return end
    if box.y <= start.y < box.bottom:
        return Point(end.x + box.width // 5 * (1 if end.x > start.x else -1), end.y)
    return Point(end.x, end.y + box.height // 5 * (1 if end.y > start.y else -1))


async def _aim(work: Work, step: Action, enabled: bool = True) -> tuple[Point, str]:
    place = step.place
    assert place is not None
    held = f" with {'+'.join(step.modifiers)}" if step.modifiers else ""
    if isinstance(place, Point):
        return await screen_point(work, place), f"at ({place.x}, {place.y}){held}"
    if held and (block := work.block_named(place)):
        await _require_one_cell_in_view(work, block)
    node = await locate(work, place, enabled=enabled)
    if node.in_document:
        await at_rest(work, node)
        node = await locate(work, place, enabled=enabled)  # A list may have recycled it meanwhile.
    return await point_on(work, node), mention(node) + held


async def _require_one_cell_in_view(work: Work, block: Block) -> None:
    """Going to any other selects it, which would undo the selection that is to be extended."""
    if block.first != block.last or not await cell_in_view(work.snapshot, block):
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"With modifiers only one cell in view can be used, and {block} is none.",
            "Scroll to it first."
            if block.first == block.last
            else "Drag from its first cell to its last, with the modifiers.",
        )
