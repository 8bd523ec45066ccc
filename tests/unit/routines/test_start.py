"""A replay begins in a state that it has set up or checked, and closes nobody's work."""

from dataclasses import replace

import pytest
from support.fake.toolkit import FakeWindow, Widget, button, entry
from support.replaying import play

from deskhand.agent.outcome import Stop
from deskhand.routines.format.dump import write
from deskhand.routines.format.parse import parse
from deskhand.routines.messages import BeginRecording, EndRecording
from deskhand.routines.replay import start


def routine(steps, head="version: 1"):
    return parse(f"{head}\nparameters: {{text: a}}\nsteps:{steps}", "test")


SENDING = """
  - open: pad
  - type: ${text}
  - click: button "Send"
"""
SAVING = """
  - open: pad
  - click: button "Save"
    expect: new window "Save As"
  - fill: entry "Name"
    with: ~/workspace/${text}
  - click: button "OK"
    expect: closed
"""


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(start, "_NEW_WINDOW_SECONDS", 0)
    monkeypatch.setattr(start, "_CHECK_SECONDS", 0)


@pytest.fixture
def workspace(desktop_state):
    desktop_state.workspace.mkdir(parents=True)
    return desktop_state.workspace


@pytest.fixture(autouse=True)
def sent(backend, workspace):
    """Installs an app that keeps its text, as a calculator does. This is what it has sent."""
    sent = []

    def pad():
        def save():
            def confirm():
                path = workspace / chooser["Name"].value.rpartition("/")[2]

                def finish(*dialogs):
                    path.write_text("saved")
                    for each in (*dialogs, chooser):
                        each.close()

                if not path.exists():
                    return finish()
                asked = Widget("text", f"Replace {path.name}?")
                question = FakeWindow("Exists", asked, button("Replace", lambda: finish(question)))
                return chooser.open(question, modal=True)

            chooser = FakeWindow("Save As", entry("Name"), button("OK", confirm))
            window.open(chooser, modal=True)

        window = FakeWindow(
            "Pad",
            text := entry("Text", "", "multiline"),
            button("7", lambda: text.set_text(f"{text.value}7")),
            button("Send", lambda: sent.append(text.value)),
            button("Save", save),
        )
        window.focused = text
        return window

    backend.installed["pad"] = pad
    return sent


@pytest.fixture
def in_use(backend):
    window = backend.start("pad")
    window["Text"].value = "20"
    return window


def test_each_run_starts_afresh_and_closes_what_the_last_one_left(desktop, backend, sent):
    desktop.request(BeginRecording())
    desktop.open("pad")
    desktop.call("perform_sequence", steps=[{"action": "type", "text": "one"}, {"target": "Send"}])
    recorded = desktop.request(EndRecording("", {"text": "one"}, ())).routine
    assert '- entry "Text" = ""' in write(recorded)
    for text in ("two", "three"):
        assert play(desktop, parse(write(recorded), "test"), text=text).achieved
    assert (sent, len(backend.open_windows)) == (["one", "two", "three"], 1)


def test_somebodys_window_is_left_as_it_is(desktop, backend, sent, in_use):
    for text in "ab":
        assert play(desktop, routine(SENDING), text=text).achieved
    assert (sent, in_use["Text"].value, in_use.events) == (["a", "b"], "20", [])
    assert len(backend.open_windows) == 2


def asks_first(desktop, window):
    window.on_close = lambda: window.open(FakeWindow("Save changes?", button("No")), modal=True)


@pytest.mark.parametrize(
    "since",
    [
        lambda desktop, window: window["Text"].set_text("a, and the person's own"),
        lambda desktop, window: desktop.call("perform", target="Save"),
        lambda desktop, window: window.add(Widget("tab", "Another document")),
        lambda desktop, window: window.add(Widget("progress", "Exporting")),
        lambda desktop, window: setattr(window, "title", "*Pad"),
        asks_first,
    ],
)
def test_a_left_window_that_may_hold_work_stays(desktop, backend, sent, since):
    play(desktop, routine(SENDING))
    (left,) = backend.open_windows
    since(desktop, left)
    before = set(backend.open_windows)
    assert play(desktop, routine(SENDING), text="b").achieved
    assert sent == ["a", "b"]
    assert set(backend.open_windows[1:]) == before


def test_what_was_entered_and_not_sent_stays_and_so_does_another_routines(desktop, backend):
    for text in "ab":
        play(desktop, routine("\n  - open: pad\n  - type: ${text}"), text=text)
    play(desktop, routine(SENDING), text="c")
    play(desktop, routine(f"{SENDING}  - pause: 0.001"), text="d")
    assert sorted(each["Text"].value for each in backend.open_windows) == list("abcd")


@pytest.mark.parametrize(
    "steps",
    [
        "open: pad\n  - type: a",
        'open: pad\n  - click: button "7"',
        'open: pad\n  - fill: entry "Text"\n    with: a',
        'open: pad\n    expect: entry "Text" = ""\n  - press: enter',
        "switch: pad\n  - type: a",
        'switch: pad\n  - click: entry "Text"\n  - type: a',
    ],
)
def test_with_no_clean_window_it_stops_before_any_input(desktop, backend, in_use, steps):
    backend.single_windowed.add("pad")
    orders = backend.start("orders")
    first = '\n  - switch: orders\n  - click: button "Send"\n  - '
    outcome = play(desktop, routine(first + steps))
    assert outcome.stop is Stop.NOT_READY
    assert all(each in outcome.summary for each in ("No step ran.", '"Pad"', 'entry "Text"'))
    assert (orders.events, in_use.events, in_use["Text"].value) == ([], [], "20")


