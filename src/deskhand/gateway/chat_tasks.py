"""A desktop task inside a chat turn: its steps, its questions, and the messages that steer it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from deskhand.agent.dialogue import Heard
from deskhand.agent.outcome import Outcome, Progress
from deskhand.agent.toolbox import TaskArguments, run_task
from deskhand.gateway.caller import Caller
from deskhand.gateway.redaction import Redactor
from deskhand.gateway.runs import Run

_ANSWER_SECONDS = 30 * 60


@dataclass
class ChatTask:
    run: Run
    caller: Caller
    redactor: Redactor
    call_id: int
    overhear: Callable[[], list[Heard]]

    async def pursue(self, arguments: TaskArguments) -> Outcome:
        async with self.caller.toolbox() as toolbox:
            self.run.desktop = toolbox.client
            wired = replace(toolbox, on_progress=self._show, ask=self._ask, steering=self._steering)
            try:
                outcome = await run_task(wired, arguments)
            finally:
                self.run.desktop = None
                # Also after Stop, which may have come just as a password went in.
                await self.redactor.catch_up(toolbox.client)
        self.run.count(outcome.input_tokens, outcome.output_tokens)
        return outcome

    def _steering(self) -> list[str]:
        return [str(message) for message in self.overhear()]

    async def _show(self, progress: Progress) -> None:
        if self.run.desktop:
            await self.redactor.catch_up(self.run.desktop)
        self.run.add(
            *("tool", "failed" if progress.failed else "done", progress.reply),
            name=progress.tool or "model",
            summary=progress.message,
            args=await self.redactor.clean(dict(progress.arguments)),
            parentId=self.call_id,
        )

    async def _ask(self, question: str) -> str | None:
        """A message that cannot steer this turn also ends the wait, so that its own can start."""
        run = self.run
        asked = run.add("question", "running", question)
        if not run.inbox:
            run.news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(run.news.wait(), _ANSWER_SECONDS)
        answer = "\n".join(self._steering())
        run.update(asked.id, "done" if answer else "stopped")
        return answer or None
