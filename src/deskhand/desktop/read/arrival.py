"""Finding the window in which a file has come up. Only titles tell."""

import time
from pathlib import Path

from deskhand.backend.types import App, Window
from deskhand.desktop.context import Context
from deskhand.desktop.read.look import POLL_SECONDS, first_look
from deskhand.desktop.saves.names import is_in_title
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, LaunchFailed, ToolError
from deskhand.text import brief

_LOAD_SECONDS = 25
# How long an app must have rested before a title that may mean another file is believed,
_DOUBT_SECONDS = 0.8
# and before no title is waited for any more.
_SILENCE_SECONDS = 4


async def arrival(
    context: Context, app: App, first: Window, path: Path, before: list[Window]
) -> tuple[Snapshot, str]:
    """What shows, and a remark unless that is the file. `first` is what the launch gave."""
    titles = {each.number: each.title for each in before}
    start = busy_at = time.monotonic()
    while True:
        its_own = [each for each in context.guard.windows() if app.has(each) or each.is_akin(first)]
        now = time.monotonic()
        rested = _SILENCE_SECONDS if now - start > _LOAD_SECONDS else now - busy_at
        watched = its_own[0] if its_own else first
        since = context.apps.activity(watched)
        try:
            if found := _showing(its_own, titles, path, rested):
                context.guard.admit(found[0])
                snapshot = await first_look(context, found[0])
                # A dialog may have come up meanwhile, or have given way to the document.
                windows = [each for each in context.guard.windows() if each.is_akin(found[0])]
                again = _showing(windows, titles, path, _SILENCE_SECONDS)
                if again and (again[0].number == found[0].number or now - start > _LOAD_SECONDS):
                    return snapshot, again[1]
            elif rested >= _SILENCE_SECONDS:
                raise LaunchFailed(
                    f"{brief(app.name)} closed its window, and did not show {brief(path.name)}."
                )
            is_quiet = not its_own or await context.apps.settle(watched)
            if await context.apps.wait_for_activity(watched, since, POLL_SECONDS) or not is_quiet:
                busy_at = time.monotonic()
        except ToolError as error:
            # A splash screen may close, and an app that is loading answers nothing.
            is_passing = error.code in (Code.WINDOW_NOT_FOUND, Code.NOT_RESPONDING)
            if not is_passing or time.monotonic() - start > _LOAD_SECONDS:
                raise
            busy_at = time.monotonic()


def _showing(
    windows: list[Window], titles: dict[int, str], path: Path, rested: float
) -> tuple[Window, str] | None:
    """`titles` are those from before the launch."""
    mains = [each for each in windows if not each.dialog]
    changed = [each for each in mains if titles.get(each.number) != each.title]
    if named := _naming(changed, str(path), path.name):
        return named[0], ""
    if dialogs := [each for each in windows if each.dialog and each.number not in titles]:
        return dialogs[0], f"This dialog came up, and {brief(path.name)} may wait for its answer."
    if rested < _DOUBT_SECONDS:
        return None
    # GIMP leaves out the ending.
    if named := _naming(changed, path.stem) or _naming(mains, str(path), path.name, path.stem):
        is_sure = len(named) == 1 or named[0].active
        doubt = f"{len(named)} windows name {brief(path.name)}. This may show another folder's."
        return named[0], "" if is_sure else doubt
    if rested < _SILENCE_SECONDS or not windows:
        return None
    remark = f"No window's title names {brief(path.name)}, so it may not have opened."
    return (changed or mains or windows)[0], remark


def _naming(windows: list[Window], *names: str) -> list[Window]:
    """Those with the first of the names that any title holds."""
    found = ([each for each in windows if is_in_title(name, each.title)] for name in names)
    return next(filter(None, found), [])
