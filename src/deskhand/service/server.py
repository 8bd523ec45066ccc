"""Serves tool calls on a desktop's socket. See `deskhand.wire` for the frames."""

import asyncio
import time
from contextlib import nullcontext, suppress

from deskhand import logs, wire
from deskhand.desktop.conversation import Conversation
from deskhand.errors import Code, ToolError
from deskhand.relay import Stream
from deskhand.service.premises import Premises
from deskhand.service.requests import CALLABLE, METHODS, Request
from deskhand.service.streams import STREAMS
from deskhand.tree.text import brief

_MOST_NAMED = 256


class Server:
    def __init__(self, premises: Premises) -> None:
        self.client_count = 0
        self.last_client_left = 0.0
        self._premises = premises
        self._desktop = premises.desktop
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
                running.pop(request["id"], None)
            writer.write(wire.encode({"id": request["id"]} | outcome))

        try:
            writer.write(wire.encode(self._premises.greeting))
            with suppress(
                OSError, EOFError, ValueError, KeyError, TypeError, asyncio.CancelledError
            ):
                while line := await reader.readline():
                    request = wire.request_from(line)
                    if request["method"] in STREAMS:
                        return await self._stream(request, (reader, writer))
                    if request["method"] != "cancel":
                        call = running[request["id"]] = asyncio.create_task(answer(request))
                        self._calls.add(call)
                        call.add_done_callback(self._calls.discard)
                    elif task := running.get(request["id"]):
                        task.cancel()
        except ToolError as error:
            writer.write(wire.encode(wire.error_frame(error)))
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

    async def _stream(self, request: wire.Frame, client: Stream) -> None:
        def accept(answer: wire.Frame) -> Stream:
            client[1].write(wire.encode(answer))
            return client

        try:
            await STREAMS[request["method"]](self._premises, request["params"], accept)
        except ToolError as error:
            accept(wire.error_frame(error))

    async def _outcome(
        self, own: dict[str, Conversation], method: str, params: wire.Frame
    ) -> wire.Frame:
        try:
            if method not in METHODS:
                raise ToolError(Code.INVALID_ARGUMENT, f"There is no method {brief(method)}.")
            tool = params.get("tool")
            logged = logs.tool_call(tool) if tool in CALLABLE else nullcontext()
            with logged, self._desktop.backend.failures_explained():
                await self._desktop.backend.refresh_windows()
                conversation = self._conversation(own, params.pop("conversation", ""))
                return await METHODS[method](Request(self._premises, conversation, params))
        except ToolError as error:
            return wire.error_frame(error)
        except Exception as error:
            logs.unexpected(error)
            return wire.error_frame(
                ToolError(
                    Code.UNAVAILABLE,
                    f"Deskhand itself failed ({type(error).__name__}), so the call may have run in "
                    "part. Read the window before you try again.",
                )
            )

    def _conversation(self, own: dict[str, Conversation], name: str) -> Conversation:
        conversations = self._named if name else own
        is_known = name in conversations
        conversations[name] = conversations.pop(name) if is_known else Conversation(self._desktop)
        if len(conversations) > _MOST_NAMED:
            del conversations[next(iter(conversations))]  # The one unused for longest.
        return conversations[name]
