"""A task or a routine inside a chat turn: its steps, its questions, and what steers it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from deskhand.agent.chat.events import Heard
from deskhand.agent.context import Watcher
from deskhand.agent.outcome import Progress
from deskhand.agent.toolset import Toolset
from deskhand.gateway.agent.camera import StepCamera
from deskhand.gateway.agent.redaction import Redactor
from deskhand.gateway.chat.run import Run
from deskhand.gateway.concurrency import first_of
from deskhand.gateway.tools.caller import Caller
from deskhand.reply import Reply

_ANSWER_SECONDS = 30 * 60
_WITHOUT_A_WINDOW = (None, "ask_person", "list_windows")
_HANDED_BACK = "(They took over the desktop and have handed it back. Read the window again.)"


@dataclass
class ChatTask:
    run: Run
    caller: Caller
    redactor: Redactor
    call_id: int
    overhear: Callable[[], list[Heard]]

    def __post_init__(self) -> None:
        self._camera = StepCamera(self.run, self.caller.gateway.transcripts.pictures)

    async def pursue(self, work: Callable[[Toolset], Awaitable[Reply]]) -> Reply:
        async with self.caller.toolset() as toolset:
            self.run.desktop = toolset.client
            count = partial(self.caller.gateway.turns.count, self.run)
            watcher = Watcher(self._show, self._ask, self._steering, count, self._show_values)
            try:
                return await work(replace(toolset, watcher=watcher, records_tasks=True))
            finally:
                self.run.desktop = None
                # Also after Stop, which may have come just as a password went in.
                try:
                    await self._camera.finish()
                finally:
                    await self.redactor.catch_up(toolset.client)

    def _steering(self) -> list[str]:
        return [str(message) for message in self.overhear()]

    def _show_values(self, values: Mapping[str, str]) -> None:
        if values := self.redactor.written(dict(values)):
            call = self.caller.gateway.transcripts.get(self.call_id).details
            # Whole and unescaped, so that one which proves to be a password can be taken out.
            said = ", ".join(f"{name} = “{value}”" for name, value in values.items())
            args = call["args"] | {"set": [f"{name}={value}" for name, value in values.items()]}
            summary = f"{call['summary']} with {said}"
            self.run.update(self.call_id, "running", args=args, summary=summary)

    async def _show(self, progress: Progress) -> None:
        await self._camera.finish()  # Before a password is learned, which may have to remove it.
        if self.run.desktop:
            await self.redactor.catch_up(self.run.desktop)
        step = self.run.add(
            "tool",
            "failed" if progress.failed else "done",
            progress.reply,
            name=progress.tool or "model",
            summary=self.redactor.written(progress.message),
            args=self.redactor.written(dict(progress.arguments)),
            parentId=self.call_id,
        )
        if self.run.desktop and progress.tool not in _WITHOUT_A_WINDOW:
            await self._camera.begin(self.run.desktop, step.id)

    async def _ask(self, question: str) -> str | None:
        """A message that joins the turn ends the wait, and so does a takeover's end."""
        run = self.run
        asked = run.add("question", "running", question)
        run.call_people("question")
        environment = self.caller.gateway.environments.get(self.caller.environment_id)
        answers = self._steering()

        async def take_and_hand_back() -> None:
            await environment.until(lambda: environment.controller)
            await environment.until(lambda: not environment.controller)
            answers.append(_HANDED_BACK)

        if not answers:
            run.news.clear()
            await first_of(run.news.wait(), take_and_hand_back(), asyncio.sleep(_ANSWER_SECONDS))
        if _HANDED_BACK in answers and run.desktop:
            await run.desktop.await_handback()
        answer = "\n".join((*answers, *self._steering()))
        run.update(asked.id, "done" if answer else "stopped")
        return answer or None
