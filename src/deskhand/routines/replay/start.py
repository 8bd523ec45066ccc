"""The state that a replay starts from: it is set up, or else checked, before any input."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from deskhand.backend.types import App, Window
from deskhand.desktop import files, target
from deskhand.desktop.actions import launch
from deskhand.desktop.read.look import POLL_SECONDS, first_look, look_again
from deskhand.desktop.response import Response
from deskhand.desktop.saves.names import is_in_title
from deskhand.desktop.steps.checks import verify
from deskhand.desktop.steps.course import Course, NotYet, Trail, titles
from deskhand.desktop.steps.find import spelled
from deskhand.desktop.steps.survey import survey
from deskhand.errors import Code, LaunchFailed, NotThere, ToolError
from deskhand.routines import premises
from deskhand.routines.model import RoutineStep
from deskhand.routines.replay import leftovers
from deskhand.routines.replay.playback import LastRuns, Playback, VisitedTab
from deskhand.text import brief
from deskhand.tree.patterns import fill
from deskhand.tree.render import mention

# After its launcher has handed over to the app that runs.
_NEW_WINDOW_SECONDS = 2
_BUSY_APP_SECONDS = 20
_CHECK_SECONDS = 1


async def prepare(course: Course, playback: Playback, last_runs: LastRuns) -> None:
    """Raises NOT_ACTIONABLE. Safe to send again after an approval."""
    context, steps = course.context, playback.routine.steps
    if made := next(premises.in_the_way(playback.routine, course.values, context.desktop), ""):
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"{brief(made, 200)} is there already, and the routine makes it anew.",
            "Move it away, or give other values.",
        )
    for last in last_runs[steps][::-1]:
        await leftovers.tidy(context, last)
        last_runs[steps] = [each for each in last_runs[steps] if each is not last]
    met: set[str] = set()
    for step in steps:
        windows = context.windows()
        if step.verb == "visit":
            met |= {each.app.bundle_id for each in windows if each.app.is_agents_browser}
        is_known = all(name in course.values for name in step.names())
        if step.verb == "open-file" and is_known:
            with suppress(NotThere):  # An earlier step may make it.
                met.add((await _opener_of_closed(course, playback, step)).bundle_id)
        if step.verb not in ("open", "switch") or not is_known:
            continue
        app = _installed(course, step) if step.verb == "open" else None
        running = list(filter(app.has, windows)) if app else _of_app(course, step, windows)
        if not running or running[0].app.bundle_id in met:
            continue
        met.add(running[0].app.bundle_id)
        if any(_is_held(course, each) for each in running):
            continue  # What another run is in the middle of is judged in this one's turn.
        if app:
            await _window_for(course, playback, step, app)
        elif step.verb == "switch" and len(found := _candidates(course, step)[2]) == 1:
            await _require_fit(course, playback, step, found[0])


async def open_app(course: Course, playback: Playback, step: RoutineStep) -> Response:
    context = course.context
    app = context.guard.find_app(fill(step.text, course.values))
    used = (each for each in reversed(course.trail.visited) if app.has(each))
    window = next(filter(None, (context.guard.window(each.number) for each in used)), None)
    if not window and not any(map(app.has, context.windows())):
        response = await launch.open_app(context, app.bundle_id)
        main = context.conversation.tracked[-1]
        is_ours = context.desktop.owners.opener(main) is context.conversation.occupant
        if is_ours and not await course.hold(main):
            return response
        # Another run started the app just before this one could.
    window = window or await _window_for(course, playback, step, app)
    await course.hold(window)
    await launch.restore(context, window)
    target.target(context, (target.modal_dialog(context, window) or window).stable_id)
    return Response((), f"Opened {brief(app.name)}")


async def open_file(course: Course, playback: Playback, step: RoutineStep) -> Response:
    context = course.context
    app = await _opener_of_closed(course, playback, step)
    name, app_name = (fill(each, course.values) for each in (step.text, step.opener))
    # As a tab in somebody's window, it could not be closed before the next run.
    has_own = any(map(app.has, course.trail.visited))
    response = await launch.open_file(context, name, app_name, new_window=not has_own)
    await course.hold(context.conversation.tracked[-1])
    return response


async def _opener_of_closed(course: Course, playback: Playback, step: RoutineStep) -> App:
    context = course.context
    name, app_name = (fill(each, course.values) for each in (step.text, step.opener))
    path = await asyncio.to_thread(files.find, context.desktop, name)
    app = launch.opener_for(context, path, app_name).app
    if not app.is_agents_browser:  # Which loads it anew.
        earlier = [each for each in context.windows() if each.stable_id in playback.there_before]
        await _require_closed(course, str(path), [each for each in earlier if app.has(each)])
    return app


async def switch(course: Course, playback: Playback, step: RoutineStep) -> Response:
    its_own, fitting, found = _candidates(course, step)
    # Another run may have changed the title of the app's window, or left a dialog over it.
    meant = found or fitting or [each for each in its_own if not each.dialog]
    if len(meant) == 1 and await course.hold(meant[0]):
        return await switch(course, playback, step)
    if len(found) != 1:
        called = step.window and f' called "{spelled(course, step.window)}"'
        app = fill(step.text, course.values)
        raise NotYet(f"Expected one window of {app}{called}. It has: {titles(its_own)}.")
    (window,) = found
    is_first = all(each.number != window.number for each in course.trail.visited)
    if is_first and window.stable_id in playback.there_before:
        await _require_fit(course, playback, step, window)
    course.enter(window)
    course.trail.snapshot_before = await first_look(course.context, course.window())
    return Response((), f"Went to {brief(window.title)}")


def _installed(course: Course, step: RoutineStep) -> App | None:
    try:
        return course.context.guard.find_app(fill(step.text, course.values))
    except ToolError as error:
        if error.code is not Code.APP_NOT_FOUND:
            raise
        return None  # Its step will say so.


def _of_app(course: Course, step: RoutineStep, windows: list[Window]) -> list[Window]:
    name = fill(step.text, course.values).casefold()
    return [each for each in windows if name in each.app.aliases | {each.app.bundle_id.casefold()}]


def _candidates(
    course: Course, step: RoutineStep
) -> tuple[list[Window], list[Window], list[Window]]:
    """For a switch: the app's windows, those with the title, and those that it may go on in."""
    context = course.context
    its_own = _of_app(course, step, context.windows())
    if step.window and not its_own:
        # Such as the page that `deskhand call` opened for this routine.
        its_own = _of_app(course, step, context.guard.windows())
    its_own = [window for window in its_own if not window.blocked] or its_own
    fitting = course.titled(step.window, its_own)
    found = [each for each in fitting if not target.modal_dialog(context, each)]
    visited = {window.number for window in course.trail.visited}
    return its_own, fitting, [window for window in found if window.number in visited] or found


