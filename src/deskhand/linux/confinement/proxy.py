"""The keeper's relay to the person's proxy. It holds the credential, and judges each request.

A connection carries one request, written afresh, so that no second one can follow unjudged.
"""

import asyncio
import base64
import re
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from urllib.parse import unquote_to_bytes, urlsplit

import h11

from deskhand.config.addresses import Address, address_of, parse_proxy
from deskhand.ipc import relay
from deskhand.ipc.reach import ClosedAddress, Reachability, ip_addresses, is_name

_LIKE_AN_IP_ADDRESS = re.compile(r".*:.*|(.*\.)?(\d+|0x[\da-f]*)\.*")
_OF_ONE_HOP = (b"host", b"connection", b"proxy-connection", b"proxy-authorization")
_CONNECT_SECONDS = 30
# Each takes two of the keeper's 1,024 descriptors. With none left, it could judge nothing.
_MOST_CONNECTIONS = 256


class _Refusal(Exception):
    """A status, and why."""


class ProxyRelay:
    def __init__(
        self,
        url: str,
        judge: Callable[[str, int], Reachability],
        tell_refused: Callable[[tuple[Address, Reachability]], None],
    ) -> None:
        self._address, parts = parse_proxy(url)
        self._is_tls = parts.scheme == "https"
        self._credential = []
        if parts.username is not None:
            pair = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
            self._credential = [(b"proxy-authorization", b"Basic " + base64.b64encode(pair))]
        self._judge = judge
        self._tell_refused = tell_refused
        self._connections = 0

    def serve(self, listener: socket.socket) -> None:
        async def forever() -> None:
            await (await asyncio.start_server(self.visit, sock=listener)).serve_forever()

        asyncio.run(forever())

    async def visit(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with (
            closing(writer),
            suppress(OSError, EOFError, ValueError, h11.ProtocolError, asyncio.LimitOverrunError),
        ):
            self._connections += 1
            try:
                if self._connections > _MOST_CONNECTIONS:
                    raise _Refusal(503, "The desktop has too many connections to its proxy.")
                await self._pass_on((reader, writer))
            except _Refusal as refusal:
                status, why = refusal.args
                head = f"HTTP/1.1 {status} Refused\r\nContent-Type: text/plain\r\nConnection: close"
                writer.write(f"{head}\r\n\r\n{why}\n".encode())
            finally:
                self._connections -= 1

    async def _pass_on(self, client: relay.Stream) -> None:
        incoming, outgoing = h11.Connection(h11.SERVER), h11.Connection(h11.CLIENT)
        incoming.receive_data(await client[0].readuntil(b"\r\n\r\n"))
        if not isinstance(request := incoming.next_event(), h11.Request):
            return
        is_tunnel = request.method == b"CONNECT"
        url = "http://" * is_tunnel + request.target.decode()
        address = address_of(url)
        # The answer to TRACE would repeat the credential.
        if not (address and _is_plain(address.host)) or request.method.upper() == b"TRACE":
            raise _Refusal(400, "That is no request for a proxy.")
        direct = await self._opened_host(address)
        server = await self._connect(Address(direct, address.port) if direct else None)
        with closing(server[1]):
            parts, host = urlsplit(url), str(address).removesuffix("" if is_tunnel else ":80")
            path = (parts.path or "/") + f"?{parts.query}" * bool(parts.query)
            target = host if is_tunnel else path if direct else f"{parts.scheme}://{host}{path}"
            headers = [(b"host", host.encode()), *(() if direct else self._credential)]
            if not is_tunnel:
                headers += [each for each in request.headers if each[0] not in _OF_ONE_HOP]
                headers += [(b"connection", b"close")]
            if not (is_tunnel and direct):
                head = h11.Request(method=request.method, target=target, headers=headers)
                server[1].write(outgoing.send(head))
            if is_tunnel:
                if not direct:
                    await _answer_head(server[0], must_succeed=True)
                client[1].write(b"HTTP/1.1 200 Connected\r\n\r\n")
                await relay.splice(client, server)
                return
            sending = asyncio.create_task(_send_body(client[0], incoming, server[1], outgoing))
            try:
                client[1].write(await _answer_head(server[0], must_succeed=False))
                await relay.pour(server[0], client[1])
            finally:
                sending.cancel()

    async def _opened_host(self, address: Address) -> str | None:
        """What the person opened is reached directly. None sends it to the proxy."""
        hosts = await asyncio.to_thread(ip_addresses, address.host) or [address.host]
        judged = {self._judge(host, address.port): host for host in reversed(hosts)}
        if Reachability.OPEN in judged:
            return judged[Reachability.OPEN]
        if access := next((each for each in judged if each is not Reachability.BY_PROXY), None):
            self._tell_refused((address, access))
            raise _Refusal(403, ClosedAddress(address, access).refusal.sentences)
        return None

    async def _connect(self, direct: Address | None) -> relay.Stream:
        host, port = direct or self._address
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                return await asyncio.open_connection(host, port, ssl=self._is_tls and not direct)
        except OSError as error:
            whom = direct or f"The proxy {self._address}"
            raise _Refusal(502, f"{whom} cannot be reached: {error or 'no answer'}.") from None


def _is_plain(host: str) -> bool:
    """The proxy may read anything else, such as a percent sign or 010.0.0.1, otherwise than we."""
    if is_name(host) and _LIKE_AN_IP_ADDRESS.fullmatch(host):
        return False
    return bool(re.fullmatch(r"[\w.:-]{1,254}", host, re.ASCII))


async def _answer_head(server: asyncio.StreamReader, must_succeed: bool) -> bytes:
    head = await server.readuntil(b"\r\n\r\n")
    status = int(head[9:12])
    if status == 407:
        raise _Refusal(502, "The proxy wants a credential other than the proxy setting's.")
    if must_succeed and status // 100 != 2:
        raise _Refusal(502, f"The proxy answered {status}.")
    return head


async def _send_body(
    reader: asyncio.StreamReader,
    incoming: h11.Connection,
    writer: asyncio.StreamWriter,
    outgoing: h11.Connection,
) -> None:
    try:
        while incoming.their_state is h11.SEND_BODY:
            event = incoming.next_event()
            if isinstance(event, h11.Data | h11.EndOfMessage):
                writer.write(outgoing.send(event))
                await writer.drain()
            else:
                incoming.receive_data(await reader.read(relay.CHUNK_BYTES))
    except (OSError, h11.ProtocolError):
        writer.close()
