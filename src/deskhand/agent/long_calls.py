"""Calls that outlast their caller's patience. They go on, and a later request gets the reply."""

import asyncio
from collections.abc import Coroutine, Hashable
from dataclasses import dataclass
from typing import Any

from deskhand.errors import Code, ToolError
from deskhand.reply import Reply

_KEPT_SECONDS = 120


@dataclass(frozen=True)
class _Kept:
    conversation: Hashable
    name: str
    expiry: asyncio.TimerHandle


class LongCalls:
    def __init__(self, patience_seconds: float) -> None:
        self._patience = patience_seconds
        self._kept: dict[asyncio.Task[Reply], _Kept] = {}

    async def run(
        self, conversation: Hashable, name: str, call: Coroutine[Any, Any, Reply]
    ) -> Reply:
        return await self._follow(conversation, name, asyncio.create_task(call))

    async def resume(self, conversation: Hashable) -> Reply | None:
        """Waits on for the conversation's next unanswered call, if it has one."""
        for task, kept in self._kept.items():
            if kept.conversation == conversation:
                self._kept.pop(task).expiry.cancel()
                return await self._follow(conversation, kept.name, task)
        return None

    async def _follow(self, conversation: Hashable, name: str, task: asyncio.Task[Reply]) -> Reply:
        try:
            await asyncio.wait([task], timeout=self._patience)
        except asyncio.CancelledError:
            task.cancel()
            raise
        if task.done():
            return task.result()
        expiry = asyncio.get_running_loop().call_later(_KEPT_SECONDS, self._abandon, task)
        self._kept[task] = _Kept(conversation, name, expiry)
        raise ToolError(
            Code.STILL_RUNNING,
            f"{name} has not ended, and goes on.",
            f"Do not send it again. Call wait within {_KEPT_SECONDS} s for its reply, or it stops.",
        )

    def _abandon(self, task: asyncio.Task[Reply]) -> None:
        del self._kept[task]
        task.cancel()
