"""Typing and shortcuts."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice

from deskhand.backend.keys import Chord
from deskhand.desktop.action import Action
from deskhand.desktop.actions.locate import at_rest, go_to, locate, point_on
from deskhand.desktop.actions.office import cells
from deskhand.desktop.actions.office.prose import put_caret_in, remark_on_corrections
from deskhand.desktop.actions.passwords import (
    check_not_the_mask,
    note_key,
    note_password,
    note_plain,
)
from deskhand.desktop.actions.read_back import hides_its_text, quoted, reading
from deskhand.desktop.actions.recheck import let_text_arrive
from deskhand.desktop.actions.work import Work
from deskhand.desktop.conversation import Listing
from deskhand.desktop.read.paging import page
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.text import brief, quote
from deskhand.tree.node import PRESSABLE, Node
from deskhand.tree.render import mention, mention_as_object

_TEXT_OR_KEYS = re.compile(r"[^\t\n]+|[\t\n]+")

_PATH_OF_A_FILE = re.compile(r"~?/.*[^/]")
_FILE_SECONDS = 3
_FOCUSED_BY_A_CLICK = ("entry", "spinbox", "terminal", "canvas", "sheet")
_AS_TYPED = str.maketrans("\xa0×÷−", " */-")
_CHARACTERS_A_LINE = 1800
_FEWEST_BOXES = 4
_DEEPEST_BOX = 3


async def type_text(work: Work, step: Action) -> str:
    if work.snapshot.tree and work.snapshot.tree.controls.actions_only:
        return await insert(work, step)
    where = await _focus_place(work, step)
    if not (keys := await cells.type_exactly(work, step.text)):
        return f"Typed{where}"
    step = replace(step, text=keys)
    text = step.text.removesuffix("\n")
    has_passwords = bool(_password_lengths(work.snapshot))
    if not has_passwords:
        note_plain(work, text)
    elif (focused := work.snapshot.focused) and focused.role == "password":
        check_not_the_mask(text)
    work.typed_in = focused = work.snapshot.focused
    boxes = boxes_from(focused) if focused and text.isprintable() else []
    # Tab and Return lead from field to field, and any of those may take a password.
    # A page may empty its field only a moment after Return has sent what it held.
    is_sending = bool(focused and focused.in_document and focused.role in ("entry", "combobox"))
    is_sending = is_sending and "\n" in text and not (focused and "multiline" in focused.states)
    pieces = _TEXT_OR_KEYS.findall(text) if has_passwords or is_sending else [text]
    if 1 < len(text) <= len(boxes):
        pieces, work.typed_in = list(text), None
    for number, piece in enumerate(pieces, 1):
        if is_sending and "\n" in piece and number > 1:
            await work.refresh()
            await let_text_arrive(work)
        before = work.snapshot
        await work.hands.type(piece)
        if boxes and number < len(pieces):
            await work.refresh_until(partial(_has_left, work, before.focused))
        if is_sending and "\n" in piece:
            await work.refresh()
        if has_passwords and piece.strip("\t\n"):
            await _note_if_password(work, piece, before)
    if text != step.text:
        await work.refresh()
        await check_typed(work, replace(step, text=text))
        await _submit(work)
    if focused and focused.role in PRESSABLE and "editable" not in focused.states:
        return f"Pressed those keys on {mention_as_object(focused)}, which takes no text"
    return f"Typed{where}"


async def check_typed(work: Work, step: Action) -> None:
    """Remarks on it if the field does not hold the text as it was typed."""
    field, work.typed_in, text = work.typed_in, None, step.text
    if not field or "editable" not in field.states or field.role in ("password", "document"):
        return
    if "\t" in text or ("\n" in text and "multiline" not in field.states):
        return  # Those keys leave the field.
    if "prose" in field.states:
        remark_on_corrections(work, field, text)
        return
    if hides_its_text(field):
        work.remarks.append(
            "This editor may have indented or completed it, which cannot be seen. fill is exact."
        )
        return

    async def holds_it() -> bool:
        now = work.snapshot.with_key(field.key)
        held = await reading(work, now) if now and now.role != "password" else text
        return text.translate(_AS_TYPED) in str(held).translate(_AS_TYPED)

    if await holds_it():
        return
    if "\n" in text and (now := work.snapshot.focused) and now.key != field.key:
        return  # Return has begun another block.
    await work.refresh_until(
        lambda: text in ((work.snapshot.with_key(field.key) or field).value or "")
    )
    if not await holds_it() and (now := work.snapshot.with_key(field.key)):
        held = quoted(work, now, await reading(work, now))
        work.remarks.append(f"The app changed what was typed: {mention(now)} now holds {held}.")


def boxes_from(field: Node) -> list[Node]:
    """It and those after it, if it is one of a page's row of boxes that each take a character."""

    def is_box(node: Node) -> bool:
        box, own = node.bounds, field.bounds
        if not (box and own and node.role == field.role and "editable" in node.states):
            return False
        return box.width <= 2 * box.height and abs(box.y - own.y) < own.height / 2

    if not (field.in_document and is_box(field)):
        return []
    for holder in islice(field.ancestors(), _DEEPEST_BOX):
        if len(boxes := [each for each in holder.walk() if is_box(each)]) >= _FEWEST_BOXES:
            return boxes[boxes.index(field) :]
    return []


