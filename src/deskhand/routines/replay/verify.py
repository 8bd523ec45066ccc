"""Waiting for what a step should have caused."""

from functools import partial

from deskhand.backend.types import Window
from deskhand.desktop.read.look import first_look
from deskhand.routines.model import OWN_STATES, Check, RoutineStep
from deskhand.routines.replay import find
from deskhand.routines.replay.state import NotYet, ReplayState, titles
from deskhand.routines.survey import is_as_it_was
from deskhand.text import brief
from deskhand.tree.node import Node
from deskhand.tree.patterns import fill
from deskhand.tree.selectors import Description, find_exactly


async def verify(replay: ReplayState, step: RoutineStep) -> None:
    """Safe to send again after an approval: it changes the trail only once all has held."""
    visited = list(replay.trail.visited)
    try:
        for each in step.expect:
            await replay.until(partial(_check, replay, step, each))
        if replay.trail.visited and step.verb != "pause":
            await replay.until(replay.snapshot)  # No dialog that nobody expected has come up.
    except BaseException:
        replay.trail.visited = visited
        raise


def has_state(node: Node, word: str) -> bool:
    is_on = not node.states.isdisjoint(("checked", "pressed"))
    return {"checked": is_on, "unchecked": not is_on}.get(word, word in node.states)


async def _check(replay: ReplayState, step: RoutineStep, expected: Check) -> None:
    word, element = expected.word, expected.element
    if element and element.role == "window":
        await _check_window(replay, step, word, element)
    elif element:
        snapshot = await replay.snapshot()
        if bool(await find.readings(replay, snapshot, element)) == (word == "no"):
            what = find.spelled(replay, str(expected))
            raise NotYet(f"Expected {what} in {brief(snapshot.window.title)} afterwards.")
    elif word == "closed":
        _check_closed(replay)
    elif word == "retitled":
        window = replay.window()
        if replay.trail.titles_before.get(window.number) == window.title:
            raise NotYet(f"Expected the window {brief(window.title)} to get another title.")
    elif word == "change":
        await _check_change(replay)
    elif word in ("gone", *OWN_STATES):
        assert step.element
        spots = await find.spots_like(replay, await replay.snapshot(), step.element)
        found = [spot.node for spot in find_exactly(step.element, spots, replay.values)]
        if found if word == "gone" else not any(has_state(node, word) for node in found):
            what = find.spelled(replay, step.element.in_full())
            raise NotYet(f"Expected {what} to be {word} afterwards.")


async def _check_window(
    replay: ReplayState, step: RoutineStep, word: str, window: Description
) -> None:
    wanted = find.spelled(replay, str(window))
    if not word:
        if not replay.titled(window.name, [current := replay.window()]):
            raise NotYet(f"Expected {wanted}, but it is called {brief(current.title)}.")
        return
    windows = [each for each in replay.context.own_windows() if _is_of_app(replay, step, each)]
    if word == "no":
        if replay.titled(window.name, windows):
            raise NotYet(f"Expected no {wanted} afterwards.")
        return
    new = [each for each in windows if each.number not in replay.trail.titles_before]
    if len(found := replay.titled(window.name, new)) != 1:
        raise NotYet(f"Expected one new {wanted}. New windows: {titles(new)}.")
    await first_look(replay.context, found[0])
    replay.enter(found[0])


def _is_of_app(replay: ReplayState, step: RoutineStep, window: Window) -> bool:
    if step.app:
        return window.app.bundle_id.casefold() == fill(step.app, replay.values).casefold()
    before = replay.trail.snapshot_before
    own = [*replay.trail.visited[-1:], *([before.window] if before else [])]
    return any(window.pid == each.pid or window.owner == each.number for each in own)


def _check_closed(replay: ReplayState) -> None:
    visited, context = replay.trail.visited, replay.context
    if visited and context.guard.window(visited[-1].number):
        window = replay.window()
        dialogs = [each for each in context.guard.windows() if each.owner == window.number]
        asks = f" It has opened {titles(replay.titled('*', dialogs))}." if dialogs else ""
        raise NotYet(f"Expected the window {brief(window.title)} to close.{asks}")
    del visited[-1:]


async def _check_change(replay: ReplayState) -> None:
    before, now = replay.trail.snapshot_before, await replay.snapshot()
    # A click moves the focus even if the app then does nothing.
    if before and before.window.title == now.window.title and is_as_it_was(before, now):
        raise NotYet(f"Expected a change in {brief(now.window.title)}, but saw none.")
