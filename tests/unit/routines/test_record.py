import pytest
from support.driver import element
from support.replaying import play

from deskhand.routines.format.dump import write
from deskhand.routines.format.parse import parse
from deskhand.routines.messages import BeginRecording, EndRecording

PASSWORD = "mirthful-quince-71"
FILLING_IN = """\
version: 2
about: Works Form.
steps:
  - open: form
  - choose: Blue
    from: combobox "Colour"
  - click: checkbox "Agree"
    expect: checked
  - click: button "Ask"
    expect: new window "Question"
  - click: button "Yes"
    expect: closed
  - menu: File > Save
"""


@pytest.fixture
def draft(desktop):
    """Records from the start of the test until it is called."""
    desktop.request(BeginRecording())
    return lambda goal="", **values: desktop.request(EndRecording(goal, values, ()))


def test_steps_name_their_elements_and_check_their_effects(desktop, draft):
    form = desktop.open("form")
    desktop.do("select", element(form, "Colour"), text="Blue")
    desktop.do("click", element(form, "Agree"))
    desktop.do("click", element(desktop.do("click", element(form, "Ask")), "Yes"))
    desktop.do("select", text="File > Save")
    assert write(draft().routine) == FILLING_IN


def test_reads_refusals_and_undone_steps_are_dropped(desktop, draft):
    form = desktop.open("form")
    desktop.read(query="Person")
    desktop.fails("NOT_ACTIONABLE", "perform", elementID=element(form, "Locked"))
    desktop.do("click", element(form, "File"))
    desktop.do("shortcut", shortcut="escape")
    for text in ("Oops", "Ada"):
        desktop.do("fill", element(form, "Name"), text=text)
    desktop.do("click", element(form, "OK"))
    kept = [(step.verb, step.text) for step in draft().routine.steps]
    assert kept == [("open", "form"), ("fill", "Ada"), ("click", "")]


def test_what_is_typed_and_stands_in_the_goal_is_a_parameter(desktop, draft):
    desktop.do("fill", element(desktop.open("form"), "Name"), text="Ada Lovelace")
    routine = draft("Sign Ada Lovelace up").routine
    assert routine.parameters == {"name": "Ada Lovelace"}
    assert routine.steps[1].text == "${name}"
    assert "Sign" not in write(routine)


def test_one_of_several_twins_goes_by_its_row(desktop, draft):
    desktop.do("click", element(desktop.open("orders"), "Remind", nth=1))
    assert 'click: button "Remind"\n    row: ${customer}\n' in write(draft(customer="Bob").routine)


def test_a_value_copied_from_the_screen_becomes_a_read(desktop, draft):
    desktop.do("fill", element(desktop.open("orders"), "Note"), text="In all 149.75")
    text = write(draft().routine)
    assert """read: 'text "Total: ${result}"'\n    expect: number""" in text
    assert "with: In all ${result}" in text
    assert "149" not in text


@pytest.mark.parametrize("action", ["fill", "type"])
def test_a_password_becomes_a_name(desktop, draft, action):
    desktop.do(action, element(desktop.open("form"), "Password"), text=PASSWORD)
    recorded = draft(f"Sign in with {PASSWORD}")
    assert recorded.routine.passwords == ("password",)
    assert PASSWORD not in repr(recorded)


def test_a_window_that_was_open_already_is_switched_to(form, desktop, draft, ids):
    desktop.do("click", ids("Agree"))
    assert [step.verb for step in draft().routine.steps] == ["switch", "click"]


def test_a_click_at_x_and_y_makes_no_routine(desktop, draft):
    desktop.open("form")
    desktop.do("click", x=5, y=5)
    recorded = draft()
    assert recorded.routine is None
    assert "position" in recorded.notes[0]


def test_a_takeover_makes_no_routine(desktop, desktop_state, draft):
    desktop.open("form")
    desktop_state.takeover.count += 1
    recorded = draft()
    assert recorded.routine is None
    assert "took over" in recorded.notes[0]


