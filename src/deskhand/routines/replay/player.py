"""One step of a routine, on the desktop. It acts through the same code as the tools."""

import asyncio
import json
from dataclasses import replace
from functools import partial
from typing import Literal, cast
from weakref import WeakKeyDictionary

from deskhand.backend.types import Direction
from deskhand.desktop import target
from deskhand.desktop.action import ActionKind, make_action
from deskhand.desktop.actions import launch
from deskhand.desktop.actions.perform import SentButUnseen, perform
from deskhand.desktop.actions.scroll import scroll
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy import blocklist
from deskhand.desktop.read.look import Snapshot, first_look
from deskhand.errors import AppNotAllowed, Code, ToolError
from deskhand.reply import Reply
from deskhand.routines.format.parse import check_text
from deskhand.routines.model import VERBS, Check, RoutineStep
from deskhand.routines.replay import find
from deskhand.routines.replay.state import PASSING, NotYet, ReplayState, Trail, titles
from deskhand.routines.replay.verify import check, has_state
from deskhand.routines.survey import survey, with_whole_text
from deskhand.text import brief, fold
from deskhand.tools.declaration import Arguments, Tool
from deskhand.tree.patterns import fill, match
from deskhand.tree.selectors import CELL, Description

_ACTIONS = {"press": "shortcut", "choose": "select", "menu": "select"}
_TOGGLED = ("checked", "unchecked", "expanded", "collapsed")
_TRAILS: WeakKeyDictionary[Conversation, Trail] = WeakKeyDictionary()


class PlayArguments(Arguments):
    phase: Literal["begin", "act", "check"]
    """A call that needs an approval is sent again, so checking must be a call of its own."""

    step: RoutineStep
    values: dict[str, str]
    passwords: list[str]


async def _play(conversation: Conversation, arguments: PlayArguments) -> Reply:
    """The reply's text is the values that the step read, as JSON."""
    secrets, step = conversation.desktop.secrets, arguments.step
    if arguments.phase == "begin":
        _TRAILS[conversation] = Trail()
        for name in arguments.passwords:
            secrets.remember(arguments.values[name])
        return Reply("{}")
    replay = ReplayState(conversation, _TRAILS[conversation], arguments.values, step.timeout)
    try:
        if arguments.phase == "check":
            await check(replay, step)
            return Reply("{}")
        replay.trail.titles_before = {each.number: each.title for each in conversation.windows()}
        reply = await _act(replay, step)
    except AppNotAllowed:
        raise
    except ToolError as error:
        raise ToolError(error.code, secrets.scrub(error.message.partition("\n")[0])) from None
    text = reply.text if step.verb == "read" else "{}"
    return Reply(text, summary=secrets.scrub(reply.summary))


PLAY = Tool("routine_step", "", PlayArguments, _play, deadline_seconds=600)
"""Not offered to any caller: a replay sends it."""


async def _act(replay: ReplayState, step: RoutineStep) -> Reply:
    conversation, text = replay.conversation, fill(step.text, replay.values)
    try:
        if VERBS[step.verb].text:
            check_text(step.verb, step.text, replay.values)
    except ValueError as error:
        raise ToolError(Code.INVALID_ARGUMENT, f"{error}.") from None
    match step.verb:
        case "open" | "visit":
            replay.trail.snapshot_before = None
            if step.verb == "open":
                reply = await replay.until(partial(launch.open_app, conversation, text))
            else:
                reply = await launch.open_urls(conversation, [text.strip()])
            for window in reversed(conversation.tracked):
                replay.enter(window)
            return reply
        case "switch":
            return await replay.until(partial(_switch, replay, text, step.window))
        case "pause":
            await asyncio.sleep(float(text))
            return Reply("", summary="Waited")
        case "wait-for" | "wait-until-gone":
            return await replay.until(partial(_wait, replay, step))
        case "read":
            return await replay.until(partial(_read, replay, step))
    return await replay.until(partial(_perform, replay, step, text))


