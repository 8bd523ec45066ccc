"""Pages whose text or controls are easy to miss or to misread, by every route."""

import re
import threading
import time

import pytest
from support.driver import element
from support.site import STALL
from support.waiting import eventually


def test_a_tricky_page_is_read_truly_and_worked(visit, desktop, site, browser):
    page = visit("tricky.html")
    assert 'entry "Memo" = "Never ever send Birch 90 for bill 3, type halt."' in page
    assert re.search(r'item "Read the rules before you sign."\n +link "the rules"@', page)
    assert "Whispered" not in page
    assert browser != "chromium" or "Ghostly" not in page  # AT-SPI does not tell opacity.
    assert "disabled" not in page
    assert 'radio "Yearly" [checked]' in page
    assert re.search(r"Not searched: .*400", desktop.read(query="B-399"))

    # Chromium may or may not have described the far frame before it comes into view.
    if browser == "unpiped" and 'entry "Voucher"' not in (found := desktop.read(query="Voucher")):
        assert "a frame that is not drawn" in found
        desktop.call("scroll", pages=10)
    desktop.call("wait", until="Voucher", milliseconds=30_000)
    whole = desktop.read(scope="all")
    clicked = ("the rules", "Tariff", "Monthly", "640", "Starter plan", "Between")
    steps = [
        {"action": "fill", "elementID": element(page, "Volume"), "text": "70"},
        *({"elementID": element(whole, name)} for name in clicked),
        {"action": "fill", "elementID": element(whole, "Voucher"), "text": "X1"},
        {"elementID": element(whole, "Redeem")},
    ]
    desktop.call("perform_sequence", steps=steps)
    done = ("rules", "tariff", "monthly", "640", "Starter plan", "between", "redeemed")
    eventually(lambda: site.state == {**dict.fromkeys(done, True), "volume": "70", "voucher": "X1"})


@pytest.mark.slow
def test_a_blank_stretch_of_a_page_is_scrolled_through(visit, desktop, site):
    site.pages["/gap"] = "<title>Gap</title><p>Top</p><p style='margin-top:4000px'>Bottom</p>"
    visit("gap")
    assert 'text "Bottom"' in desktop.call("scroll", pages=10)


def test_an_inner_list_scrolls_with_no_gaps_and_a_virtual_one_is_owned_up_to(visit, desktop, site):
    page = visit("scrollers.html")
    desktop.do("click", element(page, "Half hidden"))
    eventually(lambda: site.state == {"half": True})
    reply = desktop.call("scroll", pages=3)
    seen = {int(number) for number in re.findall(r"Parcel (\d+)\.", page + reply)}
    assert seen == set(range(len(seen)))
    assert 45 < len(seen) < 70
    assert "Not searched" in desktop.read(query="Drawn 200")


@pytest.mark.parametrize("lines", [2_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_a_long_text_file_is_read_in_view_and_searched(visit, desktop, site, browser, lines):
    if browser == "unpiped" and lines > 2_000:
        pytest.skip("Chromium itself takes a minute to describe such a file through AT-SPI")
    text = "".join(f"Line {n:06} of a long and plain file of many words.\n" for n in range(lines))
    site.pages["/long.txt"] = text
    page = visit("long.txt")
    assert "Line 000001" in desktop.read()
    assert "Line 000200" not in page
    seen = {int(n) for n in re.findall(r"Line (\d{6})", page + desktop.call("scroll", pages=1))}
    assert len(seen) > 80
    assert seen == set(range(len(seen)))
    last = f"Line {lines - 2:06} of"
    assert last in desktop.read(query=last)
    assert "is still there" in desktop.call("wait", gone=last, milliseconds=1)


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
@pytest.mark.parametrize(("path", "button"), [("alerting", "OK"), ("private", "Cancel")])
def test_a_dialog_that_holds_up_a_page_is_shown_at_once(visit, desktop, site, path, button):
    site.pages["/alerting"] = "<title>Alerting</title><script>alert('Closed today')</script>Hello"
    page = visit(path)
    desktop.do("click", element(page, button, "button"))
    assert "download" not in page.partition("<appGuidance>")[0]
    assert "still loading" not in page


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
def test_half_a_page_does_not_pass_for_all_of_it(show, desktop, site):
    rows = "<tr><td>Order<td>12" * 100
    site.pages["/half"] = f"<!doctype html><table><tr><th>Item<th>Sum{rows}{STALL}<tr><td>Total"
    has_opened = threading.Event()  # Opening the half page itself would wait for all of it.
    site.pages["/when"] = lambda: has_opened.wait(30) and "now"
    show("<p>Soon<script>fetch('/when').then(() => location = '/half')</script>")
    has_opened.set()
    eventually(lambda: "Order" in desktop.read())

    assert "Left out: what the page is still loading. Wait for it." in desktop.read()
    assert "No match in what could be searched" in desktop.read(query="Total")
    exported = desktop.do("export", target="table", text="half.csv")
    assert "lacks what the page is still loading" in exported
    site.gate.set()
    eventually(lambda: "still loading" not in desktop.read())
    assert '"Total"' in desktop.read(query="Total")
    assert "\nNo match.\n" in desktop.read(query="Discount")


def test_a_deep_page_is_read_and_a_link_gives_a_page_that_comes_in_pieces(visit, desktop, site):
    def late_script():
        time.sleep(1)  # The server is what is slow.
        return "document.title = 'Arrived'"

    nest = "<div role=group>" * 300 + "Bedrock"
    site.pages["/start"] = "<title>Start</title><a href=/end>Onward</a>" + nest
    site.pages["/end"] = "<script src=/late></script><h1>Made it</h1><a href=/private>Staff</a>"
    site.pages["/late"] = late_script
    page = visit("start")
    assert 'text "Bedrock"' in page
    reply = desktop.do("click", element(page, "Onward"))
    assert 'heading "Made it"' in reply
    dialog = desktop.do("click", element(reply, "Staff"))
    desktop.do("click", element(dialog, "Cancel", "button"))
    assert "still loading" not in dialog
