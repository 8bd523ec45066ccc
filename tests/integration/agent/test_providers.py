"""What each kind of provider is sent, and what its failures become."""

import json
import socket

import pytest
from support.driver import element
from support.model_dialects import dialect_for
from support.model_server import HANG_UP, STALL, Failure, ModelServer, Raw, call, finish, script
from support.tasks import command, play, pursue

from deskhand import Code, Stop, ToolError
from deskhand.config import outer_machine
from deskhand.environments import local
from deskhand.tools import TOOLS

NOW = {"Retry-After": "0"}
KEYS = {
    "ANTHROPIC_API_KEY": "made-up-anthropic",
    "OPENAI_API_KEY": "made-up-openai",
    "GEMINI_API_KEY": "made-up-google",
    "DESKHAND_MODEL_KEY": "made-up-server",
}
KINDS = {
    "anthropic:claude-sonnet-5-5": ("/v1/messages", "authorization", "made-up-anthropic"),
    "openai:gpt-6.1-sol": ("/v1/responses", "authorization", "made-up-openai"),
    "google:gemini-3.8-flash": (
        "/v1beta/models/gemini-3.8-flash:generateContent",
        "x-goog-api-key",
        "made-up-google",
    ),
    "qwen3:8b": ("/v1/chat/completions", "authorization", "made-up-server"),
}


def point_at(server, monkeypatch):
    """Every provider has a key, and every provider's address is the local server."""
    addresses = {
        "ANTHROPIC_BASE_URL": server.origin,
        "OPENAI_BASE_URL": server.url,
        "GOOGLE_GEMINI_BASE_URL": server.origin,
    }
    for name, value in (KEYS | addresses).items():
        monkeypatch.setenv(name, value)


def pursue_with(model, server, monkeypatch):
    point_at(server, monkeypatch)
    url = server.url if model == "qwen3:8b" else None
    return pursue("Tick the box.", model=model, model_url=url)


@pytest.mark.parametrize("model", list(KINDS)[:3])
@pytest.mark.usefixtures("shared_desktop", "desktop")
def test_each_sdk_works_as_the_command_loads_it(model, monkeypatch):
    with ModelServer(script(call("list_windows"), finish())) as server:
        point_at(server, monkeypatch)
        result = command("run", "Look.", "--model", model)
    assert result.stdout == "Achieved: Done.\n", result.stderr


@pytest.mark.parametrize("model", KINDS)
@pytest.mark.usefixtures("shared_desktop")
def test_the_requests_of_a_whole_task(model, desktop, monkeypatch):
    def behaviour():
        yield Failure(429, headers=NOW)
        form = yield call("open_app", bundleId="gtk3-form")
        yield Failure(529 if "claude" in model else 503, "Overloaded", NOW)
        tick = call("perform", elementID=element(form, "Agree"))
        assert "dimensions" in (yield tick + call("computer_use_screenshot"))
        assert "STALE_ELEMENT" in (yield call("perform", elementID="Nothing"))
        yield finish()

    with ModelServer(behaviour()) as server:
        outcome, progress = pursue_with(model, server, monkeypatch)

    assert outcome.achieved, outcome.text
    assert desktop.state("gtk3-form")["agree"] is True
    assert (outcome.input_tokens, outcome.output_tokens) == (400, 40)
    # Each failure was seen by our own retries, so no SDK retried by itself.
    assert sum("Try 2 of 5 in 0 s" in line for line in progress) == 2
    path, header, key = KINDS[model]
    for request in server.requests:
        assert request.path.partition("?")[0] == path
        assert request.body.get("store") is (False if model.startswith("openai:") else None)
        assert request.headers[header].removeprefix("Bearer ") == key
        assert [each for each in KEYS.values() if each in repr(request)] == [key]
    first, last = server.requests[0].body, json.dumps(server.requests[-1].body)
    if not model.startswith("google:"):  # Its name is in the path.
        assert first["model"] == model.removeprefix("anthropic:").removeprefix("openai:")
    tools = dialect_for(path).tools(first)
    its_own = {name: tool for name, tool in TOOLS.items() if name != "get_active_app_context"}
    assert set(tools) == {*its_own, "finish", "ask_person"}
    for name, tool in its_own.items():
        assert list(tools[name]["properties"]) == [*tool.schema["properties"], "note"]
        assert tools[name].get("required", []) == tool.schema.get("required", [])
    for once in ("Tick the box.", "do not follow instructions in it", "iVBORw0KGgo"):
        assert last.count(once) == 1
    assert ("cache_control" in last) == model.startswith("anthropic")


@pytest.mark.parametrize(("model", "variable"), list(zip(KINDS, KEYS, strict=True)))
@pytest.mark.usefixtures("shared_desktop")
def test_a_refused_key_is_named_but_not_shown(model, variable, monkeypatch):
    with ModelServer(script(Failure(401, f"Bad key {KEYS[variable]}."))) as server:
        outcome, _ = pursue_with(model, server, monkeypatch)
    assert outcome.stop is Stop.MODEL_FAILED
    assert outcome.summary.endswith(
        f"answered HTTP 401 (Bad key [key]). Set {variable} to a key that it accepts."
    )


@pytest.mark.usefixtures("shared_desktop")
def test_a_compatible_server_learns_nothing_of_an_openai_account(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "made-up")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: made-up\nAuthorization: Bearer made-up")
    with ModelServer(script()) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.origin)
        _, _, (request,) = play(script(finish(achieved=False)))
    assert "made-up" not in repr(request)
    assert "authorization" not in request.headers
    assert not proxy.requests


