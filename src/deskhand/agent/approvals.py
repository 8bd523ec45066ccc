"""Asking the person before an agent reaches a closed address, or works outside confinement."""

import asyncio
import glob
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, TypeVar

from deskhand.config.addresses import Address, address_of, addresses_in
from deskhand.config.advice import is_for_control_ui
from deskhand.config.settings import load_settings
from deskhand.errors import AppNotAllowed, Code, ToolError
from deskhand.ipc import reach
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.protocol import Call, Message, require_confinement
from deskhand.routines.messages import PlayStep
from deskhand.routines.model import Routine, RoutineStep
from deskhand.text import brief
from deskhand.tree.patterns import fill, names_in

A = TypeVar("A")


class Decision(StrEnum):
    ONCE = "allow-once"
    ALWAYS = "allow-always"
    DENY = "deny"


@dataclass(frozen=True)
class ApprovalRequest:
    kind: Literal["app", "command", "address"]
    subject: str
    """The app's name, the command, or HOST:PORT."""

    desktop: str
    leads_to: tuple[str, ...] = ()
    """The IP addresses that would be opened, each with its port."""

    @property
    def what_it_opens(self) -> str:
        """A harmless name may lead to the person's own machine, so they are always told."""
        return (
            f"That is {', '.join(self.leads_to)}, on this machine or its private network. Every "
            f"page and command on desktop {self.desktop} could use it until that desktop stops. "
            "“Always” opens it to all desktops."
        )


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

    trusts_routines: bool = False
    """The person runs them from the command line, and so gives the addresses in them."""

    _denied: set[str] = field(default_factory=set)

    def for_task(self) -> "ApprovalPolicy":
        return ApprovalPolicy(self.ahead_of_time, self.approve) if self.trusts_caller else self

    async def request(
        self,
        client: DesktopClient,
        message: Message[A],
        while_waiting: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> A:
        if self.trusts_caller and isinstance(message, Call):
            await open_given(client, _wanted_by(message))
        else:
            await self.for_addresses(client, _wanted_by(message), while_waiting)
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

    async def for_routine(
        self, client: DesktopClient, routine: Routine, values: Mapping[str, str]
    ) -> None:
        """Before it runs: a value that it reads from the screen is not the person's word."""
        if self.trusts_routines:
            given = {name: v for name, v in values.items() if name not in routine.passwords}
            typed = (step for step in routine.steps if step.verb in ("visit", "fill", "type"))
            text = "\n".join(_text_of(step, given) for step in typed)
            await open_given(client, addresses_in(text), may_stay_closed=True)

    async def for_addresses(
        self,
        client: DesktopClient,
        addresses: Sequence[Address],
        while_waiting: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        """Raises ToolError unless each is open, or the person opens it now."""
        if not addresses:
            return
        self.before_call()
        if not (keeper := await client.keeper()):
            return
        for closed in await asyncio.to_thread(reach.closed_among, keeper, addresses):
            if closed.access is reach.Reachability.CLOSED:
                with while_waiting():
                    await self._ask_to_open(closed, client.name)
                self.before_call()
                await asyncio.to_thread(keeper, reach.OpenAddresses(closed.behind))
            elif closed.access is not reach.Reachability.UNUSED:
                raise closed.refusal

    async def _ask_to_open(self, closed: reach.ClosedAddress, desktop: str) -> None:
        subject, leads_to = str(closed.address), tuple(map(str, closed.behind))
        decision: Decision | None = Decision.DENY
        if self._denied.isdisjoint(leads_to):  # By whatever name it is asked for again.
            request = ApprovalRequest("address", subject, desktop, leads_to)
            decision = await self.approve(request) if self.approve else None
        if decision == Decision.ALWAYS:
            from deskhand.config.writer import change_settings

            # Not the name, whose owner could point it elsewhere.
            change_settings({"reach": [*dict.fromkeys((*load_settings({}).reach, *leads_to))]})
        elif decision is None:
            raise ToolError(
                Code.DENIED,
                f"{closed.cause} It needs the person's approval, and nobody answered.",
                f"They can open it ahead of time with {closed.flag}.",
            )
        elif decision != Decision.ONCE:
            self._denied.update(leads_to)
            raise ToolError(
                Code.DENIED, f"{closed.cause} The person did not allow it.", "Do not use it."
            )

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
                "Ask again while someone who may approve has the Control UI open."
                if is_for_control_ui()
                else f"They can give it ahead of time with --allow {brief(refusal.app_id, 200)}.",
            )
        else:
            self._denied.add(pattern)
            raise ToolError(Code.DENIED, f"The person did not allow {name}.", "Do not use it.")


async def open_given(
    client: DesktopClient, addresses: Sequence[Address], may_stay_closed: bool = False
) -> None:
    """Opens addresses that the person gave."""
    if addresses and (keeper := await client.keeper()):
        await asyncio.to_thread(reach.open_given, keeper, addresses, may_stay_closed)


def _wanted_by(message: Message[object]) -> list[Address]:
    if isinstance(message, PlayStep) and message.step.verb == "visit":
        address = address_of(_text_of(message.step, message.values))
        return [address] if address else []
    return reach.addresses_opened_by(message) if isinstance(message, Call) else []


def _text_of(step: RoutineStep, values: Mapping[str, str]) -> str:
    """A value that is not known leaves a character that no address holds."""
    return fill(step.text, dict.fromkeys(names_in(step.text), "@/") | dict(values))
