"""Runs the model's tool calls in order, and corrects the ones that cannot run."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from pydantic_ai.messages import ToolCallPart

from deskhand.agent import summaries
from deskhand.agent.model.turn import Result, Turn, answer_calls, understand
from deskhand.agent.outcome import FINAL, Ended, Progress, Stop
from deskhand.agent.task.prompt import ASK, FINISH, NOTE, Answerer
from deskhand.agent.task.repetition import STOP_AT, WARN_AT, Repetition
from deskhand.config.advice import where
from deskhand.errors import Code, ToolError
from deskhand.reply import Reply
from deskhand.tools.declaration import AnyTool
from deskhand.tools.reads import SCREENSHOT

MAX_CORRECTIONS = 4
"""In a row."""

_STEPS_LEFT_AT_WARNING = 5


class Calls:
    def __init__(
        self,
        on_desktop: Callable[[str, dict[str, Any]], Awaitable[Reply]],
        tools: dict[str, AnyTool],
        person: Answerer,
        max_steps: int,
        report: Callable[[Progress], Awaitable[None]],
    ) -> None:
        self.steps = 0
        self.files: list[str] = []
        self._on_desktop = on_desktop
        self._tools = tools
        self._person = person
        self._max_steps = max_steps
        self._report = report
        self._repetition = Repetition()
        self._corrections = 0
        self._has_looked = False

    async def answer(self, turn: Turn, room: int) -> None:
        """Gives each call a result, stopping after `room` characters. Raises Ended."""
        if not turn.response.tool_calls:
            await self._count_correction("answered without calling a tool", turn.response.text)
            turn.remark = (
                "Text alone does nothing, and neither does a call written out as text. Make a "
                "tool call. If you are done, or cannot go on, call finish."
            )
            return

        def why_stop(result: Result) -> str:
            if result.call.tool_name == ASK.name:
                return "take in the person's answer first"
            if self.steps == self._max_steps:
                return "no tool calls are left"
            if sum(each.size for each in turn.results) > room:
                return "this turn's replies are long enough. Call it again if you need it"
            return ""

        await answer_calls(turn, lambda call: self._result(call, not turn.results), why_stop)
        turn.results[-1].text += self._warnings()

    async def _result(self, call: ToolCallPart, is_first: bool) -> Result:
        try:
            tool, given = understand(call, self._tools)
            # The history keeps the note. A model with no screenshot tool takes no pictures.
            unsent = (NOTE,) if SCREENSHOT.name in self._tools else (NOTE, "screenshot")
            given = {name: value for name, value in given.items() if name not in unsent}
            arguments = tool.parse(given)
            if tool is FINISH and arguments.achieved:
                self._check_claim(is_first)
        except ToolError as error:
            await self._count_correction("made a call that is not valid")
            return Result(call, str(error), failed=True)
        self._corrections = 0
        if tool is ASK:
            self._repetition.steps_without_news = 0  # Asking is the way out that it was offered.
        if tool is not FINISH:
            self._count_step()
        try:
            if tool is FINISH or tool is ASK:
                reply = await tool.run(self._person, arguments)
            else:
                reply = await self._on_desktop(tool.name, given)
                self._has_looked = True
        except ToolError as error:
            self.files += (files := error.changes.files if error.changes else ())
            if error.code in FINAL:
                raise Ended(FINAL[error.code], str(error)) from None
            self._repetition.note_failure()
            # Not the message, which may quote what was to be typed.
            summary = summaries.failure(tool, arguments, error.code)
            guidance = error.changes.guidance if error.changes else ()
            result = Result(call, str(error), error.image, True, summary, guidance)
        else:
            self.files += (files := reply.files)
            self._repetition.note(tool.name, given, reply)
            summary = reply.summary or tool.name
            result = Result(call, reply.text, reply.image, summary=summary, guidance=reply.guidance)
        shown = _without_typed_text(given) if tool is not ASK else {}
        text = result.summary if result.failed and shown != given else result.text
        await self._report(
            Progress(self.steps, result.summary, tool.name, shown, text, result.failed, files)
        )
        return result

    def _check_claim(self, is_first: bool) -> None:
        if not is_first:
            raise _invalid("Check the replies to your other calls first, then call finish alone.")
        if not self._has_looked:
            raise _invalid("You have not seen or done anything on the desktop yet. Do that first.")

    def _count_step(self) -> None:
        if self.steps == self._max_steps:
            raise Ended(
                Stop.OUT_OF_STEPS,
                f"The budget of {self._max_steps} steps ran out. Raise it {where('max_steps')}.",
            )
        if self._repetition.steps_without_news >= STOP_AT:
            raise Ended(
                Stop.CIRCLING,
                f"The model was going in circles: its last {STOP_AT} steps brought nothing new.",
            )
        self.steps += 1

    async def _count_correction(self, fault: str, words: str | None = None) -> None:
        self._corrections += 1
        if self._corrections > MAX_CORRECTIONS:
            said = f" It said: {words.strip()}" if words and words.strip() else ""
            raise Ended(
                Stop.MALFORMED_CALLS,
                f"The model {fault}, even after {MAX_CORRECTIONS} corrections. "
                f"Name one that is better at calling tools.{said}",
            )
        await self._report(
            Progress(self.steps, f"The model {fault}, and was corrected", failed=True)
        )

    def _warnings(self) -> str:
        warnings = ""
        if (count := self._repetition.steps_without_news) >= WARN_AT:
            warnings += (
                f"\nYou are going in circles: your last {count} steps brought nothing new. "
                "Take another way, ask the person, or finish as not achieved."
            )
        if (left := self._max_steps - self.steps) <= _STEPS_LEFT_AT_WARNING:
            warnings += f"\nTool calls left: {left}.{'' if left else ' Call finish now.'}"
        return warnings


def _invalid(message: str) -> ToolError:
    return ToolError(Code.INVALID_ARGUMENT, message)


def _without_typed_text(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """It may be a password that never reached its field, and so is not known as one."""
    shown = dict(arguments)
    if "text" in shown and shown.get("action") != "select":
        length = len(str(shown["text"]))
        shown["text"] = "(1 character)" if length == 1 else f"({length} characters)"
    if isinstance(steps := shown.get("steps"), list):
        shown["steps"] = [_without_typed_text(step) for step in steps]
    return shown