def _has_left(work: Work, field: Node | None) -> bool:
    now = work.snapshot.focused
    return not (field and now and now.key == field.key)


async def _submit(work: Work) -> None:
    """A last Return is waited for by itself, or the text before it would pass for its effect."""
    before_typing = work.baseline
    await let_text_arrive(work)
    await _let_dialog_enable_its_button(work)
    work.baseline = work.snapshot
    work.conversation.ids.being_edited = set()
    await work.hands.type("\n")
    await _let_dialog_answer(work)
    await work.refresh_until(
        lambda: work.has_changed(counting_focus=False) or not work.snapshot.tree
    )
    work.baseline = before_typing


async def shortcut(work: Work, step: Action) -> str:
    assert step.chord
    where = await _focus_place(work, step)
    if step.chord == Chord("enter"):
        await _let_dialog_enable_its_button(work)
    await note_key(work, step.chord, step.presses)
    for _ in range(step.presses):
        await work.hands.press(step.chord)
        if step.presses > 1:
            await work.give_way()
    if step.chord == Chord("enter"):
        await _let_dialog_answer(work)
    if step.chord == Chord("a", ("ctrl",)):
        await _read_out_editor(work)
    is_character = len(step.chord.key) == 1 and set(step.chord.modifiers) <= {"shift"}
    times = f" {step.presses} times" if step.presses > 1 else ""
    return f"Pressed {'a key' if is_character else step.chord}{times}{where}"


async def _read_out_editor(work: Work) -> None:
    """Once all of its text is selected, a copy gives what the tree lacks."""
    editor = work.snapshot.focused
    if not (editor and editor.role == "entry" and hides_its_text(editor)):
        return
    try:
        text = await work.hands.copy()
    finally:
        work.hands.restore_clipboard()
    if text is not None:
        text = work.tree.masked(text, editor.key)
        starts = range(0, len(text), _CHARACTERS_A_LINE)
        pieces = (f"text {quote(text[start : start + _CHARACTERS_A_LINE])}" for start in starts)
        lines, rest = await page(work.context, Listing(work.window, tuple(pieces)))
        work.readout += [
            f"All the text of {mention(editor)}, {len(text)} characters:",
            *lines,
            *rest,
        ]


async def restore_focus(work: Work) -> None:
    """Keys with no element go where this conversation left the focus, or nowhere."""
    if not (left := work.lost_focus):
        return
    node = None if left.key is None else work.snapshot.with_key(left.key)
    if not node:
        look = "Read the window again" if left.key is None else "Click the field again"
        raise ToolError(
            Code.NOT_DELIVERED,
            f"Another conversation has used window {work.window.stable_id} since, and your place "
            "in it cannot be found, so no key was sent.",
            f"{look}, or give an elementID.",
        )
    await focus(work, node)
    if node.length and "editable" in node.states and "prose" not in node.states:
        # The other may have moved the caret, or selected what our keys would now replace.
        await work.hands.caret_to_end("multiline" in node.states)
        work.remarks.append("Another conversation had used the window, so that was at the end.")
    work.baseline = work.snapshot


