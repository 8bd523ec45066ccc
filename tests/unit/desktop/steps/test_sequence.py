"""Steps that find their own elements, and sequences that follow only what they foresaw."""

import pytest
from support.driver import element
from support.fake.toolkit import FakeWindow, Widget, button, entry

from deskhand.desktop.steps import sequence
from deskhand.errors import AppNotAllowed, ToolError
from deskhand.ipc.protocol import Call

ENTER = {"shortcut": "enter"}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(sequence, "_TARGET_SECONDS", 0)
    monkeypatch.setattr(sequence, "_EXPECT_SECONDS", 0)


@pytest.fixture
def orders(backend):
    return backend.start("orders")


def run(desktop, *steps):
    return desktop.call("perform_sequence", steps=list(steps))


def stops(desktop, code, *steps):
    return desktop.fails(code, "perform_sequence", steps=list(steps))


def keys_of(backend):
    return [key for window in backend.open_windows for key in window.had("key")]


def test_a_job_through_a_dialog_is_one_call_with_no_read(form, desktop):
    reply = run(
        desktop,
        {"action": "fill", "target": "name:", "text": "Ada"},
        {"action": "select", "target": 'combobox "Colour"', "text": "Gr"},
        {"target": "Ask"},
        {"target": 'button "Yes"', "in": "Question"},
        {"target": "Agree", "expect": "checked"},
    )
    assert reply.startswith('Ran all 5 steps. Went through "Question" ("Sure?").')
    assert (form["Name"].value, form["Colour"].value) == ("Ada", "Green")
    assert (form.had("answer"), form["Agree"].states) == (["Yes"], {"checked"})


def test_a_step_that_enters_text_finds_the_one_field_that_can_take_it(backend, desktop):
    window = backend.start("editor")
    window.add(entry("Hex", "fff", "disabled"))
    window.add(colour := entry("Hex", "fff"))
    window.add(Widget("text", "Size:"))
    window.add(Widget("group", children=[size := entry("", "12"), Widget("combobox", value="")]))
    steps = [{"action": "fill", "target": each, "text": "20"} for each in ("Hex", "Size")]
    run(desktop, *steps)
    assert (colour.value, size.value) == ("20", "20")


def test_a_window_that_takes_the_expected_title_passes_for_the_new_one(backend, desktop):
    window = backend.start("editor")
    window.add(button("Load", lambda *_: setattr(window, "title", "plan.txt - Editor")))
    step = {"target": "Load", "expect": 'new window "plan.txt*"'}
    assert run(desktop, step).startswith("Ran the step")
    assert "Expected one new window" in stops(desktop, "NOT_ACTIONABLE", step)


@pytest.mark.parametrize(
    ("check", "holds"),
    [
        ('text "has been added"', True),
        ('text "R5*added"', True),
        ('text "Saved"', False),
        ('text "add"', True),
        ('text "Sum: 5"', False),
        ('text "保存"', True),
        ('no text "has been added"', False),
        ('no text "error"', False),
        ('no text "Sum: 5"', True),
    ],
)
def test_an_expected_text_may_be_words_of_a_longer_one(backend, desktop, check, holds):
    window = backend.start("editor")
    window.add(button("Go"))
    for text in ('"R5" has been added.', "Error: not saved", "を保存しました", "Sum: 5.50"):
        window.add(Widget("text", text))
    step = {"target": "Go", "expect": check}
    reply = run(desktop, step) if holds else stops(desktop, "NOT_ACTIONABLE", step)
    assert reply.startswith("Ran" if holds else "Stopped")


def test_a_sequence_opens_its_app_and_sends_the_first_read_only_when_it_is_needed(backend, desktop):
    steps = [{"action": "fill", "target": "Name", "text": "Ada"}]
    reply = desktop.call("perform_sequence", bundleId="form", steps=steps)
    assert backend.open_windows[0]["Name"].value == "Ada"
    assert reply.startswith('Opened "Form" in window')
    assert '"Agree"' not in reply
    assert '"Agree"' in desktop.call("perform", target="OK")

    steps = [{"target": "Agree"}, {"target": "Nothing"}]
    message = desktop.fails("ELEMENT_NOT_FOUND", "perform_sequence", bundleId="form", steps=steps)
    assert message.index('checkbox "Agree"@') < message.index('~ checkbox "Agree" [checked')