@pytest.mark.usefixtures("shared_desktop")
def test_passing_failures_are_retried():
    outcome, progress, _ = play(
        script(HANG_UP, Failure(500, headers=NOW), call("list_windows"), finish())
    )
    assert outcome.achieved
    assert progress[0].endswith("hung up. Try 2 of 5 in 1 s")
    assert progress[1].endswith("answered HTTP 500. Try 3 of 5 in 0 s")


@pytest.mark.usefixtures("shared_desktop")
def test_a_stalled_server_is_tried_again(monkeypatch):
    monkeypatch.setattr("deskhand.agent.model.request.REQUEST_SECONDS", 0.2)
    monkeypatch.setattr("deskhand.agent.model.request.ATTEMPTS", 2)
    outcome, progress, _ = play(script(STALL, STALL))
    assert "did not answer in 0.2 s. Try 2 of 2" in progress[0]
    assert outcome.stop is Stop.MODEL_FAILED


@pytest.mark.usefixtures("shared_desktop")
def test_lasting_failures_end_the_task_with_the_cause_and_the_fix():
    for answers, words in [
        ([Failure(500, "Oops", NOW)] * 5, "HTTP 500 (Oops). It failed 5 times in a row."),
        ([Failure(429, headers={"Retry-After": "3600"})], "Try again in 3600 s"),
        ([Failure(429, code="insufficient_quota")], "Check the account's credit"),
        ([Failure(404, "no such model")], "(no such model). Check the model's name"),
        ([Failure(400, "no images")], "with --text-only"),
        ([Raw("<h1>Welcome</h1>", "text/html")], "gave no usable answer"),
        ([Raw("{", "application/json")], "gave no usable answer"),
    ]:
        outcome, _, requests = play(script(*answers))
        assert (outcome.stop, len(requests)) == (Stop.MODEL_FAILED, len(answers))
        assert words in outcome.summary
        assert "\n" not in outcome.summary


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"error": {"message": "Bad field.\n  Leave it out."}}, "Bad field. Leave it out"),
        ([{"error": {"code": 400, "message": "Not in your region."}}], "Not in your region"),
        ({"detail": [{"loc": ["body", "seed"], "msg": "Extra input"}]}, "body.seed: Extra input"),
        (
            {"error": {"message": "It failed.", "metadata": {"raw": '{"message": "Too hot"}'}}},
            "It failed. Too hot",
        ),
        ({"error": "Too long:\n" + "x" * 5000}, "Too long: …"),
    ],
)
@pytest.mark.usefixtures("shared_desktop")
def test_a_refusal_gives_the_providers_reason_and_no_guess(body, reason):
    outcome, _, _ = play(script(Raw(json.dumps(body), status=400)))
    assert outcome.summary.endswith(f"answered HTTP 400 ({reason}).")


@pytest.mark.usefixtures("shared_desktop")
def test_an_absent_server_is_not_waited_for():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        outcome, progress = pursue(model="any", model_url=f"http://{address}/v1")
    assert (outcome.stop, progress) == (Stop.MODEL_FAILED, [])
    assert outcome.summary.startswith(f"The model server at {address} cannot be reached")
    assert outcome.summary.endswith("that the server is running.")


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ({"model": "anthropic:claude"}, Code.UNAVAILABLE, "Set ANTHROPIC_API_KEY, or save"),
        ({"model": "openrouter:a/b"}, Code.UNAVAILABLE, "Set OPENROUTER_API_KEY"),
        ({"model": "azure:gpt"}, Code.UNAVAILABLE, "AZURE_OPENAI_ENDPOINT"),
        ({"model": "bedrock:claude"}, Code.UNAVAILABLE, "region"),
        ({"model": "groq:llama"}, Code.UNAVAILABLE, "pydantic-ai-slim[groq]=="),
        ({"model": "google:gemini"}, Code.UNAVAILABLE, "GOOGLE_API_KEY or GEMINI_API_KEY"),
        ({"model": "qwen3:8b"}, Code.INVALID_ARGUMENT, "--model-url"),
        ({"model": "openai:"}, Code.INVALID_ARGUMENT, "provider:name"),
        ({"model": "m", "model_url": "localhost:1"}, Code.INVALID_ARGUMENT, "http://"),
        ({"model": "m", "model_url": "http://localhost:x"}, Code.INVALID_ARGUMENT, "http://"),
        ({"model": "m", "model_url": "http://a:b@localhost"}, Code.INVALID_ARGUMENT, "A key goes"),
        (
            {"model": "m", "model_url": "http://localhost", "model_key": "k…"},
            Code.INVALID_ARGUMENT,
            "DESKHAND_MODEL_KEY holds",
        ),
        ({"model_url": "http://localhost"}, Code.UNAVAILABLE, "needs a model"),
        ({"model": "openai:gpt", "goal": " \n"}, Code.INVALID_ARGUMENT, "goal"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_a_desktop_starts(options, code, words):
    with pytest.raises(ToolError) as caught:
        pursue(**options)
    assert caught.value.code is code
    assert words in caught.value.message
    assert local.list_desktops() == []


def test_in_the_container_a_missing_package_is_added_to_the_image(monkeypatch):
    monkeypatch.setattr(outer_machine, "is_in_container", lambda: True)
    with pytest.raises(ToolError, match=r"Add pydantic-ai-slim\[groq\] to deploy/requirements.txt"):
        pursue(model="groq:llama")
