"""Whoever calls a tool through the Gateway: a chat turn, `tools.invoke` or `/mcp`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from deskhand.agent.approvals import ApprovalPolicy, ApprovalRequest, Decision
from deskhand.agent.toolset import Toolset, open_toolset
from deskhand.errors import Code, ToolError
from deskhand.gateway.auth.people import Requester
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.routing import Party, no_target
from deskhand.gateway.state import Gateway


@dataclass
class Caller:
    gateway: Gateway
    requester: Requester
    session_key: str | None
    conversation: str
    """Its name on the desktop, under which element IDs last from call to call."""

    party: Party | None = None
    """Only a turn has one."""

    program: str | None = None
    """The calling connection, if no person is at it to answer an approval."""

    def __post_init__(self) -> None:
        once = set() if self.party else self.gateway.approvals.allowed_once(self.conversation)
        self.approval_policy = ApprovalPolicy(
            self.gateway.settings().allow, self._approve, self.require, once
        )

    @property
    def environment_id(self) -> str:
        return self.gateway.sessions.environment_of(self.session_key)

    def attach(self, environment_id: str) -> None:
        assert self.session_key
        self.gateway.sessions.attach(self.session_key, environment_id)
        self.gateway.turns.announce_session(self.session_key)

    def require(self, scope: Scope = Scope.WRITE) -> None:
        """They must have held it when they asked, and hold it still."""
        person = self.gateway.people.get(self.requester.id)
        if not person or scope not in self.requester.scopes & person.scopes:
            raise ToolError(
                Code.DENIED, f"This needs the {scope} scope, which the person who asked lacks."
            )

    def screen_target(self, user: str | None, needs: Scope) -> str:
        if not self.party:
            raise no_target()
        people, connections = self.gateway.people, self.gateway.connections
        return self.party.target(user, needs, people.get, lambda each: bool(connections.get(each)))

    @asynccontextmanager
    async def toolset(self) -> AsyncIterator[Toolset]:
        self.require()
        client = self.gateway.environments.client(self.environment_id, self.conversation)
        async with open_toolset(client, self.gateway.settings(), self.approval_policy) as toolset:
            yield toolset

    async def _approve(self, request: ApprovalRequest) -> Decision | None:
        return await self.gateway.approvals.ask(request, self.session_key, self.program)
