"""Where an agent finds itself, and what its task leaves behind."""

import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from deskhand.backend.types import Window
from deskhand.desktop.context import Context
from deskhand.desktop.policy.masking import MASK
from deskhand.desktop.read.news import untold_files
from deskhand.desktop.response import window_info
from deskhand.desktop.target import implied
from deskhand.errors import ToolError
from deskhand.ipc.surroundings import Leftovers, TaskEnd, Whereabouts
from deskhand.reply import WindowInfo


def look_around(context: Context, begins_task: bool) -> Whereabouts:
    conversation = context.conversation
    if begins_task:
        conversation.seen.clear()
        context.note_windows()  # What came and went before it is no effect of its first step.
    may_look = context.desktop.takeover.handed_back.is_set()
    return Whereabouts(
        datetime.now().astimezone().isoformat(timespec="minutes"),
        _described(context, context.windows()) if may_look else None,
        _target(context) if may_look else "",
        tuple(sorted({app.name for app in context.guard.apps()}, key=str.casefold)),
        conversation.last_task,
    )


async def sum_up(context: Context, verdict: str, named: Iterable[str]) -> Leftovers:
    desktop, conversation = context.desktop, context.conversation
    late, is_writing = await untold_files(context)
    paths = (*named, *(desktop.passwords.scrub(str(each.path)) for each in late if each.is_sure))
    # The task may have renamed or deleted one since. A masked path cannot be looked up.
    kept = [path for path in dict.fromkeys(paths) if MASK in path or os.path.exists(path)]  # noqa: PTH110 (Path's raises where access is denied)
    files = tuple(path for path in kept if desktop.person_sees(Path(path)))
    hidden = tuple(path for path in kept if path not in files)
    conversation.last_task = TaskEnd(verdict, files)
    if not desktop.takeover.handed_back.is_set():
        return Leftovers(files, hidden, is_writing)
    occupant = conversation.occupant
    ours = [
        window
        for window in context.windows()
        if window.number in occupant.used or desktop.owners.opener(window) is occupant
    ]
    return Leftovers(files, hidden, is_writing, _described(context, ours), _target(context))


def _described(context: Context, windows: Iterable[Window]) -> tuple[WindowInfo, ...]:
    """Nobody asked for these titles, so those of the person's other apps stay on the machine."""
    return tuple(
        window_info(window)._replace(title=window.title if context.guard.admits(window) else "")
        for window in windows
    )


def _target(context: Context) -> str:
    with suppress(ToolError):
        return implied(context, context.guard.windows()).stable_id
    return ""
