"""Serves tool calls on a desktop's socket. See `deskhand.ipc.protocol` for the frames."""

import asyncio
import time
from contextlib import suppress

from deskhand import logs
from deskhand.config.settings import Rules
from deskhand.daemon.handlers.table import MESSAGES, ClientState, Sender
from deskhand.daemon.state import Daemon
from deskhand.daemon.streams import STREAM_MESSAGES, open_stream
from deskhand.errors import Code, InternalError, ToolError
from deskhand.ipc import protocol, secrets
from deskhand.ipc.messages import ListTerminals, parse
from deskhand.ipc.relay import Stream
from deskhand.ipc.shares import AddShare
from deskhand.ipc.work import ListWork
from deskhand.text import brief

_MOST_NAMED = 256
# Those for the process as a whole belong to no conversation.
_MESSAGES = MESSAGES | {kind.__name__: kind for kind in (AddShare, ListWork, ListTerminals)}


class Server:
    def __init__(self, daemon: Daemon) -> None:
        self.client_count = 0
        self.last_client_left = 0.0
        self._daemon = daemon
        self._calls: set[asyncio.Task[None]] = set()
        self._named: dict[str, ClientState] = {}

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """One client. When it leaves, its calls are cancelled."""
        self.client_count += 1
        own: dict[str, ClientState] = {}
        running: dict[int, asyncio.Task[None]] = {}
        asking: dict[int, asyncio.Queue[protocol.Frame]] = {}

        async def answer(request: protocol.Envelope) -> None:
            def tell(notice: str) -> None:
                writer.write(protocol.encode({"id": request.id, "waiting": notice}))

            async def ask_secret(wanted: secrets.SecretRequest) -> str:
                answers = asking[request.id] = asyncio.Queue()
                writer.write(protocol.encode({"id": request.id, "secret": wanted}))
                return str(protocol.answer_in(await answers.get()))

            try:
                outcome = await self._outcome(own, request, Sender(writer, tell, ask_secret))
            finally:
                running.pop(request.id, None)
                asking.pop(request.id, None)
            writer.write(protocol.encode({"id": request.id} | outcome))

        try:
            writer.write(protocol.encode(self._daemon.greeting))
            with suppress(
                OSError, EOFError, ValueError, KeyError, TypeError, asyncio.CancelledError
            ):
                while line := await reader.readline():
                    request = protocol.request_from(line)
                    if request.method in STREAM_MESSAGES:
                        return await self._stream(request, (reader, writer))
                    if request.method == secrets.METHOD:
                        if answers := asking.pop(request.id, None):
                            answers.put_nowait(request.params)
                    elif request.method != "cancel":
                        call = running[request.id] = asyncio.create_task(answer(request))
                        self._calls.add(call)
                        call.add_done_callback(self._calls.discard)
                    elif task := running.get(request.id):
                        task.cancel()
        except ToolError as error:
            writer.write(protocol.encode(protocol.error_frame(error)))
        finally:
            for task in running.values():
                task.cancel()
            for client in (*own.values(), *self._named.values()):
                self._daemon.methods.end_run(client, writer)
            for client in own.values():
                client.conversation.occupant.has_left = True
            writer.close()
            self.client_count -= 1
            self.last_client_left = time.monotonic()

    async def cancel_calls(self) -> None:
        """Returns once each has let go of what it held."""
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)

    async def _stream(self, request: protocol.Envelope, client: Stream) -> None:
        def accept(answer: object) -> Stream:
            client[1].write(protocol.encode({"answer": answer}))
            return client

        message = parse(STREAM_MESSAGES[request.method], request.params)
        await open_stream(self._daemon, message, accept)

    async def _outcome(
        self, own: dict[str, ClientState], request: protocol.Envelope, sender: Sender
    ) -> protocol.Frame:
        backend = self._daemon.backend
        try:
            if not (kind := _MESSAGES.get(request.method)):
                raise ToolError(
                    Code.INVALID_ARGUMENT, f"There is no method {brief(request.method)}."
                )
            message, rules = parse(kind, request.params), Rules(**request.rules)
            with backend.failures_explained():
                await backend.refresh_windows()
                match message:
                    case AddShare():
                        self._daemon.note_share(message)
                        return {"answer": None}
                    case ListWork():
                        return {"answer": self._daemon.open_work(message)}
                    case ListTerminals():
                        return {"answer": self._daemon.terminals.describe()}
                client = self._client(own, request.conversation)
            return {"answer": await self._daemon.methods.answer(message, client, rules, sender)}
        except ToolError as error:
            return protocol.error_frame(error)
        except Exception as error:
            logs.unexpected(error)
            return protocol.error_frame(
                InternalError(
                    f"Deskhand itself failed ({type(error).__name__}), so the call may have run in "
                    "part.",
                    "Read the window before you try again.",
                )
            )

    def _client(self, own: dict[str, ClientState], name: str) -> ClientState:
        clients = self._named if name else own
        clients[name] = clients.pop(name) if name in clients else self._daemon.methods.new_client()
        if len(clients) > _MOST_NAMED:
            unused_for_longest = clients.pop(next(iter(clients)))
            self._daemon.methods.end_run(unused_for_longest, unused_for_longest.runner)
            unused_for_longest.conversation.occupant.has_left = True
        return clients[name]
