"""The task agent: a model loop that pursues one goal on one desktop."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NoReturn

from pydantic_ai.messages import ModelMessage, TextPart

from deskhand import logs
from deskhand.agent import routines
from deskhand.agent.briefing import briefing, hand_over
from deskhand.agent.context import RunContext
from deskhand.agent.model.providers import Endpoint, endpoint_for
from deskhand.agent.model.request import ModelClient
from deskhand.agent.model.turn import Turn, next_turn
from deskhand.agent.outcome import Ended, Outcome, Progress, Question, Stop, dollars, verdict
from deskhand.agent.secrets import FOR_TASK, secrets_note
from deskhand.agent.task import prompt
from deskhand.agent.task.calls import Calls
from deskhand.agent.task.history import History
from deskhand.config.advice import where
from deskhand.errors import Code, TakenOver, ToolError
from deskhand.ipc.messages import CheckFocus, Redact
from deskhand.ipc.protocol import Call, Greeting
from deskhand.ipc.surroundings import Leftovers, LookAround, SumUp
from deskhand.reply import Reply
from deskhand.tools.reads import READ_SCREEN_AX

_MOST_CUTS = 2
"""Answers in a row that may be cut off."""

_SHORT_ANSWER_TOKENS = 2000


async def pursue(goal: str, context: RunContext, naming: routines.Naming | None) -> Outcome:
    """Raises ToolError only if the task cannot begin. Cancelling it stops all input."""
    endpoint = await asyncio.to_thread(endpoint_for, context.settings)  # It imports an SDK.
    task = _Task(goal, context, endpoint)
    async with endpoint.http, context.client.task(context.name_of("task"), task.report_news):
        if naming:
            await routines.begin_recording(context.client)
        outcome = await task.run()
        if not (naming and outcome.achieved):
            return outcome
        return replace(outcome, draft=await routines.end_recording(context.client, naming))


def _outlasts(desktop: Greeting, file: PurePath) -> bool:
    folders = [str(PurePath(desktop["workspace"]).parent), *desktop["share"]]
    return bool(desktop["why_unconfined"]) or any(map(file.is_relative_to, folders))


class _Task:
    def __init__(self, goal: str, context: RunContext, endpoint: Endpoint) -> None:
        settings = context.settings
        sees_images = endpoint.sees_images(settings)
        tools = prompt.task_tools(sees_images)
        self._client = context.client
        self._max_seconds = settings.max_seconds
        self._max_cost = settings.max_cost
        self._watcher = context.watcher
        self._approvals = context.approvals
        self._standing = context.standing_instructions
        instructions = prompt.instructions(settings.max_steps, sees_images)
        instructions += secrets_note(FOR_TASK, context.client.whose_secrets)
        self._history = History(instructions, goal)
        self._calls = Calls(self._on_desktop, tools, self, settings.max_steps, self._watcher.report)
        self._model = ModelClient(endpoint, prompt.with_notes(tools), self.report_news)
        self._clock = asyncio.timeout(None)
        self._questions: list[Question] = []

    async def run(self) -> Outcome:
        start, client = time.monotonic(), self._client
        greeting = await client.greeting()
        around = await self._approvals.request(client, LookAround(begins_task=True))
        self._history.briefing = self._standing + briefing(client.name, greeting, around)
        try:
            async with self._clock:
                self._clock.reschedule(asyncio.get_running_loop().time() + self._max_seconds)
                await self._loop()
        except Ended as ended:
            stop, summary = ended.stop, ended.summary
        except TimeoutError:
            if not self._clock.expired():
                raise
            stop = Stop.OUT_OF_TIME
            advice = f"Raise it {where('max_seconds')}."
            summary = f"The budget of {self._max_seconds} s ran out. {advice}"
        if lost := await self._focus_loss():
            stop, summary = Stop.FOCUS_LOST, lost
        if stop is not Stop.DESKTOP_STOPPED:
            summary = await self._redact(summary)
        logs.note("task.ended", desktop=self._client.name, stop=stop, steps=self._calls.steps)
        left = await self._sum_up(verdict(stop, summary), greeting)
        questions = await self._asked()
        return Outcome(
            "\n".join((verdict(stop, summary), *hand_over(left, questions))),
            summary=summary,
            files=left.files,
            hidden_files=left.hidden_files,
            windows=left.windows,
            questions=questions,
            stop=stop,
            steps=self._calls.steps,
            seconds=round(time.monotonic() - start, 2),
            input_tokens=self._model.usage.input_tokens,
            output_tokens=self._model.usage.output_tokens,
            cost=self._model.usage.cost,
        )

    async def _focus_loss(self) -> str:
        """One that came while the model wrote its last answer."""
        try:
            if self._client.is_connected:
                await self._client.request(CheckFocus())
        except ToolError as error:
            return str(error) if error.code is Code.FOCUS_LOST else ""
        return ""

    async def _sum_up(self, ending: str, greeting: Greeting) -> Leftovers:
        files = tuple(dict.fromkeys(self._calls.files))
        if self._client.is_connected:
            with suppress(ToolError):
                return await self._approvals.request(self._client, SumUp(ending, files))
        return Leftovers(tuple(path for path in files if _outlasts(greeting, PurePath(path))))

    async def _asked(self) -> tuple[Question, ...]:
        """Only now is it known which answers were passwords."""
        return tuple(
            [
                Question(await self._redact(text), answer and await self._redact(answer, True))
                for text, answer in self._questions
            ]
        )

    async def answer(self, question: str) -> str:
        ask = self._watcher.ask
        with self._clock_paused():
            answer = await ask(await self._redact(question)) if ask else None
        self._questions.append(Question(question, answer or None))
        if not answer:
            raise Ended(Stop.NEEDS_HELP, f"The agent needs the person's help: {question}")
        self._history.answers.append(f"You asked: {question}\nThe person answered: {answer}")
        return answer

    @contextmanager
    def _clock_paused(self) -> Iterator[None]:
        """The person's time is not the task's."""
        loop = asyncio.get_running_loop()
        seconds_left = (self._clock.when() or 0) - loop.time()
        self._clock.reschedule(None)
        try:
            yield
        finally:
            self._clock.reschedule(loop.time() + seconds_left)

    async def _on_desktop(self, tool: str, arguments: dict[str, Any]) -> Reply:
        # Another call would start it again, against the wish of whoever stopped it.
        await self._check_desktop()
        try:
            return await self._approvals.request(
                self._client, Call(tool, arguments), self._clock_paused
            )
        except TakenOver as interruption:
            raise await self._after_takeover(interruption) from None
        except ToolError:
            await self._check_desktop()
            raise

    async def _after_takeover(self, interruption: TakenOver) -> ToolError:
        await self.report_news("A person has taken over. Waiting for them to hand back")
        with self._clock_paused(), suppress(ToolError):
            await self._client.await_handback()
        await self._check_desktop()
        message = interruption.in_hindsight
        with suppress(ToolError):
            read = await self._approvals.request(
                self._client, Call(READ_SCREEN_AX.name, {}), self._clock_paused
            )
            message += f" Your target window as it stands now:\n{read.text}"
        return ToolError(Code.NOT_DELIVERED, message)

    async def _check_desktop(self) -> None:
        if not self._client.is_connected:
            stopped = f"Desktop {self._client.name} stopped in mid-task."
            raise Ended(Stop.DESKTOP_STOPPED, f"{stopped} {await self._client.why_lost()}")

    async def _loop(self) -> NoReturn:
        cuts = 0
        while True:
            turn = await next_turn(self._model, self._messages, self._shrink)
            self._watcher.count(self._model.usage_of(turn.response))
            self._check_price()
            cuts = cuts + 1 if turn.response.finish_reason == "length" else 0
            if cuts:
                await self._after_cut(turn, cuts)
            else:
                if not (turn.response.tool_calls or (turn.response.text or "").strip()):
                    # Providers refuse a history that holds an empty message.
                    turn.response = replace(turn.response, parts=[TextPart("(no answer)")])
                await self._calls.answer(turn, room=self._history.budget // 2)
            self._history.turns.append(turn)
            if self._max_cost and (self._model.usage.cost or 0) >= self._max_cost:
                budget = f"The budget of {dollars(self._max_cost)} ran out."
                raise Ended(Stop.OUT_OF_MONEY, budget, f"Raise it {where('max_cost')}.")

    def _check_price(self) -> None:
        """Only an answer tells: some providers give the cost with it."""
        if self._max_cost and self._model.usage.cost is None:
            raise Ended(
                Stop.OUT_OF_MONEY,
                "This model's price is unknown, so the task cannot keep to its budget.",
                f"Set the budget to 0 {where('max_cost')}, and limit the steps "
                f"{where('max_steps')}.",
            )

    async def _after_cut(self, turn: Turn, cuts: int) -> None:
        """None of its calls runs, since one that is cut short can still look whole."""
        if cuts > _MOST_CUTS:
            raise Ended(
                Stop.MODEL_FAILED,
                f"The model's answer was cut off at its length limit, {cuts} times in a row.",
                "Give the model a larger context, or a higher limit for its answers.",
            )
        await self.report_news("The model's answer was cut off at its length limit")
        # That early, it is the context that was full.
        if turn.response.usage.output_tokens < _SHORT_ANSWER_TOKENS and self._history.turns[1:]:
            await self._shrink()
        turn.response = replace(turn.response, parts=[TextPart("(cut off)")])
        turn.remark = (
            "Your answer was cut off at the length limit, so nothing ran. Do less at once."
        )

    async def _messages(self) -> list[ModelMessage]:
        history = self._history
        if history.drop_old_turns():
            await self._read_afresh(history.turns[-1])
        for message in self._watcher.steering():
            history.steer(message)
        return history.messages()

    async def _shrink(self) -> bool:
        if can_shrink := self._history.shrink():
            await self.report_news("The model's context is full. Dropping older replies")
        return can_shrink

    async def _read_afresh(self, turn: Turn) -> None:
        """Later changes are told against this read, in place of the ones just dropped."""
        if not turn.results or turn.is_read_afresh:
            return
        turn.is_read_afresh = True
        with suppress(ToolError):  # With no window to read, the history's notice is enough.
            read = await self._on_desktop(READ_SCREEN_AX.name, {})
            if read.text not in turn.results[-1].text:
                turn.results[-1].text += f"\nYour target window as it stands now:\n{read.text}"

    async def _redact(self, text: str, is_answer: bool = False) -> str:
        # Only the desktop knows the passwords, and one that is started again has forgotten them.
        if self._client.is_connected:
            with suppress(ToolError):
                return await self._client.request(Redact(text, is_answer))
        withheld = "(Withheld: the desktop stopped, so this could not be checked for passwords.)"
        return f"{withheld} {await self._client.why_lost()}"

    async def report_news(self, message: str) -> None:
        await self._watcher.report(Progress(self._calls.steps, message))