@pytest.mark.parametrize(
    ("steps", "result"),
    [
        ('switch: pad\n    expect: entry "Text" = "*"\n  - type: a', "20a"),
        ("open: pad\n  - press: end\n  - type: a", "20a"),
        ('switch: pad\n  - fill: entry "Text"\n    with: a\n  - type: b', "ab"),
    ],
)
def test_steps_that_reckon_with_a_fields_text_run(desktop, backend, in_use, steps, result):
    backend.single_windowed.add("pad")
    assert play(desktop, routine(f"\n  - {steps}")).achieved
    assert in_use["Text"].value == result


def test_a_routine_that_was_recorded_on_an_open_document_finds_it(desktop, backend, sent, in_use):
    in_use.title = "notes.txt - Pad"
    desktop.request(BeginRecording())
    desktop.open("pad")
    desktop.call("perform", target="Send")
    recorded = desktop.request(EndRecording("", {}, ())).routine
    assert recorded.steps[0].window == "notes.txt - Pad"
    steps = '\n  - open: pad\n    expect: window "notes.txt - Pad"\n  - press: end'
    assert play(desktop, routine(f'{steps}\n  - click: button "Send"')).achieved
    assert (sent, backend.open_windows) == (["20", "20"], [in_use])


def test_a_field_that_remembers_its_text_is_not_sent_with_it(desktop, backend):
    def search(text):
        backend.open_windows.clear()
        window = FakeWindow("Pad", entry("Find", text), button("Go"))
        backend.installed["pad"] = lambda: window
        return window

    search("")
    desktop.request(BeginRecording())
    desktop.open("pad")
    steps = [{"target": "Find"}, {"action": "type", "text": "tea"}, {"target": "Go"}]
    desktop.call("perform_sequence", steps=steps)
    recorded = desktop.request(EndRecording("", {"text": "tea"}, ())).routine
    hasty = tuple(replace(step, timeout=0.01) for step in recorded.steps)
    window = search("tea")
    outcome = play(desktop, replace(recorded, steps=hasty), text="milk")
    assert (outcome.stop, window.had("pressed")) == (Stop.APP_CHANGED, [])

    window = search("tea")
    window.focused, window.is_all_selected = window["Find"], True
    typing = routine("\n  - open: pad\n  - type: tea\n    expect: change\n    timeout: 0.01")
    assert (play(desktop, typing).achieved, window["Find"].value) == (True, "tea")


def test_a_document_that_is_open_already_stops_it(desktop, workspace, in_use):
    (workspace / "a.txt").touch()
    opening = routine("\n  - open: pad\n  - type: ~/workspace/${text}")
    in_use.add(Widget("tab", "*a.txt"))
    outcome = play(desktop, opening, text="a.txt")
    assert (outcome.stop, "is open already" in outcome.summary) == (Stop.NOT_READY, True)


def saving(desktop, name, *more):
    desktop.request(BeginRecording())
    desktop.open("pad")
    steps = [{"target": "Save"}, {"action": "fill", "target": "Name", "text": name}]
    desktop.call("perform_sequence", steps=[*steps, {"target": "OK"}, *more])
    return parse(write(desktop.request(EndRecording("", {"text": "a"}, ())).routine), "test")


@pytest.mark.parametrize("is_recorded", [False, True])
def test_a_file_that_it_would_write_over_stops_it(desktop, backend, workspace, is_recorded):
    saves = saving(desktop, "a") if is_recorded else routine(SAVING)
    assert saves.creates == ("${text}",) * is_recorded
    (workspace / "mine").write_text("kept")
    before = list(backend.open_windows)
    outcome = play(desktop, saves, text="mine")
    assert (outcome.stop, 'mine" is there already' in outcome.summary) == (Stop.NOT_READY, True)
    assert ((workspace / "mine").read_text(), backend.open_windows) == ("kept", before)
    assert play(desktop, saves, text="new").achieved


def test_one_that_was_recorded_writing_over_a_file_needs_none_to_be_there(desktop, workspace):
    (workspace / "a").write_text("old")
    saves = saving(desktop, "~/workspace/a", {"target": "Replace"})
    for _ in range(2):
        outcome = play(desktop, saves, text="b")
        assert outcome.achieved, outcome.summary
        assert (workspace / "b").read_text() == "saved"
        (workspace / "b").write_text("old")


def test_so_does_one_whose_file_dialog_closed_late(desktop, backend, workspace):
    (workspace / "a").write_text("old")
    desktop.request(BeginRecording())
    desktop.open("pad")
    steps = [{"target": "Save"}, {"action": "fill", "target": "Name", "text": "~/workspace/a"}]
    desktop.call("perform_sequence", steps=[*steps, {"target": "OK"}])
    (chooser,) = (each for each in backend.open_windows if each.title == "Save As")
    close, chooser.close = chooser.close, lambda: None
    desktop.call("perform", target="Replace")
    backend.later.append(close)

    outcome = play(desktop, desktop.request(EndRecording("", {"text": "a"}, ())).routine, text="b")

    assert outcome.achieved, outcome.summary
    assert (workspace / "b").read_text() == "saved"
