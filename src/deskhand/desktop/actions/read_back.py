"""What a field holds after an entry, and whether that is what was meant."""

from deskhand.backend.keys import Chord
from deskhand.backend.types import ReadScope
from deskhand.desktop.actions.passwords import note_password
from deskhand.desktop.actions.work import Work
from deskhand.desktop.policy.masking import MASK
from deskhand.desktop.values import is_same, means_the_same
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.node import Node
from deskhand.tree.render import mention

Reading = str | int
"""An element's value as far as it can be compared, and unmasked: a password only by its length."""

_MOST_COMPARED = 200_001
_QUOTED = 200
_CARET_PIXELS = 3


async def reading(work: Work, node: Node) -> Reading:
    if node.role == "password":
        return node.length
    tree = work.tree.unmasked()
    if node.extent:
        return await tree.read_text(node.handle, min(node.length, _MOST_COMPARED))
    if MASK in (node.value or ""):
        node = await tree.read(ReadScope.VIEW, node.handle) or node
    return node.value or ""


def is_exact(text: str, held: Reading) -> bool:
    if isinstance(held, int):
        # Some toolkits count UTF-16 units.
        return held in (len(text), len(text.encode("utf-16-le")) // 2)
    return is_same(text, held)


def agrees(text: str, held: Reading) -> bool:
    return is_exact(text, held) or (isinstance(held, str) and means_the_same(text, held))


async def read_back(work: Work, node: Node, text: str, by_copy: bool = False) -> Reading | None:
    """Waits for it to show the text. None if it went away.

    `by_copy` is for an editor, which may give the tree only a part of its text, or none.
    """

    def shows_it() -> bool:
        now = work.snapshot.with_key(node.key)
        if not now or (MASK in (now.value or "") and now.value != node.value):
            return True
        return agrees(text, now.length if now.role == "password" or now.extent else now.value or "")

    earlier = work.snapshot
    await work.refresh()
    now = work.snapshot.with_key(node.key) if work.is_open else None
    # GTK 4 lets a password field be told from an entry only once it holds text.
    if now and (node.role, now.role) == ("entry", "password"):
        await note_password(work, now, text, earlier)
    if now and "textless" in now.states:
        return await _copied_back(work, now, text)
    copied = None
    if now and by_copy and "focused" in now.states and not is_exact(text, await reading(work, now)):
        copied = await whole_text(work, now)
        await work.refresh()
        if copied is not None and is_exact(text, copied):
            return copied
    if copied is None and not shows_it():
        await work.refresh_until(shows_it)
    if not (now := work.snapshot.with_key(node.key) if work.is_open else None):
        return None
    held = await reading(work, now)
    # Where the tree has all of it, a copy that differs may be of more than this field.
    is_whole = copied is None or not (hides_its_text(now) or now.extent or str(held) in text)
    return held if is_whole or agrees(text, held) else copied


async def _copied_back(work: Work, field: Node, text: str) -> str:
    """Of a field that has no text in the tree, as in a PDF form."""
    if text and work.hands.has_clipboard:
        return await whole_text(work, field) or ""
    work.remarks.append("It does not tell its text, so that was not read back.")
    return text


def hides_its_text(node: Node) -> bool:
    """Editors that draw their own text take keys through a field no bigger than the caret."""
    is_tiny = not node.bounds or min(node.bounds.width, node.bounds.height) <= _CARET_PIXELS
    return node.in_document and (bool(node.unread) or (is_tiny and "multiline" in node.states))


async def whole_text(work: Work, editor: Node) -> str | None:
    """Of the focused editor, by selecting and copying it. The caret is left at its end."""
    await work.hands.press(Chord("a", ("ctrl",)))
    text = await work.hands.copy()
    await work.hands.caret_to_end("multiline" in editor.states)
    return text


def judge(work: Work, node: Node, text: str, before: Reading, held: Reading | None) -> None:
    """Raises NOT_DELIVERED or VALUE_CHANGED, and remarks on a new format."""
    what = mention(node)
    if held is None:
        work.remarks.append(f"The {what} then went away, so it was not read back.")
    elif is_exact(text, held):
        return
    elif agrees(text, held):
        work.remarks.append(
            f"The app reformatted it: {what} took it as {quoted(work, node, held)}."
        )
    elif held == before:
        shown = held if isinstance(held, int) else quoted(work, node, held)
        if not work.has_changed(counting_focus=False):
            raise did_not_take(what, shown)
        raise ToolError(
            Code.VALUE_CHANGED,
            f"The text was sent and the window changed, but {what} reads as it did before.",
            "See what the app made of it before you fill it again.",
        )
    else:
        raise ToolError(
            Code.VALUE_CHANGED,
            f"The app changed what was filled: {what} {difference(work, node, text, held)}.",
            "Fill it in the form that the app wants, or go on if that value will do.",
        )


def difference(work: Work, node: Node, text: str, held: Reading) -> str:
    if isinstance(held, int):
        return "now holds another length of text"
    if max(len(held), len(text)) <= _QUOTED:
        return f"now holds {quoted(work, node, held)}"
    # Masked before it is cut, or a part of a password could show.
    text, shown = (work.tree.masked(each, node.key) for each in (text, held))
    pairs = enumerate(zip(text, shown, strict=False))
    start = next((i for i, (a, b) in pairs if a != b), min(len(text), len(shown)))
    there = f"goes on {brief(shown[start:], 80)}" if shown[start:] else "ends"
    return f"now holds {len(held)} characters, and after the first {start} it {there}"


def quoted(work: Work, node: Node, held: Reading) -> str:
    return brief(work.tree.masked(str(held), node.key), _QUOTED)


def did_not_take(what: str, shown: str | int) -> ToolError:
    state = "is as it was" if isinstance(shown, int) else f"reads {shown}"
    return ToolError(
        Code.NOT_DELIVERED,
        f"The app did not take the text: {what} {state}.",
        "It may be locked, or want another form.",
    )
