"""Replacing the value of a field, a date, a slider or a cell."""

import math

from deskhand.backend.keys import Chord
from deskhand.desktop.action import Action
from deskhand.desktop.actions.dates import date_around, fill_date
from deskhand.desktop.actions.keyboard import boxes_from, focus
from deskhand.desktop.actions.locate import locate
from deskhand.desktop.actions.office.cells import fill_cells
from deskhand.desktop.actions.office.prose import fill_prose
from deskhand.desktop.actions.passwords import (
    check_not_the_mask,
    holds_password,
    note_password,
    note_plain,
)
from deskhand.desktop.actions.read_back import Reading, did_not_take, judge, read_back, reading
from deskhand.desktop.actions.recheck import note_filled
from deskhand.desktop.actions.secrets import enter_secret, not_a_password_field
from deskhand.desktop.actions.select.options import select
from deskhand.desktop.actions.text_entry import replace_text
from deskhand.desktop.actions.work import Work
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.geometry import Point
from deskhand.tree.node import Node
from deskhand.tree.render import mention, mention_as_object

_HALF_A_HANDLE = 7
_MOST_STEPS = 1000


async def fill(work: Work, step: Action) -> str:
    assert isinstance(step.place, str)
    if block := work.block_named(step.place):
        if step.secret:
            raise not_a_password_field(f"cell {block}")
        return await fill_cells(work, block, step.text)
    node = await locate(work, step.place)
    if step.secret:
        work.start_editing(node)
        secret = await enter_secret(work, node, step.secret)
        judge(work, node, secret, node.length, await read_back(work, node, secret))
        return f"Filled {mention_as_object(node)} with the secret {step.secret}"
    if any("letter" in each.states for each in (node, *node.ancestors())):
        await _fill_in_letter(work, node, step.text)
        return f"Filled {mention_as_object(node)}"
    if "prose" in node.states:
        await fill_prose(work, node, step.text)
        return f"Filled {mention_as_object(node)}"
    if node.role == "combobox" and "editable" not in node.states:
        inner = next((each for each in node.children if "editable" in each.states), None)
        if not inner:
            return await select(work, step)
        node = inner
    boxes = boxes_from(node)
    if whole := date_around(node, step.text):
        await fill_date(work, whole, step.text)
        return f"Filled the date that {mention_as_object(node)} is a part of"
    if node.role == "date":
        await fill_date(work, node, step.text)
    elif 1 < len(step.text) == len(boxes) and await _passes_focus_on(work, node, step.text[0]):
        for box, character in zip(boxes[1:], step.text[1:], strict=True):
            await _fill_field(work, work.snapshot.with_key(box.key) or box, character)
        return f"Filled {len(boxes)} boxes, from {mention_as_object(node)}"
    else:
        await _fill_field(work, work.snapshot.with_key(node.key) or node, step.text)
        if "dragged" not in node.states:  # A player moves its slider on.
            note_filled(work, step.place, step.text)
    return f"Filled {mention_as_object(node)}"


async def _fill_in_letter(work: Work, node: Node, text: str) -> None:
    """Its body, or one of its paragraphs. Keys are safe there, and nothing corrects them."""

    async def held() -> str | None:
        if not (now := work.snapshot.with_key(node.key)):
            return None
        found = await work.tree.unmasked().selectable(now, "")
        return found.text.removesuffix("\n") if found else ""

    can_paste = work.hands.has_clipboard and not holds_password(work, text)
    if "\t" in text and not can_paste:
        raise ToolError(
            Code.NOT_DELIVERED,
            f"The {mention(node)} was left as it is: a tab can only be pasted, which cannot be "
            "done here.",
            "Use spaces.",
        )
    note_plain(work, text, node)
    work.start_editing(node)
    before = await held() or ""
    await focus(work, node)
    if "letter" in node.states:
        await work.hands.press(Chord("a", ("ctrl",)))
    elif before:
        found = await work.tree.unmasked().selectable(node, "")
        if not (found and await found.select(0, len(before))):
            raise did_not_take(mention(node), 0)
    work.baseline = work.snapshot
    try:
        if before and not text:
            await work.hands.press(Chord("backspace"))
        elif text and not (can_paste and await work.hands.paste(text)):
            for number, line in enumerate(text.split("\n")):
                if number:
                    await work.hands.press(Chord("enter", ("shift",)))
                await work.hands.type(line)
        await work.refresh_until(lambda: work.has_changed(counting_focus=False) or text == before)
    finally:
        work.hands.restore_clipboard()
    judge(work, node, text, before, await held())


async def _passes_focus_on(work: Work, box: Node, character: str) -> bool:
    """Only that tells the boxes of a code from narrow fields that stand side by side."""

    def has_passed() -> bool:
        now = work.snapshot.focused
        return bool(now and now.key != box.key and now.role == box.role)

    await _fill_field(work, box, character)
    return has_passed() or await work.refresh_until(has_passed)


