"""One step of a routine, on the desktop. It acts through the same code as the tools."""

import asyncio
import json
from dataclasses import replace
from functools import partial
from typing import Literal, cast
from weakref import WeakKeyDictionary

from deskhand.backend.protocols import Direction
from deskhand.desktop.actions.action import Action, make_step
from deskhand.desktop.actions.perform import SentButUnseen, perform
from deskhand.desktop.actions.scroll import scroll
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy import blocklist
from deskhand.desktop.read.snapshot import View, first_look
from deskhand.desktop.windows import launch, target
from deskhand.errors import AppNotAllowed, Code, ToolError
from deskhand.reply import Reply
from deskhand.routines.format.parse import check_text
from deskhand.routines.model import VERBS, Check, Step
from deskhand.routines.replay import find
from deskhand.routines.replay.state import PASSING, NotYet, Stage, Trail, titles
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

    step: Step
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
    stage = Stage(conversation, _TRAILS[conversation], arguments.values, step.timeout)
    try:
        if arguments.phase == "check":
            await check(stage, step)
            return Reply("{}")
        stage.trail.titles_before = {each.number: each.title for each in conversation.windows()}
        reply = await _act(stage, step)
    except AppNotAllowed:
        raise
    except ToolError as error:
        raise ToolError(error.code, secrets.scrub(error.message.partition("\n")[0])) from None
    text = reply.text if step.verb == "read" else "{}"
    return Reply(text, summary=secrets.scrub(reply.summary))


PLAY = Tool("routine_step", "", PlayArguments, _play, deadline_seconds=600)
"""Not offered to any caller: a replay sends it."""


async def _act(stage: Stage, step: Step) -> Reply:
    conversation, text = stage.conversation, fill(step.text, stage.values)
    try:
        if VERBS[step.verb].text:
            check_text(step.verb, step.text, stage.values)
    except ValueError as error:
        raise ToolError(Code.INVALID_ARGUMENT, f"{error}.") from None
    match step.verb:
        case "open" | "visit":
            stage.trail.view_before = None
            if step.verb == "open":
                reply = await stage.until(partial(launch.open_app, conversation, text))
            else:
                reply = await launch.open_urls(conversation, [text.strip()])
            for window in reversed(conversation.tracked):
                stage.enter(window)
            return reply
        case "switch":
            return await stage.until(partial(_switch, stage, text, step.window))
        case "pause":
            await asyncio.sleep(float(text))
            return Reply("", summary="Waited")
        case "wait-for" | "wait-until-gone":
            return await stage.until(partial(_wait, stage, step))
        case "read":
            return await stage.until(partial(_read, stage, step))
    return await stage.until(partial(_perform, stage, step, text))


async def _switch(stage: Stage, app: str, title: str) -> Reply:
    conversation = stage.conversation
    its_own = [
        window
        for window in conversation.windows()
        if app.casefold() in window.app.aliases | {window.app.bundle_id.casefold()}
        if blocklist.CONTROL_UI_MARK not in window.title
    ]
    found = [
        each for each in stage.titled(title, its_own) if not target.modal_dialog(conversation, each)
    ]
    visited = {window.number for window in stage.trail.visited}
    found = [window for window in found if window.number in visited] or found
    if len(found) != 1:
        called = title and f' called "{find.spelled(stage, title)}"'
        raise NotYet(f"Expected one window of {app}{called}. It has: {titles(its_own)}.")
    stage.enter(found[0])
    stage.trail.view_before = await first_look(conversation, stage.window())
    return Reply("", summary=f"Went to {brief(found[0].title)}")


async def _wait(stage: Stage, step: Step) -> Reply:
    view, conversation = await stage.view(), stage.conversation
    texts = [view.window.title]
    for spot in await survey(conversation, view, with_rows=False):
        node = (await with_whole_text(conversation, view, spot)).node
        texts += [node.name, node.value or "", *(node.cells or {}).values()]
    values = {name.casefold(): fold(value) for name, value in stage.values.items()}
    is_there = any(match(f"*{fold(step.text)}*", fold(text), values) == {} for text in texts)
    what = brief(find.spelled(stage, step.text))
    if is_there != (step.verb == "wait-for"):
        how = "go from" if is_there else "appear in"
        raise NotYet(f"Expected {what} to {how} {brief(view.window.title)}.")
    return Reply("", summary="Waited")


async def _read(stage: Stage, step: Step) -> Reply:
    assert step.element
    await stage.conversation.backend.settle(stage.window())
    taken = await find.the_reading(stage, await stage.view(), step.element)
    for name, value in taken.items():
        if Check("number") in step.expect and not find.NUMBER.fullmatch(value):
            raise NotYet(f"Expected {name} to be a number, but it reads {brief(value)}.")
    shown = ", ".join(f"{name} = {brief(value)}" for name, value in taken.items())
    return Reply(json.dumps(taken), summary=f"Read {shown}")


async def _perform(stage: Stage, step: Step, text: str) -> Reply:
    conversation, view = stage.conversation, await stage.view()
    stage.trail.view_before, window_id = view, view.window.stable_id
    toggled = [each.word for each in step.expect if each.word in _TOGGLED]
    if step.verb == "click" and step.element and toggled:
        node = (await find.the_control(stage, view, step.element)).node
        if has_state(node, toggled[0]):
            return Reply("", summary=f"Left {brief(node.name)} {toggled[0]}")
    place = await _place(stage, view, step.element, step.verb not in ("hover", "scroll"))
    destination = await _place(stage, view, step.destination, must_be_enabled=False)
    if step.verb == "scroll":
        return await scroll(conversation, window_id, place, Direction(text), step.pages)
    action = cast(Action, _ACTIONS.get(step.verb, step.verb.replace("-", "_")))
    try:
        action_step = make_step(action, place, text, to_element_id=destination)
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
    stage: Stage, view: View, wanted: Description | None, must_be_enabled: bool
) -> str | None:
    if not wanted:
        return None
    if wanted.role == CELL and any(line.node.role == "sheet" for line in view.lines):
        return await find.the_address(stage, view, wanted)
    spot = await find.the_control(stage, view, wanted)
    if must_be_enabled and "disabled" in spot.node.states:
        raise NotYet(f"Expected {find.spelled(stage, wanted.in_full())} to be enabled.")
    stage.conversation.ids.note_shown(spot.element_id)
    return spot.element_id
