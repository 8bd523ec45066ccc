from pathlib import Path
from types import SimpleNamespace

import pytest
from support.driver import element
from support.fake.toolkit import Widget, button
from support.replaying import play

from deskhand.agent.outcome import Stop
from deskhand.config.settings import config_file
from deskhand.desktop.actions import launch
from deskhand.desktop.sharing import holds
from deskhand.desktop.steps import course
from deskhand.errors import ToolError
from deskhand.ipc.messages import BeginTask, EndTask
from deskhand.routines.format.dump import write
from deskhand.routines.format.parse import parse
from deskhand.routines.messages import BeginRecording, EndRecording

SENDING = """
  - switch: orders
  - click: button "Send"
    expect: change
    timeout: 0.01
  - menu: Orders > Archive
"""


@pytest.fixture
def replay(desktop):
    def replay(steps, head="", version=1, **values):
        return play(desktop, parse(f"version: {version}\n{head}\nsteps:{steps}", "test"), **values)

    return replay


@pytest.fixture
def orders(backend):
    return backend.start("orders")


def test_a_recording_is_replayed_with_other_values_on_a_rearranged_app(backend, desktop):
    desktop.request(BeginRecording())
    window = desktop.open("orders")
    desktop.do("click", element(window, "Remind", nth=1))
    desktop.do("fill", element(window, "Note"), text="In all 149.75")
    desktop.do("click", element(window, "Send"))
    routine = desktop.request(EndRecording("", {"customer": "Bob"}, ())).routine

    backend.open_windows.clear()
    orders = backend.installed["orders"]()
    backend.installed["orders"] = lambda: orders
    orders["Debts"].children.reverse()
    orders["Total: 149.75"].name = "Total: 80.00"
    outcome = play(desktop, routine, customer="Carol")
    assert (outcome.stop, outcome.values) == (Stop.ACHIEVED, {"result": "80.00"})
    assert (orders.had("reminded"), orders.had("sent")) == (["Carol"], ["In all 80.00"])


@pytest.mark.parametrize(
    ("change", "told", "pressed"),
    [
        (lambda app: setattr(app["Send"], "name", "Send all"), 'The nearest: "Send all"', []),
        (lambda app: app.add(button("Send")), "but there are 2", []),
        (lambda app: app["Send"].states.add("disabled"), "to be enabled", []),
        (lambda app: setattr(app["Send"], "on_click", None), "Expected a change", ["Send"]),
    ],
    ids=["renamed", "twin", "disabled", "deaf"],
)
def test_a_changed_app_stops_it(orders, replay, change, told, pressed):
    change(orders)
    outcome = replay(SENDING)
    assert outcome.stop is Stop.APP_CHANGED
    assert "step 2 of 3 (line 5)" in outcome.summary
    assert told in outcome.summary
    assert orders.had("pressed") == pressed


def test_a_step_waits_for_its_element(desktop, orders, replay):
    send = orders["Send"]
    orders.remove(send)
    desktop.loop.call_later(0.05, orders.add, send)
    assert replay(SENDING.replace("0.01", "10")).achieved
    assert orders.had("pressed") == ["Send", "Archive"]


def test_a_row_out_of_view_is_found(form, replay):
    assert replay('\n  - switch: form\n  - click: row "Person 77"').achieved
    assert form.had("pressed") == ["Person 77"]


def test_a_click_that_would_undo_its_check_is_skipped(form, replay):
    for _ in range(2):
        assert replay(
            '\n  - switch: form\n  - click: checkbox "Agree"\n    expect: checked'
        ).achieved
    assert form.had("pressed") == ["Agree"]


def test_a_dialog_is_followed_only_if_it_is_expected(form, replay):
    expecting = """
  - switch: form
  - click: button "Ask"
    expect: new window "Question"
  - click: button "Yes"
    expect: closed
  - click: button "OK"
"""
    assert replay(expecting).achieved
    assert (form.had("answer"), form.had("pressed")) == (["Yes"], ["Ask", "OK"])
    outcome = replay("""
  - switch: form
  - click: button "Ask"
    timeout: 0.01
  - click: button "Yes"
    timeout: 0.01
""")
    assert outcome.stop is Stop.APP_CHANGED
    assert form.had("answer") == ["Yes"]


@pytest.mark.parametrize("answer", ['button "Yes"', "Yes", """'"yes"'"""])
def test_an_optional_step_answers_a_question_that_holds_up_a_check(form, replay, answer):
    steps = f"""
  - switch: form
  - click: button "${{first}}"
    expect: entry "Name"
  - click: {answer}
    optional: true
  - click: button "OK"
"""
    for first in ("Ask", "OK"):
        assert replay(steps, "parameters: {first: }", version=2, first=first).achieved
    assert (form.had("answer"), form.had("pressed")) == (["Yes"], ["Ask", "OK", "OK", "OK"])


def test_a_value_that_a_late_step_would_refuse_lets_none_run(orders, replay):
    steps = SENDING + "  - press: ${keys}"
    with pytest.raises(ToolError, match="No step ran"):
        replay(steps, "parameters:\n  keys: enter", keys="no such key")
    assert orders.events == []