def _is_held(course: Course, window: Window) -> bool:
    context = course.context
    return context.desktop.holds.run_in(window.number) not in (None, context.conversation.occupant)


async def _window_for(course: Course, playback: Playback, step: RoutineStep, app: App) -> Window:
    """Of an app that is running."""
    if not (window := course.context.guard.window(playback.ready.get(app.bundle_id, 0))):
        window = await _choose(course, playback, step, app)
        playback.ready[app.bundle_id] = window.number
    return window


async def _choose(course: Course, playback: Playback, step: RoutineStep, app: App) -> Window:
    """A new window, unless the routine is meant for one that is open, or the app gives none."""
    context, steps = course.context, playback.routine.steps
    running = [each for each in context.windows() if app.has(each) and not each.owner]
    running.sort(key=lambda each: (each.dialog, each.minimised))
    its_steps = [
        each
        for index, opening in enumerate(steps)
        if (opening.verb, opening.text) == (step.verb, step.text)
        for each in premises.in_its_app(steps, index)
    ]
    for _, name in premises.typed_paths(its_steps, course.values):
        await _require_closed(course, name, running)
    if step.window or not any(each.sends_input for each in its_steps):
        for window in course.titled(step.window, running):
            if not await _doubt(course, playback, step, window):
                return window
    new = await _new_window(course, app)
    if new and new.app.is_agents_browser:
        playback.tab = VisitedTab(new.number, None)
    if new and not await _failed_check(course, step, new):
        return new
    doubts = []
    for window in filter(None, (context.guard.window(each.number) for each in running)):
        doubts.append(await _doubt(course, playback, step, window))
        if not doubts[-1]:  # It was recorded in this one, such as on a document that was open.
            if new:
                await leftovers.close(context, new)
            return window
    if new:
        return new  # It may be on its way, which the step's own checks wait for.
    raise ToolError(
        Code.NOT_ACTIONABLE,
        " ".join((f"{brief(app.name)} is running, and opened no new window.", *doubts[:1])),
        "Close it or clear it first. To work in it as it is, use switch in place of open.",
    )