@pytest.mark.parametrize("word", ["2024", "password"])
def test_an_ordinary_password_spoils_nothing_else_in_a_draft(desktop, draft, word):
    form = desktop.open("form")
    desktop.do("fill", element(form, "Password"), text=word)
    desktop.do("fill", element(form, "Name"), text=f"1{word}.50 for {word}")
    first, second = draft().routine.steps[1:]
    assert (str(first.element), first.text) == ('password "Password"', "${password}")
    assert second.text == f"1{word}.50 for {word}"


def steps_of(draft):
    """Through the file, which must read back as the same routine."""
    text = write(draft.routine)
    assert parse(text, "test") == draft.routine
    return text.partition("  - open: ")[2].partition("\n")[2]


def test_targets_and_expectations_are_kept_with_their_true_roles_and_names(desktop, draft):
    desktop.open("orders")
    steps = [
        {"target": "remind", "in": "Bob"},
        {"action": "fill", "target": "note", "text": "Hi Bob", "expect": 'entry "note" = "hi bob"'},
        {"target": "send", "expect": 'text "sent"'},
        {"target": "Remind", "in": "Alice", "expect": 'no text "Error 5"'},
    ]
    desktop.call("perform_sequence", steps=steps)
    assert steps_of(draft(customer="Bob")) == (
        '  - click: button "Remind"\n    row: ${customer}\n'
        '  - fill: entry "Note"\n    with: Hi ${customer}\n'
        '    expect: entry "Note" = "Hi ${customer}"\n'
        '  - click: button "Send"\n    expect: text "Sent"\n'
        '  - click: button "Remind"\n    row: Alice\n    expect: no text "Error 5"\n'
    )


def test_a_box_that_was_ticked_already_is_ticked_next_time(desktop, draft, backend):
    desktop.open("form")
    backend.open_windows[0]["Agree"].states.add("checked")
    desktop.call("perform", target="Agree", expect="checked")
    assert steps_of(draft()) == '  - click: checkbox "Agree"\n    expect: checked\n'


@pytest.mark.parametrize(
    ("first", "answer"),
    [
        ("Ask", 'button "Yes"\n    near: Question\n    optional: true\n    expect: closed'),
        ("OK", "Yes\n    optional: true"),
    ],
)
def test_an_optional_step_stays_optional_whether_or_not_it_ran(desktop, draft, first, answer):
    desktop.open("form")
    steps = [{"target": first}, {"target": "Yes", "optional": True}, {"target": "OK"}]
    desktop.call("perform_sequence", steps=steps)
    assert steps_of(draft()) == (
        f'  - click: button "{first}"\n  - click: {answer}\n  - click: button "OK"\n'
    )


@pytest.mark.parametrize(
    ("target", "kept"), [('password "Key"', True), ("Your PIN", True), ("Key", False)]
)
def test_a_skipped_step_gives_no_password_away(desktop, draft, target, kept):
    desktop.open("orders")
    steps = [{"action": "fill", "target": target, "text": PASSWORD, "optional": True}]
    desktop.call("perform_sequence", steps=steps)
    recorded = draft()
    assert PASSWORD not in repr(recorded)
    assert ("${password}" in steps_of(recorded), bool(recorded.notes)) == (kept, not kept)


def test_held_keys_are_recorded_and_replayed(form, desktop, draft):
    desktop.do("right_click", element(desktop.read(), "Name"), modifiers=["Cmd", "shift"])
    text = write(draft().routine)
    assert "modifiers: ctrl+shift" in text
    assert play(desktop, parse(text, "held")).achieved
    assert form.had("ctrl+shift+right-click") == ["Name", "Name"]


@pytest.mark.parametrize(
    ("goal", "names"),
    [
        ('Write with the subject "Late" and a greeting: "Hi Bo"', ["subject", "greeting"]),
        ('Set the title to "Late". The author is "Hi Bo".', ["title", "author"]),
        ('Type "Late" and then "Hi Bo"', ["text", "like_hi_bo"]),
    ],
)
def test_a_parameter_with_no_label_is_named_from_the_goal(desktop, draft, goal, names):
    desktop.do("fill", element(desktop.open("form"), "Name"), text="Late, Hi Bo")
    assert draft(goal).routine.parameters == dict(zip(names, ["Late", "Hi Bo"], strict=True))
