"""The task agent: a model loop that pursues one goal on one desktop."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.tools import ToolDefinition

from deskhand.agent import briefing
from deskhand.agent.calls import Calls
from deskhand.agent.history import History, Turn
from deskhand.agent.outcome import Ask, Ended, OnProgress, Outcome, Progress, Stop
from deskhand.agent.providers import Endpoint, endpoint_for
from deskhand.agent.requesting import ContextFull, Requester
from deskhand.environments.client import DesktopClient
from deskhand.errors import ToolError
from deskhand.settings import Settings
from deskhand.tools.observing import READ_SCREEN_AX


async def pursue(
    goal: str,
    client: DesktopClient,
    settings: Settings,
    on_progress: OnProgress | None = None,
    ask: Ask | None = None,
) -> Outcome:
    """Raises ToolError only if the task cannot begin. Cancelling it stops all input."""
    endpoint = await asyncio.to_thread(endpoint_for, settings)  # It imports an SDK.
    async with endpoint.http, client.task():
        return await _Task(goal, client, settings, endpoint, on_progress, ask).run()


class _Task:
    def __init__(
        self,
        goal: str,
        client: DesktopClient,
        settings: Settings,
        endpoint: Endpoint,
        on_progress: OnProgress | None,
        ask: Ask | None,
    ) -> None:
        sees_images = not settings.text_only and endpoint.model.profile.get(
            "supports_image_input", True
        )
        tools = briefing.task_tools(sees_images)
        definitions = [
            # Strict mode would have the model spell out every optional argument.
            ToolDefinition(
                name=t.name,
                description=t.description,
                parameters_json_schema=t.schema,
                strict=False,
            )
            for t in tools.values()
        ]
        self._client = client
        self._max_seconds = settings.max_seconds
        self._on_progress = on_progress
        self._ask = ask
        self._history = History(briefing.instructions(settings.max_steps, sees_images), goal)
        self._calls = Calls(client, tools, self, settings.max_steps, self._report)
        self._requester = Requester(endpoint, definitions, self._report_on_model)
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
        return Outcome(
            f"{'Achieved' if stop is Stop.ACHIEVED else 'Not achieved'}: {summary}",
            summary=summary,
            stop=stop,
            steps=self._calls.steps,
            seconds=round(time.monotonic() - start, 2),
            input_tokens=self._requester.usage.input_tokens,
            output_tokens=self._requester.usage.output_tokens,
        )

    async def answer(self, question: str) -> str:
        """The person's answer. Their time is not the task's."""
        loop = asyncio.get_running_loop()
        seconds_left = (self._clock.when() or 0) - loop.time()
        self._clock.reschedule(None)
        answer = await self._ask(await self._redact(question)) if self._ask else None
        self._clock.reschedule(loop.time() + seconds_left)
        if not answer:
            raise Ended(Stop.NEEDS_HELP, f"The agent needs the person's help: {question}")
        self._history.answers.append(f"You asked: {question}\nThe person answered: {answer}")
        return answer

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
            try:
                response = await self._requester.request(history.messages())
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
            read = await self._calls.on_desktop(READ_SCREEN_AX.name, {})
            if read.text not in turn.results[-1].text:
                turn.results[-1].text += f"\nYour target window as it stands now:\n{read.text}"

    async def _redact(self, text: str) -> str:
        # Only the desktop knows the passwords, and one that is started again has forgotten them.
        if self._client.is_connected:
            with suppress(ToolError):
                return await self._client.redact(text)
        return "(Withheld: the desktop stopped, so this could not be checked for passwords.)"

    async def _report(self, progress: Progress) -> None:
        if self._on_progress:
            await self._on_progress(progress)

    async def _report_on_model(self, message: str) -> None:
        await self._report(Progress(self._calls.steps, message))
