"""One step of a routine, on the desktop. It acts through the same code as the tools."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from deskhand.backend.types import Direction, Window
from deskhand.desktop import target
from deskhand.desktop.action import ActionKind, make_action
from deskhand.desktop.actions import launch
from deskhand.desktop.actions.perform import SentButUnseen, perform
from deskhand.desktop.actions.scroll import scroll
from deskhand.desktop.policy.masking import MASK, mask_said
from deskhand.desktop.read.look import first_look
from deskhand.desktop.response import Response
from deskhand.desktop.snapshot import Snapshot
from deskhand.errors import Code, ToolError
from deskhand.routines.format.parse import check_text
from deskhand.routines.messages import Played
from deskhand.routines.model import VERBS, Check, RoutineStep
from deskhand.routines.replay import find
from deskhand.routines.replay.state import PASSING, NotYet, ReplayState, titles
from deskhand.routines.replay.verify import has_state
from deskhand.routines.survey import survey, with_whole_text
from deskhand.text import brief, fold
from deskhand.tree.patterns import fill, match
from deskhand.tree.selectors import CELL, Description

_ACTIONS = {"press": "shortcut", "choose": "select", "menu": "select"}
_TOGGLED = ("checked", "unchecked", "expanded", "collapsed")


async def play(replay: ReplayState, step: RoutineStep) -> Played:
    """Does the step. Its checks are left to `verify`."""
    windows = replay.context.guard.windows()
    replay.trail.titles_before = {each.number: each.title for each in windows}
    if step.verb == "read":
        return await replay.until(partial(_read, replay, step))
    return Played((await _act(replay, step)).summary, {})


async def _act(replay: ReplayState, step: RoutineStep) -> Response:
    context, text = replay.context, fill(step.text, replay.values)
    try:
        if VERBS[step.verb].text:
            check_text(step.verb, step.text, replay.values)
    except ValueError as error:
        raise ToolError(Code.INVALID_ARGUMENT, f"{error}.") from None
    match step.verb:
        case "open" | "visit":
            replay.trail.snapshot_before = None
            if step.verb == "open":
                reply = await replay.until(partial(_open, replay, text))
            else:
                reply = await launch.open_urls(context, [text.strip()])
                await replay.hold(context.conversation.tracked[-1])
            for window in reversed(context.conversation.tracked):
                replay.enter(window)
            return reply
        case "switch":
            return await replay.until(partial(_switch, replay, text, step.window))
        case "pause":
            await asyncio.sleep(float(text))
            return Response((), "Waited")
        case "wait-for" | "wait-until-gone":
            return await replay.until(partial(_wait, replay, step))
    return await replay.until(partial(_perform, replay, step, text))


async def _open(replay: ReplayState, app: str) -> Response:
    context = replay.context
    while True:
        response = await launch.open_app(context, app)
        tracked = context.conversation.tracked
        # A run that ended just before we asked has taken its dialog with it.
        if not await replay.hold(tracked[-1]) and context.guard.window(tracked[0].number):
            return response


async def _switch(replay: ReplayState, app: str, title: str) -> Response:
    context = replay.context
    its_own = _of_app(app, context.windows())
    if title and not its_own:
        # Such as the page that `deskhand call` opened for this routine.
        its_own = _of_app(app, context.guard.windows())
    its_own = [window for window in its_own if not window.blocked] or its_own
    fitting = replay.titled(title, its_own)
    found = [each for each in fitting if not target.modal_dialog(context, each)]
    visited = {window.number for window in replay.trail.visited}
    found = [window for window in found if window.number in visited] or found
    # Another run may have changed the title of the app's window, or left a dialog over it.
    meant = found or fitting or [each for each in its_own if not each.dialog]
    if len(meant) == 1 and await replay.hold(meant[0]):
        return await _switch(replay, app, title)
    if len(found) != 1:
        called = title and f' called "{find.spelled(replay, title)}"'
        raise NotYet(f"Expected one window of {app}{called}. It has: {titles(its_own)}.")
    replay.enter(found[0])
    replay.trail.snapshot_before = await first_look(context, replay.window())
    return Response((), f"Went to {brief(found[0].title)}")


def _of_app(app: str, windows: list[Window]) -> list[Window]:
    return [w for w in windows if app.casefold() in w.app.aliases | {w.app.bundle_id.casefold()}]


async def _wait(replay: ReplayState, step: RoutineStep) -> Response:
    snapshot, context = await replay.snapshot(), replay.context
    texts = [snapshot.window.title]
    for spot in await survey(context, snapshot, with_rows=False):
        node = (await with_whole_text(snapshot, spot)).node
        texts += [node.name, node.value or "", *(node.cells or {}).values()]
    values = {name.casefold(): fold(value) for name, value in replay.values.items()}
    is_there = any(match(f"*{fold(step.text)}*", fold(text), values) == {} for text in texts)
    what = brief(find.spelled(replay, step.text))
    if is_there != (step.verb == "wait-for"):
        how = "go from" if is_there else "appear in"
        raise NotYet(f"Expected {what} to {how} {brief(snapshot.window.title)}.")
    return Response((), "Waited")


async def _read(replay: ReplayState, step: RoutineStep) -> Played:
    assert step.element
    await replay.context.apps.settle(replay.window())
    taken = await find.the_reading(replay, await replay.snapshot(), step.element)
    for name, value in taken.items():
        if Check("number") in step.expect and not find.NUMBER.fullmatch(value):
            raise NotYet(f"Expected {name} to be a number, but it reads {brief(value)}.")
    shown = await _as_shown(replay, step.element, taken)
    summary = ", ".join(f"{name} = {brief(value)}" for name, value in shown.items())
    return Played(f"Read {summary}", taken, shown)


async def _as_shown(
    replay: ReplayState, wanted: Description, taken: dict[str, str]
) -> dict[str, str]:
    """As a masked read gives them, since a value may be only a part of a password."""
    guard = replay.context.guard
    if not guard.passed:
        return taken
    masking = replace(replay, context=replace(replay.context, guard=guard.masking()))
    with suppress(NotYet):
        return await find.the_reading(masking, await masking.snapshot(), wanted)
    # The description itself reaches into a password.
    passwords = list(guard.passed)
    return {
        name: MASK
        if any(each.overlaps(value) for each in passwords)
        else mask_said(value, passwords, gave_them=True)
        for name, value in taken.items()
    }


async def _perform(replay: ReplayState, step: RoutineStep, text: str) -> Response:
    context, snapshot = replay.context, await replay.snapshot()
    replay.trail.snapshot_before, window_id = snapshot, snapshot.window.stable_id
    toggled = [each.word for each in step.expect if each.word in _TOGGLED]
    if step.verb == "click" and step.element and toggled:
        node = (await find.the_control(replay, snapshot, step.element)).node
        if has_state(node, toggled[0]):
            return Response((), f"Left {brief(node.name)} {toggled[0]}")
    place = await _place(replay, snapshot, step.element, step.verb not in ("hover", "scroll"))
    destination = await _place(replay, snapshot, step.destination, must_be_enabled=False)
    if step.verb == "scroll":
        return await scroll(context, window_id, place, Direction(text), step.pages)
    action = cast(ActionKind, _ACTIONS.get(step.verb, step.verb.replace("-", "_")))
    try:
        around = fill(step.around, replay.values)
        action_step = make_action(action, place, text, to_element_id=destination, within=around)
    except ValueError as error:
        raise ToolError(Code.INVALID_ARGUMENT, f"{error}.") from None
    try:
        return await perform(context, window_id, [replace(action_step, refuses_twins=True)])
    except ToolError as error:
        if error.code is Code.STALE_ELEMENT and action != "select":
            raise NotYet(error.sentences) from None  # It changed before any input.
        if error.code not in PASSING:
            raise
        if isinstance(error, SentButUnseen):
            return Response((), "Sent the input")  # The checks wait for the app.
        # Under its own code it would be tried again, and could act twice.
        raise ToolError(Code.NOT_DELIVERED, error.cause, error.advice) from None


async def _place(
    replay: ReplayState, snapshot: Snapshot, wanted: Description | None, must_be_enabled: bool
) -> str | None:
    if not wanted:
        return None
    if wanted.role == CELL and any(line.node.role == "sheet" for line in snapshot.lines):
        return await find.the_address(replay, snapshot, wanted)
    spot = await find.the_control(replay, snapshot, wanted)
    if must_be_enabled and "disabled" in spot.node.states:
        raise NotYet(f"Expected {find.spelled(replay, wanted.in_full())} to be enabled.")
    replay.context.conversation.ids.note_shown(spot.element_id)
    return spot.element_id
