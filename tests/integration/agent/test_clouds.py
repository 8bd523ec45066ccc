"""Providers that pydantic-ai sets up, through their own SDKs, at a stand-in on loopback."""

import asyncio
import json
import re

import httpx2
import pytest
from support.model_server import Answer, Failure, ModelServer, call, finish, say, script
from support.tasks import play, pursue

from deskhand import Stop
from deskhand.agent.chat.events import Used
from deskhand.agent.chat.history import ChatHistory
from deskhand.agent.model import providers
from deskhand.agent.model.request import ModelClient
from deskhand.agent.task.prompt import FINISH
from deskhand.config.settings import load_settings

pytestmark = pytest.mark.usefixtures("shared_desktop")

CLAUDE = "anthropic:claude-sonnet-5-5"
LOOK = call("list_windows")
# The path that each is asked at, and its mark for the cache.
ROUTES = {
    "azure:gpt-6.1-sol": ("/openai/v1/responses", None),
    "azure:gpt-4.1": ("/openai/v1/chat/completions", None),
    "vertex:gemini-3.8-flash": ("/google/models/gemini-3.8-flash:generateContent", None),
    "openrouter:anthropic/claude-sonnet-5.5": ("/api/v1/chat/completions", "cache_control"),
    "deepseek:deepseek-flash": ("/chat/completions", None),
    "ollama:qwen3:8b": ("/v1/chat/completions", None),
    CLAUDE: ("/v1/messages", "cache_control"),
    "openai:gpt-6.1-sol": ("/v1/responses", None),
    "google:gemini-3.8-flash": (":generateContent", None),
}


@pytest.fixture
def stand_in(monkeypatch):
    """Starts a server that gets the requests of every provider."""

    def start(answers):
        server = ModelServer(answers)
        made = providers.http_client

        async def reroute(request):
            request.url = httpx2.URL(server.origin).copy_with(raw_path=request.url.raw_path)

        def http_client(url):
            client = made(url)
            client.event_hooks["request"].append(reroute)
            return client

        monkeypatch.setattr(providers, "http_client", http_client)
        monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"{server.origin}/openai/v1")
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.origin)
        monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        monkeypatch.setenv("DESKHAND_MODEL_KEY", "made-up-key")
        return server

    return start


def edited(answer, edit):
    return Answer(answer.calls, answer.text, edit)


def priced(answer):
    """A real provider names the model in its answer."""
    return edited(answer, lambda body: body.update(model="claude-sonnet-4-5"))


@pytest.mark.parametrize("model", ROUTES)
def test_each_provider_does_a_task_with_the_key_from_the_settings(model, stand_in, monkeypatch):
    if not model.startswith("openai:"):
        for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "of-another-account")
    answers = [LOOK, finish()]
    if model.startswith("openrouter:"):
        answers = [edited(each, lambda body: body.update(provider="Anthropic")) for each in answers]
    with stand_in(script(*answers)) as server:
        outcome, _ = pursue(model=model)
    assert outcome.achieved, outcome.text
    assert (outcome.input_tokens, outcome.output_tokens) == (200, 20)
    path, mark = ROUTES[model]
    for request in server.requests:
        assert request.path.partition("?")[0].endswith(path)
        assert "made-up-key" in str(request.headers)
        assert "of-another-account" not in repr(request)
        assert not mark or mark in json.dumps(request.body)


def test_bedrock_works_with_the_machines_credentials(stand_in, monkeypatch):
    model = "bedrock:us.anthropic.claude-sonnet-5-5"
    with stand_in(script(LOOK, finish(), Failure(403))) as server:
        monkeypatch.delenv("DESKHAND_MODEL_KEY")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "made-up-id")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")
        outcome, _ = pursue(model=model)
        refused, _ = pursue(model=model)
    assert (outcome.achieved, outcome.input_tokens) == (True, 200)
    assert "Credential=made-up-id/" in server.requests[0].headers["authorization"]
    assert "cachePoint" in json.dumps(server.requests[1].body)
    assert "Check this machine's credentials" in refused.summary


def test_a_new_gpt_model_at_an_address_gets_the_responses_api():
    with ModelServer(script(LOOK, finish())) as server:
        outcome, _ = pursue(model="gpt-6.1-sol", model_url=server.url)
    assert (outcome.achieved, outcome.cost) == (True, None)
    assert {(each.path, each.body["store"]) for each in server.requests} == {
        ("/v1/responses", False)
    }


@pytest.mark.parametrize(("length", "is_enough"), [(4096, False), (32768, True)])
def test_ollamas_silent_cut_is_noticed_before_any_call_runs(length, is_enough, stand_in):
    with stand_in(script(LOOK, finish())) as server:
        server.pages["/api/ps"] = {"models": [{"name": "qwen3:latest", "context_length": length}]}
        outcome, _ = pursue(model="ollama:qwen3")
    assert (outcome.achieved, outcome.steps > 0) == (is_enough, is_enough)
    assert is_enough or re.search("4,096 tokens.*OLLAMA_CONTEXT_LENGTH", outcome.summary)


