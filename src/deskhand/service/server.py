"""Serves tool calls on a desktop's socket. See `deskhand.wire` for the frames."""

import asyncio
import json
import os
import sys
import time
import traceback
from contextlib import suppress

from deskhand import wire
from deskhand.desktop import targeting
from deskhand.desktop.conversation import Conversation, Desktop
from deskhand.errors import Code, ToolError
from deskhand.reply import Reply
from deskhand.settings import DESKTOP_VARIABLES, load_settings
from deskhand.tools import TOOLS
from deskhand.tree.text import brief


class Server:
    def __init__(self, desktop: Desktop) -> None:
        self.client_count = 0
        self.last_client_left = 0.0
        self._desktop = desktop
        self._calls: set[asyncio.Task[None]] = set()
        self._named: dict[str, Conversation] = {}

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """One client. When it leaves, its calls are cancelled."""
        self.client_count += 1
        own: dict[str, Conversation] = {}
        running: dict[int, asyncio.Task[None]] = {}

        async def answer(request: wire.Frame) -> None:
            try:
                outcome = await self._outcome(own, request["method"], request["params"])
            finally:
                del running[request["id"]]
            writer.write(wire.encode({"id": request["id"]} | wire.outcome_frame(outcome)))

        try:
            writer.write(wire.encode({"protocol": wire.PROTOCOL, "pid": os.getpid()}))
            with suppress(ConnectionError, ValueError, KeyError, TypeError):
                while line := await reader.readline():
                    request = json.loads(line)
                    if request["method"] != "cancel":
                        call = running[request["id"]] = asyncio.create_task(answer(request))
                        self._calls.add(call)
                        call.add_done_callback(self._calls.discard)
                    elif task := running.get(request["id"]):
                        task.cancel()
        finally:
            for task in running.values():
                task.cancel()
            writer.close()
            self.client_count -= 1
            self.last_client_left = time.monotonic()

    async def cancel_calls(self) -> None:
        """Returns once each has let go of what it held."""
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)

    async def _outcome(
        self, own: dict[str, Conversation], method: str, params: wire.Frame
    ) -> Reply | ToolError:
        try:
            name = params.get("conversation", "")
            conversations = self._named if name else own
            with self._desktop.backend.failures_explained():
                await self._desktop.backend.refresh_windows()
                if name not in conversations:
                    conversations[name] = Conversation(self._desktop)
                return await self._dispatch(conversations[name], method, params)
        except ToolError as error:
            return error
        except Exception as error:
            # Without the message, which could hold screen text.
            print("".join(traceback.format_tb(error.__traceback__)), type(error), file=sys.stderr)
            return ToolError(
                Code.UNAVAILABLE,
                f"Deskhand itself failed ({type(error).__name__}), so the call may have run in "
                "part. Read the window before you try again.",
            )

    async def _dispatch(self, conversation: Conversation, method: str, params: wire.Frame) -> Reply:
        match method:
            case "call":
                return await _call(conversation, params)
            case "begin_task":
                conversation.preview = targeting.frontmost(conversation.windows())
            case "end_task":
                conversation.preview = None
            case "redact":
                return Reply(self._desktop.secrets.scrub(params["text"]))
            case _:
                raise ToolError(Code.INVALID_ARGUMENT, f"There is no method {brief(method)}.")
        return Reply("")


async def _call(conversation: Conversation, params: wire.Frame) -> Reply:
    tool = TOOLS.get(params["tool"])
    if not tool:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"There is no tool {brief(params['tool'])}. The tools are {', '.join(TOOLS)}.",
        )
    arguments = tool.parse(params["arguments"])
    variables = {k: v for k, v in params["variables"].items() if k in DESKTOP_VARIABLES}
    conversation.settings = load_settings(variables)
    try:
        async with asyncio.timeout(tool.deadline_seconds):
            return await tool.run(conversation, arguments)
    except TimeoutError:
        raise ToolError(
            Code.NOT_RESPONDING,
            f"{tool.name} was stopped after {tool.deadline_seconds:g} s and may have run in part. "
            "Read the window to see how far it got.",
        ) from None
