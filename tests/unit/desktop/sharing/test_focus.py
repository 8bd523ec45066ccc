"""Where input goes, on a desktop that another conversation has used meanwhile."""

import asyncio

import pytest
from support.driver import element, window_id

from deskhand.errors import ToolError
from deskhand.ipc.messages import BeginTask, EndTask
from deskhand.ipc.protocol import Call


def test_they_are_refused_if_the_field_has_gone(form, connect):
    one, other = connect(), connect()
    one.do("click", element(one.read(), "Name"))
    other.do("click", element(other.read(), "Password"))
    form.remove(form["Name"])
    assert "no key was sent" in one.fails("NOT_DELIVERED", "perform", action="type", text="Ada")
    one.read()
    one.fails("NOT_DELIVERED", "perform", shortcut="backspace")
    assert not form["Password"].value


def test_a_hover_or_a_read_does_not_change_where_they_go(form, connect):
    one, other = connect(), connect()
    one.do("click", element(one.read(), "Name"))
    other.do("click", element(other.read(), "Password"))
    one.do("hover", element(one.read(), "OK"))
    one.do("type", text="Ada")
    assert (form["Name"].value, form["Password"].value) == ("Ada", "")


def test_a_page_opens_beside_ones_own_and_never_over_anothers(connect, backend):
    one, other = connect(), connect()
    first = window_id(one.call("open_urls", urls=["https://one.test/"]))
    second = window_id(other.call("open_urls", urls=["https://other.test/"]))
    assert first != second
    assert window_id(one.call("open_urls", urls=["https://one.test/more"])) == first


def test_a_button_that_takes_no_focus_does_not_change_where_they_go(form, connect):
    one, other = connect(), connect()
    one.do("click", element(one.read(), "Name"))
    other.do("click", element(other.read(), "Password"))
    one.do("click", element(one.read(), "OK"))
    one.do("select", text="File > Save")
    one.do("type", text="Ada")
    assert (form["Name"].value, form["Password"].value) == ("Ada", "")


def test_a_call_with_no_target_stays_out_of_anothers_tabs(connect, backend):
    one, other = connect(), connect()
    page = other.call("open_urls", urls=["https://other.test/"])
    other.do("click", element(page, "Search"))
    assert window_id(page) in one.fails("WINDOW_NOT_FOUND", "perform", action="type", text="Ada")
    assert "Welcome" in one.read()
    one.fails("WINDOW_NOT_FOUND", "perform", action="type", text="Ada")
    assert not backend.open_windows[0]["Search"].value

    backend.start("editor")
    other.do("type", text="tea")
    assert "Untitled" in one.read()
    assert "Welcome" in one.read(windowID=window_id(page))


def test_a_task_begins_in_the_page_that_an_ended_conversation_left(
    form, connect, backend, desktop_state
):
    earlier, one = connect(), connect()
    earlier.call("open_urls", urls=["https://earlier.test/"])
    desktop_state.owners.opener(backend.windows()[0]).has_left = True
    one.request(BeginTask("a task"))
    assert "Welcome" in one.read()


def test_an_app_that_froze_during_a_wait_does_not_get_the_keyboard(
    form, connect, backend, until_a_call_waits
):
    one, other = connect(), connect()
    other.request(BeginTask("a task"))
    other.do("click", element(other.read(), "Name"))

    async def wait_behind_it():
        call = asyncio.create_task(one.client.request(Call("perform", {"shortcut": "enter"})))
        await until_a_call_waits()
        backend.hung.add(form.pid)
        backend.hands = lambda _: pytest.fail("It took the keyboard.")
        await other.client.request(EndTask())
        await call

    with pytest.raises(ToolError, match="NOT_RESPONDING"):
        one.wait_for(wait_behind_it())


@pytest.mark.parametrize("names_the_field", [False, True])
def test_they_never_replace_what_another_has_selected(form, backend, connect, names_the_field):
    one, other = connect(), connect()
    name = element(one.read(), "Name")
    one.do("type", name, text="Ada")
    other.read()
    other.call("perform", shortcut="ctrl+a")
    form.is_all_selected = True
    one.do("type", name if names_the_field else None, text=" Lovelace")
    assert form["Name"].value == "Ada Lovelace"


def test_opening_an_app_that_a_run_holds_gives_its_window_and_not_that_runs_dialog(form, connect):
    one, other = connect(), connect()
    one.request(BeginTask("Ada's task"))
    assert "Sure?" in one.do("click", element(one.read(), "Ask"))
    opened = other.open("form")
    assert "held by Ada's task" in opened
    assert '"Name"' in opened
    assert "Sure?" not in opened
