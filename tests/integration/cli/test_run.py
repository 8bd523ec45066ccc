"""`deskhand run` as a real process, on real apps. Only the model is scripted."""

import json
import re
import signal

import pytest
from support.driver import element
from support.model_server import STALL, ModelServer, call, finish, say
from support.tasks import attended, command, started
from support.waiting import eventually

PASSWORD = "hunter2-Zebra"


def test_a_task_across_two_apps_saves_the_file(desktop):
    def model():
        yield call("open_app", bundleId="calculator")
        typing = call("perform", action="type", text="1234*5678\n")
        changes = yield typing + call("wait", until="5678 =")  # It computes in the background.
        result = re.search(r'entry.* = "(\d+)"', changes)
        assert result, changes
        product = result[1]
        editor = yield call("open_app", bundleId="mousepad")
        page = re.search(r"entry.*@(\w+)", editor)[1]
        dialog = yield call(
            "perform_sequence",
            steps=[
                {"action": "fill", "elementID": page, "text": product},
                {"action": "select", "text": "File > Save As"},
            ],
        )
        name = element(dialog, "Name", "entry")
        yield call("perform", action="fill", elementID=name, text="~/product.txt") + call(
            "perform", elementID=element(dialog, "Save", "button")
        )
        yield finish(f"Saved {product}.")

    with ModelServer(model()) as server:
        result = command("run", "Save 1234 times 5678 in product.txt", *server.flags)

    assert (desktop.home / "product.txt").read_text().strip() == "7006652"
    assert result.returncode == 0
    assert result.stdout == f"Achieved: Saved 7006652.\nFile written: {desktop.home}/product.txt\n"
    unshared, *steps, wrote, figures = result.stderr.splitlines()
    assert unshared.startswith("Desktop main cannot reach ")
    assert wrote.split() == ["Wrote", f"{desktop.home}/product.txt"]
    assert [line.split()[0] for line in steps] == ["1", "2", "3", "4", "5", "6", "7"]
    assert "Calculator" in steps[0]
    assert figures.endswith("Tokens: 600 in, 60 out.")


@pytest.mark.slow
def test_ctrl_c_in_mid_typing_stops_the_input(desktop):
    text = "abcdefghij" * 10_000

    def model():
        yield call("open_app", bundleId="key-counter")
        yield call("perform", action="type", text=text) + call("perform", shortcut="f5")

    def keys(kind):
        return [each[kind]["key"] for each in desktop.journal("key-counter") if kind in each]

    with ModelServer(model()) as server, started("run", "Type", "--json", *server.flags) as run:
        eventually(lambda: keys("down"), seconds=90)
        run.send_signal(signal.SIGINT)
        output, progress = run.communicate(timeout=60)

    assert run.returncode == 130
    assert json.loads(output)["stop"] == "cancelled"
    assert progress.endswith("Cancelled.\n")
    # Input is never interleaved, so all that the task sent has arrived before this key.
    desktop.open("key-counter")
    desktop.do("type", text="0")
    eventually(lambda: "0" in keys("up"))
    *typed, last = keys("down")
    assert last == "0"
    assert len(typed) < len(text)
    assert set(typed) <= set(text)
    assert len(keys("up")) == len(typed) + 1


@pytest.mark.slow
def test_ctrl_c_ends_a_wait_for_the_model():
    with ModelServer(each for each in [STALL]) as server, started("run", "x", *server.flags) as run:
        assert server.stalled.wait(90)
        run.send_signal(signal.SIGINT)
        assert run.communicate(timeout=60) == ("", "Cancelled.\n")
    assert run.returncode == 130


def test_no_output_holds_the_password(desktop, deskhand_home):
    def model():
        form = yield call("open_app", bundleId="gtk3-form")
        yield call("perform", action="select", text=PASSWORD)
        field = element(form, "Password", "password")
        yield say(f"I will enter {PASSWORD}.") + call(
            "perform", action="fill", elementID=field, text=PASSWORD
        )
        yield call("perform", elementID=element(form, "Reveal"))
        yield call("ask_person", question=f"Is {PASSWORD} right?")

    with ModelServer(model()) as server:
        result = command("run", f"Log in with {PASSWORD}", "--json", *server.flags)

    assert desktop.state("gtk3-form")["password"] == PASSWORD
    assert result.returncode == 1
    outcome = json.loads(result.stdout)
    assert (outcome["achieved"], outcome["stop"], outcome["steps"]) == (False, "needs_help", 5)
    assert outcome["summary"].endswith("Is [password] right?")
    logs = [path.read_text() for path in deskhand_home.rglob("*.log") if path.is_file()]
    assert logs
    assert PASSWORD not in "".join((result.stdout, result.stderr, *logs))


@pytest.mark.slow
def test_a_question_is_asked_on_the_terminal_without_its_control_characters():
    def model():
        answer = yield call("ask_person", question="Which\x1b[2J colour?")
        yield finish(f"\x1b]0;title\x07\u202e{answer}", achieved=False)

    with ModelServer(model()) as server, attended("run", "Paint", *server.flags) as (run, terminal):
        terminal.answer("Your answer", "teal")
        output, _ = run.communicate(timeout=60)

    assert rb"The agent asks: Which\u001b[2J colour?" in terminal.shown
    assert output == "Not achieved: \\u001b]0;title\\u0007\\u202eThe person answered: teal\n"
    assert run.returncode == 1


def test_a_key_alone_picks_no_model(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    result = command("run", "Do it", "--json")
    assert result.returncode == 1
    assert result.stderr.startswith("UNAVAILABLE: A task needs a model. Name one with --model")
    assert json.loads(result.stdout)["stop"] == "error"
