"""Web pages, by every route."""

import re

import pytest
from support.driver import element
from support.waiting import eventually


def test_fill_is_read_back(visit, desktop, site):
    page = visit("form.html")
    assert 'took it as "ABC"' in desktop.do("fill", element(page, "Code"), text="abc")
    for name, text in (("Locked", "other"), ("Age", "many")):
        desktop.fails(
            "NOT_DELIVERED", "perform", action="fill", elementID=element(page, name), text=text
        )
    desktop.fails(
        "NOT_ACTIONABLE",
        "perform",
        action="select",
        elementID=element(page, "Country"),
        text="Belgium",
    )
    desktop.fails(
        "INVALID_ARGUMENT", "perform", action="fill", elementID=element(page, "Email"), text="a\n"
    )
    desktop.do("click", element(page, "Plain div", "clickable"))
    eventually(lambda: site.state == {"clicked": "plain div"})
    assert site.forms == []


def test_selecting_the_chosen_option_keeps_it(visit, desktop):
    desktop.do("select", element(visit("form.html"), "Country"), text="Austria")
    assert 'combobox "Country" = "Austria"' in desktop.read()


def test_a_recycled_row_is_stale(visit, desktop, site):
    page = visit("widgets.html")
    alices, bobs = (element(page, "Delete", nth=row) for row in (0, 1))
    message = desktop.fails(
        "STALE_ELEMENT", "perform_sequence", steps=[{"elementID": alices}, {"elementID": bobs}]
    )
    assert "Stopped at step 2 of 2" in message
    desktop.fails("STALE_ELEMENT", "perform", elementID=alices)

    desktop.do("click", element(desktop.read(), "Delete", nth=1))
    eventually(lambda: len(site.reports) == 2)
    assert sorted(report["deleted"] for report in site.reports) == ["Alice", "Carol"]


@pytest.mark.slow
def test_pointer_actions(visit, desktop, site):
    page = visit("widgets.html")
    assert '+ text "The tip"' in desktop.do("hover", element(page, "Hover me"))
    desktop.do("right_click", element(page, "Hover me"))
    desktop.do("drag", element(page, "Card"), toElementID=element(page, "Bin"))
    assert "covered" in desktop.fails(
        "NOT_ACTIONABLE", "perform", action="double_click", elementID=element(page, "Covered")
    )
    eventually(lambda: site.state == {"menu": True, "dropped": "card"})


def test_rich_editor_and_confirm_dialog(visit, desktop, site):
    page = visit("widgets.html")
    assert 'entry "Message" = "Draft one\\ntwo"' in page
    assert "The app" not in desktop.do("fill", element(page, "Message"), text="Hi there\nBye")
    eventually(lambda: site.state.get("message", "").split("\n")[:2] == ["Hi there", "Bye"])

    dialog = desktop.do("click", element(page, "Confirm"))
    assert "Sure?" in dialog
    desktop.do("click", element(dialog, "OK"))
    eventually(lambda: site.state.get("sure") is True)


@pytest.mark.slow
def test_a_long_page_is_read_in_view_and_reached_by_query(visit, desktop, site):
    page = visit("long.html?rows=2000")
    assert "Entry 1 of" in page
    assert "Entry 100 of" not in page
    assert "Left out: what is out of view below" in page
    desktop.do("click", element(page, "Accept cookies"))

    found = desktop.read(query="entry 1500 of")
    assert found.count("Entry") == 1
    desktop.do("double_click", element(found, "Open"))
    eventually(lambda: site.state.get("doubled") == 1500)
    assert "Entry 1500 of" in desktop.read()


@pytest.mark.slow
@pytest.mark.parametrize("loading_ms", [400, 700])
def test_scroll_reads_a_list_that_loads_with_no_gaps(visit, desktop, loading_ms):
    page = visit(f"endless.html?{loading_ms}")
    reply = desktop.call("scroll", pages=30, elementID=None)
    assert "reached the end" in reply
    assert {int(n) for n in re.findall(r"Post (\d+)\.", page + reply)} == set(range(1, 41))


@pytest.mark.slow
def test_a_slow_page_is_waited_for(visit, desktop, site, portal):
    link = element(visit("widgets.html"), "Slow page")
    assert "still loading" in desktop.do("click", link)
    site.gate.set()
    assert 'heading "At last"' in desktop.call("wait", until="At last", milliseconds=30_000)


@pytest.mark.slow
@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
def test_urls_open_in_the_running_browser(visit, desktop, site):
    first = visit("form.html")
    second = visit("widgets.html")
    assert first.splitlines()[2] == second.splitlines()[2]
    assert f'document = "{site.url("widgets.html")}" (' in second
    assert "<appGuidance>" in first
    assert "<appGuidance>" not in second
    desktop.fails("NOT_ACTIONABLE", "perform", elementID=element(first, "Plain div"))
    assert site.reports == []


