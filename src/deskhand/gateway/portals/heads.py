"""The heads of HTTP/1 messages. Bodies and WebSocket frames pass a portal as plain bytes."""

import asyncio
from dataclasses import dataclass
from http import HTTPStatus

Fields = list[tuple[str, str]]
BLANKS = " \t"
"""Python's own white space has bytes that end a UTF-8 letter, such as à."""


@dataclass
class Head:
    first_line: str
    fields: Fields

    @classmethod
    async def read(cls, reader: asyncio.StreamReader) -> "Head":
        """Raises ValueError, EOFError or asyncio.LimitOverrunError."""
        first, *lines = (await reader.readuntil(b"\r\n\r\n"))[:-4].decode("latin-1").split("\r\n")
        if any("\n" in line or "\r" in line for line in (first, *lines)):
            raise ValueError("a line break within a line")
        split = (line.split(":", 1) for line in lines)
        return cls(first, [(name, value.strip(BLANKS)) for name, value in split])

    def all(self, name: str) -> list[str]:
        return [value for each, value in self.fields if each.lower() == name]

    def get(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def put(self, name: str, *values: str) -> None:
        """With no value, it removes the field."""
        self.fields = [field for field in self.fields if field[0].lower() != name.lower()]
        self.fields += [(name, value) for value in values if value]

    def encode(self) -> bytes:
        lines = (self.first_line, *(f"{name}: {value}" for name, value in self.fields), "", "")
        return "\r\n".join(lines).encode("latin-1")


def own_response(status: int, body: str = "", kind: str = "text/plain", **extra: str) -> bytes:
    fields = {
        "Content-Type": f"{kind}; charset=utf-8",
        "Content-Length": str(len(body.encode())),
        "Cache-Control": "no-store",
        "Referrer-Policy": "no-referrer",
        "Connection": "close",
        **{name.replace("_", "-"): value for name, value in extra.items()},
    }
    head = Head(f"HTTP/1.1 {status} {HTTPStatus(status).phrase}", list(fields.items()))
    return head.encode() + body.encode()
