"""Replacing a value, and reading it back."""

import math
import re

from deskhand.backend.keys import Chord
from deskhand.backend.types import ReadScope
from deskhand.desktop.action import Action
from deskhand.desktop.actions.keyboard import focus
from deskhand.desktop.actions.locate import go_to, locate
from deskhand.desktop.actions.passwords import check_not_the_mask, note_password, note_plain
from deskhand.desktop.actions.secrets import enter_secret, not_a_password_field
from deskhand.desktop.actions.select import select
from deskhand.desktop.actions.work import Work
from deskhand.desktop.policy.masking import MASK
from deskhand.errors import Code, ToolError
from deskhand.text import brief, fold
from deskhand.tree.cells import Block
from deskhand.tree.node import Node
from deskhand.tree.render import mention, mention_as_object

# An element's value as far as it can be compared: a password only by its length.
_Reading = str | int
_MOST_COMPARED = 200_001
_MOMENT = re.compile(
    r"((?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d))?[ T]?"
    r"((?P<hour>\d\d?):(?P<minute>\d\d)(:(?P<second>\d\d))?\s?(?P<half>[AP]M)?)?",
    re.IGNORECASE,
)
_UNITS = {
    "year": "year",
    "month": "month",
    "day": "day",
    "hour": "hour",
    "minute": "minute",
    "second": "second",
    "am/pm": "half",
}


async def fill(work: Work, step: Action) -> str:
    assert isinstance(step.place, str)
    if block := work.block_named(step.place):
        if step.secret:
            raise not_a_password_field(f"cell {block}")
        return await _fill_cell(work, block, step.text)
    node = await locate(work, step.place)
    if step.secret:
        work.start_editing(node)
        await _read_back(work, node, node.length, await enter_secret(work, node, step.secret))
        return f"Filled {mention_as_object(node)} with the secret {step.secret}"
    if node.role == "combobox" and "editable" not in node.states:
        inner = next((each for each in node.children if "editable" in each.states), None)
        if not inner:
            return await select(work, step)
        node = inner
    if node.role == "date":
        return await _fill_date(work, node, step.text)
    work.start_editing(node)
    before = await _reading(work, node)
    if node.role == "password":
        check_not_the_mask(step.text)
        await note_password(work, node, step.text, work.snapshot)
    else:
        note_plain(work, step.text, node)
    if node.role == "spinbox" and work.controls.actions_only:
        await _set_number(work, node, step.text)
    elif "editable" in node.states and node.role != "document":
        await _replace_text(work, node, step.text)
        if node.role == "spinbox" and node.in_document:
            await _set_if_keys_were_ignored(work, node, step.text)
    elif node.role == "spinbox" and node.in_document:
        await focus(work, node)
        await work.hands.type(step.text)
    elif node.role in ("slider", "spinbox"):
        await _set_number(work, node, step.text)
    else:
        why = "is read-only" if "readonly" in node.states else "holds no value that can be filled"
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"@{step.place} ({mention(node)}) {why}.",
            "Use click, select or type.",
        )
    await _read_back(work, node, before, step.text)
    return f"Filled {mention_as_object(node)}"


async def _fill_date(work: Work, node: Node, text: str) -> str:
    parts = [each for each in node.walk() if each.role in ("spinbox", "entry")]
    if not (texts := texts_for([part.name for part in parts], text)):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"Fill the {mention(node)} with YYYY-MM-DD, HH:MM or both, as its parts call for, "
            "or fill each of them.",
        )
    work.start_editing(node)
    for part, its_text in zip(parts, texts, strict=True):
        await focus(work, part)
        await work.hands.type(its_text)
        await _read_back(work, part, part.value or "", its_text)
    return f"Filled {mention_as_object(node)}"


async def _replace_text(work: Work, node: Node, text: str) -> None:
    if "\n" in text and "multiline" not in node.states:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"The {mention(node)} holds one line, and the text has a line break.",
            "Fill it without, then press enter.",
        )
    no_focus = None
    try:
        await focus(work, node)
    except ToolError as error:
        if error.code is not Code.NOT_DELIVERED:
            raise
        no_focus = error  # A window that takes no keys may still take a whole text.
    # A spin box takes its text as a number only when the focus leaves it.
    if node.role != "spinbox" and await work.controls.set_text(node, text):
        return
    if no_focus:
        raise no_focus
    if "\t" in text:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"The {mention(node)} is filled by keys, and Tab would leave it.",
            "Use spaces.",
        )
    focused = work.snapshot.with_key(node.key) or node
    if length := max(node.length, focused.length, len(focused.value or "")):
        await work.hands.clear(length)
    if not text and node.length:
        await work.hands.press(Chord("backspace"))
    for number, line in enumerate(text.split("\n")):
        if number:
            # Plain Return sends the message in a chat box.
            await work.hands.press(Chord("enter", ("shift",)))
        await work.hands.type(line)
    if node.role == "spinbox" and not node.in_document:
        await work.hands.press(Chord("tab"))


async def _set_if_keys_were_ignored(work: Work, node: Node, text: str) -> None:
    """Some spin boxes heed only their arrows, which pages keep out of the tree."""

    def has_moved() -> bool:
        return (work.snapshot.with_key(node.key) or node).value != node.value

    is_new_number = _number(text) not in (None, _number(node.value or ""))
    if is_new_number and not await work.refresh_until(has_moved):
        await _set_number(work, node, text)


