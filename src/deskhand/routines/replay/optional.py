"""Steps for what comes up only sometimes, such as a question or a banner."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from deskhand.backend.types import Window
from deskhand.desktop.steps import find
from deskhand.desktop.steps.checks import verify
from deskhand.desktop.steps.course import Course, NotYet
from deskhand.errors import Code, ToolError
from deskhand.routines.model import RoutineStep
from deskhand.tree.patterns import fill, literal


def as_sought(course: Course, step: RoutineStep) -> tuple[Course, RoutineStep]:
    """One that its recording skipped has only a model's words, and is found as by the tools."""
    wanted = step.element
    assert wanted
    if wanted.row or wanted.within or wanted.after:
        return course, step
    name, near = (literal(fill(each, course.values)) for each in (wanted.name, wanted.near))
    wanted = replace(wanted, name=name, near=near)
    return replace(course, is_lenient=True), replace(step, element=wanted)


async def window_for(course: Course, step: RoutineStep) -> Window | None:
    """Where its element is, if it comes in as long as the app takes to answer."""
    ahead = replace(course, is_lenient=True)
    try:
        patience = course.context.apps.patience(ahead.window(ahead=True))
        return await replace(ahead, timeout=patience).until(partial(_window_with, course, step))
    except NotYet:
        return None
    except ToolError as error:
        if error.code in (Code.ELEMENT_NOT_FOUND, Code.WINDOW_NOT_FOUND):
            return None
        raise


async def _window_with(course: Course, step: RoutineStep) -> Window:
    snapshot = await replace(course, is_lenient=True).snapshot(ahead=True)
    course, step = as_sought(course, step)
    assert step.element
    if not (await find.fitting(course, snapshot, step.element, step.verb))[0]:
        raise NotYet(f"There is no {step.element}.", Code.ELEMENT_NOT_FOUND)
    return snapshot.window


async def verify_unless(course: Course, step: RoutineStep, optional: Sequence[RoutineStep]) -> bool:
    """False if what one of the optional steps is for has come up, and holds the checks up."""
    bars_dialogs = step.verb != "pause"
    if not optional:
        await verify(course, step, bars_dialogs)
        return True

    async def attempt() -> bool:
        try:
            await verify(replace(course, timeout=-1), step, bars_dialogs)
        except ToolError as error:
            if error.code is not Code.NOT_ACTIONABLE:
                raise
            for each in optional:
                with suppress(NotYet):
                    await _window_with(course, each)
                    return False
            raise NotYet(error.sentences) from None
        return True

    return await course.until(attempt)
