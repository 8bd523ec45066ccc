"""Entering a secret by name, only into a password field of its own site or app."""

import asyncio
import time
from contextlib import suppress

from deskhand.backend.types import ReadScope
from deskhand.config.secrets import origin_of
from deskhand.desktop.actions.keyboard import focus
from deskhand.desktop.actions.passwords import note_password
from deskhand.desktop.actions.work import Work
from deskhand.desktop.policy.masking import SHORTEST
from deskhand.desktop.read.look import POLL_SECONDS
from deskhand.errors import Code, ToolError
from deskhand.ipc.secrets import SecretRequest
from deskhand.tree.node import Node
from deskhand.tree.render import mention

_KEY_SECONDS = 10
_SETTLE_SECONDS = 1


async def enter_secret(work: Work, node: Node, name: str) -> str:
    """Returns its value, to be read back."""
    if not _is_concealed(node) or "editable" not in node.states:
        raise not_a_password_field(f"the {mention(node)}")
    origin, app = await _origin(work, node), work.window.app
    names = [app.bundle_id, app.name, *sorted(app.aliases)]
    value = await work.context.ask_secret(SecretRequest(name, origin, names))
    work.context.desktop.passwords.pids_with_secrets.add(work.window.pid)
    await note_password(work, node, value, work.snapshot, by_name=True)
    if work.controls.aims_itself(node):
        # Its document, and so its origin, is the one that was judged: a new one has new elements.
        await _check_still_there(work, node, origin, needs_focus=False)
        if not await work.controls.set_text(node, value):
            raise _cut_off(node, "is covered, or changed or lost the focus")
        return value
    if origin is None and await work.controls.set_text(node, value):
        return value
    if not work.controls.actions_only:
        await focus(work, node)
    await _check_still_there(work, node, origin, needs_focus=not work.controls.actions_only)
    if work.controls.actions_only and await work.controls.set_text(node, value):
        return value
    if length := max(node.length, (work.snapshot.with_key(node.key) or node).length):
        await work.hands.clear(length)
    # Keys go wherever the focus is, and a page can move it at any time, also into another frame.
    for count, character in enumerate(value, 1):
        await work.hands.type(character)
        if count == len(value):
            break
        try:
            await _await_keys(work, node, value[:count])
            await _check_still_there(work, node, origin)
        except ToolError:
            if count >= SHORTEST:  # The page may repeat as much as it got.
                await note_password(work, node, value[:count], work.snapshot, by_name=True)
            raise
    return value


def not_a_password_field(what: str) -> ToolError:
    return ToolError(
        Code.INVALID_ARGUMENT,
        f"A secret goes only into a password field that hides its text, and {what} is none, so "
        "nothing was entered.",
    )


def _is_concealed(node: Node) -> bool:
    return node.role == "password" and "revealed" not in node.states


async def _origin(work: Work, node: Node) -> str | None:
    address = await work.tree.frame_address(node)
    return address and str(origin_of(address) or "")


async def _await_keys(work: Work, node: Node, typed: str) -> None:
    """Browsers tell of a key late, and Firefox of the focus that it moved later still."""
    lengths = len(typed), len(typed.encode("utf-16-le")) // 2
    deadline = time.monotonic() + _KEY_SECONDS
    while True:
        since = work.apps.activity(work.window)
        now = await work.tree.read(ReadScope.VIEW, node.handle)
        if now and now.length in lengths:
            break
        if not now or time.monotonic() > deadline:
            raise _cut_off(node, "did not take a key")
        await work.apps.wait_for_activity(work.window, since, POLL_SECONDS)
    with suppress(TimeoutError):  # A page that moves by itself never settles.
        await asyncio.wait_for(work.apps.settle(work.window), _SETTLE_SECONDS)


async def _check_still_there(
    work: Work, node: Node, origin: str | None, needs_focus: bool = True
) -> None:
    now = await work.tree.read(ReadScope.VIEW, node.handle)
    is_ready = now and _is_concealed(now) and ("focused" in now.states or not needs_focus)
    if not is_ready or await _origin(work, node) != origin:
        raise _cut_off(node, "changed or lost the focus")


def _cut_off(node: Node, why: str) -> ToolError:
    return ToolError(
        Code.NOT_DELIVERED,
        f"The {mention(node)} {why}, so the secret was not entered whole.",
        "Read the window again.",
    )
