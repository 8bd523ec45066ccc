"""Tools that send input."""

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from deskhand.backend.types import Direction
from deskhand.desktop.action import ActionKind, make_action
from deskhand.desktop.actions.scroll import scroll
from deskhand.desktop.context import Context
from deskhand.desktop.read.screenshot import with_screenshot
from deskhand.desktop.response import Response
from deskhand.desktop.steps.model import (
    LONGEST_ELEMENT,
    SOUGHT,
    ToolStep,
    parse_expectation,
    parse_target,
)
from deskhand.desktop.steps.opening import open_and_perform
from deskhand.desktop.steps.sequence import perform
from deskhand.tools.declaration import Arguments, Tool
from deskhand.tools.launch import OpeningArguments
from deskhand.tools.parameters import (
    MAX_MILLISECONDS,
    MAX_STEPS,
    MAX_TEXT,
    ElementID,
    Phrase,
    WindowID,
    WithScreenshot,
)
from deskhand.tree.selectors import Description

Target = Annotated[str | None, Field(max_length=LONGEST_ELEMENT)]


class StepArguments(Arguments):
    action: ActionKind = "click"
    element_id: ElementID = None
    target: Target = None
    text: str | None = Field(default=None, max_length=MAX_TEXT)
    within: str | None = Field(default=None, max_length=MAX_TEXT)
    shortcut: Phrase = None
    modifiers: Phrase = None
    x: float | None = None
    y: float | None = None
    to_element_id: ElementID = None
    to_target: Target = None
    to_x: float | None = None
    to_y: float | None = None
    expect: str | list[str] | None = None
    optional: bool = False

    def step(self) -> ToolStep:
        """Raises ValueError."""
        is_phrase = self.action == "select_text"
        near = "" if is_phrase else self.within or ""
        place, element = _aim(self.element_id, self.target, near, "elementID or target")
        end, destination = _aim(self.to_element_id, self.to_target, "", "toElementID or toTarget")
        if near and not element:
            raise ValueError("in goes with target, or with select_text")
        if self.optional and not element:
            raise ValueError("only a step with a target can be optional")
        texts = [self.expect] if isinstance(self.expect, str) else self.expect or []
        checks = tuple(parse_expectation(each) for each in texts if each.strip())
        if not place and (own := [each for each in checks if each.is_on_own_element]):
            raise ValueError(f"expect: {own[0]} is said of the element that a step acts on")
        action = make_action(
            self.action,
            place,
            self.text,
            self.shortcut,
            self.x,
            self.y,
            end,
            self.to_x,
            self.to_y,
            self.within if is_phrase else None,
            self.modifiers,
        )
        return ToolStep(
            action, element=element, destination=destination, expect=checks, optional=self.optional
        )

    @field_validator("modifiers", mode="before")
    @classmethod
    def _joined(cls, given: object) -> object:
        return "+".join(map(str, given)) if isinstance(given, list) else given

    @model_validator(mode="after")
    def _has_what_the_action_needs(self) -> Self:
        if "action" not in self.model_fields_set and self.shortcut:
            self.action = "shortcut"
        self.step()
        return self


def _aim(
    element_id: str | None, target: str | None, near: str, names: str
) -> tuple[str | None, Description | None]:
    if not (target and target.strip()):
        return element_id, None
    if element_id:
        raise ValueError(f"give {names}, not both")
    return SOUGHT, parse_target(target, near)


class PerformArguments(StepArguments):
    screenshot: WithScreenshot = False
    window_id: WindowID = None


async def _perform(context: Context, arguments: PerformArguments) -> Response:
    call = perform(context, arguments.window_id, [arguments.step()])
    return await (with_screenshot(context, call) if arguments.screenshot else call)


PERFORM = Tool(
    "perform",
    """Act, wait for the app to settle, and reply with what changed (+ added, ~ changed, - gone \
from view).
Name the element by elementID, or with no read by target: its text (Save), or its role too (button \
"Save"); * is any text. in is a text of its row, group or dialog. Exactly one must fit.
click, double_click, right_click, hover: an element, or x,y in screenshot pixels.
fill: element, text. Replaces the value of a field, cell (B7) or range, date, slider or \
spin box. The text {{secret:NAME}} enters a stored password.
type: text at the caret, or in an element. \\n is Return, \\t is Tab.
shortcut: shortcut such as "ctrl+s", "escape" or "down*5".
select: text is an option (or its beginning) of a combo box or list (a multiple one adds it); with \
no element, a menu path such as "File > Save As".
drag: from an element or x,y to toElementID, toTarget or toX,toY.
modifiers (ctrl, shift, ctrl+shift) are held during a click or drag.
select_text: text is a phrase of the focused document or field, or of an element; in is a longer \
text around it.
upload: a file input or its button; text is paths in the workspace, one a line.
export: a table, range (A1:F200) or text, whole, to a new workspace file named by text (a.csv).
expect waits for one of these, and fails without it: closed, new window "Export*", text "Saved" \
(in any line; a number whole), no text "Error", checked, unchecked (a click that would undo it is \
not made), gone.""",
    PerformArguments,
    _perform,
    deadline_seconds=600,
)


class SequenceArguments(OpeningArguments):
    steps: list[StepArguments] = Field(min_length=1, max_length=MAX_STEPS)
    screenshot: WithScreenshot = False
    window_id: WindowID = None

    @model_validator(mode="after")
    def _within_the_text_limit(self) -> Self:
        if sum(len(step.text or "") for step in self.steps) > MAX_TEXT:
            raise ValueError(f"the steps together hold more than {MAX_TEXT} characters of text")
        return self

    @model_validator(mode="after")
    def _names_one_window(self) -> Self:
        if self.opens and self.window_id:
            raise ValueError("give windowID, or what to open, not both")
        return self


async def _perform_sequence(context: Context, arguments: SequenceArguments) -> Response:
    steps = [each.step() for each in arguments.steps]
    if arguments.opens:
        call = open_and_perform(context, arguments.open, steps)
    else:
        call = perform(context, arguments.window_id, steps, numbered=True)
    return await (with_screenshot(context, call) if arguments.screenshot else call)


PERFORM_SEQUENCE = Tool(
    "perform_sequence",
    "Do a whole job in one call: perform steps through menus, dialogs and pages to the save. With "
    "path or bundleId it first opens that, as open_app does, for when the goal says enough. Name "
    "what you have not seen by target. After a step that opens or closes a window or dialog, or "
    "loads a page, it goes on only if that step has an expect or the next has a target: so give OK "
    "expect closed before a key. optional skips a step whose target is absent. It stops at the "
    "first failure or surprise and shows where it stands, so guessing is safe. Example: "
    'path a.docx, steps [{"action":"select_text","text":"Total"},{"action":"select","target":'
    '"Font Size","text":"14"},{"shortcut":"ctrl+s"},{"target":"Use Word*","optional":true}]. '
    'Its reply shows the result, and "File written".',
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