def test_a_sequence_that_stops_in_a_dialog_gives_no_read_from_before_its_steps(desktop):
    steps = [{"target": "Agree"}, {"target": "Ask"}, {"target": "Nothing"}]
    message = desktop.fails("ELEMENT_NOT_FOUND", "perform_sequence", bundleId="form", steps=steps)
    assert "Sure?" in message
    assert '"Agree"' not in message
    assert 'checkbox "Agree" [checked' in desktop.call("perform", target="No")


def test_an_app_that_is_ending_is_not_said_to_lack_a_tree(backend, desktop):
    window = backend.start("editor")

    def begin_to_end(*_):
        window.has_tree = False
        backend.later.append(window.close)

    window.add(button("Quit", begin_to_end))
    desktop.read()
    reply = desktop.call("perform", target="Quit")
    assert "Window closed" in reply
    assert "accessibility" not in reply


def test_keys_do_not_land_in_a_dialog_that_the_opening_shows(backend, form, desktop):
    run(desktop, {"target": "Ask"})
    message = desktop.fails("NOT_DELIVERED", "perform_sequence", bundleId="form", steps=[ENTER])
    assert "Sure?" in message
    assert keys_of(backend) == []


def test_a_star_also_stands_for_no_name(backend, desktop):
    window = backend.start("editor")
    window.add(entry("Search"))
    window.add(Widget("group", "Keyword", children=[field := entry("")]))
    step = {"action": "fill", "target": 'entry "*"', "text": "red"}
    stops(desktop, "AMBIGUOUS_ELEMENT", step)
    run(desktop, step | {"in": "Keyword"})
    assert (window["Search"].value, field.value) == ("", "red")


def test_the_reply_is_the_net_change(form, desktop):
    desktop.read()
    reply = run(desktop, {"target": "Ask"}, {"target": "No"}, {"target": "Agree"})
    assert reply.splitlines()[1:] == ['~ checkbox "Agree" [checked]@Agree']


@pytest.mark.parametrize(
    ("target", "pressed"),
    [
        ("Save", "Save"),
        ("save", "save"),
        ("Print all", "Print all…"),
        ('button "print ALL"', "Print all…"),
        ("Pri*", "Print all…"),
        ("P* all!", "Print all…"),
        ("*", "*"),
        ('button "Say \\"hi\\""', 'Say "hi"'),
        ("${x}", "${x}"),
    ],
)
def test_an_exact_name_wins_and_then_a_near_one(backend, desktop, target, pressed):
    window = backend.start("editor")
    window.add(Widget("heading", "Print all"))
    for name in ("Save", "save", "Print all…", "*", 'Say "hi"', "${x}"):
        window.add(button(name))
    desktop.call("perform", target=target)
    assert window.had("pressed") == [pressed]


def test_a_twin_stops_a_sequence_and_its_reply_has_the_ids(orders, desktop):
    message = stops(desktop, "AMBIGUOUS_ELEMENT", {"target": "Remind"}, {"target": "Send"})
    assert orders.events == []
    bobs = message.partition('Bob | owes 7.25")@')[2].partition(",")[0]
    desktop.do("click", bobs)
    assert orders.had("reminded") == ["Bob"]


def test_a_twin_that_is_out_of_view_is_a_twin(form, desktop):
    form["People"].children.append(Widget("row", "Person 1", states={"selectable"}))
    desktop.fails("AMBIGUOUS_ELEMENT", "perform", target="Person 1")
    desktop.call("perform", target="Person 400")
    assert form.had("pressed") == ["Person 400"]


@pytest.mark.parametrize("text", ["Bob", "bob", "owes 7.25", "7.25", "B*"])
def test_in_picks_a_row(orders, desktop, text):
    desktop.call("perform", target="Remind", **{"in": text})
    assert orders.had("reminded") == ["Bob"]


@pytest.mark.parametrize("text", ["Bo", "7", "Dora"])
def test_in_takes_no_part_of_a_word_or_number(orders, desktop, text):
    desktop.fails("ELEMENT_NOT_FOUND", "perform", target="Remind", **{"in": text})
    assert orders.events == []


def test_a_miss_names_the_nearest(orders, desktop):
    message = desktop.fails("ELEMENT_NOT_FOUND", "perform", target="Sent it")
    assert 'The nearest: button "Send"' in message
    assert orders.events == []


def test_plain_text_is_a_target_and_keeps_no_id(orders, desktop):
    desktop.read()
    reply = desktop.call("perform", target="Total: *")
    assert orders.had("pressed") == ["Total: 149.75"]
    assert "no change was seen" in reply
    assert 'text "Total: 149.75"\n' in desktop.read()


