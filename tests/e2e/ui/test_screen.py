"""The agent arranges the asking tab and no other, with two people in three tabs."""

import pytest
from playwright.sync_api import expect
from support.commands import deskhand
from support.waiting import eventually

OK = '{"ok": true}'
UNTOUCHED = "sidebar | main"

# Each action with its inputs, and the layout that follows.
TOUR = [
    ("sidebar_hide", {}, "main"),
    ("sidebar_show", {}, "sidebar | main"),
    ("terminal_show", {}, "sidebar | main / terminal"),
    ("terminal_show", {"dock": "right"}, "sidebar | main | terminal"),
    ("terminal_hide", {}, "sidebar | main"),
    ("browser_show", {"dock": "bottom"}, "sidebar | main / browser"),
    ("browser_hide", {}, "sidebar | main"),
    ("desktop_show", {}, "sidebar | main | desktop"),
    ("portal_show", {"environmentId": "main"}, "sidebar | main | portal"),
    ("portal_hide", {}, "sidebar | main | desktop"),
    ("desktop_hide", {}, "sidebar | main"),
    ("split_right", {"sessionKey": "notes"}, "sidebar | main | notes"),
    ("split_down", {"sessionKey": "plans"}, "sidebar | main | notes / plans"),
    ("focus", {"sessionKey": "notes"}, "sidebar | main | notes / plans"),
    ("navigate", {"sessionKey": "drafts"}, "sidebar | main | drafts / plans"),
    ("close_pane", {"sessionKey": "plans"}, "sidebar | main | drafts"),
]


@pytest.fixture
def tabs(gateway, open_tab):
    """Two of the admin's, and one of a colleague with the same scopes."""
    return open_tab(gateway), open_tab(gateway), open_tab(gateway, "colleague")


def conclude(request, text, *tabs):
    """Once a tab shows the answer, it has also had every command that was sent before it."""
    request.say(text)
    for tab in tabs:
        expect(tab.messages.get_by_text(text, exact=True)).to_be_visible()
        expect(tab.button("Stop")).to_have_count(0)
    return [tab.layout() for tab in tabs]


def test_each_action_changes_the_asking_tab_and_no_other(tabs, gateway, model):
    asking, *others = tabs
    client = gateway.connect()
    for key in ("notes", "plans", "drafts"):
        client.call("sessions.create", key=key)
    asking.send("Arrange my view")
    request = model.next()
    assert {step[0] for step in TOUR} == set(
        next(
            tool["function"]["parameters"]["properties"]["action"]["enum"]
            for tool in request.body["tools"]
            if tool["function"]["name"] == "screen"
        )
    )

    for count, (action, inputs, layout) in enumerate(TOUR, 1):
        request = model.reply_to(request, "screen", action=action, **inputs)
        assert request.latest == OK
        asking.expect_layout(layout)
        if action == "focus":
            expect(asking.chat("notes").get_by_label("Message", exact=True)).to_be_focused()
        for other in others:
            expect(other.page.locator(".step.done")).to_have_count(count)
            assert other.layout() == UNTOUCHED

    request = model.reply_to(request, "screen", action="navigate", sessionKey="nowhere")
    assert "There is no chat" in request.latest
    assert conclude(request, "Arranged.", *tabs) == [TOUR[-1][2], UNTOUCHED, UNTOUCHED]
    for tab in tabs:
        tab.reload()
    assert [tab.layout() for tab in tabs] == [TOUR[-1][2], UNTOUCHED, UNTOUCHED]


def test_a_reloaded_or_closed_tab_has_no_substitute(tabs, model):
    first, second, colleague = tabs
    first.send("Hide the sidebar")
    request = model.next()
    first.reload()
    request = model.reply_to(request, "screen", action="sidebar_hide")
    assert request.latest.startswith("UNAVAILABLE")
    assert "Ask again from an open Control UI" in request.latest
    assert conclude(request, "It was reloaded.", *tabs) == [UNTOUCHED] * 3

    first.send("Hide it now")
    request = model.next()
    first.page.close()

    def is_refused():
        nonlocal request
        request = model.reply_to(request, "screen", action="sidebar_show")  # It changes nothing.
        return request.latest != OK

    # The browser ends the socket some time after the page. Each try is one of the turn's steps.
    eventually(is_refused, pause=1)
    request = model.reply_to(request, "screen", action="sidebar_hide")
    assert request.latest.startswith("UNAVAILABLE")
    assert conclude(request, "It was closed.", second, colleague) == [UNTOUCHED] * 2


def test_two_participants_are_told_apart_and_queued_people_wait(tabs, gateway, model):
    first, second, colleague = tabs
    admin_id, colleague_id = gateway.person("owner")["id"], gateway.person("colleague")["id"]
    first.send("Begin")
    request = model.next()
    second.send("From my other tab")
    colleague.send("After that", mode="Follow up")
    expect(first.waiting.filter(has_text="Queued")).to_have_count(2)

    request = model.reply_to(request, "screen", action="sidebar_hide", user=colleague_id)
    assert "is not in this turn" in request.latest

    colleague.send("Hide mine", mode="Steer")
    expect(first.waiting.filter(has_text="Hide mine")).to_contain_text("Steering")
    request = model.reply_to(request, "screen", action="sidebar_hide")
    assert all(each in request.latest for each in ("Several people", admin_id, colleague_id))
    request = model.reply_to(request, "screen", action="sidebar_hide", user=colleague_id)
    request = model.reply_to(request, "screen", action="browser_show", user=admin_id)
    first.expect_layout("sidebar | main | browser")
    colleague.expect_layout("main")
    request.say("The first is done.")

    for _ in range(2):
        request = model.next()
        action = "terminal_show" if "From my other tab" in request.latest else "portal_show"
        request = model.reply_to(request, "screen", action=action)
        assert request.latest == OK
        request.say(f"Did {action}.")
    for tab in tabs:
        expect(tab.messages.get_by_text("Did ")).to_have_count(2)
    first.expect_layout("sidebar | main | browser")
    second.expect_layout("sidebar | main / terminal")
    colleague.expect_layout("main | portal")


def test_changed_access_is_refused_and_a_plain_client_gets_no_screen(gateway, open_tab, model):
    admin, colleague = open_tab(gateway), open_tab(gateway, "colleague")
    colleague.send("Hide the sidebar")
    request = model.next()
    deskhand("user", "set-scopes", "colleague", "write")
    request = model.reply_to(request, "screen", action="sidebar_hide")
    assert "has changed since they asked" in request.latest
    assert conclude(request, "Refused.", admin, colleague) == [UNTOUCHED] * 2

    gateway.connect("owner").send("Hide the sidebar")
    request = model.next()
    assert "screen" not in request.tools
    request = model.reply_to(request, "screen", action="sidebar_hide")
    assert conclude(request, "I cannot.", admin, colleague) == [UNTOUCHED] * 2
