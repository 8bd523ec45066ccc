"""A long task's requests stay bounded, and never hold changes with no way to their base."""

import json
import re
from itertools import pairwise

import pytest
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from support.driver import element
from support.model_server import Failure, Raw, call, finish, say, script
from support.tasks import play

from deskhand import Stop
from deskhand.agent.model.turn import BUDGET, Result, Turn
from deskhand.agent.task.history import History

pytestmark = pytest.mark.usefixtures("shared_desktop")

TOO_LONG = Failure(400, "maximum context length is 8192 tokens", code="context_length_exceeded")
FULL = {
    "llama.cpp": {
        "code": 400,
        "message": "request (9001 tokens) exceeds the available context size (8192 tokens)",
        "type": "exceed_context_size_error",
    },
    "LM Studio 0.3": "Trying to keep the first 9001 tokens when context the overflows. However, "
    "the model is loaded with context length of only 8192 tokens, which is not enough. Try to "
    "load the model with a larger context length, or provide a shorter input",
    "LM Studio 0.4": "Cannot truncate prompt with n_keep (9001) >= n_ctx (8192)",
    "OpenRouter": {"code": 400, "message": "This endpoint's maximum context length is 8192 tokens"},
    "behind OpenRouter": {
        "code": 400,
        "message": "Provider returned error",
        "metadata": {"raw": '{"error": {"message": "prompt is too long: 9001 tokens > 8192"}}'},
    },
}


@pytest.mark.slow
def test_a_long_task_keeps_its_goal_notes_guidance_and_a_whole_read():
    async def ask(_):
        return "Use the teal one."

    def model():
        yield call("open_app", bundleId="calculator")
        yield say("Note: the code is 4711.") + call("ask_person", question="Which?")
        form = yield call("open_app", bundleId="gtk3-form")
        for number in range(14):
            text = f"{number} " + "word " * 20
            yield call("perform", action="fill", elementID=element(form, "Name"), text=text)
            yield call("computer_use_screenshot")
        yield finish()

    outcome, _, requests = play(model(), goal="Fill in the form.", ask=ask)
    assert outcome.achieved
    histories = [each.body["messages"] for each in requests]
    assert max(json.dumps(each).count("data:image/png") for each in histories) <= 6
    # All other requests only add to the one before, so that a prompt cache serves them.
    cut = [later for earlier, later in pairwise(histories) if later[: len(earlier)] != earlier]
    assert 2 <= len(cut) <= 3
    for messages in cut:
        sent = json.dumps(messages)
        assert messages[1] == histories[0][1]
        assert messages[1]["content"].endswith("</desktop>\nFill in the form.")
        for kept in ("4711", "Use the teal one.", "<appGuidance>", "Earlier replies were dropped"):
            assert kept in sent
        assert "Primary menu" not in sent
        assert re.search(r"as it stands now:\\+n<activeAppContext>.*@Reveal", sent)


def test_the_history_is_bounded_however_long_the_task():
    history = History("Instructions", "Goal")
    sizes = []
    for number in range(1000):
        tool_call = ToolCallPart("perform", {"text": "x" * 500}, f"call_{number}")
        result = Result(tool_call, "line\n" * 2000, summary=f"Step {number}")
        history.turns.append(Turn(ModelResponse([TextPart("note " * 50), tool_call]), [result]))
        history.drop_old_turns()
        parts = [part for message in history.messages() for part in message.parts]
        sizes.append(sum(len(str(getattr(part, "content", None) or part.args)) for part in parts))
    assert BUDGET // 2 < max(sizes) < BUDGET + 10_000


def test_one_turn_cannot_flood_the_context():
    def model():
        yield call("open_app", bundleId="gtk3-form")
        replies = yield sum([call("computer_use_screenshot")] * 9, say(""))
        assert replies.count("Not run: this turn's replies are long enough") == 6
        yield finish()

    outcome, _, _ = play(model())
    assert (outcome.achieved, outcome.steps) == (True, 4)


@pytest.mark.parametrize("server", FULL)
def test_each_servers_full_context_shortens_the_history(server):
    waits = [call("wait", milliseconds=number) for number in range(6)]
    refusal = Raw(json.dumps({"error": FULL[server]}), status=400)
    outcome, _, requests = play(script(*waits, refusal, call("list_windows"), finish()))
    assert outcome.achieved, outcome.text
    assert len(requests[7].body["messages"]) < len(requests[6].body["messages"])


def test_a_full_context_is_shortened_until_nothing_can_go():
    def model():
        for milliseconds in range(6):
            yield call("wait", milliseconds=milliseconds)
        while True:
            yield TOO_LONG

    outcome, progress, requests = play(model())
    assert len(requests[7].body["messages"]) < len(requests[6].body["messages"])
    assert "context is full" in progress[-1]
    assert outcome.stop is Stop.MODEL_FAILED
    assert "8192 tokens" in outcome.summary
