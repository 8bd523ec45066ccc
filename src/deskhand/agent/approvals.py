"""Asking the person before an agent uses an app, or runs a command, outside confinement."""

import glob
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, TypeVar

from deskhand.config.settings import load_settings
from deskhand.errors import AppNotAllowed, Code, ToolError
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.protocol import Message, require_confinement
from deskhand.text import brief

A = TypeVar("A")


class Decision(StrEnum):
    ONCE = "allow-once"
    ALWAYS = "allow-always"
    DENY = "deny"


@dataclass(frozen=True)
class ApprovalRequest:
    kind: Literal["app", "command"]
    subject: str
    """The app's name, or the command."""

    desktop: str


Approve = Callable[[ApprovalRequest], Awaitable[Decision | None]]
"""None means that no answer will come."""


@dataclass
class ApprovalPolicy:
    """Who is asked, and what they have agreed to, for one task or chat turn."""

    ahead_of_time: tuple[str, ...] = ()
    approve: Approve | None = None
    before_call: Callable[[], object] = lambda: None
    """Raises ToolError if whoever asked may no longer act."""

    allowed_once: set[str] = field(default_factory=set)
    trusts_caller: bool = False
    """The caller is the person's own program or MCP host. Then only a task needs approvals."""

    _denied: set[str] = field(default_factory=set)

    def for_task(self) -> "ApprovalPolicy":
        return ApprovalPolicy(self.ahead_of_time, self.approve) if self.trusts_caller else self

    async def request(
        self,
        client: DesktopClient,
        message: Message[A],
        while_waiting: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> A:
        if self.trusts_caller:
            require_confinement(client.name, await client.greeting())
            return await client.request(message)
        while True:
            self.before_call()
            # Read each time, so that an approval which is revoked ends at once.
            allowed = (*load_settings({}).allowed_apps, *self.ahead_of_time, *self.allowed_once)
            try:
                return await client.request(message, allowed)
            except AppNotAllowed as refusal:
                with while_waiting():
                    await self._ask_about(refusal, client.name)

    async def for_command(self, command: str, desktop: str) -> None:
        """Each command is asked about by itself. No answer ahead of time covers one."""
        request = ApprovalRequest("command", command, desktop)
        decision = await self.approve(request) if self.approve else None
        if decision is not Decision.ONCE:
            why = "The person did not allow it" if decision else "Nobody answered"
            raise ToolError(
                Code.DENIED,
                f"Desktop {desktop} is not confined, so a command needs approval. {why}.",
            )

    async def _ask_about(self, refusal: AppNotAllowed, desktop: str) -> None:
        pattern, name = glob.escape(refusal.app_id), brief(refusal.app_name)
        decision: Decision | None = Decision.DENY
        if pattern not in self._denied:
            request = ApprovalRequest("app", refusal.app_name, desktop)
            decision = await self.approve(request) if self.approve else None
        if decision == Decision.ONCE:
            self.allowed_once.add(pattern)
        elif decision == Decision.ALWAYS:
            from deskhand.config.writer import change_settings

            change_settings({"allowed_apps": [*load_settings({}).allowed_apps, pattern]})
        elif decision is None:
            raise ToolError(
                Code.DENIED,
                f"{name} needs the person's approval on desktop {desktop}, and nobody answered.",
                f"They can give it ahead of time with --allow {brief(refusal.app_id, 200)}.",
            )
        else:
            self._denied.add(pattern)
            raise ToolError(Code.DENIED, f"The person did not allow {name}.", "Do not use it.")
