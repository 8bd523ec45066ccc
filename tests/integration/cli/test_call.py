"""`deskhand call`, and what the commands import as they start."""

import json
import re

import pytest
from support.commands import deskhand, running
from support.driver import element
from support.model_server import ModelServer, call, finish
from support.tasks import command


def test_ids_last_from_call_to_call(desktop, tmp_path):
    form = command("call", "open_app", '{"bundleId": "gtk3-form"}').stdout
    clicked = command("call", "perform", json.dumps({"elementID": element(form, "Agree")}))
    assert clicked.returncode == 0
    assert desktop.state("gtk3-form")["agree"] is True
    command("call", "computer_use_screenshot", "--image", str(tmp_path / "form.png"))
    assert (tmp_path / "form.png").read_bytes().startswith(b"\x89PNG")
    outside = json.dumps({"x": 9000, "y": 1, "screenshot": True})
    assert command("call", "perform", outside, "--image", str(tmp_path / "no.png")).returncode == 1
    assert (tmp_path / "no.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (("wait", "{"), "INVALID_ARGUMENT: The arguments are not JSON"),
        (("wait", "[]"), "INVALID_ARGUMENT: The arguments must be an object"),
        (("open_app", '{"bundleId": "keepassxc"}'), "BLOCKED_APP: "),
        (("computer_use_task", '{"goal": "Do it"}'), "UNAVAILABLE: A task needs a model"),
    ],
)
@pytest.mark.usefixtures("shared_desktop")
def test_an_error_is_the_reply_and_exits_1(arguments, start):
    result = command("call", *arguments)
    assert result.returncode == 1
    assert result.stdout.startswith(start)


def test_the_task_is_listed_only_with_a_model():
    assert "computer_use_task" not in command("call").stdout
    assert "computer_use_task(goal)" in command("call", "--model", "openai:any").stdout


def test_a_task_goes_on_in_the_conversation_of_the_calls(desktop):
    form = command("call", "open_app", '{"bundleId": "gtk3-form"}').stdout

    def model():
        yield call("perform", elementID=element(form, "Agree"))
        yield finish("Ticked.")

    with ModelServer(model()) as server:
        result = command("call", "computer_use_task", '{"goal": "Agree"}', *server.flags)
    assert result.returncode == 0
    assert result.stdout.startswith("Achieved: Ticked.\nWindows left open:\n  gtk3-form ")
    assert desktop.state("gtk3-form")["agree"] is True


@pytest.mark.parametrize(
    ("arguments", "slow"),
    [
        (("call", "list_windows"), {"asyncio", "logging", "pydantic", "mcp", "pydantic_ai"}),
        (("mcp", "--model", "openai:any"), {"pydantic_ai", "openai"}),
    ],
)
def test_start_up_avoids_slow_imports(arguments, slow, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = command(*arguments)
    imported = set(re.findall(r"\| +(\w+)[\w.]*$", result.stderr, re.MULTILINE))
    assert result.returncode == 0
    assert "deskhand" in imported
    assert not imported & slow


def test_a_text_too_big_to_send_is_refused_with_the_limit(desktop):
    arguments = {"action": "type", "text": "x" * 40_000_000}
    said = deskhand("call", "perform", "-", input=json.dumps(arguments), status=1)
    assert re.match(r"INVALID_ARGUMENT: .* 100,000 characters", said)
    assert not running()
    assert "100,000 characters" in desktop.fails("INVALID_ARGUMENT", "perform", **arguments)
    assert desktop.client.is_connected
