"""Doing one action in a window."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from deskhand.backend.types import Window
from deskhand.desktop.action import Action, ActionKind
from deskhand.desktop.actions import keyboard, mouse, saving, unnamed_commands
from deskhand.desktop.actions.export.export import export
from deskhand.desktop.actions.fill import fill
from deskhand.desktop.actions.hands import SharedHands
from deskhand.desktop.actions.recheck import (
    let_text_arrive,
    recheck,
)
from deskhand.desktop.actions.select.options import select
from deskhand.desktop.actions.select_text import select_text
from deskhand.desktop.actions.upload import upload
from deskhand.desktop.actions.work import Work
from deskhand.desktop.context import Context
from deskhand.desktop.read.look import look_again
from deskhand.desktop.target import modal_dialog, target
from deskhand.errors import Code, ToolError
from deskhand.text import brief

_ACTIONS: dict[ActionKind, Callable[[Work, Action], Awaitable[str]]] = {
    "click": mouse.click,
    "double_click": mouse.double_click,
    "right_click": mouse.right_click,
    "hover": mouse.hover,
    "drag": mouse.drag,
    "fill": fill,
    "type": keyboard.type_text,
    "shortcut": keyboard.shortcut,
    "select": select,
    "select_text": select_text,
    "upload": upload,
    "export": export,
}


@asynccontextmanager
async def working_on(
    context: Context, window_id: str | None, element_id: str | None
) -> AsyncIterator[Work]:
    """Holds the window, with the desktop's input ready for it."""
    window = target(context, window_id, element_id)
    async with (
        holding(context, window) as remarks,
        ready_for_input(context, free_for_input(context, window, element_id), remarks) as work,
    ):
        yield work


@asynccontextmanager
async def holding(context: Context, window: Window) -> AsyncIterator[list[str]]:
    """Keeps others' input from the window and its dialogs. Gives what to say of the wait."""
    # Before any wait, so that a frozen app keeps no other call waiting.
    await context.apps.check_responding(window)
    async with context.turn_in(window) as waited:
        if waited:
            await context.apps.check_responding(window)  # The input before ours may have hung it.
        yield [f"It first waited for {waited.run}."] if waited and waited.run else []


@asynccontextmanager
async def ready_for_input(
    context: Context, window: Window, remarks: list[str]
) -> AsyncIterator[Work]:
    owners = context.desktop.owners
    async with SharedHands(context, window) as hands:
        work = Work(context, await look_again(context, window), hands)
        work.remarks = remarks
        if window.app.is_agents_browser and owners.is_unclaimed(window):
            owners.claim(window, context.conversation.occupant)
        owners.inputs[window.number] += 1
        try:
            yield work
        finally:
            if not work.lost_focus:
                context.note_focus(work.snapshot)


def free_for_input(context: Context, window: Window, element_id: str | None) -> Window:
    """The window, or the dialog that holds it if the input is meant for that."""
    if dialog := modal_dialog(context, window):
        binding = context.conversation.ids.get(element_id or "")
        is_for_dialog = (
            binding.window == dialog.number
            if binding
            else dialog.number in context.conversation.seen
        )
        if not is_for_dialog or (element_id and not binding):
            raise ToolError(
                Code.NOT_ACTIONABLE,
                f"Window {window.stable_id} is held by the dialog {brief(dialog.title)} "
                f"({dialog.stable_id}), so nothing was sent.",
                "Read it and answer it first.",
            )
        context.track(dialog)
    return dialog or window


async def act(work: Work, step: Action) -> str:
    await recheck(work, step)
    await let_text_arrive(work, step)
    if step.action in ("type", "shortcut") and step.place is None:
        await keyboard.restore_focus(work)
    await unnamed_commands.check(work, step)
    work.context.desktop.passwords.note_input(work.window, work.snapshot.root)
    await work.context.observer.acting(work.snapshot, step)
    work.conversation.ids.note_step(step.element_ids)
    may_leave_focus = _may_leave_focus(work, step)
    await saving.before(work, step)
    work.acted_at = time.monotonic()
    summary = await _ACTIONS[step.action](work, step)
    if step.action in ("type", "fill"):
        work.context.desktop.typed_at = time.monotonic()
    if not may_leave_focus:
        work.take_focus()
    return summary


def _may_leave_focus(work: Work, step: Action) -> bool:
    """Menus and toolbars leave it where it is, which may be in another conversation's field."""
    if step.action in ("hover", "export"):
        return True
    node = work.snapshot.with_id(step.place) if isinstance(step.place, str) else None
    focused = work.snapshot.focused
    is_command = step.action == "select" or (
        step.action == "click" and node is not None and node.role == "button"
    )
    return is_command and focused is not None and focused is not node
