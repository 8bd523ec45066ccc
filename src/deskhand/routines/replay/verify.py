"""Waiting for what a step should have caused."""

from functools import partial

from deskhand.backend.protocols import Window
from deskhand.desktop.read.snapshot import first_look
from deskhand.routines.model import OWN_STATES, Check, Step
from deskhand.routines.replay import find
from deskhand.routines.replay.state import NotYet, Stage, titles
from deskhand.routines.survey import is_as_it_was
from deskhand.text import brief
from deskhand.tree.node import Node
from deskhand.tree.patterns import fill
from deskhand.tree.selectors import Description, find_exactly


async def check(stage: Stage, step: Step) -> None:
    """Safe to send again after an approval: it changes the trail only once all has held."""
    visited = list(stage.trail.visited)
    try:
        for each in step.expect:
            await stage.until(partial(_check, stage, step, each))
        if stage.trail.visited and step.verb != "pause":
            await stage.until(stage.view)  # No dialog that nobody expected has come up.
    except BaseException:
        stage.trail.visited = visited
        raise


def has_state(node: Node, word: str) -> bool:
    is_on = not node.states.isdisjoint(("checked", "pressed"))
    return {"checked": is_on, "unchecked": not is_on}.get(word, word in node.states)


async def _check(stage: Stage, step: Step, expected: Check) -> None:
    word, element = expected.word, expected.element
    if element and element.role == "window":
        await _check_window(stage, step, word, element)
    elif element:
        view = await stage.view()
        if bool(await find.readings(stage, view, element)) == (word == "no"):
            what = find.spelled(stage, str(expected))
            raise NotYet(f"Expected {what} in {brief(view.window.title)} afterwards.")
    elif word == "closed":
        _check_closed(stage)
    elif word == "retitled":
        window = stage.window()
        if stage.trail.titles_before.get(window.number) == window.title:
            raise NotYet(f"Expected the window {brief(window.title)} to get another title.")
    elif word == "change":
        await _check_change(stage)
    elif word in ("gone", *OWN_STATES):
        assert step.element
        spots = await find.spots_like(stage, await stage.view(), step.element)
        found = [spot.node for spot in find_exactly(step.element, spots, stage.values)]
        if found if word == "gone" else not any(has_state(node, word) for node in found):
            what = find.spelled(stage, step.element.in_full())
            raise NotYet(f"Expected {what} to be {word} afterwards.")


async def _check_window(stage: Stage, step: Step, word: str, window: Description) -> None:
    wanted = find.spelled(stage, str(window))
    if not word:
        if not stage.titled(window.name, [current := stage.window()]):
            raise NotYet(f"Expected {wanted}, but it is called {brief(current.title)}.")
        return
    windows = [each for each in stage.conversation.windows() if _is_of_app(stage, step, each)]
    if word == "no":
        if stage.titled(window.name, windows):
            raise NotYet(f"Expected no {wanted} afterwards.")
        return
    new = [each for each in windows if each.number not in stage.trail.titles_before]
    if len(found := stage.titled(window.name, new)) != 1:
        raise NotYet(f"Expected one new {wanted}. New windows: {titles(new)}.")
    await first_look(stage.conversation, found[0])
    stage.enter(found[0])


def _is_of_app(stage: Stage, step: Step, window: Window) -> bool:
    if step.app:
        return window.app.bundle_id.casefold() == fill(step.app, stage.values).casefold()
    before = stage.trail.view_before
    own = [*stage.trail.visited[-1:], *([before.window] if before else [])]
    return any(window.pid == each.pid or window.owner == each.number for each in own)


def _check_closed(stage: Stage) -> None:
    visited, conversation = stage.trail.visited, stage.conversation
    if visited and conversation.window(visited[-1].number):
        window = stage.window()
        dialogs = [each for each in conversation.windows() if each.owner == window.number]
        asks = f" It has opened {titles(stage.titled('*', dialogs))}." if dialogs else ""
        raise NotYet(f"Expected the window {brief(window.title)} to close.{asks}")
    del visited[-1:]


async def _check_change(stage: Stage) -> None:
    before, now = stage.trail.view_before, await stage.view()
    # A click moves the focus even if the app then does nothing.
    if before and before.window.title == now.window.title and is_as_it_was(before, now):
        raise NotYet(f"Expected a change in {brief(now.window.title)}, but saw none.")
