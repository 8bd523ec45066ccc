"""Long calls, with the minute that clients allow made short."""

import asyncio
from unittest.mock import Mock

import pytest
from mcp import Client

from deskhand import mcp_server
from deskhand.agent import long_calls
from deskhand.config.settings import load_settings
from deskhand.errors import Code, ToolError
from deskhand.reply import Reply


class Desk:
    """Its `routine` ends when the test gives it a reply or an error."""

    def __init__(self):
        self.ending = asyncio.get_running_loop().create_future()
        self.conversation = "first"
        self.server = mcp_server.tool_server(load_settings, self._call, lambda _: self.conversation)

    async def _call(self, _context, name, arguments, _report):
        return await self.ending if name == "routine" else Reply(f"{name} {arguments}")

    async def text(self, name, arguments=None, **options):
        result = await self.client.call_tool(name, arguments, **options)
        assert result.is_error is result.content[0].text.partition(":")[0].isupper()
        return result.content[0].text


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(mcp_server, "_PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(mcp_server, "_HEARTBEAT_SECONDS", 0.01)

    async def run(test):
        desk = Desk()
        # Within one process, only this mode sends real messages.
        async with Client(desk.server, mode="legacy") as desk.client:
            await test(desk)

    return lambda test: asyncio.run(run(test))


def test_a_wait_ends_within_the_minute(run):
    async def test(desk):
        assert "50000" in await desk.text("wait", {"milliseconds": 60_000})
        assert "49000" in await desk.text("wait", {"milliseconds": 49_000})
        assert "INVALID_ARGUMENT" in await desk.text("wait", {"milliseconds": 60_001})

    run(test)


@pytest.mark.parametrize("fails", [False, True])
def test_a_long_call_goes_on_and_its_own_conversation_gets_the_reply_once(run, fails):
    async def test(desk):
        for name in ("routine", "wait"):
            assert (await desk.text(name)).startswith("STILL_RUNNING: routine has not ended")
        if fails:
            desk.ending.set_exception(ToolError(Code.DENIED, "No."))
        else:
            desk.ending.set_result(Reply("Achieved."))
        desk.conversation = "second"
        assert await desk.text("wait") == "wait {}"
        desk.conversation = "first"
        assert await desk.text("scroll") == "scroll {}"
        assert await desk.text("wait") == ("DENIED: No." if fails else "Achieved.")
        assert await desk.text("wait") == "wait {}"

    run(test)


def test_a_call_that_nobody_waits_for_is_stopped(run, monkeypatch):
    monkeypatch.setattr(long_calls, "_KEPT_SECONDS", 0)

    async def test(desk):
        assert "STILL_RUNNING" in await desk.text("routine")
        await asyncio.wait([desk.ending])
        assert desk.ending.cancelled()
        assert (await desk.text("wait")).startswith("NOT_DELIVERED: routine was stopped part-way")
        assert await desk.text("wait") == "wait {}"

    run(test)


def test_a_late_wait_gets_the_reply_of_a_call_that_ended_in_time(monkeypatch):
    async def test():
        calls, loop = long_calls.LongCalls(0), asyncio.get_running_loop()
        monkeypatch.setattr(loop, "call_later", later := Mock(wraps=loop.call_later))
        with pytest.raises(ToolError, match="has not ended"):
            await calls.run(
                "first", "routine", asyncio.wait_for(ending := loop.create_future(), None)
            )
        _, expire, task = later.call_args.args
        ending.set_result(Reply("Achieved."))
        await task
        expire(task)
        assert (await calls.resume("first")).text == "Achieved."

    asyncio.run(test())


def test_a_long_calls_reply_does_not_pass_for_the_text_that_a_wait_asked_for(run):
    async def test(desk):
        assert "STILL_RUNNING" in await desk.text("routine")
        desk.ending.set_result(Reply("Achieved."))
        reply = await desk.text("wait", {"until": "Saved"})
        assert reply.startswith("Your text was not looked for")
        assert reply.endswith("\nAchieved.")

    run(test)


def test_cancelling_the_wait_stops_the_call():
    async def test():
        calls, ending = long_calls.LongCalls(0.01), asyncio.get_running_loop().create_future()
        with pytest.raises(ToolError, match="has not ended"):
            await calls.run("first", "routine", asyncio.wait_for(ending, None))
        waiting = asyncio.create_task(calls.resume("first"))
        asyncio.get_running_loop().call_soon(waiting.cancel)
        await asyncio.wait([ending, waiting])
        assert ending.cancelled()

    asyncio.run(test())


def test_a_client_that_follows_progress_hears_of_a_long_call_until_it_ends(run):
    async def test(desk):
        counts = []

        async def note(count, _total, _message):
            counts.append(count)
            if count == 3:
                desk.ending.set_result(Reply("Achieved."))

        assert await desk.text("routine", progress_callback=note) == "Achieved."
        assert counts[:3] == [1, 2, 3]

    run(test)