async def _set_number(work: Work, node: Node, text: str) -> None:
    number = _number(text)
    if number is None:
        raise ToolError(Code.INVALID_ARGUMENT, f"The {mention(node)} takes a plain number.")
    await work.controls.set_number(node, number)


async def _read_back(work: Work, node: Node, before: _Reading, text: str) -> None:
    def shows_it() -> bool:
        now = work.snapshot.with_key(node.key)
        if not now or (MASK in (now.value or "") and now.value != before):
            return True
        return _agrees(
            now.length if now.role == "password" or now.extent else now.value or "", text
        )

    earlier = work.snapshot
    if node.role == "entry":
        await work.refresh()
        # GTK 4 lets a password field be told from an entry only once it holds text.
        if (now := work.snapshot.with_key(node.key)) and now.role == "password":
            await note_password(work, now, text, earlier)
    if node.role != "entry" or not shows_it() or (now and now.role == "password"):
        await work.refresh_until(shows_it)
    now = work.snapshot.with_key(node.key) if work.is_open else None
    if not now:
        work.remarks.append(f"The {mention(node)} then went away, so it was not read back.")
        return
    after = await _reading(work, now)
    if now.role == "spinbox" and "invalid" in now.states and _number(text) is None:
        raise _did_not_take(f"{mention(node)} is marked invalid, and", after)
    if _agrees(after, text) or (MASK in str(after) and _agrees(await _unmasked(work, now), text)):
        return
    if after == before or not after:
        raise _did_not_take(mention(node), after)
    stands = "another length of text" if isinstance(after, int) else brief(after, 200)
    work.remarks.append(f"The app changed what was filled: {mention(node)} now holds {stands}.")


async def _reading(work: Work, node: Node) -> _Reading:
    if node.role == "password":
        return node.length
    if node.extent:
        return await work.tree.read_text(node.handle, min(node.length, _MOST_COMPARED))
    return node.value or ""


async def _unmasked(work: Work, node: Node) -> str:
    tree = work.tree.unmasked()
    if node.extent:
        return await tree.read_text(node.handle, min(node.length, _MOST_COMPARED))
    again = await tree.read(ReadScope.VIEW, node.handle)
    return (again and again.value) or ""


def _agrees(reading: _Reading, text: str) -> bool:
    if isinstance(reading, int):
        # Some toolkits count UTF-16 units.
        return reading in (len(text), len(text.encode("utf-16-le")) // 2)
    if reading.isdecimal() and text.isdecimal() and len(text) <= 2 and len(reading) <= 2:
        return int(reading) == int(text)  # A date's parts pad themselves.
    # An emptied rich editor keeps a line break, and writes spaces that must not collapse as U+00A0.
    return reading.replace("\xa0", " ").rstrip("\n") == text.replace("\xa0", " ").rstrip("\n")


async def _fill_cell(work: Work, block: Block, text: str) -> str:
    if block.first != block.last or "\t" in text or "\n" in text:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            "fill takes one cell and one line.",
            "For a block, type at its first cell, with \\t between cells and \\n after each row.",
        )
    sheet = work.snapshot.sheet(str(block)).handle
    note_plain(work, text)
    before = await work.tree.unmasked().read_cell(sheet, block.first)
    await go_to(work, block)
    await (work.hands.type(text + "\n") if text else work.hands.press(Chord("delete")))
    await work.refresh_until(lambda: work.has_changed(counting_focus=True))
    after = await work.tree.unmasked().read_cell(sheet, block.first)
    if not before or not after:
        raise ToolError(Code.INVALID_ARGUMENT, f"This sheet has no cell {block}.")
    is_unchanged = (after.value, after.hint) == (before.value, before.hint)
    has_failed = is_unchanged and not _cell_holds(before, text)
    if has_failed or after.value != text:
        shown = work.tree.masked(after.value or "", after.key)
        if has_failed:
            raise _did_not_take(f"cell {block}", shown)
        work.remarks.append(f"{block} shows {brief(shown, 200)}.")
    return f"Filled cell {block}"


def _cell_holds(cell: Node, text: str) -> bool:
    typed, formula = (fold(each).replace(" ", "") for each in (text, cell.hint))
    if formula:
        return typed.startswith(formula) if cell.note else typed == formula
    is_same_number = _number(text) is not None and _number(text) == _number(cell.value or "")
    return is_same_number or text == cell.value


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _did_not_take(what: str, reading: _Reading) -> ToolError:
    state = "is as it was" if isinstance(reading, int) else f"reads {brief(reading, 200)}"
    return ToolError(
        Code.NOT_DELIVERED,
        f"The app did not take the text: {what} {state}. It may be locked, or want another form.",
    )


def texts_for(part_names: list[str], text: str) -> list[str] | None:
    """None unless the text gives these very parts."""
    units = [next((_UNITS[w] for w in _UNITS if w in fold(name)), "") for name in part_names]
    if not (found := _MOMENT.fullmatch(text.strip())):
        return None
    given = {unit: value for unit, value in found.groupdict().items() if value}
    if "hour" in given:
        hour, half = int(given["hour"]), given.pop("half", "").upper()
        if hour not in (range(1, 13) if half else range(24)) or int(given["minute"]) > 59:
            return None
        hour = hour % 12 + 12 * (half == "PM") if half else hour
        if "half" in units:
            hour, given["half"] = hour % 12 or 12, "PM" if hour >= 12 else "AM"
        given["hour"] = f"{hour:02}"
        if "second" in units:
            given.setdefault("second", "00")
    return [given[unit] for unit in units] if units and sorted(units) == sorted(given) else None
