"""Selecting a phrase in a field, a page or a document."""

from deskhand.backend.keys import Chord
from deskhand.backend.types import Selectable
from deskhand.desktop.action import Action
from deskhand.desktop.actions.keyboard import focus
from deskhand.desktop.actions.locate import close_menus, locate
from deskhand.desktop.actions.office.prose import click_into
from deskhand.desktop.actions.work import Work
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.node import Node
from deskhand.tree.phrases import Span, find_phrase
from deskhand.tree.render import mention, mention_as_object

_MOST_QUOTED = 4
_AROUND = 25


async def select_text(work: Work, step: Action) -> str:
    node = await locate(work, step.place) if isinstance(step.place, str) else _holder(work, step)
    if node.role == "password":
        raise ToolError(Code.NOT_ACTIONABLE, "A password field's text cannot be searched.")
    await close_menus(work, node)
    is_field = "editable" in node.states and "prose" not in node.states and node.role != "document"
    if is_field and not work.controls.actions_only:
        await focus(work, node)  # First, since gaining it may select all of the text.
    phrase = step.within or step.text
    if not (found := await work.tree.selectable(node, phrase)):
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"The {mention(node)} has no text that can be selected.",
            "Give the elementID of a field, a paragraph or a document.",
        )
    if find_phrase(node.value or "", phrase) and not find_phrase(found.text, phrase):
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"The {mention(node)} draws its own text, so a phrase in it cannot be selected.",
            "Use its own find and replace, or fill it whole.",
        )
    start, end = _the_only(found.text, step, node)
    reach = found.reach(start, end)
    outcome = await found.select(start, reach)
    if not isinstance(outcome, bool):
        await work.refresh()
        await click_into(work, work.snapshot.with_key(outcome) or node)
        outcome = await found.select(start, reach)
    if outcome is True and reach < end and found.ends_at:
        for _ in found.text[reach:end]:
            await work.hands.press(Chord("right", ("shift",)))
        outcome = await found.ends_at(end)
    if outcome is False and found.by_drag and not work.controls.actions_only:
        outcome = await _select_in_viewer(work, node, found, (start, end))
    if outcome is not True:
        raise ToolError(
            Code.NOT_DELIVERED,
            f"The {mention(node)} holds {brief(step.text)}, but the app did not select just that.",
            "Bring it into view, and select it again."
            if found.by_drag
            else "Select its first words, and go on with shift and the arrow keys.",
        )
    work.hands.has_sent = True
    await work.refresh()
    return f"Selected {brief(found.text[start:end])} in {mention_as_object(node)}"


async def _select_in_viewer(work: Work, node: Node, found: Selectable, span: Span) -> bool:
    """It may misreport its selection, so a copy is the judge. That may space words differently."""
    assert found.by_drag
    phrase = _unspaced(found.text[slice(*span)])
    focused = work.snapshot.focused
    # A copy does not tell where it came from: the phrase's twin, or a search box.
    is_only = _unspaced(found.text).count(phrase) == 1
    if is_only and not (focused and "editable" in focused.states) and await _copy(work) == phrase:
        return True
    if (told := await found.by_drag(*span, work.hands.drag)) is not None:
        return told
    if (copied := await _copy(work)) is None:
        raise ToolError(
            Code.NOT_DELIVERED,
            f"The pointer was dragged over the phrase, but the {mention(node)} does not tell what "
            "is selected.",
            "Take a screenshot to see.",
        )
    return copied == phrase


async def _copy(work: Work) -> str | None:
    try:
        copied = await work.hands.copy() if work.hands.has_clipboard else None
    finally:
        work.hands.restore_clipboard()
    return copied and _unspaced(copied)


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _holder(work: Work, step: Action) -> Node:
    """A page's text does not take in what its fields hold."""
    node, phrase = _where_keys_go(work), step.within or step.text
    around = node.parent
    if around and around.role == "document" and "editable" in around.states:
        # The caret is in one of its comments.
        return node if find_phrase(node.value or "", phrase) else around
    if node.role != "document" or find_phrase("\n".join(node.texts()), phrase):
        return node
    fields = (each for each in node.walk() if each.role == "entry" and each.value)
    holding = [each for each in fields if find_phrase(each.value or "", phrase)]
    return holding[0] if len(holding) == 1 and "prose" not in holding[0].states else node


def _where_keys_go(work: Work) -> Node:
    focused = work.snapshot.focused
    if focused and "editable" in focused.states and "prose" not in focused.states:
        return focused
    documents = [each for each in work.snapshot.root.walk() if each.role == "document"]
    fields = [line.node for line in work.snapshot.lines if "editable" in line.node.states]
    if documents or len(fields) == 1:
        return (documents or fields)[0]
    raise ToolError(
        Code.NOT_ACTIONABLE,
        f"No document or field of window {work.window.stable_id} has the focus.",
        "Give the elementID of the one that holds the text.",
    )


def _the_only(text: str, step: Action, node: Node) -> Span:
    arounds = find_phrase(text, step.within) if step.within else [(0, len(text))]
    spans = sorted(
        {
            (start + first, start + last)
            for start, end in arounds
            for first, last in find_phrase(text[start:end], step.text)
        }
    )
    if len(spans) == 1:
        return spans[0]
    if not spans:
        missing = step.text if arounds else step.within
        is_partial = any(each.unread for each in node.walk())
        where = "what could be read of the" if is_partial else "the"
        raise ToolError(
            Code.ELEMENT_NOT_FOUND,
            f"{brief(missing)} is not in {where} {mention(node)}, so nothing was selected.",
            "Give its words as a read shows them.",
        )
    quoted = ", ".join(brief(_around(text, each), 200) for each in spans[:_MOST_QUOTED])
    more = " and more" if len(spans) > _MOST_QUOTED else ""
    raise ToolError(
        Code.AMBIGUOUS_ELEMENT,
        f"{brief(step.text)} is in the {mention(node)} {len(spans)} times, so nothing was "
        f"selected: {quoted}{more}.",
        "Set in to a text around it that holds it once, or give its paragraph's elementID.",
    )


def _around(text: str, span: Span) -> str:
    start, end = span
    before, after = text[max(start - _AROUND, 0) : start], text[end : end + _AROUND]
    before, after = (each.replace("\0", "\n") for each in (before, after))
    return before.rpartition("\n")[2] + text[start:end] + after.partition("\n")[0]
