"""Waiting for what a step should have caused."""

from functools import partial

from deskhand.backend.types import Window
from deskhand.desktop.read.look import first_look
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.steps import find
from deskhand.desktop.steps.course import Course, NotYet, dialogs_in, titles
from deskhand.desktop.steps.model import Check, Step
from deskhand.desktop.steps.survey import is_as_it_was, survey
from deskhand.text import brief
from deskhand.tree.node import Node
from deskhand.tree.patterns import fill
from deskhand.tree.selectors import Description, Spot, is_like

_TOGGLED = ("checked", "unchecked", "expanded", "collapsed")


async def verify(course: Course, step: Step, bars_dialogs: bool = False) -> None:
    """Safe to send again after an approval: it changes the trail only once all has held.

    With `bars_dialogs`, it also fails if a dialog that no check expected has come up.
    """
    visited = list(course.trail.visited)
    try:
        for each in step.expect:
            await course.until(partial(_check, course, step, each))
        if course.trail.visited and bars_dialogs:
            await course.until(course.snapshot)
    except BaseException:
        course.trail.visited = visited
        raise


def left_alone(step: Step, verb: str, node: Node | None) -> str:
    """What to say of a click that would undo what it is expected to do, and so is not made."""
    toggled = [each.word for each in step.expect if each.word in _TOGGLED]
    is_so = verb == "click" and node and toggled and has_state(node, toggled[0])
    return f"Left {brief(node.name)} {toggled[0]}" if node and is_so else ""


def has_state(node: Node, word: str) -> bool:
    is_on = not node.states.isdisjoint(("checked", "pressed"))
    return {"checked": is_on, "unchecked": not is_on}.get(word, word in node.states)


async def _check(course: Course, step: Step, expected: Check) -> None:
    word, element = expected.word, expected.element
    if element and element.role == "window":
        await _check_window(course, step, word, element)
    elif element:
        snapshot = await course.snapshot(ahead=word != "no")
        if await find.is_there(course, snapshot, element, word == "no") == (word == "no"):
            what = find.spelled(course, str(expected))
            raise NotYet(f"Expected {what} in {brief(snapshot.window.title)} afterwards.")
        if course.is_lenient and word != "no":
            _accept(course, snapshot)
    elif word == "closed":
        await _check_closed(course)
    elif word == "retitled":
        window = course.window()
        if course.trail.titles_before.get(window.number) == window.title:
            raise NotYet(f"Expected the window {brief(window.title)} to get another title.")
    elif word == "change":
        await _check_change(course)
    elif expected.is_on_own_element:
        await _check_own(course, step, word)


def _accept(course: Course, snapshot: Snapshot) -> None:
    """A check held in it, so whatever the step opened there was foreseen."""
    course.enter(snapshot.window)
    course.trail.dialogs |= course.new_dialogs(snapshot)
    course.trail.foreseen |= dialogs_in(snapshot)


async def _check_own(course: Course, step: Step, word: str) -> None:
    snapshot, acted_on = await course.snapshot(), course.trail.acted_on
    spots = None
    if step.element:
        found, _ = await find.fitting(course, snapshot, step.element)
        what = find.spelled(course, step.element.in_full())
    else:
        spots = await survey(course.context, snapshot, with_rows=False)
        found, what = [spot for spot in spots if spot.element_id == acted_on], f"@{acted_on}"
    if not found and word != "gone":
        found = _successors(
            course, spots or await survey(course.context, snapshot, with_rows=False)
        )
    if found if word == "gone" else not any(has_state(spot.node, word) for spot in found):
        raise NotYet(f"Expected {what} to be {word} afterwards.")


def _successors(course: Course, spots: list[Spot]) -> list[Spot]:
    """A box may be named after its state, and a grid draws it anew as its row's only one."""
    if not (was := course.context.conversation.ids.get(course.trail.acted_on)):
        return []
    alike = [spot for spot in spots if spot.node.role == was.role]
    if not was.item:
        return [spot for spot in alike if spot.node.key == was.key]
    rows = ((spot, row) for spot in alike if (row := spot.items.around(spot.node)))
    in_row = [spot for spot, row in rows if row.matches(was.item) or row.is_altered(was.item)]
    return in_row if len(in_row) == 1 else []


async def _check_window(course: Course, step: Step, word: str, window: Description) -> None:
    wanted = find.spelled(course, str(window))
    if not word:
        if not course.titled(window.name, [current := course.window(ahead=True)]):
            raise NotYet(f"Expected {wanted}, but it is called {brief(current.title)}.")
        course.enter(current)
        return
    windows = [each for each in course.context.own_windows() if _is_of_app(course, step, each)]
    if word == "no":
        if course.titled(window.name, windows):
            raise NotYet(f"Expected no {wanted} afterwards.")
        return
    new = [each for each in windows if each.number not in course.trail.titles_before]
    if course.is_lenient and not new:
        # An app may show a file in its empty window, which nobody could foresee.
        new = [e for e in windows if course.trail.titles_before[e.number] != e.title]
        new = course.titled(window.name, new) if window.name.strip("*") else []
    if course.is_lenient and not new:
        snapshot = await course.snapshot()
        opened = map(snapshot.with_key, course.new_dialogs(snapshot))
        if any(each and is_like(window.name or "*", [each.name or "?"]) for each in opened):
            _accept(course, snapshot)
            return
    if len(found := course.titled(window.name, new)) != 1:
        raise NotYet(f"Expected one new {wanted}. New windows: {titles(new)}.")
    await first_look(course.context, found[0])
    course.enter(found[0])


def _is_of_app(course: Course, step: Step, window: Window) -> bool:
    if step.app:
        return window.app.bundle_id.casefold() == fill(step.app, course.values).casefold()
    if course.is_lenient and window == course.newcomer():
        return True
    before = course.trail.snapshot_before
    own = [*course.trail.visited[-1:], *([before.window] if before else [])]
    return any(window.pid == each.pid or window.owner == each.number for each in own)


async def _check_closed(course: Course) -> None:
    visited, context = course.trail.visited, course.context
    if visited and context.guard.window(visited[-1].number):
        window, before = course.window(), course.trail.snapshot_before
        had = dialogs_in(before) if before and course.is_lenient else set()
        if had and had - dialogs_in(await course.snapshot()):
            return  # A dialog within its page.
        dialogs = [each for each in context.guard.windows() if each.owner == window.number]
        asks = f" It has opened {titles(course.titled('*', dialogs))}." if dialogs else ""
        raise NotYet(f"Expected the window {brief(window.title)} to close.{asks}")
    del visited[-1:]


async def _check_change(course: Course) -> None:
    before, now = course.trail.snapshot_before, await course.snapshot(ahead=True)
    # A click moves the focus even if the app then does nothing.
    if before and before.window.title == now.window.title and is_as_it_was(before, now):
        raise NotYet(f"Expected a change in {brief(now.window.title)}, but saw none.")
