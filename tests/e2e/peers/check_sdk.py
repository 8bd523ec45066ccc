"""The MCP TypeScript SDK, which gives a call up after 60 s."""

import json
import subprocess
from pathlib import Path

import pytest
from support.driver import DESKHAND


def replies(server, *calls, **options):
    script = Path(__file__).with_name("sdk_client.mjs")
    job = json.dumps(server | options | {"calls": calls})
    return json.loads(subprocess.check_output(["node", script, job]))


@pytest.fixture(params=["stdio", "http"])
def server(request, model, serve):
    """Its model takes over a minute for a task."""

    def answer(asked):
        if "Waited" in asked.latest:
            asked.finish("Rested.")
        else:
            asked.call("wait", milliseconds=60_000)

    model.answer_all = answer
    if request.param == "stdio":
        return {"command": DESKHAND, "args": ["mcp", *model.flags]}
    gateway = serve(*model.flags)
    return {"url": f"{gateway.origin}/mcp", "token": gateway.person("owner")["token"]}


TASK = ("computer_use_task", {"goal": "Rest"})


def test_the_longest_wait_is_answered(server):
    (reply,) = replies(server, ("wait", {"milliseconds": 60_000}))
    assert reply.startswith("Waited 50000 ms.")


def test_a_long_task_is_collected_by_wait(server):
    first, second = replies(server, TASK, ("wait", {}))
    assert first.startswith("STILL_RUNNING: ")
    assert second.startswith("Achieved: Rested.")


def test_progress_keeps_a_long_task_alive(server):
    (reply,) = replies(server, TASK, followsProgress=True)
    assert reply.startswith("Achieved: Rested.")
