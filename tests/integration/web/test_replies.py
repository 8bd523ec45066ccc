"""What a reply says of a page, by every route."""

import re
from pathlib import Path

import pytest
from support.driver import element, window_id
from support.waiting import eventually

from deskhand.errors import ToolError


def test_a_page_is_told_briefly_and_its_changes_in_full(visit, desktop, site):
    page = visit("office.html")
    assert f'document = "{site.url("office.html")}"' in page
    assert page.partition("<activeAppContext>")[2].count("Office") == 1
    assert "Reload" not in page
    assert "Left out" not in page
    assert re.search(r'row "Bea \|.*new.*\n +entry "Count" = "1"@\w+\n +button "Pay"@', page)

    moved = desktop.do("click", element(page, "Finish"))
    assert '~ text "Water the plants" (moved to after heading "Closed")' in moved

    count, pay, ship = (element(page, name, nth=1) for name in ("Count", "Pay", "Ship"))
    steps = [{"action": "fill", "elementID": count, "text": "4"}, {"elementID": pay}]
    desktop.call("perform_sequence", steps=steps)
    desktop.do("click", ship)
    eventually(lambda: site.state.get("shipped") == ["Bea", "4", "paid"])

    second = desktop.do("click", element(page, "Second desk of the office"))
    assert "As before" in second
    assert "Third desk" not in second
    # Chromium keeps the last page alive, as it does another tab.
    with pytest.raises(ToolError, match=r"is gone|does not show"):
        desktop.do("click", element(page, "Clear"))
    assert 'heading "Desk 3"' in desktop.do("click", element(page, "Third desk of the office"))
    assert "Second desk" in desktop.read()
    assert element(desktop.read(query="Reload"), "Reload")
    assert "cleared" not in site.state


def test_what_no_read_saw_is_told_once(visit, desktop, site, browser):
    page = visit("office.html")
    desktop.do("click", element(page, "Send"))
    site.gate.set()
    eventually(lambda: site.state.get("toast") == "gone")
    told = desktop.call("list_windows")
    assert told.count('Alert shown meanwhile: "Mailbox full"') == 1
    assert told.count('Alert shown meanwhile: "Kept as a draft"') == 1
    assert "Alert" not in desktop.read()

    if browser != "unpiped":
        replies = [desktop.do("click", element(page, "Export"))]
        # The conversation that tidies the tabs may just have worked this browser too.
        named = re.compile(r'(?:File written|Downloaded by you or .*): "(.+)" \(9 bytes')
        while not (found := named.search(replies[-1])):
            assert len(replies) < 20, replies
            replies.append(desktop.call("wait", milliseconds=300))
        assert Path(found[1]).read_text() == "name\nAnn\n"


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_tabs_alerts_are_not_told_again_on_return_to_it(show, desktop, connect):
    page = show("""<title>Drafts</title><div role=alert id=said></div>
      <button onclick="said.textContent = 'Published'">Publish</button>
      <button onclick="said.textContent = 'Withdrawn'">Withdraw</button>""")
    assert "Published" in desktop.do("click", element(page, "Publish"))
    assert "Withdrawn" in desktop.do("click", element(page, "Withdraw"))
    other_tab = window_id(show("<title>Other</title>Elsewhere", "other.html"))
    newcomer = connect()
    newcomer.read(windowID=other_tab)
    back = desktop.do("shortcut", shortcut="ctrl+shift+tab")
    assert "Withdraw" in back
    assert "Alert" not in back + newcomer.read()


@pytest.mark.parametrize(
    ("button", "note"),
    [
        ("Note in a window", "Noted in note"),
        pytest.param("Note in a tab", "Noted in tab", marks=pytest.mark.slow),
    ],
)
def test_a_popup_that_saves_and_closes_hands_back(visit, desktop, button, note):
    page = visit("office.html")
    popup = desktop.do("click", element(page, button))
    assert note in desktop.do("click", element(popup, "Keep"))
    assert window_id(desktop.read()) == window_id(page)


@pytest.mark.slow
def test_an_address_that_downloads_names_the_file(visit, desktop, site, browser):
    if browser == "unpiped":
        pytest.skip("open_urls uses the agent's own browser")
    visit("office.html")
    reply = desktop.call("open_urls", urls=[site.url("parcel.bin")])
    assert f'File written: "{desktop.workspace}/parcel.bin" (19 bytes)' in reply
    if browser == "firefox":
        desktop.do("shortcut", shortcut="ctrl+w")  # It keeps the empty tab.


def test_a_job_over_pages_and_a_popup_is_one_call(visit, desktop, site):
    visit("office.html")
    steps = [
        {"target": "Second desk*", "expect": 'heading "Desk 2"'},
        {"target": "Note in a window"},
        {"target": "Keep", "expect": ["closed", 'text "Noted in note"']},
        {"action": "fill", "target": "Count", "in": "Bea", "text": "4"},
        {"target": "Pay", "in": "Bea"},
        {"target": "Ship", "in": "paid"},
        {"target": "Ship"},
        {"target": "Clear"},
    ]
    message = desktop.fails("AMBIGUOUS_ELEMENT", "perform_sequence", steps=steps)
    assert "Steps 1-6 ran" in message
    assert eventually(lambda: site.state.get("shipped")) == ["Bea", "4", "paid"]
    assert "cleared" not in site.state
