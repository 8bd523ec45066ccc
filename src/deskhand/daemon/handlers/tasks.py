"""Tool calls, and what a task asks around them."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from deskhand.daemon.handlers.table import RUN_WAIT_SECONDS, Incoming, handler, working
from deskhand.desktop import focus_loss, surroundings
from deskhand.desktop.policy.masking import Password, mask_said
from deskhand.desktop.response import Response
from deskhand.desktop.sharing.holds import Waiting
from deskhand.desktop.sharing.occupant import Occupant
from deskhand.desktop.target import frontmost
from deskhand.errors import Code, ToolError
from deskhand.ipc import messages
from deskhand.ipc.protocol import Call
from deskhand.ipc.surroundings import Leftovers, LookAround, SumUp, Whereabouts
from deskhand.text import brief
from deskhand.tools import TOOLS

_HANDBACK_SECONDS = 300


@handler
async def _call(request: Incoming, message: Call) -> Response:
    if not (tool := TOOLS.get(message.tool)):
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"There is no tool {brief(message.tool)}.",
            f"The tools are {', '.join(TOOLS)}.",
        )
    waiting = request.context.waiting
    waiting = replace(waiting, seconds=min(waiting.seconds, tool.deadline_seconds / 2))
    context = replace(request.context, waiting=waiting)
    async with working(request, tool.name, tool.deadline_seconds, not tool.read_only):
        response = await tool.run(context, tool.parse(message.arguments))
        focus_loss.check(context, "The call ran.", response.parts)
        return response


@handler
async def _begin_task(request: Incoming, message: messages.BeginTask) -> None:
    context, client, conversation = request.context, request.client, request.context.conversation
    # Several commands may name one conversation, which has one target and one replay.
    turn, waiting = Occupant(message.name), Waiting(RUN_WAIT_SECONDS, request.sender.tell)
    async with context.desktop.holds.turn(turn, conversation, "this conversation", waiting):
        client.turn, client.runner = turn, request.sender.connection
    conversation.occupant.run = message.name
    conversation.focus.clear()
    conversation.preview = frontmost(context.windows())
    conversation.guided.clear()  # Each task's model starts with an empty history.
    conversation.takeovers_known = context.desktop.takeover.count
    conversation.focus_losses_known = context.apps.focus_losses()


@handler
async def _check_focus(request: Incoming, message: messages.CheckFocus) -> None:
    focus_loss.check(request.context)


@handler
async def _look_around(request: Incoming, message: LookAround) -> Whereabouts:
    return surroundings.look_around(request.context, message.begins_task)


@handler
async def _sum_up(request: Incoming, message: SumUp) -> Leftovers:
    return await surroundings.sum_up(request.context, message.verdict, message.files)


@handler
async def _end_task(request: Incoming, message: messages.EndTask) -> None:
    request.services.end_run(request.client, request.sender.connection)


@handler
async def _await_handback(request: Incoming, message: messages.AwaitHandback) -> bool:
    conversation, takeover = request.context.conversation, request.context.desktop.takeover
    with suppress(TimeoutError):
        await asyncio.wait_for(takeover.handed_back.wait(), _HANDBACK_SECONDS)
    if conversation.takeovers_known is not None:
        conversation.takeovers_known = takeover.count
    return takeover.handed_back.is_set()


@handler
async def _redact(request: Incoming, message: messages.Redact) -> str:
    passwords = [Password(each) for each in _entered(request)]
    return mask_said(message.text, passwords, message.gave_them)


@handler
async def _list_passwords(request: Incoming, message: messages.ListPasswords) -> list[str]:
    return _entered(request)


def _entered(request: Incoming) -> list[str]:
    return list(request.context.desktop.passwords.entered_by(request.context.conversation.occupant))
