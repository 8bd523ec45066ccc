"""Serves tool calls on a desktop's socket. See `deskhand.ipc.protocol` for the frames."""

import asyncio
import time
from contextlib import nullcontext, suppress

from deskhand import logs
from deskhand.daemon.methods import CALLABLE, METHODS, DesktopRequest
from deskhand.daemon.state import Daemon
from deskhand.daemon.streams import STREAMS
from deskhand.desktop.conversation import Conversation
from deskhand.errors import Code, ToolError
from deskhand.ipc import protocol
from deskhand.ipc.relay import Stream
from deskhand.text import brief

_MOST_NAMED = 256


class Server:
    def __init__(self, daemon: Daemon) -> None:
        self.client_count = 0
        self.last_client_left = 0.0
        self._daemon = daemon
        self._desktop = daemon.desktop
        self._calls: set[asyncio.Task[None]] = set()
        self._named: dict[str, Conversation] = {}

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """One client. When it leaves, its calls are cancelled."""
        self.client_count += 1
        own: dict[str, Conversation] = {}
        running: dict[int, asyncio.Task[None]] = {}

        async def answer(request: protocol.Frame) -> None:
            try:
                outcome = await self._outcome(own, request["method"], request["params"])
            finally:
                running.pop(request["id"], None)
            writer.write(protocol.encode({"id": request["id"]} | outcome))

        try:
            writer.write(protocol.encode(self._daemon.greeting))
            with suppress(
                OSError, EOFError, ValueError, KeyError, TypeError, asyncio.CancelledError
            ):
                while line := await reader.readline():
                    request = protocol.request_from(line)
                    if request["method"] in STREAMS:
                        return await self._stream(request, (reader, writer))
                    if request["method"] != "cancel":
                        call = running[request["id"]] = asyncio.create_task(answer(request))
                        self._calls.add(call)
                        call.add_done_callback(self._calls.discard)
                    elif task := running.get(request["id"]):
                        task.cancel()
        except ToolError as error:
            writer.write(protocol.encode(protocol.error_frame(error)))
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

    async def _stream(self, request: protocol.Frame, client: Stream) -> None:
        def accept(answer: protocol.Frame) -> Stream:
            client[1].write(protocol.encode(answer))
            return client

        try:
            await STREAMS[request["method"]](self._daemon, request["params"], accept)
        except ToolError as error:
            accept(protocol.error_frame(error))

    async def _outcome(
        self, own: dict[str, Conversation], method: str, params: protocol.Frame
    ) -> protocol.Frame:
        try:
            if method not in METHODS:
                raise ToolError(Code.INVALID_ARGUMENT, f"There is no method {brief(method)}.")
            tool = params.get("tool")
            logged = logs.tool_call(tool) if tool in CALLABLE else nullcontext()
            with logged, self._desktop.backend.failures_explained():
                await self._desktop.backend.refresh_windows()
                conversation = self._conversation(own, params.pop("conversation", ""))
                return await METHODS[method](DesktopRequest(self._daemon, conversation, params))
        except ToolError as error:
            return protocol.error_frame(error)
        except Exception as error:
            logs.unexpected(error)
            return protocol.error_frame(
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