def test_no_later_request_is_sent_that_ollama_would_cut(stand_in):
    wordy = [say("word " * 1000) + call("wait", milliseconds=number) for number in range(8)]
    with stand_in(script(*wordy, finish())) as server:
        server.pages["/api/ps"] = {"models": [{"name": "qwen3:8b", "context_length": 8192}]}
        outcome, _ = pursue(model="ollama:qwen3:8b")
    assert outcome.achieved, outcome.text
    assert max(len(json.dumps(each.body)) for each in server.requests) < 8192 * 4


def test_claude_keeps_its_notes_and_is_never_sent_thinking_from_before_a_drop(stand_in):
    def thinking(answer, number):
        block = {"type": "thinking", "thinking": "Hm.", "signature": f"signed-{number}"}

        def edit(body):
            body.update(model="claude-sonnet-5-5", content=[block, *body["content"]])

        return edited(answer, edit)

    waits = [call("wait", milliseconds=number) for number in range(1, 7)]
    answers = [call("list_windows", note="The code is 4711."), *waits]
    answers = [thinking(answer, number) for number, answer in enumerate(answers)]
    full = Failure(400, "prompt is too long: 9 tokens > 8 maximum")
    with stand_in(script(*answers, full, thinking(LOOK, 7), finish())) as server:
        outcome, _ = pursue(model=CLAUDE)
    assert outcome.achieved, outcome.text
    before, after, last = (json.dumps(each.body["messages"]) for each in server.requests[-3:])
    assert [re.findall(r"signed-(\d)", each) for each in (before, after, last)] == [
        list("0123456"),
        [],
        ["7"],
    ]
    assert "call_1_0" not in after
    assert "The code is 4711." in after


def recalled(model, earlier):
    """Sends a chat's history as a later turn does."""

    async def send():
        endpoint = providers.endpoint_for(load_settings(model=model))
        history = ChatHistory("Be brief.", reversed(earlier), endpoint.takes_cache_points)
        history.brief("The desktop is empty.")
        async with endpoint.http:
            await ModelClient(endpoint, [FINISH], None).request(await history.messages())

    asyncio.run(send())


def test_deepseek_gets_its_reasoning_field_on_a_call_from_an_earlier_turn(stand_in):
    with stand_in(script(say("Yes."))) as server:
        recalled("deepseek:deepseek-flash", [(1, Used("m00000001", "finish", {}, "Done."))])
    (sent,) = (each for each in server.requests[0].body["messages"] if "tool_calls" in each)
    assert "reasoning_content" in sent


def test_a_task_has_its_cost_and_ends_at_its_cap(stand_in):
    each = (100 * 3 + 10 * 15) / 1e6  # Its list prices are $3 and $15 for a million tokens.
    waits = [priced(call("wait", milliseconds=number)) for number in range(3)]
    with stand_in(script(priced(LOOK), priced(finish()), *waits)):
        whole, _ = pursue(model=CLAUDE)
        capped, _ = pursue(model=CLAUDE, max_cost=0.001)
    assert (whole.achieved, whole.cost) == (True, pytest.approx(2 * each))
    assert (capped.stop, capped.cost) == (Stop.OUT_OF_MONEY, pytest.approx(3 * each))


def test_openrouters_own_figure_is_the_cost(stand_in):
    def edit(body):
        body.update(provider="Any", usage=body["usage"] | {"cost": 0.25})

    with stand_in(script(edited(LOOK, edit), edited(finish(), edit))):
        outcome, _ = pursue(
            model="anthropic/claude-sonnet-5.5", model_url="https://openrouter.ai/api/v1"
        )
    assert outcome.cost == 0.5


def test_a_cap_is_not_ignored_where_the_price_is_unknown():
    outcome, _, _ = play(script(LOOK), max_cost=1)
    assert (outcome.stop, outcome.steps, outcome.cost) == (Stop.OUT_OF_MONEY, 0, None)
    assert "price is unknown" in outcome.summary


def test_no_call_of_an_answer_that_was_cut_off_runs():
    cut = edited(LOOK, lambda body: body["choices"][0].update(finish_reason="length"))
    outcome, _, requests = play(script(cut, LOOK, cut, cut, cut))
    assert (outcome.stop, outcome.steps) == (Stop.MODEL_FAILED, 1)
    assert "length limit, 3 times in a row" in outcome.summary
    assert "nothing ran" in requests[1].body["messages"][-1]["content"]


def test_a_models_own_refusal_is_passed_on():
    def edit(body):
        body["choices"][0]["message"]["refusal"] = "I will not\nopen that."

    outcome, _, _ = play(script(edited(say(""), edit)))
    assert outcome.stop is Stop.MODEL_FAILED
    assert "(I will not open that)" in outcome.summary
