"""Replacing a field's text exactly: whole where the app allows, else by a paste, else by keys."""

from deskhand.backend.keys import Chord
from deskhand.desktop.actions.keyboard import focus
from deskhand.desktop.actions.passwords import holds_password
from deskhand.desktop.actions.read_back import Reading, agrees, hides_its_text, read_back
from deskhand.desktop.actions.work import Work
from deskhand.desktop.values import with_all_decimals, with_decimal_comma
from deskhand.errors import Code, ToolError
from deskhand.tree.node import Node
from deskhand.tree.render import mention

_MOST_RETYPED = 1000


async def replace_text(work: Work, node: Node, text: str, before: Reading) -> Reading | None:
    """Returns what it then holds. No key is pressed that could send or run anything."""
    if "\n" in text and "multiline" not in node.states:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"The {mention(node)} holds one line, and the text has a line break.",
            "Fill it without, then press enter.",
        )
    try:
        has_landed = work.controls.aims_itself(node) and await work.controls.set_text(node, text)
        work.hands.has_sent |= has_landed
        held = await (read_back(work, node, text) if has_landed else _enter(work, node, text))
        if has_landed and held == before:
            return held  # The page has had it, and undid it or sent it on.
        if node.in_document and isinstance(held, str) and not agrees(text, held):
            return await _correct(work, node, text, held, held == before)
        return held
    finally:
        work.hands.restore_clipboard()


async def _enter(work: Work, node: Node, meant: str) -> Reading | None:
    text = meant
    if "decimal comma" in node.states:
        text = with_decimal_comma(meant)
        # Only its unit tells such an entry from one that holds any text.
        if node.role == "entry" and text[-1:].isdecimal():
            text += (node.value or "").lstrip("0123456789.")
    no_focus = None
    try:
        await focus(work, node)
    except ToolError as error:
        if error.code is not Code.NOT_DELIVERED:
            raise
        no_focus = error  # A window that takes no keys may still take a whole text.
    work.baseline = work.snapshot
    # A spin box takes its text as a number only when the focus leaves it.
    may_set = node.role != "spinbox" and not work.controls.aims_itself(node)
    if may_set and await work.controls.set_text(node, text):
        work.hands.has_sent = True
        return await read_back(work, node, meant)
    if no_focus:
        raise no_focus
    can_paste = _can_paste(work, node, text)
    if not can_paste:
        _check_keys_will_do(work, node, text)
    length = _length(work, node)
    # An editor with a block for each line may have drawn only some of them.
    is_partial = can_paste or ("\n" in (node.value or "") and node.length != length)
    if "textless" in node.states or (_is_editor(node) and is_partial):
        await work.hands.press(Chord("a", ("ctrl",)))
    elif length:
        await work.hands.clear(length)
    if not text:
        if length or hides_its_text(node) or "textless" in node.states:
            await work.hands.press(Chord("backspace"))
    elif not can_paste:
        await work.hands.type(text)
    elif await work.hands.paste(text):
        # In a block, a second Ctrl+A selects the whole document.
        by_copy = _is_editor(node) and "block" not in node.states
        return await read_back(work, node, meant, by_copy=by_copy)
    else:
        _check_keys_will_do(work, node, text)
        await _select_without_ctrl(work, node)
        await work.hands.type(text)
    if (node.role == "spinbox" and not node.in_document) or "parsed" in node.states:
        await work.hands.press(Chord("tab"))
    return await read_back(work, node, meant, by_copy=can_paste and hides_its_text(node))


async def _correct(
    work: Work, node: Node, text: str, held: str, was_refused: bool
) -> Reading | None:
    """Pages complete what comes in, shift its digits, swallow Ctrl+A, or heed only keys."""
    now = work.snapshot.with_key(node.key)
    is_ready = now and "focused" in now.states and not work.controls.actions_only
    # An app that has emptied the field has taken the text, as from a scanner.
    if not is_ready or hides_its_text(node) or not (held or was_refused):
        return held
    has_lines = "multiline" in node.states
    if was_refused:
        if work.has_changed(counting_focus=False):
            return held  # The text went somewhere, and must not go there twice.
        _check_keys_will_do(work, node, text)
    elif has_lines and text not in held:
        return held  # Only old text that stayed beside the new can be helped.
    elif text and held.startswith(text) and not has_lines:
        await work.hands.press(Chord("delete"))  # A completion is selected.
        again = await read_back(work, node, text)
        if again is None or agrees(text, again):
            return again
    entry = with_all_decimals(text, held) or text
    is_long = max(len(entry), len(held)) > _MOST_RETYPED and not was_refused
    if is_long or (_needs_other_keys(entry) and not _can_paste(work, node, text)):
        return held
    await _select_without_ctrl(work, node)
    if not entry:
        await work.hands.press(Chord("backspace"))
    elif _needs_other_keys(entry):
        await work.hands.paste(entry)
    else:
        await work.hands.type(entry)
    return await read_back(work, node, text)


async def _select_without_ctrl(work: Work, node: Node) -> None:
    """Several lines are erased instead, with no Backspace to spare: one could remove the block."""
    if "multiline" not in node.states:
        await work.hands.press(Chord("end"))
        await work.hands.press(Chord("home", ("shift",)))
        return
    for key in ("delete", "backspace"):
        for _ in range(length := _length(work, node)):
            await work.hands.press(Chord(key))
        if length:
            await work.refresh()


def _can_paste(work: Work, node: Node, text: str) -> bool:
    is_plain = node.role not in ("password", "spinbox") and "parsed" not in node.states
    return work.hands.has_clipboard and is_plain and not holds_password(work, text)


def _is_editor(node: Node) -> bool:
    return node.in_document and ("multiline" in node.states or hides_its_text(node))


def _needs_other_keys(text: str) -> bool:
    return "\n" in text or "\t" in text


def _length(work: Work, node: Node) -> int:
    now = work.snapshot.with_key(node.key) or node
    return max(now.length, len(now.value or ""))


def _check_keys_will_do(work: Work, node: Node, text: str) -> None:
    # One that is empty and takes no paste may be one that never shows the tree its text.
    may_hide_it = "rich" in node.states and work.hands.has_clipboard and not node.value
    if hides_its_text(node) or may_hide_it:
        danger = "this editor could change it, and cannot be read back"
    elif "\n" in text:
        danger = "the key for a line break could send or run something"
    elif "\t" in text:
        danger = "Tab would leave the field"
    elif "multiline" in node.states and work.hands.has_clipboard and node.length > _MOST_RETYPED:
        danger = "its old text is too long to erase"
    else:
        return
    if not work.hands.has_clipboard:
        why, other = "The clipboard here is the person's", ", or use a private desktop"
    elif _can_paste(work, node, text):
        why, other = "It takes no paste", ""
    else:
        why, other = "A password or a number is never pasted", ""
    raise ToolError(
        Code.NOT_DELIVERED,
        f"The {mention(node)} was left as it is. {why}, and if the text were typed, {danger}.",
        f"Use type if those keys are safe here{other}.",
    )
