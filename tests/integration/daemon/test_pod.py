"""A pod's own program, started from its manifest, and reached through a relay that records."""

import asyncio
import os
import random
import subprocess
import sys
from contextlib import aclosing, closing, suppress

import pytest

from deskhand.environments.kubernetes import manifests
from deskhand.environments.kubernetes.identity import Identity
from deskhand.environments.kubernetes.options import PodOptions
from deskhand.environments.kubernetes.provider import open_channel
from deskhand.ipc import pod_link, relay
from deskhand.ipc.client import DesktopClient
from deskhand.ipc.messages import Download, OpenPort, OpenScreen, RunCommand

IDENTITY = Identity(b"a Gateway")


def free_address():
    return "127." + ".".join(str(random.randint(1, 254)) for _ in range(3))


@pytest.fixture
def pod(deskhand_home, tmp_path):
    """Its address, and the two ends' keys."""
    manifest = manifests.pod("main", IDENTITY, PodOptions(image="none"), 60)
    (container,) = manifest["spec"]["containers"]
    variables = {each["name"]: each.get("value", free_address()) for each in container["env"]}
    (tmp_path / "cause").touch()
    sandbox = "bwrap --unshare-user --unshare-pid --as-pid-1 --die-with-parent --uid 1000"
    command = f"{sandbox} --bind / / --proc /proc --dev /dev".split()
    command += ["--bind", tmp_path / "cause", "/dev/termination-log"]
    command += [sys.executable, *container["command"][1:]]
    with subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE) as process:
        process.stdout.readline()  # Its first step comes once it listens.
        yield (
            variables["POD_IP"],
            IDENTITY.link(manifest["metadata"]["annotations"][manifests.NONCE]),
        )
        process.kill()


def test_the_link_carries_everything_and_shows_nothing(pod):
    address, keys = pod
    recorded, way_in = bytearray(), free_address()

    async def record(reader, writer):
        with closing(writer), suppress(OSError):
            while data := await reader.read(relay.CHUNK_BYTES):
                recorded.extend(data)
                writer.write(data)
                await writer.drain()

    async def pass_on(reader, writer):
        theirs = await asyncio.open_connection(address, pod_link.PORT)
        await asyncio.gather(record(reader, theirs[1]), record(theirs[0], writer))

    def connect(keys=keys.gateway):
        return open_channel("main", pod_link.Dialler(way_in, keys))

    async def work(client):
        async def shell(line):
            return await client.request(RunCommand(line, 30))

        assert "made-up-password" in await shell("echo made-up-password")
        readable = await shell("cat /proc/[0-9]*/{environ,cmdline} 2>/dev/null | grep -ac TE.KE[Y]")
        assert readable == "Exit status 1.\n0"
        assert await connect(keys.gateway._replace(own=keys.pod.own)) is None

        with closing(await connect()) as screen:
            await screen.begin_stream(OpenScreen(control=False))
            assert (await screen.reader.readline()).startswith(b"RFB 003")
        await shell("yes made-up-line | head -n 400000 >big")
        with closing(await connect()) as download:
            await download.begin_stream(Download("big"))
            assert await download.reader.read() == b"made-up-line\n" * 400_000

        heard = asyncio.Future()

        async def app(reader, writer):
            with closing(writer):
                heard.set_result(await reader.read())

        async with await asyncio.start_server(app, "127.0.0.1") as server:
            portal, request = await connect(), asyncio.StreamReader()
            await portal.begin_stream(OpenPort(server.sockets[0].getsockname()[1]))
            request.feed_data(b"made-up-request")
            request.feed_eof()
            await relay.pour(request, portal.writer)
            assert await heard == b"made-up-request"

    async def main():
        async with (
            await asyncio.start_server(pass_on, way_in, pod_link.PORT),
            aclosing(DesktopClient("main", connect, why_stopped=None)) as client,
        ):
            await work(client)

    asyncio.run(main())

    assert len(recorded) > 5_000_000
    for plain in (b"made-up", b"RFB 003", b"workspace", b"RunCommand"):
        assert plain not in recorded