async def focus(work: Work, node: Node) -> bool:
    """Makes sure that keys will reach this node. True if the focus had to move."""

    def has_focus() -> bool:
        now = work.snapshot.with_key(node.key)
        return bool(now and any("focused" in each.states for each in now.walk()))

    if has_focus():
        return False
    if "prose" in node.states:
        await put_caret_in(work, node)
        return False
    if node.in_document and node.bounds:
        await point_on(work, node)  # Or keys could go to a field behind a page's dialog.
    # A grid keeps a selection of its own, which follows the pointer and not the focus.
    is_cell = node.in_document and node.role == "cell"
    if not is_cell and await work.controls.focus(node) and await work.glance_until(has_focus):
        return True
    if not (is_cell or "editable" in node.states or node.role in _FOCUSED_BY_A_CLICK):
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"The {mention(node)} does not take the keyboard focus, so no key was sent.",
            "Click it first, or leave elementID out.",
        )
    point = await point_on(work, await at_rest(work, work.snapshot.with_key(node.key) or node))
    await work.hands.pause_after_click(point)
    await work.hands.click(point)
    await work.refresh()
    return True


async def _focus_place(work: Work, step: Action) -> str:
    if block := work.block_named(step.place):
        await go_to(work, block)
        return f" at {block}"
    if not isinstance(step.place, str):
        if step.action != "type":
            return ""
        if not (focused := work.snapshot.focused):
            return f" in window {brief(work.window.title or work.window.app.name)}"
        work.start_editing(focused)
        return f" in {mention_as_object(focused)}"
    node = await locate(work, step.place)
    if step.action == "type":
        work.start_editing(node)
    moved = await focus(work, node)
    # Gaining the focus selects all of a line of text, or puts the caret anywhere in it.
    is_field = node.length and "prose" not in node.states
    if (moved or work.lost_focus) and is_field and step.action == "type":
        await work.hands.caret_to_end("multiline" in node.states)
    return f" in {mention_as_object(node)}"


async def _let_dialog_enable_its_button(work: Work) -> None:
    """File dialogs do that a moment after the last key, and drop a Return that comes sooner."""

    def is_ready() -> bool:
        buttons = [line.node for line in work.snapshot.lines if line.node.role == "button"]
        return not any("disabled" in button.states for button in buttons[-2:])

    if work.window.dialog and not is_ready():
        await work.refresh_until(is_ready)
        work.baseline = work.snapshot


async def _let_dialog_answer(work: Work) -> None:
    """A file dialog goes on changing for what was typed, and closes once it has found the file."""
    values = (line.node.value or "" for line in work.snapshot.lines if line.node.role == "entry")
    if work.window.dialog and any(map(_PATH_OF_A_FILE.fullmatch, values)):
        await work.refresh_until(work.new_windows, _FILE_SECONDS)


async def _note_if_password(work: Work, text: str, before: Snapshot) -> None:
    await work.refresh()
    lengths = _password_lengths(before)
    fields = [line.node for line in work.snapshot.lines if line.node.role == "password"]
    # By length too, since GTK 4 does not tell which entry has the focus.
    taking = [node for node in fields if node.length != lengths.get(node.key, 0)]
    taking = taking or [node for node in fields if "focused" in node.states]
    if not taking:
        note_plain(work, text, work.snapshot.focused)
        return
    field = taking[0]
    kept = 0 if field.length == len(text) else lengths.get(field.key, 0)
    await note_password(work, field, text, before, kept)


def _password_lengths(snapshot: Snapshot) -> dict[object, int]:
    return {
        line.node.key: line.node.length for line in snapshot.lines if line.node.role == "password"
    }


async def insert(work: Work, step: Action) -> str:
    node = await _field(work, step)
    if "multiline" not in node.states and any(key in step.text for key in "\t\n"):
        raise ToolError(
            Code.NOT_DELIVERED,
            "No key can be sent here, Return and Tab included, so nothing was typed in "
            f"{mention(node)}.",
            "Leave them out and click a button, or use a private desktop.",
        )
    if node.role == "password":
        check_not_the_mask(step.text)
        await note_password(work, node, step.text, work.snapshot, node.length)
    else:
        note_plain(work, step.text, node)
    work.start_editing(node)
    if not await work.controls.insert_text(node, step.text):
        raise ToolError(
            Code.NOT_DELIVERED,
            f"The {mention(node)} did not take the text, and no key can be sent here.",
            "Use a private desktop.",
        )
    return f"Typed in {mention_as_object(node)}"


async def _field(work: Work, step: Action) -> Node:
    if isinstance(step.place, str):
        return await locate(work, step.place)
    fields = [line.node for line in work.snapshot.lines if "editable" in line.node.states]
    focused = [node for node in fields if "focused" in node.states]
    if len(focused) != 1:
        raise ToolError(
            Code.NOT_DELIVERED,
            f"No field of window {work.window.stable_id} has the focus, and no key can be sent "
            "here.",
            "Give the field's elementID, or use a private desktop.",
        )
    return focused[0]