async def _new_window(course: Course, app: App) -> Window | None:
    context = course.context
    owners, occupant = context.desktop.owners, context.conversation.occupant
    async with context.desktop.launch_locks[app.bundle_id]:
        owners.note(windows := context.guard.windows())
        known = {each.number for each in windows}
        with owners.causing(occupant, app):
            try:
                first = await context.guard.launch(app, [], new_window=True)
            except ToolError as error:
                if isinstance(error, LaunchFailed) or error.code is Code.NOT_DELIVERED:
                    return None
                raise
            start = time.monotonic()
            while not (new := _newcomer(course, app, first, known)):
                waited = time.monotonic() - start
                is_idle = waited > _NEW_WINDOW_SECONDS and await context.apps.settle(first)
                if is_idle or waited > _BUSY_APP_SECONDS:
                    return None
                await context.apps.wait_for_activity(
                    first, context.apps.activity(first), POLL_SECONDS
                )
        owners.note(context.guard.windows())
        owners.claim(new, occupant)
        await course.hold(new)
    await first_look(context, new)
    return new


def _newcomer(course: Course, app: App, first: Window, known: set[int]) -> Window | None:
    windows = course.context.guard.windows()
    its_own = (each for each in windows if app.has(each) or each.number == first.number)
    return next((each for each in its_own if each.number not in known and not each.owner), None)


async def _require_closed(course: Course, name: str, windows: list[Window]) -> None:
    """An app would show that window again, with whatever was changed there, or an old text."""
    path = premises.path_of(name, course.context.desktop)
    for window in windows if premises.is_file(path) else ():
        course.context.guard.admit(window)
        lines = (await look_again(course.context, window)).lines
        tabs = (line.node.name for line in lines if line.node.role == "tab")
        if any(is_in_title(path.name, text) for text in (window.title, *tabs)):
            raise ToolError(
                Code.NOT_ACTIONABLE,
                f"{brief(path.name)} is open already in {brief(window.title)}, and may have "
                "changes that are not saved.",
                "Close it there first.",
            )


async def _require_fit(
    course: Course, playback: Playback, step: RoutineStep, window: Window
) -> None:
    if doubt := await _doubt(course, playback, step, window):
        raise ToolError(Code.NOT_ACTIONABLE, doubt)


async def _doubt(course: Course, playback: Playback, step: RoutineStep, window: Window) -> str:
    """Why the steps cannot begin in this window, which the run did not open."""
    context, steps = course.context, playback.routine.steps
    context.guard.admit(window)
    await course.hold(window)
    following = premises.in_its_app(steps, steps.index(step))
    if not context.guard.window(window.number):
        return f"{brief(window.title)} has closed."
    snapshot = await look_again(context, window)
    title = brief(snapshot.window.title)
    if step.verb == "open" and any(each.sends_input for each in following):
        if leftovers.shows_unsaved(snapshot.window):
            return f"{title} holds unsaved work."
        if not following[0].optional and (dialog := target.modal_dialog(context, window)):
            return f"The dialog {brief(dialog.title)} is in the way."
    if failed := await _failed_check(course, step, window):
        return failed
    spots = await survey(context, snapshot, with_rows=False)
    if field := premises.text_in_the_way(step, following, spots, course.values):
        return (
            f"In {title}, {mention(field)} holds text that the routine would add to or write "
            f"over. If that is meant, give the {step.verb} step the check {field.role} "
            f'{brief(field.name) + " " if field.name else ""}= "*".'
        )
    return ""


async def _failed_check(course: Course, step: RoutineStep, window: Window) -> str:
    """Of those on the state that it begins in."""
    checks = tuple(each for each in step.expect if each.element and each.word != "new")
    if checks != step.expect:
        return ""  # They are about a window that is still to come.
    trial = replace(course, trail=Trail([window]), timeout=_CHECK_SECONDS)
    try:
        await verify(trial, step)
    except ToolError as error:
        if error.code is not Code.NOT_ACTIONABLE:
            raise
        return error.cause
    return ""
