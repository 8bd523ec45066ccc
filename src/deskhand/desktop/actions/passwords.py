"""Noting what goes into password fields, and what goes into others."""

from deskhand.backend.keys import Chord
from deskhand.backend.types import ReadScope
from deskhand.desktop.actions.work import Work
from deskhand.desktop.policy.masking import MASK, SHORTEST
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.tree.node import Node


def check_not_the_mask(text: str) -> None:
    if text.strip() == MASK:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"{MASK} only stands for a password that was taken out, so it was not entered.",
            "Ask the person to store it as a secret, or to take over and type it.",
        )


def note_plain(work: Work, text: str, field: Node | None = None) -> None:
    work.context.desktop.passwords.note_plain(work.window, text, field and field.key)


def holds_password(work: Work, text: str) -> bool:
    """One that was entered on this desktop."""
    passwords = work.context.desktop.passwords
    is_whole = text in passwords.entered_by(work.conversation.occupant)
    return is_whole or passwords.scrub(text) != text


async def note_password(
    work: Work, field: Node, text: str, before: Snapshot, kept: int = 0, by_name: bool = False
) -> None:
    """`text` follows the first `kept` characters that the field held."""
    passwords, occupant = work.context.desktop.passwords, work.conversation.occupant
    start = passwords.content_of(field.key)[:kept]
    if start and len(text) == 1:
        passwords.forget_prefix(occupant, start)
    if len(text) > 1:
        passwords.keep(start + text)
    piece = passwords.remember(occupant, text, by_name)
    whole = passwords.remember(occupant, start + text, by_name)
    watched = [piece, whole] if start and len(text) >= SHORTEST else [whole]
    nodes, windows = list(before.root.walk()), work.context.guard.windows()
    # Text that is out of view would pass for an echo when it is first read.
    is_partial = any(node.hidden for node in nodes)
    if is_partial and whole.is_ordinary and len(whole.text) >= SHORTEST and work.is_open:
        in_view = {node.key for node in work.snapshot.root.walk()}
        root = await work.tree.read(ReadScope.ALL)
        nodes += [node for node in (root.walk() if root else ()) if node.key not in in_view]
    for password in watched:
        passwords.watch(password, field.key, before.window, nodes, windows)


async def note_key(work: Work, chord: Chord, presses: int) -> None:
    """Before it is pressed."""
    field = work.snapshot.focused
    if not field or field.role != "password" or not set(chord.modifiers) <= {"shift"}:
        return
    key = " " if chord.key == "space" else chord.key
    if key == "backspace":
        await note_password(work, field, "", work.snapshot, max(field.length - presses, 0))
    elif len(key) == 1:
        text = (key.upper() if chord.modifiers else key) * presses
        await note_password(work, field, text, work.snapshot, field.length)
