"""The heads of HTTP/1 messages. Bodies and WebSocket frames pass a portal as plain bytes."""

import asyncio
import string
from abc import ABC, abstractmethod
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote_from_bytes

import h11

Fields = list[tuple[str, str]]
UNREADABLE = (h11.RemoteProtocolError, EOFError, asyncio.LimitOverrunError)
"""What reading a head raises."""

# h11 reads a response only after a request, and a 101 only after one for an upgrade.
_ANY_REQUEST = h11.Request(method="GET", target="/", headers=[("Host", "app"), ("Upgrade", "any")])


@dataclass
class Head(ABC):
    """Not written by h11, which would change the version and framing that the body still has."""

    fields: Fields
    version: str

    @property
    @abstractmethod
    def first_line(self) -> str: ...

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


@dataclass
class RequestHead(Head):
    method: str
    target: str

    @property
    def first_line(self) -> str:
        return f"{self.method} {self.target} HTTP/{self.version}"


@dataclass
class ResponseHead(Head):
    status: int
    reason: str

    @property
    def first_line(self) -> str:
        return f"HTTP/{self.version} {self.status} {self.reason}"


async def read_request(reader: asyncio.StreamReader) -> RequestHead:
    line, end, rest = (await reader.readuntil(b"\r\n\r\n")).partition(b"\r\n")
    # curl sends a query's letters as they are typed, and h11 takes only ASCII there.
    line = quote_from_bytes(line, safe=f"{string.punctuation} \r\n").encode()
    request = _parse(h11.Connection(h11.SERVER), line + end + rest)
    assert isinstance(request, h11.Request)
    method, target = request.method.decode(), request.target.decode()
    return RequestHead(_fields(request), request.http_version.decode(), method, target)


async def read_response(reader: asyncio.StreamReader) -> ResponseHead:
    parser = h11.Connection(h11.CLIENT)
    parser.send(_ANY_REQUEST)
    response = _parse(parser, await reader.readuntil(b"\r\n\r\n"))
    assert isinstance(response, h11.Response | h11.InformationalResponse)
    version, reason = response.http_version.decode(), response.reason.decode("latin-1")
    return ResponseHead(_fields(response), version, response.status_code, reason)


def _parse(parser: h11.Connection, head: bytes) -> object:
    parser.receive_data(head)
    event = parser.next_event()
    if parser.trailing_data[0]:
        raise h11.RemoteProtocolError("bare line feeds end the head early")
    return event


def _fields(head: h11.Request | h11.Response | h11.InformationalResponse) -> Fields:
    return [(name.decode(), value.decode("latin-1")) for name, value in head.headers.raw_items()]


def own_response(status: int, body: str = "", kind: str = "text/plain", **extra: str) -> bytes:
    fields = {
        "Content-Type": f"{kind}; charset=utf-8",
        "Content-Length": str(len(body.encode())),
        "Cache-Control": "no-store",
        "Referrer-Policy": "no-referrer",
        "Connection": "close",
        **{name.replace("_", "-"): value for name, value in extra.items()},
    }
    head = ResponseHead(list(fields.items()), "1.1", status, HTTPStatus(status).phrase)
    return head.encode() + body.encode()