@pytest.mark.parametrize("expect", ["", "change", 'no text "Error"', "retitled"])
def test_a_surprise_dialog_stops_a_sequence_before_any_key(backend, form, desktop, expect):
    with pytest.raises(ToolError) as caught:
        run(desktop, {"target": "Ask", "expect": expect}, ENTER)
    assert keys_of(backend) == []
    desktop.do("click", element(caught.value.message, "No"))
    assert form.had("answer") == ["No"]


@pytest.mark.parametrize("expect", ['new window "Quest*"', 'text "sure"', 'dialog "Question"'])
def test_an_expected_dialog_takes_the_keys(backend, form, desktop, expect):
    reply = run(desktop, {"target": "Ask", "expect": expect}, ENTER)
    assert "A dialog opened and is now your target" in reply
    assert (form.had("key"), keys_of(backend)) == ([], ["enter"])


def test_a_target_must_be_found_in_the_dialog_that_came_up(form, desktop):
    form["OK"].on_click = lambda: form.add(Widget("dialog", "Cookies", children=[button("Fine")]))
    stops(desktop, "ELEMENT_NOT_FOUND", {"target": "OK"}, {"target": "Agree"})
    assert form.had("pressed") == ["OK"]


def test_a_dialog_that_follows_an_expected_closing_is_a_surprise(backend, form, desktop):
    def fail():
        dialog.close()
        form.open(FakeWindow("Error", button("Delete all")), modal=True)

    dialog = form.open(FakeWindow("Export", button("Go", fail)), modal=True)
    desktop.read()
    stops(desktop, "NOT_DELIVERED", {"target": "Go", "expect": "closed"}, ENTER)
    assert keys_of(backend) == []


def test_a_dialog_that_closes_as_it_is_read_after_its_question_is_no_error(backend, form, desktop):
    async def close_first(window):
        if window.title == "Save As" and question not in backend.open_windows:
            chooser.close()
        return await elements(window)

    chooser = form.open(FakeWindow("Save As", button("Save")), modal=True)
    question = chooser.open(FakeWindow("Sure?", button("Replace", lambda: question.close())), True)
    desktop.read()
    elements, backend.elements = backend.elements, close_first
    reply = run(desktop, {"target": "Replace"})
    assert '"Save As"' in reply
    assert 'button "Ask"' in reply


@pytest.mark.parametrize("then", [{"target": "Sum"}, ENTER])
def test_only_a_target_goes_on_in_the_window_that_replaces_the_last(backend, form, desktop, then):
    def load():
        backend.show(sheet, form.app, form.pid)
        form.close()

    sheet = FakeWindow("Sheet", button("Sum"))
    form.root.children.append(button("Import", load))
    steps = {"target": "Import", "expect": "closed"}, then
    run(desktop, *steps) if "target" in then else stops(desktop, "NOT_DELIVERED", *steps)
    assert (bool(sheet.had("click")), sheet.had("key")) == ("target" in then, [])


def test_keys_go_on_after_a_dialog_only_if_its_closing_was_expected(form, desktop):
    stops(desktop, "WINDOW_NOT_FOUND", {"target": "Ask"}, {"target": "No"}, ENTER)
    assert form.had("key") == []
    run(desktop, {"target": "Ask"}, {"target": "No", "expect": "closed"}, ENTER)
    assert form.had("key") == ["enter"]


def test_another_page_stops_keys_that_did_not_foresee_it(backend, desktop):
    window = backend.start("browser")

    def load():
        window.root.children[1] = Widget("document", "Two", children=[entry("Q")], address="b:2")

    window.root.children[1].children.append(button("Next", load, role="link"))
    assert "another page" in stops(desktop, "NOT_DELIVERED", {"target": "Next"}, ENTER)
    assert window.had("key") == []


def test_a_failed_expect_stops_a_sequence_and_says_that_its_input_landed(orders, desktop):
    steps = {"target": "Send", "expect": 'text "Paid"'}, {"target": "Remind", "in": "Bob"}
    message = stops(desktop, "NOT_ACTIONABLE", *steps)
    assert message.startswith('Stopped at step 1 of 2: Clicked button "Send", but: Expected text')
    assert "Step 1's input landed." in message
    assert (orders.had("sent"), orders.had("reminded")) == ([""], [])


