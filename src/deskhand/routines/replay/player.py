"""One step of a routine, on the desktop. It acts through the same code as the tools."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from deskhand.backend.types import Direction
from deskhand.desktop.action import ActionKind, make_action
from deskhand.desktop.actions import launch
from deskhand.desktop.actions.scroll import scroll
from deskhand.desktop.policy.masking import MASK, mask_said
from deskhand.desktop.response import Response
from deskhand.desktop.steps import find
from deskhand.desktop.steps.checks import left_alone, verify
from deskhand.desktop.steps.course import PASSING, Course, NotYet, Trail
from deskhand.desktop.steps.model import Check, ToolStep
from deskhand.desktop.steps.sequence import SentButUnseen, perform
from deskhand.desktop.steps.survey import survey, with_whole_text
from deskhand.errors import Code, ToolError
from deskhand.routines.format.parse import check_text
from deskhand.routines.messages import Played
from deskhand.routines.model import VERBS, RoutineStep
from deskhand.routines.premises import leaves_unsent
from deskhand.routines.replay import leftovers, optional, start
from deskhand.routines.replay.playback import Playback, VisitedTab
from deskhand.text import brief, fold
from deskhand.tree.patterns import fill, match
from deskhand.tree.selectors import Description

_OPENED = ("open", "open-file", "visit")
_ACTIONS = {"press": "shortcut", "choose": "select", "menu": "select"}
_TO_OTHER_TAB = re.compile(r"(ctrl|cmd|control|alt)\+(.*\+)?(tab|page.*|[\dtw]|f4)(\*\d+)?$", re.I)


async def play(course: Course, playback: Playback, step: RoutineStep) -> Played:
    """Does the step. Its checks are left to `check`."""
    if step.optional:
        assert step.element
        if not (window := await optional.window_for(course, step)):
            what = find.spelled(course, step.element.in_full())
            return Played(f"Skipped: there is no {what}", {}, was_skipped=True)
        playback.aside = Trail(list(course.trail.visited))
        course, step = optional.as_sought(replace(course, trail=playback.aside), step)
        course.enter(window)
    course.note_start(course.trail.snapshot_before)
    if step.verb == "read":
        return await course.until(partial(_read, course, step))
    return Played((await _act(course, playback, step)).summary, {})


async def check(
    course: Course, playback: Playback, step: RoutineStep, following: tuple[RoutineStep, ...]
) -> bool:
    """As VerifyStep answers."""
    if step.verb == "type" and Check("change") in step.expect and _held_it(course, step):
        step = replace(step, expect=tuple(each for each in step.expect if each.word != "change"))
    if not step.optional:
        visited = course.trail.visited
        while following and step.verb in _OPENED and visited[1:] and visited[-1].modal:
            visited.pop()  # The app greets with it, and it is for the optional steps to answer.
        return await optional.verify_unless(course, step, following)
    await verify(*optional.as_sought(replace(course, trail=playback.aside), step))
    return True


def _held_it(course: Course, step: RoutineStep) -> bool:
    """A search box offers its last text, selected, and typing that again changes nothing."""
    before = course.trail.snapshot_before
    field = before and before.focused
    return bool(field and field.value == fill(step.text, course.values))


async def _act(course: Course, playback: Playback, step: RoutineStep) -> Response:
    context, text = course.context, fill(step.text, course.values)
    try:
        if VERBS[step.verb].text:
            check_text(step.verb, step.text, course.values)
    except ValueError as error:
        raise ToolError(Code.INVALID_ARGUMENT, f"{error}.") from None
    match step.verb:
        case "open" | "open-file" | "visit":
            course.trail.snapshot_before = None
            if step.verb == "open":
                reply = await course.until(partial(start.open_app, course, playback, step))
            elif step.verb == "open-file":
                reply = await start.open_file(course, playback, step)
            else:
                reply = await _visit(course, playback, text.strip())
            for window in reversed(context.conversation.tracked):
                course.enter(window)
            return reply
        case "switch":
            return await course.until(partial(start.switch, course, playback, step))
        case "pause":
            await asyncio.sleep(float(text))
            return Response((), "Waited")
        case "wait-for" | "wait-until-gone":
            return await course.until(partial(_wait, course, step))
    response = await course.until(partial(_perform, course, step, text))
    _note_input(course, playback, step, text)
    return response


async def _visit(course: Course, playback: Playback, address: str) -> Response:
    context = course.context
    await leftovers.leave_tab(context, playback)
    tabs = await leftovers.tabs_shown(context)
    reply = await launch.open_urls(context, [address])
    await course.hold(window := context.conversation.tracked[-1])
    playback.tab = VisitedTab(window.number, tabs.get(window.number))
    playback.unsent.discard(window.number)
    return reply


def _note_input(course: Course, playback: Playback, step: RoutineStep, text: str) -> None:
    role = step.element.role if step.element else ""
    if (step.verb == "press" and _TO_OTHER_TAB.search(text)) or role == "tab":
        playback.tab = None
    if course.trail.visited and step.verb not in ("scroll", "hover", "export"):
        number = course.context.main_of(course.trail.visited[-1]).number
        playback.unsent -= {number}
        playback.unsent |= {number} if leaves_unsent(step.verb, text, role) else set()


async def _wait(course: Course, step: RoutineStep) -> Response:
    snapshot, context = await course.snapshot(), course.context
    texts = [snapshot.window.title]
    for spot in await survey(context, snapshot, with_rows=False):
        node = (await with_whole_text(snapshot, spot)).node
        texts += [node.name, node.value or "", *(node.cells or {}).values()]
    values = {name.casefold(): fold(value) for name, value in course.values.items()}
    is_there = any(match(f"*{fold(step.text)}*", fold(text), values) == {} for text in texts)
    what = brief(find.spelled(course, step.text))
    if is_there != (step.verb == "wait-for"):
        how = "go from" if is_there else "appear in"
        raise NotYet(f"Expected {what} to {how} {brief(snapshot.window.title)}.")
    return Response((), "Waited")


async def _read(course: Course, step: RoutineStep) -> Played:
    assert step.element
    await course.context.apps.settle(course.window())
    taken = await find.the_reading(course, await course.snapshot(), step.element)
    for name, value in taken.items():
        if Check("number") in step.expect and not find.NUMBER.fullmatch(value):
            raise NotYet(f"Expected {name} to be a number, but it reads {brief(value)}.")
    shown = await _as_shown(course, step.element, taken)
    summary = ", ".join(f"{name} = {brief(value)}" for name, value in shown.items())
    return Played(f"Read {summary}", taken, shown)


async def _as_shown(course: Course, wanted: Description, taken: dict[str, str]) -> dict[str, str]:
    """As a masked read gives them, since a value may be only a part of a password."""
    guard = course.context.guard
    if not guard.passed:
        return taken
    masking = replace(course, context=replace(course.context, guard=guard.masking()))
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


async def _perform(course: Course, step: RoutineStep, text: str) -> Response:
    context, snapshot = course.context, await course.snapshot()
    course.trail.snapshot_before, window_id = snapshot, snapshot.window.stable_id
    place = destination = None
    if step.element:
        place, spot = await find.the_place(course, snapshot, step.element, step.verb)
        if summary := left_alone(step, step.verb, spot.node if spot else None):
            return Response((), summary)
    if step.destination:
        destination = (await find.the_place(course, snapshot, step.destination, "drop")).place
    if step.verb == "scroll":
        return await scroll(context, window_id, place, Direction(text), step.pages)
    action = cast(ActionKind, _ACTIONS.get(step.verb, step.verb.replace("-", "_")))
    try:
        around = fill(step.around, course.values)
        action_step = make_action(
            action, place, text, to_element_id=destination, within=around, modifiers=step.modifiers
        )
    except ValueError as error:
        raise ToolError(Code.INVALID_ARGUMENT, f"{error}.") from None
    try:
        return await perform(
            context, window_id, [ToolStep(replace(action_step, refuses_twins=True))]
        )
    except ToolError as error:
        if error.code is Code.STALE_ELEMENT and action != "select":
            raise NotYet(error.sentences) from None  # It changed before any input.
        if error.code not in PASSING:
            raise
        if isinstance(error, SentButUnseen):
            return Response((), "Sent the input")  # The checks wait for the app.
        # Under its own code it would be tried again, and could act twice.
        raise ToolError(Code.NOT_DELIVERED, error.cause, error.advice) from None
