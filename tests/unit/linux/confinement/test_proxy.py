"""The relay, on loopback. Its proxy is the test's own, and passes nothing on."""

import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from deskhand.config.addresses import parse_address
from deskhand.ipc.reach import ip_addresses
from deskhand.linux.confinement import proxy
from deskhand.linux.confinement.rules import Reach

NAMES = {
    "shop.example": ["11.0.0.2"],
    "inside.example": ["10.0.0.1"],
    "both.example": ["11.0.0.2", "10.0.0.1"],
    "six.example": ["11.0.0.2", "fd00::1"],
}


@pytest.fixture(autouse=True)
def no_name_server(monkeypatch):
    def look_up(name):
        try:
            return [socket.inet_ntoa(socket.inet_aton(name))]
        except OSError:
            return ip_addresses(name) if name == "localhost" else NAMES.get(name, [])

    monkeypatch.setattr(proxy, "ip_addresses", look_up)


@asynccontextmanager
async def relay(*opened):
    """Gives a way to connect to it."""

    async def agree(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        writer.close()

    async def connect():
        reader, writer = await asyncio.open_connection(*near.sockets[0].getsockname())
        stack.callback(writer.close)
        return reader, writer

    async with AsyncExitStack() as stack:
        far = await asyncio.start_server(agree, "127.0.0.1", 0)
        stack.callback(far.close)
        url = f"http://127.0.0.1:{far.sockets[0].getsockname()[1]}"
        rule = Reach(frozenset(map(parse_address, opened)), has_proxy=True)
        served = proxy.ProxyRelay(url, rule.judge, lambda _: None)
        near = await asyncio.start_server(served.visit, "127.0.0.1", 0)
        stack.callback(near.close)
        yield connect


async def status_of(connect, target):
    reader, writer = await connect()
    writer.write(f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n\r\n".encode())
    return int((await reader.readline())[9:12])


@pytest.mark.parametrize(
    ("status", "hosts"),
    [
        (200, "shop.example unknown.example 11.0.0.2 3com.example"),
        (403, "inside.example both.example six.example localhost db db.internal. 10.0.0.1"),
        # We would read the first as 8.0.0.1, and some proxies as 10.0.0.1.
        (400, "010.0.0.1 0127.0.0.1 11.2 0xb000002 10.0.0.1. [::ffff:010.0.0.1]"),
    ],
)
def test_only_what_is_public_goes_to_the_proxy(status, hosts):
    async def statuses():
        async with relay() as connect:
            return {host: await status_of(connect, f"{host}:443") for host in hosts.split()}

    assert asyncio.run(statuses()) == dict.fromkeys(hosts.split(), status)


def test_a_private_name_that_only_the_proxy_knows_can_be_opened():
    async def statuses():
        async with relay("wiki.corp:443", "inside.example") as connect:
            tried = ("wiki.corp:443", "wiki.corp:22", "mail.corp:443", "inside.example:443")
            return [await status_of(connect, each) for each in tried]

    assert asyncio.run(statuses()) == [200, 403, 403, 403]


def test_a_desktop_cannot_use_up_its_keepers_descriptors(monkeypatch):
    monkeypatch.setattr(proxy, "_MOST_CONNECTIONS", 2)

    async def overfill():
        async with relay() as connect:
            (reader, writer), _ = await connect(), await connect()
            refused, _ = await connect()
            assert b" 503 " in await refused.readline()
            writer.write_eof()
            await reader.read()
            assert await status_of(connect, "shop.example:443") == 200

    asyncio.run(asyncio.wait_for(overfill(), 10))
