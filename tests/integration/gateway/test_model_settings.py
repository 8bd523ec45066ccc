"""The key and the cap in Settings, and what a chat then costs."""

from itertools import pairwise

import pytest
from support.mcp_driver import over_mcp
from support.model_server import Failure, ModelServer, call, script

from deskhand.config.settings import load_settings
from deskhand.config.writer import change_settings


def test_a_key_is_tried_when_it_is_saved_and_stays_with_its_provider(serve, monkeypatch):
    answers = Failure(401, "No such key"), call("ok"), Failure(500, "Down")
    with ModelServer(script(*answers)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        client = serve().connect()
        refusal = client.fails("INVALID_REQUEST", "settings.set", model="openai:a", modelKey="bad")
        assert "(No such key). Nothing was saved." in refusal.message
        assert not load_settings().model

        shown = client.call("settings.set", model="openai:a", modelKey="good", maxCost=0.25)
        assert (shown["problem"], shown["hasModelKey"], shown["maxCost"]) == (None, True, 0.25)
        assert server.requests[1].headers["authorization"] == "Bearer good"

        shown = client.call("settings.set", modelKey="untried")
        assert "could not be checked" in shown["problem"]
        assert client.call("settings.set", model="openai:b")["hasModelKey"]
        assert load_settings().model_key == "untried"
        assert not client.call("settings.set", model="google:b")["hasModelKey"]


def test_a_first_model_is_saved_only_if_it_answers(serve):
    answers = Failure(404, "No such model"), call("ok"), Failure(404, "No such model"), call("ok")
    with ModelServer(script(*answers[:2])) as first, ModelServer(script(*answers[2:])) as second:
        client = serve().connect()
        for server, key in ((first, {"modelKey": "firsts"}), (second, {})):
            before = load_settings()
            choice = {"model": "a", "modelUrl": server.url, "mustAnswer": True, **key}
            assert "No such" in client.fails("INVALID_REQUEST", "settings.set", **choice).message
            assert load_settings() == before
            assert client.call("settings.set", **choice)["modelUrl"] == server.url
        assert not any("firsts" in str(dict(each.headers)) for each in second.requests)


@pytest.mark.parametrize("is_named", [True, False])
def test_the_key_of_a_server_that_flags_once_named_reaches_no_other(serve, monkeypatch, is_named):
    change_settings({"model": "qwen3", "model_key": "left-behind"})
    with ModelServer(script(call("ok"))) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        client = serve().connect()
        if is_named:
            refusal = client.fails("UNAVAILABLE", "settings.set", model="openai:a", mustAnswer=True)
            assert "needs a key" in refusal.message
            assert load_settings().model_key == "left-behind"
        else:
            shown = client.call("settings.set", modelUrl=server.url, mustAnswer=True)
            assert not shown["hasModelKey"]
        assert [each.headers.get("authorization") for each in server.requests] == (
            [] if is_named else [None]
        )


def test_a_chat_has_a_cost_until_it_uses_an_unknown_price(serve, model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("DESKHAND_MODEL_KEY", "made-up")
    client = serve("--model", "openai-chat:gpt-4o").connect()
    each = (100 * 2.5 + 10 * 10) / 1e6  # Its list prices are $2.50 and $10 for a million tokens.
    costs = []
    for name in ("gpt-4o", "gpt-4o", "unheard-of"):
        run = client.send("Hello")
        request = model.next()
        request.model = name
        request.say("Hello.")
        usage = client.ending(run)["usage"]
        costs.append((usage.get("cost"), client.call("sessions.list")["sessions"][0].get("cost")))
    assert costs == [(each, each), (each, 2 * each), (None, None)]


def test_a_task_that_is_stopped_is_still_counted(gateway, model):
    client = gateway.connect()
    run = client.send("Look around")
    task = model.reply_to(model.next(), "computer_use_task", goal="Look around.")
    model.reply_to(task, "list_windows")
    client.call("chat.abort", sessionKey="main")
    assert client.ending(run)["state"] == "aborted"
    assert client.call("sessions.list")["sessions"][0]["inputTokens"] == 200


def test_the_cap_in_settings_holds_for_a_task_over_mcp(gateway, model, portal):
    gateway.connect().call("settings.set", maxCost=1)
    model.answer_all = lambda request: request.call("list_windows")
    token = gateway.person("owner")["token"]
    (reply,) = over_mcp(portal, gateway, token, ("computer_use_task", {"goal": "Look around."}))
    assert reply.startswith("Not achieved: This model's price is unknown")
    assert len(model.requests) == 1


def test_a_turn_starts_no_task_after_one_that_reached_the_cap(gateway, model):
    client = gateway.connect()
    client.call("settings.set", maxCost=1)
    run = client.send("Look around")
    task = model.reply_to(model.next(), "computer_use_task", goal="Look around.")
    chat = model.reply_to(task, "list_windows")
    chat = model.reply_to(chat, "computer_use_task", goal="Go on.")
    assert chat.latest.startswith("DENIED: A task ran out of its budget")
    chat.say("It ran out.")
    client.ending(run)
    client.send("Go on")
    assert model.reply_to(model.next(), "computer_use_task", goal="Go on.").is_task


def test_a_later_turn_sends_all_before_the_last_turn_as_it_was(gateway, model):
    """The last turn loses its briefing, so a provider's cache serves only what is before it."""
    client = gateway.connect()
    for message in ("One", "Two", "Three", "Four"):
        run = client.send(message)
        model.reply_to(model.next(), "workspace_write", path="a.txt", content=message).say("Done.")
        client.ending(run)
    bodies = [request.body for request in model.requests]
    assert all(each["tools"] == bodies[0]["tools"] for each in bodies)
    for first, second in zip(bodies[::2], bodies[1::2], strict=True):
        assert second["messages"][: len(first["messages"])] == first["messages"]
    for earlier, later in pairwise(each["messages"] for each in bodies[::2]):
        assert earlier[-2]["content"].startswith("<desktop>")
        assert later[: len(earlier) - 2] == earlier[:-2]
