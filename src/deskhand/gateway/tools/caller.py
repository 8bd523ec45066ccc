"""Whoever calls a tool through the Gateway: a chat turn, `tools.invoke` or `/mcp`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from deskhand.agent.approvals import ApprovalPolicy, ApprovalRequest, Decision
from deskhand.agent.toolset import Toolset, open_toolset
from deskhand.errors import Code, ToolError, Unavailable
from deskhand.gateway.auth.access import Right
from deskhand.gateway.auth.people import Actor, Requester
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.chat.routing import TurnParty, no_target
from deskhand.gateway.environments.environment import Environment
from deskhand.gateway.state import Gateway


@dataclass
class Caller:
    gateway: Gateway
    requester: Requester
    session_key: str | None
    conversation: str
    """Its name on the desktop, under which element IDs last from call to call."""

    party: TurnParty | None = None
    """Only a turn has one."""

    program: str | None = None
    """The calling connection, if no person is at it to answer an approval."""

    sees_images: bool = True

    def __post_init__(self) -> None:
        once = set() if self.party else self.gateway.approvals.allowed_once(self.conversation)
        self.approval_policy = ApprovalPolicy(
            self.gateway.settings().allow, self._approve, self.require_work, once
        )

    @property
    def environment_id(self) -> str:
        return self.gateway.sessions.environment_of(self.session_key, self.requester.id)

    @property
    def actor(self) -> Actor:
        return self._now(self.requester)

    @property
    def actors(self) -> list[Actor]:
        """Any of them may have asked, so what lies beyond this chat must be open to them all."""
        return [self._now(each) for each in self.party.participants] if self.party else [self.actor]

    def reach(self, environment_id: str | None, needed: Right = Right.USE) -> Environment:
        """By default, the attached one."""
        environments = self.gateway.environments
        if not environment_id or environment_id == self.environment_id:
            attached = environments.get(self.environment_id)
            self.require_work()
            return attached
        for actor in self.actors:
            environments.reach(actor, environment_id, needed)
        return environments.get(environment_id)

    @property
    def default_id(self) -> str:
        """The default environment of the chat's maker, or else of whoever asked."""
        session = self.gateway.sessions.find(self.session_key or "")
        maker = self.gateway.people.get((session and session.maker_id) or "")
        return self.gateway.environments.default_of((maker or self.requester).id)

    def require_choice(self) -> None:
        """Only those who manage a chat choose where it works."""
        for actor in self.actors:
            self.gateway.access.require_chat(actor, self.session_key, Right.MANAGE)

    def attach(self, environment_id: str) -> None:
        assert self.session_key
        if environment_id != self.environment_id:
            self.require_choice()
            self.gateway.sharing.attach(self.session_key, environment_id, self.requester.id)

    def require(self, scope: Scope = Scope.WRITE) -> None:
        """They must have held it when they asked, and hold it still."""
        if scope not in (actor := self.actor).scopes:
            raise ToolError(
                Code.DENIED, f"This needs the {scope} scope, which the person who asked lacks."
            )
        self.gateway.access.require_chat(actor, self.session_key, Right.USE)

    def require_sight(self) -> None:
        if not self.sees_images:
            raise Unavailable(
                "This model takes only text, so it cannot look at a picture.",
                "Tell the person. get_active_app_context reads the text in a window.",
            )

    def require_work(self) -> None:
        """In the attached environment, which a chat may have ceased to lend."""
        self.require()
        access, key = self.gateway.access, self.session_key or ""
        for actor in self.actors:
            # The messages of someone who has left the chat are no longer heard.
            if Scope.WRITE in actor.scopes and access.to_chat(actor, key) >= Right.USE:
                access.require_work_in(actor, self.environment_id)

    def screen_target(self, user: str | None, needs: Scope) -> Requester:
        if not self.party:
            raise no_target()
        people, connections = self.gateway.people, self.gateway.connections
        return self.party.target(user, needs, people.get, lambda each: bool(connections.get(each)))

    def whose_secrets(self) -> str:
        if self.party and len(self.party.participants) > 1:
            raise ToolError(
                Code.DENIED,
                "Several people have written in this turn, so nobody's secrets are used.",
                "The secret's owner can ask again in a turn of their own.",
            )
        return self.requester.id

    @asynccontextmanager
    async def toolset(self) -> AsyncIterator[Toolset]:
        self.require()
        client = self.reach(None).client(self.conversation)
        client.whose_secrets = self.whose_secrets
        hidden = self.gateway.access.hidden_routines(*self.actors)
        async with open_toolset(client, self.gateway.settings(), self.approval_policy) as toolset:
            yield replace(
                toolset,
                person=self.requester.name,
                standing_instructions=self.gateway.instructions.for_agent(self.requester),
                hidden_routines=hidden,
            )

    def _now(self, requester: Requester) -> Actor:
        return self.gateway.people.actor(requester.id, requester.scopes)

    async def _approve(self, request: ApprovalRequest) -> Decision | None:
        gateway, key = self.gateway, self.session_key
        may_answer = gateway.sharing.answerers(key, self.requester.id)
        run = gateway.turns.running(key) if self.party and key else None
        if run and (names := gateway.approvals.who_is_there(may_answer, self.program)):
            gateway.turns.note_delay(run, f"Waiting for {' or '.join(names)} to approve this.")
        try:
            return await gateway.approvals.ask(request, key, may_answer, self.program)
        finally:
            if run:
                gateway.turns.note_delay(run, None)
