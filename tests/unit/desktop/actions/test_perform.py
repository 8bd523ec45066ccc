import pytest
from support.driver import element
from support.fake.toolkit import button

from deskhand.tree.geometry import Point


def fill(element_id, text):
    return {"action": "fill", "elementID": element_id, "text": text}


def test_input_with_no_effect_says_so(form, desktop, ids):
    assert "delivered, but no change was seen" in desktop.do("click", ids("OK"))
    assert "Only the focus moved" in desktop.do("click", ids("Name"))


def test_a_sequence_runs_in_order_and_names_the_steps_without_effect(form, desktop, ids):
    steps = [fill(ids("Name"), "Ada"), {"elementID": ids("OK")}, {"elementID": ids("Agree")}]
    reply = desktop.call("perform_sequence", steps=steps)
    assert reply.startswith("Ran all 3 steps. No change seen after step 2.")
    assert (form["Name"].value, form.had("pressed")) == ("Ada", ["OK", "Agree"])


def test_no_step_runs_if_a_later_ones_element_is_unknown(form, desktop, ids):
    steps = [{"elementID": ids("OK")}, {"elementID": "Nothing"}]
    message = desktop.fails("STALE_ELEMENT", "perform_sequence", steps=steps)
    assert message.startswith("Step 2: ")
    assert form.events == []


def test_a_failure_tells_which_steps_ran_and_what_they_changed(form, desktop, ids):
    steps = [fill(ids("Name"), "Ada"), {"elementID": ids("Locked")}, {"elementID": ids("OK")}]
    message = desktop.fails("NOT_ACTIONABLE", "perform_sequence", steps=steps)
    assert message.startswith("Stopped at step 2 of 3: ")
    assert "Step 1 ran." in message
    assert 'entry "Name" = "Ada"' in message
    assert form.had("pressed") == []


def test_a_dialog_stops_a_sequence(form, desktop, ids):
    steps = [{"elementID": ids("Ask")}, {"shortcut": "enter"}]
    assert "opened a dialog" in desktop.fails("NOT_DELIVERED", "perform_sequence", steps=steps)
    assert form.had("key") == []


def test_a_closed_window_stops_a_sequence(backend, desktop, ids):
    behind, form = backend.start("editor"), backend.start("form")
    form.add(button("Quit", form.close))
    steps = [{"elementID": ids("Quit")}, {"action": "type", "text": "a"}]
    desktop.fails("WINDOW_NOT_FOUND", "perform_sequence", steps=steps)
    assert behind.events == []


def test_a_modal_dialog_holds_its_owner_until_it_is_answered(form, desktop, ids):
    ok = ids("OK")
    dialog = desktop.do("click", ids("Ask"))
    assert '"Question"' in desktop.fails("NOT_ACTIONABLE", "perform", elementID=ok)
    desktop.do("click", element(dialog, "Yes"))
    desktop.do("click", ok)
    assert (form.had("answer"), form.had("pressed")) == (["Yes"], ["Ask", "OK"])


def test_keys_never_go_to_a_dialog_that_the_caller_has_not_seen(backend, form, desktop):
    desktop.read()
    form["Ask"].on_click()
    desktop.fails("NOT_ACTIONABLE", "perform", shortcut="enter")
    assert [window.events for window in backend.open_windows] == [[], []]


@pytest.mark.parametrize("change", ["removed", "renamed"])
def test_an_element_that_is_no_longer_what_was_read_is_stale(form, desktop, ids, change):
    ok = ids("OK")
    if change == "removed":
        form.remove(form["OK"])
    else:
        form["OK"].name = "Erase"
    desktop.fails("STALE_ELEMENT", "perform", elementID=ok)
    assert form.events == []


def test_a_hung_app_gets_no_input_and_holds_up_no_other(backend, form, desktop, ids):
    ok = ids("OK")
    backend.hung.add(form.pid)
    desktop.fails("NOT_RESPONDING", "perform", elementID=ok)
    assert form.events == []
    assert "Typed" in desktop.do("type", element(desktop.open("editor"), "Text"), text="a")


def test_a_hang_after_the_input_says_that_the_input_was_sent(backend, form, desktop, ids):
    form["OK"].on_click = lambda: backend.hung.add(form.pid)
    message = desktop.fails("NOT_RESPONDING", "perform", elementID=ids("OK"))
    assert message.startswith('Clicked button "OK", but then: ')


def test_a_step_that_changes_only_an_icon_says_so(form, desktop, ids):
    form.add(button("Loop", lambda: setattr(form, "icon", form.icon + "1")))
    loop, ok = ids("Loop"), ids("OK")
    assert "Only its pixels changed" in desktop.do("click", loop)
    assert "no change was seen" in desktop.do("click", ok)
    reply = desktop.call("perform_sequence", steps=[{"elementID": loop}, {"elementID": ok}])
    assert "Only pixels changed after step 1. No change seen after step 2." in reply


def test_pixels_are_not_compared_if_the_tree_changed(backend, form, desktop, ids):
    backend.looks_different = None
    assert "checked]" in desktop.do("click", ids("Agree"))


def test_a_dialog_that_its_app_puts_away_is_not_told_as_closed(backend, form, desktop, ids):
    ok = ids("OK")
    yes = element(desktop.do("click", ids("Ask")), "Yes")
    backend.hidden_windows.append(dialog := backend.open_windows.pop(0))
    reply = desktop.do("click", ok)
    assert 'Window hidden: Form "Question"' in reply
    assert "closed" not in reply
    assert "is hidden" in desktop.fails("WINDOW_NOT_FOUND", "perform", elementID=yes)
    form["OK"].on_click = lambda: backend.open_windows.insert(0, backend.hidden_windows.pop())
    assert "A dialog came back" in desktop.do("click", ok)
    dialog.close()
    assert "Window closed" in desktop.call("wait", milliseconds=1)


def test_the_address_of_a_hovered_link_is_no_change_of_pixels(backend, desktop):
    noises = []

    async def looks_different(window, noise):
        noises.append(noise)
        return False

    desktop.call("open_urls", urls=["https://example.com/"])
    backend.looks_different = looks_different
    desktop.do("shortcut", shortcut="f9")
    bounds = backend.open_windows[0].bounds
    assert any(each.holds(Point(bounds.x + 5, bounds.bottom - 10)) for each in noises[0].ignored)