async def _switch(replay: ReplayState, app: str, title: str) -> Reply:
    conversation = replay.conversation
    its_own = [
        window
        for window in conversation.windows()
        if app.casefold() in window.app.aliases | {window.app.bundle_id.casefold()}
        if blocklist.CONTROL_UI_MARK not in window.title
    ]
    found = [
        each
        for each in replay.titled(title, its_own)
        if not target.modal_dialog(conversation, each)
    ]
    visited = {window.number for window in replay.trail.visited}
    found = [window for window in found if window.number in visited] or found
    if len(found) != 1:
        called = title and f' called "{find.spelled(replay, title)}"'
        raise NotYet(f"Expected one window of {app}{called}. It has: {titles(its_own)}.")
    replay.enter(found[0])
    replay.trail.snapshot_before = await first_look(conversation, replay.window())
    return Reply("", summary=f"Went to {brief(found[0].title)}")


async def _wait(replay: ReplayState, step: RoutineStep) -> Reply:
    snapshot, conversation = await replay.snapshot(), replay.conversation
    texts = [snapshot.window.title]
    for spot in await survey(conversation, snapshot, with_rows=False):
        node = (await with_whole_text(conversation, snapshot, spot)).node
        texts += [node.name, node.value or "", *(node.cells or {}).values()]
    values = {name.casefold(): fold(value) for name, value in replay.values.items()}
    is_there = any(match(f"*{fold(step.text)}*", fold(text), values) == {} for text in texts)
    what = brief(find.spelled(replay, step.text))
    if is_there != (step.verb == "wait-for"):
        how = "go from" if is_there else "appear in"
        raise NotYet(f"Expected {what} to {how} {brief(snapshot.window.title)}.")
    return Reply("", summary="Waited")


async def _read(replay: ReplayState, step: RoutineStep) -> Reply:
    assert step.element
    await replay.conversation.backend.settle(replay.window())
    taken = await find.the_reading(replay, await replay.snapshot(), step.element)
    for name, value in taken.items():
        if Check("number") in step.expect and not find.NUMBER.fullmatch(value):
            raise NotYet(f"Expected {name} to be a number, but it reads {brief(value)}.")
    shown = ", ".join(f"{name} = {brief(value)}" for name, value in taken.items())
    return Reply(json.dumps(taken), summary=f"Read {shown}")


async def _perform(replay: ReplayState, step: RoutineStep, text: str) -> Reply:
    conversation, snapshot = replay.conversation, await replay.snapshot()
    replay.trail.snapshot_before, window_id = snapshot, snapshot.window.stable_id
    toggled = [each.word for each in step.expect if each.word in _TOGGLED]
    if step.verb == "click" and step.element and toggled:
        node = (await find.the_control(replay, snapshot, step.element)).node
        if has_state(node, toggled[0]):
            return Reply("", summary=f"Left {brief(node.name)} {toggled[0]}")
    place = await _place(replay, snapshot, step.element, step.verb not in ("hover", "scroll"))
    destination = await _place(replay, snapshot, step.destination, must_be_enabled=False)
    if step.verb == "scroll":
        return await scroll(conversation, window_id, place, Direction(text), step.pages)
    action = cast(ActionKind, _ACTIONS.get(step.verb, step.verb.replace("-", "_")))
    try:
        action_step = make_action(action, place, text, to_element_id=destination)
    except ValueError as error:
        raise ToolError(Code.INVALID_ARGUMENT, f"{error}.") from None
    try:
        return await perform(conversation, window_id, [replace(action_step, refuses_twins=True)])
    except ToolError as error:
        if error.code is Code.STALE_ELEMENT and action != "select":
            raise NotYet(error.message) from None  # It changed before any input.
        if error.code not in PASSING:
            raise
        if isinstance(error, SentButUnseen):
            return Reply("", summary="Sent the input")  # The checks wait for the app.
        raise ToolError(Code.NOT_DELIVERED, error.message) from None  # Or it could act twice.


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
    replay.conversation.ids.note_shown(spot.element_id)
    return spot.element_id
