from support.driver import element, window_id
from support.fake.toolkit import FakeWindow, Widget


def test_only_what_changed_is_told_and_only_once(form, desktop, ids):
    form["OK"].on_click = lambda: form.add(Widget("text", "Saved"))
    reply = desktop.do("click", ids("OK"))
    assert [line.split() for line in reply.splitlines()[1:]] == [["+", "text", '"Saved"']]
    assert "Saved" not in desktop.call("wait", milliseconds=1)


def test_what_went_away_is_told(form, desktop, ids):
    _, change = desktop.do("click", ids("Remove OK")).splitlines()
    assert change.startswith("-")
    assert '"OK"' in change


def test_a_new_title_is_told(form, desktop, ids):
    form["OK"].on_click = lambda: setattr(form, "title", "Form (sent)")
    assert 'Title now "Form (sent)"' in desktop.do("click", ids("OK"))


def test_a_dialog_becomes_the_target_and_hands_back(form, desktop, ids):
    dialog = desktop.do("click", ids("Ask"))
    assert "A dialog opened and is now your target" in dialog
    assert 'Window closed: Form "Question"' in desktop.do("click", element(dialog, "No"))
    assert window_id(desktop.read()) == f"{form.pid}/{form.number}"


def test_another_apps_new_window_is_told_but_not_followed(backend, form, desktop, ids):
    form["OK"].on_click = lambda: backend.start("editor")
    assert 'Window opened: Editor "Untitled"' in desktop.do("click", ids("OK"))
    assert window_id(desktop.read()) == f"{form.pid}/{form.number}"


def test_the_backends_caution_comes_with_a_new_window(backend, form, desktop, ids):
    backend.caution_on_new_window = "It may have taken the focus."
    form["OK"].on_click = lambda: form.open(FakeWindow("Help", Widget("text", "Read me")))
    assert backend.caution_on_new_window not in desktop.do("click", ids("Agree"))
    assert backend.caution_on_new_window in desktop.do("click", ids("OK"))


def test_each_conversation_is_told_against_what_it_last_saw(form, desktop, connect, ids):
    other = connect()
    other.read()
    desktop.do("click", ids("Agree"))
    assert '"Agree" [checked]' in other.call("wait", milliseconds=1)
