"""`deskhand mcp`, through the official client."""

import json
import os
from functools import partial

import pytest
from mcp import Client, StdioServerParameters
from support.driver import DESKHAND, element
from support.mcp_driver import mcp_driver, reply_from
from support.model_server import ModelServer, call, finish
from support.waiting import eventually

from deskhand.agent.toolset import ROUTINE
from deskhand.tools import TOOLS

LONG_TEXT = "abcdefghij" * 10_000


def listed(portal, driver):
    return {tool.name: tool for tool in portal.call(driver.mcp.list_tools).tools}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_with_no_model_the_desktop_tools_are_offered(portal, mode):
    with mcp_driver(portal, mode=mode, OPENAI_API_KEY="made-up") as driver:
        tools = listed(portal, driver)
        assert "needs a model" in driver.fails("UNAVAILABLE", "computer_use_task", goal="Do it")
    assert {name: each.input_schema for name, each in tools.items()} == {
        name: each.schema for name, each in (TOOLS | {"routine": ROUTINE}).items()
    }
    read_only = {"list_windows", "read_screen_ax", "wait", "computer_use_screenshot"}
    read_only.add("get_active_app_context")
    for name, tool in tools.items():
        assert tool.annotations.read_only_hint is (name in read_only)
        assert tool.annotations.destructive_hint is (name not in read_only)


def test_all_definitions_together_are_under_12_kb(portal):
    with mcp_driver(portal, DESKHAND_MODEL="openai:any") as driver:
        tools = listed(portal, driver)
    assert list(tools) == [*TOOLS, "routine", "computer_use_task"]
    definitions = [each.model_dump(by_alias=True, exclude_none=True) for each in tools.values()]
    assert len(json.dumps(definitions).encode()) < 12_000


def test_a_connection_is_one_conversation(portal):
    with mcp_driver(portal) as driver, mcp_driver(portal) as stranger:
        agree = element(driver.open("gtk3-form"), "Agree")
        stranger.open("key-counter")
        assert "GTK3 Form" in driver.read()
        assert "Key Counter" in stranger.read()
        driver.do("click", agree)
        assert driver.state("gtk3-form")["agree"] is True
        screenshot = driver.send("computer_use_screenshot", {})
        assert screenshot.image.startswith(b"\x89PNG")
        assert "GTK3 Form" in screenshot.text
        assert "open_app takes bundleId" in driver.fails("INVALID_ARGUMENT", "open_app")
        assert "no tool" in driver.fails("INVALID_ARGUMENT", "fly")


def test_tools_are_listed_during_set_up_and_calls_wait_for_its_end(portal, tmp_path):
    os.mkfifo(pipe := tmp_path / "set-up")
    line = f"DESKHAND_SETUP_PIPE=3 exec {DESKHAND} mcp 3<{pipe}"
    server = StdioServerParameters(command="sh", args=["-c", line], env=dict(os.environ))
    with pipe.open("r+b", 0) as setup, portal.wrap_async_context_manager(Client(server)) as client:
        waiting = portal.start_task_soon(client.call_tool, "routine")
        assert portal.call(client.list_tools).tools
        assert not waiting.done()
        setup.close()
        assert "calculate-and-note" in reply_from(waiting.result()).text


def test_a_task_reports_progress(portal):
    def model():
        form = yield call("open_app", bundleId="gtk3-form")
        yield call("perform", elementID=element(form, "Agree"))
        yield finish("Ticked.")

    progress = {}

    async def note(count, _total, message):
        progress[count] = message

    with ModelServer(model()) as server, mcp_driver(portal, **server.variables) as driver:
        call_tool = partial(driver.mcp.call_tool, progress_callback=note)
        reply = reply_from(portal.call(call_tool, "computer_use_task", {"goal": "Agree"}))
        eventually(lambda: 'Clicked checkbox "Agree"' in progress.values())
        assert driver.state("gtk3-form")["agree"] is True
    assert reply.text.startswith("Achieved: Ticked.\nWindows left open:\n  gtk3-form ")
    assert list(progress) == list(range(1, len(progress) + 1))
    steps = [each for each in progress.values() if each != "Still running"]
    assert steps[1:] == ['Clicked checkbox "Agree"']


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("perform", {"action": "type", "text": LONG_TEXT}), ("computer_use_task", {"goal": "Type"})],
    ids=["call", "task"],
)
def test_cancelling_stops_the_input(portal, tool, arguments):
    def model():
        yield call("perform", action="type", text=LONG_TEXT)

    with ModelServer(model()) as server, mcp_driver(portal, **server.variables) as driver:

        def keys():
            return [each["down"]["key"] for each in driver.journal("key-counter") if "down" in each]

        driver.open("key-counter")
        running = portal.start_task_soon(driver.mcp.call_tool, tool, arguments)
        eventually(keys, seconds=90)
        running.cancel()
        driver.do("type", text="0")
        eventually(lambda: "0" in keys())
        *typed, last = keys()
    assert last == "0"
    assert len(typed) < len(LONG_TEXT)
