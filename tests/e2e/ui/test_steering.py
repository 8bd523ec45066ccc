"""Messages to a turn that is under way, across reloads, cuts and double-clicks."""

from contextlib import closing

import pytest
from playwright.sync_api import expect
from support.chat_model import Turn
from support.link import Link

pytestmark = pytest.mark.slow


def test_a_task_is_steered_and_answered_after_a_reload_or_a_cut(gateway, model, open_tab):
    gateway.share()
    with closing(Link(gateway.port)) as link:
        tab = open_tab(gateway, origin=link.origin)
        tab.send("Begin")
        turn = Turn(model)
        turn.use("computer_use_task", goal="Choose a colour")
        expect(tab.page.get_by_text("110 tokens")).to_be_visible()

        tab.reload()
        tab.send("Make it pale")
        expect(tab.waiting).to_contain_text("Steering")
        assert "> Make it pale" in turn.use("list_windows")

        for colour, reloads in (("Green", False), ("Yellow", True)):
            turn.request.call("ask_person", question=f"{colour}?")
            expect(tab.page.locator(".question.attention")).to_contain_text(f"{colour}?")
            link.cut(unnoticed_by_server=True)
            expect(tab.page.get_by_text("Offline.")).to_be_visible()
            tab.send(colour)
            if reloads:
                tab.page.reload()
            link.mend()
            turn = Turn(model)
            assert f"> {colour}" in turn.request.latest

        turn.request.call("ask_person", question="Sure?")
        expect(tab.page.locator(".question.attention")).to_contain_text("Sure?")
        guest = open_tab(gateway, "guest", "write")
        guest.send("No")
        expect(guest.waiting).to_contain_text("Only people with the same access")
        assert guest.serious_findings() == []
        tab.send("Yes")
        assert "> Yes" in model.next().latest

        tab.press("Stop")
        expect(tab.page.locator(".notice.stopped")).to_be_visible()
        expect(tab.page.get_by_text("550 tokens")).to_be_visible()


def test_one_of_three_is_cancelled_and_sent_again_once(gateway, model, open_tab):
    tab = open_tab(gateway)
    tab.send("Begin")
    request = model.next()
    for text in ("Apples", "Pears", "Plums"):
        tab.send(text, mode="Collect")
    expect(tab.waiting.filter(has_text="Queued")).to_have_count(3)
    tab.button("Cancel this message", tab.waiting.filter(has_text="Pears")).dblclick()
    expect(tab.waiting).to_contain_text(["Apples", "Plums"])
    request.say("Begun.")
    request = model.next()
    assert [word in request.latest for word in ("Apples", "Pears", "Plums")] == [True, False, True]

    tab.button("Send again").dblclick()
    expect(tab.button("Send again")).to_have_count(0)
    tab.send("Last", mode="Follow up")
    expect(tab.waiting.filter(has_text="Queued")).to_contain_text("Last")
    expect(tab.waiting.filter(has_text="Pears")).to_have_count(1)