def test_a_password_is_typed_and_never_told(form, replay):
    form["OK"].on_click = lambda: form.add(Widget("text", f"Wrong key {form['Password'].value}"))
    steps = """
  - switch: form
  - fill: password "Password"
    with: ${pin}
  - click: button "OK"
  - read: text "Wrong key ${echo}"
"""
    outcome = replay(steps, "passwords: [pin]", pin="quince-71")
    assert (outcome.achieved, form["Password"].value) == (True, "quince-71")
    assert "quince" not in repr(outcome)


def test_the_block_list_holds(orders, replay):
    config_file().write_text('blocked_apps = ["orders"]')
    assert replay(SENDING).stop is Stop.BLOCKED_APP
    assert orders.events == []


@pytest.mark.parametrize(
    ("pin", "text", "shown"),
    [
        ("2024", "12024.50", "12024.50"),
        ("2024", "2024", "[password]"),
        ("quince-71", "no quince-71", "no [password]"),
    ],
)
def test_a_routine_carries_the_real_text(form, desktop, replay, pin, text, shown):
    form["OK"].on_click = lambda: form.add(Widget("text", f"Total: {text}"))
    steps = """
  - switch: form
  - fill: password "Password"
    with: ${pin}
  - click: button "OK"
  - read: 'text "Total: ${total}"'
  - fill: entry "Name"
    with: ${total}
"""
    outcome = replay(steps, "passwords: [pin]", pin=pin)
    assert (outcome.achieved, form["Name"].value) == (True, text)
    assert outcome.values == {"total": shown}
    form.remove(form[f"Total: {text}"])
    assert "quince" not in repr(outcome) + desktop.call("wait", milliseconds=1)


def test_a_routine_shows_no_part_of_a_password(form, replay):
    form["OK"].on_click = lambda: form.add(Widget("text", f"Key {form['Password'].value}"))
    steps = """
  - switch: form
  - fill: password "Password"
    with: ${pin}
  - click: button "OK"
  - read: text "Key q${rest}"
"""
    assert replay(steps, "passwords: [pin]", pin="quince-71").values == {"rest": "[password]"}


def test_a_wait_for_another_run_is_not_taken_from_a_steps_timeout(
    orders, connect, monkeypatch, until_a_call_waits
):
    one, other, clock = connect(), connect(), SimpleNamespace(now=0)
    for module in (course, holds):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    other.request(BeginTask("a task"))
    other.do("click", element(other.read(), "Note"))
    orders.title, looks = "Saving", []

    async def refresh_windows():
        looks.append(orders.title)
        orders.title = "Orders" if len(looks) > 1 else "Saving"

    async def end_after_a_minute():
        await until_a_call_waits()
        clock.now += 60
        await other.client.request(EndTask())

    orders.backend.refresh_windows = refresh_windows
    routine = parse("version: 1\nsteps:\n  - switch: orders\n    window: Orders\n", "test")
    ending = one.loop.create_task(end_after_a_minute())
    assert play(one, routine).stop is Stop.ACHIEVED
    assert ending.done()


def test_another_runs_dialog_that_closes_as_the_app_is_opened(form, connect, monkeypatch):
    form.activate(form["Ask"])
    dialog, present = form.backend.open_windows[0], launch.present

    async def present_then_close(context, snapshot):
        parts = await present(context, snapshot)
        if dialog in form.backend.open_windows:
            dialog.close()
        return parts

    monkeypatch.setattr(launch, "present", present_then_close)
    steps = '  - open: form\n    timeout: 0.01\n  - click: button "OK"\n'
    assert play(connect(), parse(f"version: 1\nsteps:\n{steps}", "test")).stop is Stop.ACHIEVED


def test_only_its_title_leads_to_a_page_that_another_conversation_opened(connect, replay):
    connect().call("open_urls", urls=["https://shop.test/Basket"])
    assert replay("\n  - switch: browser\n    timeout: 0.01").stop is Stop.APP_CHANGED
    assert replay("\n  - switch: browser\n    window: Basket\n    timeout: 0.01").achieved


def test_an_upload_is_replayed(orders, desktop_state, replay):
    orders.add(button("Attach", None, "takes files"))
    desktop_state.workspace.mkdir()
    (desktop_state.workspace / "bill.pdf").touch()
    replay('\n  - switch: orders\n  - upload: bill.pdf\n    into: button "Attach"\n')
    assert orders["Attach"].value == "bill.pdf"


def test_a_value_that_the_app_changes_stops_a_routine(form, replay):
    form["Name"].accepts = lambda text: f"{text} Mills"
    steps = '\n  - switch: form\n  - fill: entry "Name"\n    with: York\n  - click: button "OK"\n'
    assert 'now holds "York Mills"' in str(replay(steps))
    assert form.had("pressed") == []


def test_a_file_that_the_first_release_wrote_opens_whole_and_replays(desktop, backend):
    text = (Path(__file__).parents[2] / "fixtures/released/routine-0.1.0.yaml").read_text()
    routine = parse(text, "test")
    assert write(routine) == text.replace("version: 1", "version: 2")
    outcome = play(desktop, routine, customer="Carol", colour="Blue", password="mirthful-quince")
    assert outcome.achieved, outcome.summary
    orders, form = backend.open_windows
    assert (orders.had("reminded"), orders.had("sent")) == (["Carol"], ["In all 149.75"])
    entered = [form[name].value for name in ("Colour", "Name", "Password")]
    assert entered == ["Blue", "007 ${x}", "mirthful-quince"]
    assert form.had("answer") == ["Yes"]
