"""Calls that outlast their caller's patience. They go on, and a later request gets the reply."""

import asyncio
from collections.abc import Coroutine, Hashable
from dataclasses import dataclass, replace
from typing import Any

from deskhand.errors import Code, ToolError
from deskhand.reply import Reply

_KEPT_SECONDS = 120
_REMEMBERED_SECONDS = 3600


@dataclass(frozen=True)
class _Kept:
    conversation: Hashable
    name: str
    expiry: asyncio.TimerHandle
    is_stopped: bool = False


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
                if kept.is_stopped:
                    raise ToolError(
                        Code.NOT_DELIVERED,
                        f"{kept.name} was stopped part-way: no wait came in {_KEPT_SECONDS} s.",
                        "Read the window to see how far it got.",
                    )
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
        """A late wait must still learn how it ended, and not pass for an ordinary one."""
        expiry = asyncio.get_running_loop().call_later(_REMEMBERED_SECONDS, self._kept.pop, task)
        self._kept[task] = replace(self._kept[task], expiry=expiry, is_stopped=task.cancel())
