import pytest
from support.driver import element
from support.locales import said

pytestmark = pytest.mark.usefixtures("shared_desktop")


def test_nothing_runs_unless_every_step_is_valid(desktop):
    desktop.open("gtk3-form")
    ok = {"elementID": "OK"}
    assert "#2" in desktop.fails(
        "INVALID_ARGUMENT", "perform_sequence", steps=[ok, {"action": "fill"}]
    )
    message = desktop.fails("STALE_ELEMENT", "perform_sequence", steps=[ok, {"elementID": "Nope"}])
    assert "Step 2" in message
    assert desktop.journal("gtk3-form") == []


def test_a_failure_says_which_steps_ran_and_what_changed(desktop):
    desktop.open("gtk3-form")
    steps = [{"elementID": each} for each in ("Agree", "OK", "Locked", "OK")]
    message = desktop.fails("NOT_ACTIONABLE", "perform_sequence", steps=steps)
    assert "Stopped at step 3 of 4" in message
    assert "Steps 1-2 ran" in message
    assert '~ checkbox "Agree" [checked]' in message
    assert desktop.journal("gtk3-form") == [{"agree": True}, {"pressed": "OK"}]


def test_a_dialog_stops_the_sequence(desktop):
    desktop.open("gtk3-form")
    steps = [{"elementID": "Ask"}, {"shortcut": "enter"}]
    message = desktop.fails("NOT_DELIVERED", "perform_sequence", steps=steps)
    assert "Stopped at step 2 of 2" in message
    assert desktop.journal("gtk3-form") == []
    desktop.do("click", element(message, said("gtk30", "_No")))
    assert desktop.journal("gtk3-form") == [{"sure": False}]


def test_a_sequence_follows_the_dialog_that_it_foresaw_and_no_other(desktop):
    desktop.open("gtk3-form")
    ask, no, space = {"target": "Ask"}, {"target": said("gtk30", "_No")}, {"shortcut": "space"}
    reply = desktop.call("perform_sequence", steps=[ask, no, {"target": "agree"}])
    assert "Went through" in reply
    assert desktop.journal("gtk3-form") == [{"sure": False}, {"agree": True}]

    failed = {"target": "OK", "expect": "checked"}
    desktop.fails("NOT_ACTIONABLE", "perform_sequence", steps=[failed, space])
    desktop.fails("ELEMENT_NOT_FOUND", "perform_sequence", steps=[ask, {"target": "Agree"}, space])
    assert desktop.journal("gtk3-form")[2:] == [{"pressed": "OK"}]


def test_conversations_do_not_interleave(connect, portal):
    one, other = connect(), connect()
    one.open("key-counter")
    calls = [
        portal.start_task_soon(
            driver.client.call,
            "perform_sequence",
            {"steps": [{"action": "type", "text": key * 60}] * 2},
        )
        for driver, key in ((one, "a"), (other, "b"))
    ]
    for call in calls:
        call.result()
    typed = "".join(entry["down"]["key"] for entry in one.journal("key-counter") if "down" in entry)
    assert typed in ("a" * 120 + "b" * 120, "b" * 120 + "a" * 120)


def test_wait_for_a_text_to_come_and_go(desktop):
    desktop.open("gtk3-form")
    clicked = desktop.do("click", "Later")
    waited = desktop.call("wait", until="finished", milliseconds=30_000)
    assert waited.startswith('"finished" is there')
    assert '~ text "Finished"' in clicked + waited
    assert desktop.call("wait", gone="Working") == '"Working" is gone already. No change seen.'
    assert desktop.call("wait", until="never", milliseconds=50).startswith(
        "The deadline came first"
    )
    assert desktop.call("wait", gone="Finished", milliseconds=50).startswith(
        "The deadline came first"
    )
    assert desktop.call("wait", milliseconds=10) == "Waited 10 ms. No change seen."