async def _fill_field(work: Work, node: Node, text: str) -> None:
    work.start_editing(node)
    before = await reading(work, node)
    if node.role == "password":
        check_not_the_mask(text)
        await note_password(work, node, text, work.snapshot)
    else:
        note_plain(work, text, node)
    held = await _enter(work, node, text, before)
    if node.role == "spinbox" and node.in_document and held is not None:
        now = work.snapshot.with_key(node.key) or node
        if "invalid" in now.states and _number(text) is None:
            raise did_not_take(f"{mention(node)} is marked invalid, and", brief(str(held)))
        # Some heed only their arrows, which pages keep out of the tree.
        is_new_number = _number(text) not in (None, _number(str(before)))
        if held == before and is_new_number and "editable" in node.states:
            held = await _set_number(work, node, text)
    if "dragged" in node.states and held != before and _is_within_reach(node, text, held):
        work.remarks.append(f"It now reads {held}.")
        return
    judge(work, node, text, before, held)


def _is_within_reach(slider: Node, text: str, held: Reading | None) -> bool:
    """As near as a pointer could put it. A player goes to the nearest frame, and plays on."""
    wanted, now = _number(text), _number(str(held))
    if wanted is None or now is None or not (slider.limits and slider.bounds):
        return False
    a_pixel = (slider.limits[1] - slider.limits[0]) / max(slider.bounds[2:])
    return a_pixel > 1 and 0 < abs(now - wanted) <= _HALF_A_HANDLE * a_pixel


async def _enter(work: Work, node: Node, text: str, before: Reading) -> Reading | None:
    if node.role == "spinbox" and work.controls.actions_only:
        return await _set_number(work, node, text)
    # Chromium calls an editor that is built on EditContext read-only.
    may_take_paste = "rich" in node.states and work.hands.has_clipboard
    if may_take_paste or ("editable" in node.states and node.role != "document"):
        return await replace_text(work, node, text, before)
    if node.role == "spinbox" and node.in_document:
        if not text.isprintable():
            raise _takes_a_number(node)
        await focus(work, node)
        await work.hands.type(text)
        return await read_back(work, node, text)
    if node.role in ("slider", "spinbox"):
        return await _set_number(work, node, text)
    why = "is read-only" if "readonly" in node.states else "holds no value that can be filled"
    raise ToolError(
        Code.NOT_ACTIONABLE, f"The {mention(node)} {why}.", "Use click, select or type."
    )


async def _set_number(work: Work, node: Node, text: str) -> Reading | None:
    number = _number(text)
    if number is None:
        raise _takes_a_number(node)
    if "dragged" in node.states and await _drag_slider(work, node, number):
        return await read_back(work, node, text)
    if await work.controls.set_number(node, number):
        work.hands.has_sent = True
        if node.role == "slider" and node.in_document and not work.controls.actions_only:
            await _let_go_of_slider(work, node, number)
    elif node.role == "slider" and not node.in_document:
        await _step_slider(work, node, number)
    return await read_back(work, node, text)


async def _let_go_of_slider(work: Work, node: Node, number: float) -> None:
    """A step away and back by keys, since a page may take the value only when one is released."""

    def value() -> float | None:
        return _number((work.snapshot.with_key(node.key) or node).value or "")

    await work.refresh_until(lambda: value() == number)
    if not await work.controls.focus(node):
        return
    reached = value()
    for away, back in (("down", "up"), ("up", "down")):
        await work.hands.press(Chord(away))
        if await work.refresh_until(lambda: value() != reached):
            await work.hands.press(Chord(back))
            if not await work.refresh_until(lambda: value() == reached):
                await work.controls.set_number(node, number)
            return


async def _drag_slider(work: Work, node: Node, number: float) -> bool:
    """It gets its value while the pointer holds it, so it is both exact and moved by hand."""
    if not (node.limits and node.bounds):
        return False
    (low, high), box = node.limits, node.bounds
    number = min(max(number, low), high)
    # The handle is first put next to its place, where the pointer is sure to find it.
    await work.controls.set_number(node, number - 1 if number > low else number + 1)
    work.hands.has_sent = True
    share = (number - low) / (high - low)
    along = _HALF_A_HANDLE + round((max(box.width, box.height) - 2 * _HALF_A_HANDLE) * share)
    point = Point(box.x + along, box.centre.y)
    if box.height > box.width:
        point = Point(box.centre.x, box.bottom - along)
    try:
        await work.hands.hold(point, lambda: work.controls.set_number(node, number))
    except ToolError as error:
        if error.code is not Code.NOT_DELIVERED:
            raise
        work.remarks.append("No pointer could reach it, so see whether the app heeded it.")
        return False
    return True


async def _step_slider(work: Work, node: Node, number: float) -> None:
    """By pages, then by single steps, each as long as its first press shows it to be."""

    def distance() -> float:
        now = work.snapshot.with_key(node.key) or node
        return number - (_number(now.value or "") or 0)

    async def approach(more: Chord, less: Chord) -> None:
        if not (before := distance()):
            return
        await work.hands.press(more if before > 0 else less)
        await work.refresh_until(lambda: distance() != before)
        if step := abs(distance() - before):
            for _ in range(min(round(abs(distance()) / step), _MOST_STEPS)):
                await work.hands.press(more if distance() > 0 else less)
            await work.refresh()

    await focus(work, node)
    await approach(Chord("pageup"), Chord("pagedown"))
    await approach(Chord("up"), Chord("down"))


def _takes_a_number(node: Node) -> ToolError:
    return ToolError(Code.INVALID_ARGUMENT, f"The {mention(node)} takes a plain number.")


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
