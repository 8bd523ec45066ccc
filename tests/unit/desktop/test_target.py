import pytest
from support.driver import element, window_id
from support.fake.toolkit import FakeWindow, Widget

from deskhand.ipc.messages import BeginTask


def stable_id(window):
    return f"{window.pid}/{window.number}"


def test_the_first_call_means_the_front_window_and_later_ones_stay_on_it(backend, form, desktop):
    editor = backend.start("editor")
    assert window_id(desktop.read()) == stable_id(editor)
    backend.start("orders")
    assert window_id(desktop.read()) == stable_id(editor)


@pytest.mark.parametrize("title", ["Form", "a/b", "12345"])
def test_a_window_is_named_by_its_number_or_its_title(backend, form, desktop, title):
    form.title = title
    backend.start("editor")
    for name in (stable_id(form), f"{form.pid}/{title}"):
        assert window_id(desktop.read(windowID=name)) == stable_id(form)
    desktop.fails("WINDOW_NOT_FOUND", "read_screen_ax", windowID=f"{form.pid}/Untitled")


def test_twins_must_be_named_by_number(form, desktop):
    twin = form.open(FakeWindow("Form", Widget("text", "The twin")))
    message = desktop.fails("AMBIGUOUS_WINDOW", "read_screen_ax", windowID=f"{form.pid}/Form")
    assert stable_id(form) in message
    assert stable_id(twin) in message


def test_an_element_implies_its_window_and_works_in_no_other(form, desktop):
    ok = element(desktop.read(), "OK")
    editor = window_id(desktop.open("editor"))
    desktop.fails("STALE_ELEMENT", "perform", elementID=ok, windowID=editor)
    desktop.do("click", ok)
    assert form.had("pressed") == ["OK"]
    form.close()
    desktop.fails("STALE_ELEMENT", "perform", elementID=ok)


def test_input_does_not_slide_on_when_the_target_closes(backend, form, desktop):
    desktop.read()
    editor = backend.start("editor")
    form.close()
    assert "it has closed" in desktop.fails("WINDOW_NOT_FOUND", "perform", shortcut="enter")
    assert editor.events == []


def test_conversations_share_neither_targets_nor_ids(form, desktop, connect):
    ok, other = element(desktop.read(), "OK"), connect()
    other.fails("STALE_ELEMENT", "perform", elementID=ok)
    other.open("editor")
    assert window_id(desktop.read()) == stable_id(form)


def test_a_task_stays_on_the_window_that_it_began_with(backend, form, desktop):
    desktop.request(BeginTask())
    backend.start("editor")
    assert window_id(desktop.read()) == stable_id(form)


def test_an_empty_desktop_says_what_to_do(desktop):
    assert "open_app" in desktop.fails("WINDOW_NOT_FOUND", "read_screen_ax")