def test_awkward_pages_are_read_whole_and_keep_their_secrets(visit, desktop):
    page = visit("awkward.html")
    assert 'clickable "terms"' in page
    assert 'deleted "$20"' in page
    assert "Invoice 77 overdue" in page
    assert 'row " | 3 | 4"' in page
    assert "zwieblum" not in page + desktop.do("click", element(page, "Reveal")) + desktop.read()
    assert "Payment failed" in desktop.do("click", element(page, "Pay")) + desktop.read()


@pytest.mark.slow
def test_awkward_controls_work(visit, desktop, site):
    page = visit("awkward.html")
    for name in ("Express", "Insured", "Gift wrap", "Opens on pointerdown"):
        desktop.do("click", element(page, name))
    desktop.do("fill", element(page, "Due", "date"), text="2025-03-14")
    desktop.do("select", element(page, "Language"), text="Python")
    clock = re.search(r"Job A \d+s", page)[0]
    assert " is gone" in desktop.call("wait", gone=clock, milliseconds=30_000)
    desktop.do("click", element(page, "Cancel job", nth=1))
    clicked = dict.fromkeys(("express", "insured", "wrapped", "opened"), True)
    expected = {**clicked, "due": "2025-03-14", "language": "Python", "cancelled": "B"}
    eventually(lambda: site.state == expected)


@pytest.mark.slow
def test_nothing_gets_through_a_pages_dialog_or_to_a_recycled_field(visit, desktop, site):
    page = visit("awkward.html")
    ask, wipe = element(page, "Ask"), element(page, "Wipe")
    stopped = desktop.fails(
        "NOT_DELIVERED", "perform_sequence", steps=[{"elementID": ask}, {"elementID": wipe}]
    )
    assert "covered" in desktop.fails("NOT_ACTIONABLE", "perform", elementID=wipe)
    desktop.do("click", element(stopped, "No"))

    steps = [
        {"action": "fill", "elementID": element(page, "Guest"), "text": "Anna"},
        *({"elementID": element(page, "Drop", nth=row)} for row in (0, 1)),
    ]
    assert "step 3 of 3" in desktop.fails("STALE_ELEMENT", "perform_sequence", steps=steps)
    eventually(lambda: site.state == {"dropped": "Anna"})
    assert len(site.reports) == 1


@pytest.mark.slow
def test_homemade_controls_get_names_and_take_input(visit, desktop, site, browser):
    page = visit("homemade.html")
    assert (page.count('"Billing"'), page.count('"7"@')) == (1, 1)
    picker = re.search(r"^entry \[readonly\]@(\w+)", page, re.MULTILINE)[1]
    clicked = (element(page, name) for name in ("icon-trash", "fa-star", "Billing", "7"))
    filled = {"City": "Bern", "Alarm": "20:04"}
    if browser != "firefox":  # Firefox sets no number by an action.
        filled["Guests"] = "4"
    steps = [
        {"shortcut": "right*12", "elementID": element(page, "knob", "icon")},
        *({"action": "fill", "elementID": element(page, n), "text": filled[n]} for n in filled),
        *({"elementID": each} for each in (*clicked, picker)),
    ]
    desktop.call("perform_sequence", steps=steps)
    pressed = dict.fromkeys(("trashed", "starred", "tab", "picker"), True)
    entered = {name.lower(): text for name, text in filled.items()}
    eventually(lambda: site.state == {**pressed, **entered, "day": 7, "knob": 12})


@pytest.mark.slow
def test_homemade_lists_and_menus_follow_the_pointer(visit, desktop, site):
    page = visit("homemade.html")
    desktop.do("select", text="Export > As a spreadsheet")
    desktop.do("click", element(page, "Riga"))
    desktop.do("drag", element(page, "First"), toElementID=element(page, "Second"))
    whole = desktop.read(scope="all")
    for out_of_view in ("Bob Rent", "Di Tickets", "Pin"):  # The first only in part.
        desktop.do("click", element(whole, out_of_view))
    expected = {"chosen": "As a spreadsheet", "offer": "Riga", "order": "Second,First,Third"}
    eventually(lambda: site.state == {**expected, "bob": True, "di": True, "pinned": True})
    assert len(site.reports) == 6


def test_a_listener_on_the_whole_page_leaves_its_text_in_order(visit):
    assert 'text "Your total"\nbutton "Pay"@Pay\ntext "Thank you"' in visit("delegating.html")
