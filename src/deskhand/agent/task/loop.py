"""The task agent: a model loop that pursues one goal on one desktop."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NoReturn

from pydantic_ai.messages import ModelResponse, TextPart

from deskhand import logs
from deskhand.agent import routines
from deskhand.agent.approvals import Consent
from deskhand.agent.model.providers import Endpoint, endpoint_for
from deskhand.agent.model.request import ContextFull, ModelClient
from deskhand.agent.outcome import Ended, Outcome, Progress, Stop
from deskhand.agent.task import prompt
from deskhand.agent.task.calls import Calls
from deskhand.agent.task.history import History, Turn
from deskhand.agent.toolbox import Toolbox
from deskhand.errors import Code, TakenOver, ToolError
from deskhand.ipc.messages import Redact
from deskhand.ipc.protocol import Call
from deskhand.reply import Reply
from deskhand.tools.reads import READ_SCREEN_AX


async def pursue(goal: str, toolbox: Toolbox) -> Outcome:
    """Raises ToolError only if the task cannot begin. Cancelling it stops all input."""
    endpoint = await asyncio.to_thread(endpoint_for, toolbox.settings)  # It imports an SDK.
    async with endpoint.http, toolbox.client.task():
        if toolbox.naming:
            await routines.begin_recording(toolbox.client)
        outcome = await _Task(goal, toolbox, endpoint).run()
        if not (toolbox.naming and outcome.achieved):
            return outcome
        return replace(outcome, draft=await routines.end_recording(toolbox.client, toolbox.naming))


class _Task:
    def __init__(self, goal: str, toolbox: Toolbox, endpoint: Endpoint) -> None:
        settings = toolbox.settings
        sees_images = not settings.text_only and endpoint.model.profile.get(
            "supports_image_input", True
        )
        tools = prompt.task_tools(sees_images)
        self._client = toolbox.client
        self._max_seconds = settings.max_seconds
        self._on_progress = toolbox.on_progress
        self._ask = toolbox.ask
        self._steering = toolbox.steering
        self._consent = toolbox.consent or Consent(settings.allow)
        self._history = History(prompt.instructions(settings.max_steps, sees_images), goal)
        self._calls = Calls(self._on_desktop, tools, self, settings.max_steps, self._report)
        self._model = ModelClient(endpoint, tools.values(), self._report_on_model)
        self._clock = asyncio.timeout(settings.max_seconds)

    async def run(self) -> Outcome:
        start = time.monotonic()
        try:
            async with self._clock:
                await self._loop()
        except Ended as ended:
            stop, summary = ended.stop, ended.summary
        except TimeoutError:
            if not self._clock.expired():
                raise
            stop = Stop.OUT_OF_TIME
            summary = f"The budget of {self._max_seconds} s ran out. Raise it with --max-seconds."
        if stop is not Stop.DESKTOP_STOPPED:
            summary = await self._redact(summary)
        logs.note("task.ended", desktop=self._client.name, stop=stop, steps=self._calls.steps)
        return Outcome(
            f"{'Achieved' if stop is Stop.ACHIEVED else 'Not achieved'}: {summary}",
            summary=summary,
            stop=stop,
            steps=self._calls.steps,
            seconds=round(time.monotonic() - start, 2),
            input_tokens=self._model.usage.input_tokens,
            output_tokens=self._model.usage.output_tokens,
        )

    async def answer(self, question: str) -> str:
        with self._clock_paused():
            answer = await self._ask(await self._redact(question)) if self._ask else None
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
            return await self._consent.request(
                self._client, Call(tool, arguments), self._clock_paused
            )
        except TakenOver as interruption:
            raise await self._after_takeover(interruption) from None
        except ToolError:
            await self._check_desktop()
            raise

    async def _after_takeover(self, interruption: TakenOver) -> ToolError:
        await self._report_on_model("A person has taken over. Waiting for them to hand back")
        with self._clock_paused(), suppress(ToolError):
            await self._client.await_handback()
        await self._check_desktop()
        message = interruption.in_hindsight
        with suppress(ToolError):
            read = await self._consent.request(
                self._client, Call(READ_SCREEN_AX.name, {}), self._clock_paused
            )
            message += f" Your target window as it stands now:\n{read.text}"
        return ToolError(Code.NOT_DELIVERED, message)

    async def _check_desktop(self) -> None:
        if not self._client.is_connected:
            stopped = f"Desktop {self._client.name} stopped in mid-task."
            raise Ended(Stop.DESKTOP_STOPPED, f"{stopped} {await self._client.why_lost()}")

    async def _loop(self) -> NoReturn:
        while True:
            turn = Turn(await self._next_response())
            await self._calls.answer(turn, room=self._history.budget // 2)
            self._history.turns.append(turn)

    async def _next_response(self) -> ModelResponse:
        history = self._history
        while True:
            if history.drop_old_turns():
                await self._read_afresh(history.turns[-1])
            for message in self._steering():
                history.steer(message)
            try:
                response = await self._model.request(history.messages())
            except ContextFull:
                if len(history.turns) < 2:
                    raise
                history.budget = history.size * 2 // 3
                await self._report_on_model("The model's context is full. Dropping older replies")
                continue
            if response.tool_calls or (response.text or "").strip():
                return response
            # Providers refuse a history that holds an empty message.
            return replace(response, parts=[TextPart("(no answer)")])

    async def _read_afresh(self, turn: Turn) -> None:
        """Later changes are told against this read, in place of the ones just dropped."""
        if not turn.results or turn.is_read_afresh:
            return
        turn.is_read_afresh = True
        with suppress(ToolError):  # With no window to read, the history's notice is enough.
            read = await self._on_desktop(READ_SCREEN_AX.name, {})
            if read.text not in turn.results[-1].text:
                turn.results[-1].text += f"\nYour target window as it stands now:\n{read.text}"

    async def _redact(self, text: str) -> str:
        # Only the desktop knows the passwords, and one that is started again has forgotten them.
        if self._client.is_connected:
            with suppress(ToolError):
                return (await self._client.request(Redact([text]))).texts[0]
        withheld = "(Withheld: the desktop stopped, so this could not be checked for passwords.)"
        return f"{withheld} {await self._client.why_lost()}"

    async def _report(self, progress: Progress) -> None:
        if self._on_progress:
            await self._on_progress(progress)

    async def _report_on_model(self, message: str) -> None:
        await self._report(Progress(self._calls.steps, message))
