"""How the task agent deals with models that behave badly."""

import asyncio

import pytest
from support.driver import element
from support.model_dialects import ChatCompletions
from support.model_server import STALL, Answer, call, finish, say
from support.tasks import play

from deskhand import Stop
from deskhand.agent.task.calls import MAX_CORRECTIONS
from deskhand.agent.task.repetition import STOP_AT, Repetition
from deskhand.environments import local
from deskhand.reply import Reply

pytestmark = pytest.mark.usefixtures("shared_desktop")


def forever(answer):
    while True:
        yield answer


def test_malformed_calls_are_corrected():
    def model():
        assert "JSON object" in (yield Answer([("open_app", '{"bundleId": "calc')]))
        assert "Did you mean open_app?" in (yield call("openApp", bundleId="calculator"))
        assert "open_app takes bundleId" in (yield call("open_app", app="calculator"))
        assert "Make a tool call" in (yield say('{"name": "list_windows"}'))
        assert "Open Windows" in (yield Answer([("list_windows", "")]))
        assert "JSON object" in (yield Answer([("wait", "[1]")]))
        assert "no such tool" in (yield call("computer_use_task", goal="Recurse"))
        assert "finish takes achieved, summary" in (yield call("finish"))
        assert "Make a tool call" in (yield say(" "))
        yield finish()

    outcome, progress, _ = play(model())
    assert (outcome.achieved, outcome.steps) == (True, 1)
    assert sum("corrected" in line for line in progress) == 8


def test_an_answer_in_text_is_not_success():
    outcome, _, requests = play(forever(say("I have done it.")))
    assert outcome.stop is Stop.MALFORMED_CALLS
    assert outcome.text.startswith("Not achieved: The model answered without calling a tool")
    assert outcome.text.endswith("It said: I have done it.")
    assert len(requests) == MAX_CORRECTIONS + 1


def test_success_cannot_be_claimed_unseen():
    def model():
        assert "not seen or done anything" in (yield finish())
        assert "call finish alone" in (yield call("list_windows") + finish())
        yield finish("There is no such window.", achieved=False)

    outcome, _, _ = play(model())
    assert (outcome.stop, outcome.text) == (Stop.GAVE_UP, "Not achieved: There is no such window.")


def test_parallel_calls_run_in_order_until_one_fails(desktop):
    def model():
        form = yield call("open_app", bundleId="gtk3-form")

        def fill(text):
            return call("perform", action="fill", elementID=element(form, "Name"), text=text)

        locked = call("perform", elementID=element(form, "Locked"))
        replies = yield fill("one") + fill("two") + locked + fill("three")
        assert "NOT_ACTIONABLE" in replies
        assert "Not run: an earlier call in this turn failed." in replies
        yield finish()

    _, progress, _ = play(model())
    names = [each["name"] for each in desktop.journal("gtk3-form") if each.get("name")]
    assert names.index("one") < names.index("two") == len(names) - 1
    assert progress[-1] == "Could not click “Locked”: the control does not allow it"


def test_a_loop_gets_a_warning_and_is_then_stopped():
    outcome, _, requests = play(forever(call("list_windows")))
    assert (outcome.stop, outcome.steps) == (Stop.CIRCLING, STOP_AT + 1)
    warned = ["going in circles" in each.body["messages"][-1]["content"] for each in requests]
    assert warned == [False] * 4 + [True] * 5


def test_opening_and_closing_a_dialog_is_a_circle():
    def model():
        form = yield call("open_app", bundleId="gtk3-form")
        while True:
            dialog = yield call("perform", elementID=element(form, "Ask"))
            yield call("perform", elementID=element(dialog, "No"))

    outcome, _, _ = play(model(), max_steps=20)
    assert outcome.stop is Stop.CIRCLING


def test_repetitive_work_and_long_waits_are_not_circles():
    circles = Repetition()
    for number in range(20):
        circles.note("perform", {"action": "type", "text": str(number)}, Reply("Typed."))
        circles.note("perform", {"shortcut": "ctrl+s"}, Reply("Pressed ctrl+s."))
        for _ in range(10):
            circles.note("wait", {}, Reply("No change seen."))
        assert circles.steps_without_news <= 1


@pytest.mark.parametrize(
    ("last", "stop"), [(finish(), Stop.ACHIEVED), (call("list_windows"), Stop.OUT_OF_STEPS)]
)
def test_only_finish_is_left_after_the_last_step(last, stop):
    def model():
        assert "Tool calls left: 1." in (yield call("wait", milliseconds=1))
        replies = yield call("wait", milliseconds=2) + call("wait", milliseconds=3)
        assert "Waited 3 ms" not in replies
        assert "Call finish now." in replies
        yield last

    outcome, _, _ = play(model(), max_steps=2)
    assert (outcome.stop, outcome.steps) == (stop, 2)


@pytest.mark.parametrize("answer", [STALL, call("wait", milliseconds=60_000)])
def test_the_time_budget_cuts_a_request_or_a_call_short(answer):
    outcome, progress, _ = play(forever(answer), max_seconds=1)
    assert (outcome.stop, progress) == (Stop.OUT_OF_TIME, [])
    assert "--max-seconds" in outcome.summary


def test_the_persons_time_is_not_the_tasks(monkeypatch):
    async def ask(question):
        loop = asyncio.get_running_loop()
        real_time = loop.time
        monkeypatch.setattr(loop, "time", lambda: real_time() + 3600)
        return f"Yes to {question}"

    def model():
        replies = yield call("ask_person", question="tea") + call("list_windows")
        assert "The person answered: Yes to tea" in replies
        assert "Not run" in replies
        yield call("list_windows")
        yield finish()

    outcome, _, _ = play(model(), ask=ask)
    assert outcome.achieved


def test_a_blocked_app_ends_the_task(desktop):
    def model():
        yield call("open_app", bundleId="keepassxc") + call("open_app", bundleId="calculator")

    outcome, _, _ = play(model())
    assert outcome.stop is Stop.BLOCKED_APP
    assert outcome.text.startswith('Not achieved: BLOCKED_APP: "KeePassXC" is blocked')
    assert "(0 total)" in desktop.call("list_windows")


@pytest.mark.parametrize(
    ("last", "summary"),
    [(call("list_windows"), "Desktop main stopped"), (finish("Typed hunter2."), "(Withheld")],
)
def test_a_stopped_desktop_stays_stopped(last, summary):
    def model():
        yield call("list_windows")
        local.stop("main")
        yield last

    outcome, _, _ = play(model())
    assert outcome.summary.startswith(summary)
    assert [each.pid for each in local.list_desktops()] == [None]


def test_a_text_only_model_gets_no_screenshots():
    def model():
        assert "no such tool" in (yield call("computer_use_screenshot"))
        assert "Agree" in (yield call("open_app", bundleId="gtk3-form", screenshot=True))
        yield finish(achieved=False)

    _, _, requests = play(model(), text_only=True)
    assert "data:image" not in str(requests[-1].body)
    assert list(ChatCompletions().tools(requests[0].body)) == [
        *("list_windows", "open_app", "open_urls", "read_screen_ax", "perform"),
        *("perform_sequence", "scroll", "wait", "finish", "ask_person"),
    ]
    assert "cannot take screenshots" in requests[0].body["messages"][0]["content"]
