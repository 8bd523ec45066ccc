"""An open connection to a desktop process, wherever that runs."""

import asyncio
from dataclasses import dataclass

from deskhand.environments.local import Attachment
from deskhand.errors import Code, ToolError
from deskhand.ipc import protocol

_ANSWER_SECONDS = 30


@dataclass(frozen=True)
class Channel:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    greeting: protocol.Greeting

    @classmethod
    async def over(cls, attachment: Attachment) -> "Channel":
        limit = protocol.MAX_FRAME_BYTES
        streams = await asyncio.open_unix_connection(sock=attachment.socket, limit=limit)
        return cls(*streams, attachment.greeting)

    async def begin_stream(self, method: str, **params: object) -> protocol.Frame:
        self.writer.write(protocol.encode({"method": method, "params": params}))
        return await self.answer()

    async def answer(self) -> protocol.Frame:
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return protocol.checked(protocol.decode(await self.reader.readuntil()))
        except (OSError, EOFError):
            raise ToolError(Code.UNAVAILABLE, "The desktop stopped answering.") from None

    def close(self) -> None:
        self.writer.close()