def test_a_click_that_would_undo_what_it_expects_is_not_made(form, desktop, ids):
    for _ in range(2):
        desktop.do("click", ids("Agree"), expect="checked")
    assert form.had("pressed") == ["Agree"]


def test_an_optional_step_is_skipped_and_foresees_nothing(backend, form, desktop):
    maybe = {"target": "Keep format", "optional": True}
    reply = run(desktop, {"target": "OK"}, maybe, {"target": "Agree"})
    assert reply.startswith("Ran 2 of 3 steps. Skipped optional step 2.")
    stops(desktop, "NOT_DELIVERED", {"target": "Ask"}, maybe, ENTER)
    assert keys_of(backend) == []


def test_an_optional_step_does_not_skip_a_twin(orders, desktop):
    stops(desktop, "AMBIGUOUS_ELEMENT", {"target": "Remind", "optional": True}, {"target": "Send"})
    assert orders.events == []


def test_an_id_of_the_window_under_a_dialog_is_used_in_its_turn(form, desktop, ids):
    agree = ids("Agree")
    yes = element(desktop.do("click", ids("Ask")), "Yes")
    run(desktop, {"elementID": yes}, {"elementID": agree})
    assert form.had("pressed") == ["Ask", "Agree"]


def test_a_cell_is_a_target(backend, desktop):
    backend.start("spreadsheet")
    fills = ({"action": "fill", "target": each, "text": "9"} for each in ("C1", "cell C2"))
    reply = run(desktop, *fills, {"target": "A1", "expect": 'cell C2 = "9"'})
    assert reply.count('C="9"') == 2


def test_a_sequence_does_not_follow_into_a_blocked_app(backend, form, desktop):
    form["OK"].on_click = lambda: backend.start("keepassxc")
    steps = {"target": "OK"}, {"action": "fill", "target": "Secret", "text": "x"}
    assert "swordfish" not in stops(desktop, "BLOCKED_APP", *steps)
    assert backend.open_windows[0].events == []


def test_an_app_that_needs_approval_stops_a_sequence_which_is_not_sent_again(
    backend, form, desktop
):
    opened = []
    form["OK"].on_click = lambda: opened.append(backend.start("editor"))
    steps = [{"target": "OK"}, {"action": "fill", "target": "Text", "text": "x"}]
    with pytest.raises(ToolError, match="approval") as caught:
        desktop.request(Call("perform_sequence", {"steps": steps}), (form.app.bundle_id,))
    assert not isinstance(caught.value, AppNotAllowed)
    assert opened[0].events == []


@pytest.mark.parametrize(
    "step",
    [
        {"target": "OK", "elementID": "OK"},
        {"elementID": "OK", "in": "row"},
        {"shortcut": "enter", "optional": True},
        {"shortcut": "enter", "expect": "checked"},
        {"target": "OK", "expect": "Saved"},
        {"target": "OK", "expect": 'new button "A"'},
    ],
)
def test_no_step_runs_if_a_later_one_is_miswritten(form, desktop, step):
    stops(desktop, "INVALID_ARGUMENT", {"target": "Agree"}, step)
    assert form.events == []


def test_a_target_needs_no_shortcut_that_its_name_ends_with(form, desktop):
    form["OK"].name = "Address Book (Ctrl+2)"
    assert 'button "Address Book (Ctrl+2)"' in desktop.call("perform", target="Address Book")


def test_a_field_that_only_a_tooltip_names_goes_by_its_label_too(form, desktop):
    field = entry("What the work is called", hint="What the work is called")
    form.root.children += [Widget("text", "Title:"), field]
    run(desktop, {"action": "fill", "target": "Title", "text": "Logo"})
    assert field.value == "Logo"


def test_fields_that_their_group_names_go_by_their_labels(form, desktop):
    fields = entry("Effects"), entry("Effects")
    parts = [Widget("text", "Font"), fields[0], Widget("text", "Size"), fields[1]]
    form.root.children.append(Widget("group", "Effects", children=parts))
    run(desktop, {"action": "fill", "target": "Size", "text": "9"})
    assert [each.value for each in fields] == ["", "9"]


def test_what_changed_before_steps_that_changed_nothing_is_not_laid_to_them(form, desktop):
    desktop.read()
    form.root.children.append(Widget("text", "Late"))
    reply = run(desktop, {"shortcut": "f9"})
    assert 'No change seen after step 1. Changed before that:\n+ text "Late"' in reply
