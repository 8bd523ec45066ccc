"""Before a step that may send a form: has what was filled arrived, and is it still there?"""

import asyncio
from contextlib import suppress

from deskhand.backend.keys import Chord
from deskhand.backend.types import ReadScope
from deskhand.desktop.action import Action
from deskhand.desktop.actions.locate import locate
from deskhand.desktop.actions.read_back import agrees, difference, reading
from deskhand.desktop.actions.work import Work
from deskhand.desktop.conversation import Filled
from deskhand.desktop.read.look import binding_in, look_into
from deskhand.errors import Code, ToolError
from deskhand.tree.node import FIELDS, Node
from deskhand.tree.render import mention

_SENDS_NOTHING = FIELDS | {"checkbox", "radio", "toggle", "option", "tab"}
_EDITING_KEYS = ("tab", "home", "end", "left", "right", "backspace", "delete")


def note_filled(work: Work, element_id: str, text: str) -> None:
    node = work.snapshot.with_id(element_id)
    if node and node.role != "password" and node.value and not node.extent:
        filled = work.conversation.filled.setdefault(work.window.number, {})
        filled[element_id] = Filled(text, node.value)


async def recheck(work: Work, step: Action) -> None:
    """Raises VALUE_CHANGED, once. What the step itself then does to the fields is meant."""
    by_window, number = work.conversation.filled, work.window.number
    if isinstance(step.place, str):
        is_entry = step.action in ("fill", "select", "upload")
        if is_entry or step.action == "click":
            by_window.get(number, {}).pop(step.place, None)
        if is_entry:
            return
    if step.action == "type" and step.text.isprintable():  # It sends nothing, and edits its field.
        focused = work.snapshot.focused
        ids = (line.element_id for line in work.snapshot.lines if line.node is focused)
        typed_in = step.place or next(ids, "")
        by_window.get(number, {}).pop(str(typed_in), None)
        return
    if step.action in ("hover", "export") or not (filled := by_window.pop(number, None)):
        return
    # An app that has taken the last entry by itself, as from a scanner, empties its field.
    last = next(reversed(filled))
    if (field := work.snapshot.with_id(last)) and "focused" in field.states:
        if not field.value:
            del filled[last]
        elif step.action == "click" and isinstance(step.place, str):
            await _leave(work, field, step.place)
    await let_text_arrive(work, step)
    for element_id, entry in list(filled.items()):
        if change := await _change(work, await _as_it_is(work, element_id), entry):
            del filled[element_id]
            by_window[number] = filled
            raise ToolError(
                Code.VALUE_CHANGED,
                f"What was filled earlier has since been changed: {change}, "
                "so this step was not run.",
                "Fill it again, or repeat this step if that value will do.",
            )
    # Such a click sends nothing, and may yet rewrite a field before the one that does.
    clicked = work.snapshot.with_id(step.place) if isinstance(step.place, str) else None
    is_tab = _is_tab(step) and field and field.in_document
    if is_tab or (step.action == "click" and clicked and clicked.role in _SENDS_NOTHING):
        by_window[number] = filled


def _is_tab(step: Action) -> bool:
    return step.chord.key == "tab" if step.chord else (step.action, step.text) == ("type", "\t")


def filled_in_focus(work: Work, step: Action) -> tuple[str, Filled] | None:
    """A page's field that this step may leave, and is not meant to change."""
    node = work.snapshot.with_id(step.place) if isinstance(step.place, str) else None
    if node and (node.role in ("button", "option") or node is work.snapshot.focused):
        return None
    if step.place is None and not _is_tab(step):
        return None
    for element_id, entry in work.conversation.filled.get(work.window.number, {}).items():
        field = work.snapshot.with_id(element_id)
        if field and field.in_document and "focused" in field.states:
            return element_id, entry
    return None


async def remark_on_leaving(work: Work, element_id: str, entry: Filled) -> None:
    """A date picker drops what it cannot parse, and a diff may show nothing of that."""
    field = work.snapshot.with_id(element_id) if work.is_open else None
    if field and "focused" not in field.states and (change := await _change(work, field, entry)):
        work.remarks.append(f"What was filled changed as the focus left it: {change}.")


async def _change(work: Work, field: Node | None, entry: Filled) -> str:
    if not field or field.value == entry.shown:
        return ""
    if agrees(entry.text, held := await reading(work, field)):
        return ""
    return f"{mention(field)} {difference(work, field, entry.text, held)}"


async def let_text_arrive(work: Work, step: Action | None = None) -> None:
    """Some fields pass it to their page only after a pause. A form's fields share one wait."""
    seconds = work.apps.debounce_left(work.window)
    if seconds and not (step and _only_edits(work, step)):
        await asyncio.sleep(seconds)
        await work.refresh()
        work.baseline = work.snapshot  # What the text brought about is not the step's doing.


def _only_edits(work: Work, step: Action) -> bool:
    if step.action == "type":
        return step.text.replace("\t", "").isprintable()
    if step.chord:
        return step.chord.key in _EDITING_KEYS or step.chord == Chord("a", ("ctrl",))
    node = work.snapshot.with_id(step.place) if isinstance(step.place, str) else None
    is_on_field = bool(node and node.role in FIELDS)
    return step.action in ("fill", "hover", "select_text") or is_on_field


async def _leave(work: Work, field: Node, target_id: str) -> None:
    """Pages correct a value as the focus leaves it, which would be in the click that sends it."""
    if not field.in_document or "multiline" in field.states:
        return
    button = await locate(work, target_id, enabled=False)
    if button.role != "button" or not button.in_document or "disabled" in button.states:
        return

    def has_left() -> bool:
        now = work.snapshot.with_key(field.key)
        return not now or "focused" not in now.states

    if await work.controls.focus(button):
        await work.glance_until(has_left)
        # Such as a button that clears the field, and shows only while that has the focus.
        if not work.snapshot.with_id(target_id) and await work.controls.focus(field):
            await work.glance_until(lambda: work.snapshot.with_id(target_id))


async def _as_it_is(work: Work, element_id: str) -> Node | None:
    if node := work.snapshot.with_id(element_id):
        return node
    with suppress(ToolError):
        binding = binding_in(work.context, work.window, element_id)
        return (await look_into(work.context, work.snapshot, binding, ReadScope.ALL)).root
    return None
