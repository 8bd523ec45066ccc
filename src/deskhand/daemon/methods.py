"""What every message to a desktop goes through. It knows of no socket and no platform."""

import sys
from dataclasses import dataclass, replace
from typing import TypeVar, cast

from deskhand.config.settings import Rules
from deskhand.daemon.handlers.table import (
    HANDLERS,
    RUN_WAIT_SECONDS,
    ClientState,
    Incoming,
    Sender,
    Services,
)
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy.guard import Guard
from deskhand.desktop.policy.masking import Password
from deskhand.desktop.read.news import news
from deskhand.desktop.response import Response, Unfinished, as_reply
from deskhand.desktop.sharing.holds import Waiting
from deskhand.errors import ToolError
from deskhand.ipc import messages
from deskhand.ipc.protocol import Call, Message
from deskhand.routines.messages import (
    Played,
    PlayStep,
    PrepareReplay,
    VerifyStep,
)
from deskhand.routines.record.recorder import Recorder

A = TypeVar("A")

# For a window that another holds. Hosts give up on a tool call after about a minute.
_CALL_WAIT_SECONDS = 30
_UNMASKED = (PrepareReplay, PlayStep, VerifyStep)
_TELL_WHAT_WAS_CLOSED = (Call, PlayStep, VerifyStep, messages.RunCommand, messages.CheckCommand)


_NOBODY = Sender()


@dataclass(frozen=True)
class Methods(Services):
    def new_client(self) -> ClientState:
        conversation = Conversation(self.backend.windows(), self.desktop.save_watch)
        conversation.ids.shown = self.desktop.passwords.scrub
        conversation.focus_losses_known = self.backend.focus_losses()
        return ClientState(conversation)

    async def answer(
        self, message: Message[A], client: ClientState, rules: Rules, sender: Sender = _NOBODY
    ) -> A:
        """Every answer and every error leaves through here, and is scrubbed of passwords."""
        if self.desktop.is_confined:
            rules = rules._replace(approved_apps=None)
        passwords = self.desktop.passwords
        # A routine compares and carries the real text.
        passed: set[Password] | None = set() if isinstance(message, _UNMASKED) else None
        guard = Guard(self.backend, rules, passwords, passed)
        seconds = RUN_WAIT_SECONDS if client.conversation.occupant.run else _CALL_WAIT_SECONDS
        waiting = Waiting(seconds, sender.tell)
        context = Context(
            self.desktop,
            client.conversation,
            guard,
            self.backend,
            waiting=waiting,
            ask_secret=sender.ask_secret,
        )
        if client.recording:
            context = replace(context, observer=Recorder(client.recording, context))

        def scrub(text: str) -> str:
            return passwords.scrub(text, passed or ())

        closed = self.refusals.since_now(isinstance(message, _TELL_WHAT_WAS_CLOSED))
        try:
            with self.backend.failures_explained():
                answer = await HANDLERS[type(message)](
                    Incoming(self, client, context, sender), message
                )
        except ToolError as error:
            error.advice = " ".join(filter(None, (error.advice, *await closed())))
            error.cause, error.advice = scrub(error.cause), scrub(error.advice)
            if isinstance(error, Unfinished) and isinstance(message, Call):
                error.parts = [*error.parts, *await news(context, error.parts)]
            if isinstance(error, Unfinished) and error.parts and not passed:
                error.changes = as_reply(Response(error.parts), scrub)
            raise
        finally:
            # No news follows, which would end the step.
            if isinstance(message, PlayStep) or (isinstance(message, Call) and sys.exception()):
                client.conversation.saves.end()
            if passed:
                client.conversation.forget_reads()
        if isinstance(answer, Response) and isinstance(message, Call):
            answer = replace(answer, parts=[*answer.parts, *await news(context, answer.parts)])
        if isinstance(answer, Response) and (notes := await closed()):
            answer = replace(answer, parts=[*answer.parts, *notes])
        elif isinstance(answer, str):
            answer = "\n".join((answer, *await closed()))
        match answer:
            case Response():
                answer = as_reply(answer, scrub)
            case Played() if not answer.values:
                answer = replace(answer, summary=scrub(answer.summary))
            case str():
                answer = scrub(answer)
        return cast(A, answer)
