"""Tools that send input."""

from typing import Literal, Self

from pydantic import Field, model_validator

from deskhand.backend.types import Direction
from deskhand.desktop.action import Action, ActionKind, make_action
from deskhand.desktop.actions.perform import perform
from deskhand.desktop.actions.scroll import scroll
from deskhand.desktop.context import Context
from deskhand.desktop.response import Response
from deskhand.tools.declaration import Arguments, Tool
from deskhand.tools.parameters import (
    MAX_MILLISECONDS,
    MAX_STEPS,
    MAX_TEXT,
    ElementID,
    Phrase,
    WindowID,
)


class StepArguments(Arguments):
    action: ActionKind = "click"
    element_id: ElementID = None
    text: str | None = Field(default=None, max_length=MAX_TEXT)
    within: str | None = Field(default=None, max_length=MAX_TEXT)
    shortcut: Phrase = None
    x: float | None = None
    y: float | None = None
    to_element_id: ElementID = None
    to_x: float | None = None
    to_y: float | None = None

    def step(self) -> Action:
        return make_action(**{name: getattr(self, name) for name in StepArguments.model_fields})

    @model_validator(mode="after")
    def _has_what_the_action_needs(self) -> Self:
        if "action" not in self.model_fields_set and self.shortcut:
            self.action = "shortcut"
        self.step()
        return self


class PerformArguments(StepArguments):
    window_id: WindowID = None


async def _perform(context: Context, arguments: PerformArguments) -> Response:
    return await perform(context, arguments.window_id, [arguments.step()])


PERFORM = Tool(
    "perform",
    """Act, wait for the app to settle, and reply with what changed (+ added, ~ changed, - removed).
click, double_click, right_click, hover: elementID, or x,y in screenshot pixels.
fill: elementID, text. Replaces the value of a field, cell (B7) or range, date, slider or \
spin box. The text {{secret:NAME}} enters a stored password.
type: text at the caret, or in elementID. \\n is Return, \\t is Tab.
shortcut: shortcut such as "ctrl+s", "escape" or "down*5".
select: text is an option of the combo box or list elementID; with no element, a menu path such as \
"File > Save As".
drag: from elementID or x,y to toElementID or toX,toY.
select_text: text is a phrase of the focused document or field, or of elementID; in is a longer \
text around it.
upload: elementID of a file input or its button; text is paths in the workspace, one a line.""",
    PerformArguments,
    _perform,
    deadline_seconds=600,
)


class SequenceArguments(Arguments):
    steps: list[StepArguments] = Field(min_length=1, max_length=MAX_STEPS)
    window_id: WindowID = None

    @model_validator(mode="after")
    def _within_the_text_limit(self) -> Self:
        if sum(len(step.text or "") for step in self.steps) > MAX_TEXT:
            raise ValueError(f"the steps together hold more than {MAX_TEXT} characters of text")
        return self


async def _perform_sequence(context: Context, arguments: SequenceArguments) -> Response:
    steps = [each.step() for each in arguments.steps]
    return await perform(context, arguments.window_id, steps, numbered=True)


PERFORM_SEQUENCE = Tool(
    "perform_sequence",
    "Run several perform steps on one window in one call, using IDs you already have. Stops at "
    "the first step that fails, or when a step opens a dialog or replaces a later step's element.",
    SequenceArguments,
    _perform_sequence,
    deadline_seconds=600,
)


class ScrollArguments(Arguments):
    direction: Literal["down", "up", "left", "right"] = "down"
    milliseconds: int = Field(
        default=3000, gt=0, le=MAX_MILLISECONDS, description="How far, at one view a second."
    )
    pages: float | None = Field(
        default=None, gt=0, le=MAX_MILLISECONDS // 1000, description="How far, in views."
    )
    element_id: ElementID = Field(
        default=None, description="What to scroll. Default: the main area."
    )
    window_id: WindowID = None


async def _scroll(context: Context, arguments: ScrollArguments) -> Response:
    return await scroll(
        context,
        arguments.window_id,
        arguments.element_id,
        Direction(arguments.direction),
        arguments.pages or arguments.milliseconds / 1000,
    )


SCROLL = Tool(
    "scroll",
    "Scroll, and reply with all that came into view on the way. To find or act on something out "
    "of view, read_screen_ax with query is quicker.",
    ScrollArguments,
    _scroll,
    deadline_seconds=90,
)
