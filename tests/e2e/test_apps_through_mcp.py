"""Real apps through the official MCP client, each judged by its own state."""

import zipfile
from xml.etree import ElementTree

import pytest
from support.driver import element
from support.mcp_driver import mcp_driver
from support.waiting import eventually

from deskhand.environments import local

UNICODE = "naïve 日本語 👍🏽"


@pytest.fixture
def mcp(portal):
    with mcp_driver(portal) as driver:
        yield driver


def test_calculator_computes(mcp):
    window = mcp.open("com.apple.Calculator")
    assert window.startswith("Target window: Calculator - Calculator\nWindow ID: ")
    steps = [{"elementID": element(window, key, "button")} for key in "777×6="]
    assert '= "4662"' in mcp.call("perform_sequence", steps=steps)

    # The clipboard is the app's own word on what its display holds.
    mcp.do("type", text="+38\n")
    mcp.call("perform_sequence", steps=[{"shortcut": "cmd+a"}, {"shortcut": "cmd+c"}])
    assert mcp.run("xclip", "-out", "-selection", "clipboard") == "4700"


def test_mousepad_saves_through_its_menu_and_file_dialog(mcp):
    window = mcp.open("org.xfce.mousepad")
    mcp.do("type", element(window, "", "entry"), text=f"{UNICODE}\n\tsecond line")
    dialog = mcp.do("select", text="File > Save As…")
    mcp.do("fill", element(dialog, "Name", "entry"), text=str(mcp.home / "note.txt"))
    saved = mcp.do("click", element(dialog, "Save", "button"))

    assert "Window closed" in saved
    assert "note.txt - Mousepad" in saved
    assert (mcp.home / "note.txt").read_text() == f"{UNICODE}\n\tsecond line"


def test_a_file_dialog_takes_return_right_after_the_name(mcp):
    mcp.open("mousepad")
    mcp.do("type", text="quick")
    mcp.do("shortcut", shortcut="ctrl+s")
    mcp.do("type", text="~/quick.txt\n")
    eventually(lambda: (mcp.home / "quick.txt").exists() and (mcp.home / "quick.txt").read_text())
    assert (mcp.home / "quick.txt").read_text() == "quick"


def test_opening_a_file_by_its_path_replies_with_the_file(mcp):
    mcp.open("mousepad")
    (mcp.workspace / "plan.txt").write_text("the plan")
    mcp.do("shortcut", shortcut="ctrl+o")
    assert "Window closed" in mcp.do("type", text="~/workspace/plan.txt\n")


def test_featherpad_edits_a_file(mcp):
    mcp.open("featherpad")
    file = mcp.home / "list.txt"
    file.write_text("old\n")
    mcp.do("select", text="File > Open")
    window = mcp.do("type", text=f"{file}\n") + mcp.read()
    editor = element(window, "", "entry")
    assert '= "old\\n"' in window

    mcp.do("fill", editor, text=f"{UNICODE}\nmilk")
    mcp.do("type", editor, text=" and Eggs")
    mcp.do("select", text="File > Save")
    eventually(lambda: file.read_text().strip() == f"{UNICODE}\nmilk and Eggs")


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_browser_submits_a_form(portal, site, browser):
    with mcp_driver(portal, DESKHAND_BROWSER=browser) as mcp:
        page = mcp.call("open_urls", urls=[site.url("form.html")])
        assert browser in page.splitlines()[0].lower()

        def step(action, name, text=None):
            return {"action": action, "elementID": element(page, name), "text": text}

        reply = mcp.call(
            "perform_sequence",
            steps=[
                step("fill", "First name", UNICODE),
                step("type", "Email", "a@example.org"),
                step("select", "Country", "côte d'ivoire"),
                step("select", "Toppings", "Tuna"),
                step("fill", "Notes", "one\ntwo"),
                step("fill", "Age", "42"),
                step("fill", "Volume", "70"),
                step("click", "Agree"),
                step("click", "Submit"),
            ],
        )

    assert 'heading "Thank you"' in reply
    assert site.forms == [
        {
            "first": UNICODE,
            "email": "a@example.org",
            "country": "Côte d’Ivoire",
            "topping": "Tuna",
            "notes": "one\r\ntwo",
            "age": "42",
            "volume": "70",
            "locked": "fixed",
            "agree": "on",
        }
    ]
    handlers_saw = {"first": UNICODE, "country": "Côte d’Ivoire", "volume": "70"}
    eventually(lambda: site.state == handlers_saw)


@pytest.mark.slow
def test_calc_takes_a_formula_and_starts_clean_after_a_stop(mcp, connect):
    mcp.open("LibreOffice Calc")
    mcp.do("type", "A1", text="tea\t3\ncafé\t4.5\n")
    filled = mcp.do("fill", "B70", text="=SUM(B1:B2)")
    assert 'B70 shows "7.5"' in filled
    assert 'cell B70 = "7.5"' in mcp.read(elementID="B70")
    assert '"=SUM(B1:B2)"' in mcp.do("click", "B70")
    cells = mcp.read(elementID="A1:C200")
    assert 'row 1 A="tea" B="3"' in cells
    assert 'row 70 B="7.5"' in cells

    dialog = mcp.do("shortcut", shortcut="ctrl+s")
    mcp.do("fill", element(dialog, "Name", "entry"), text=str(mcp.home / "sums.ods"))
    mcp.do("shortcut", shortcut="enter")
    eventually(lambda: zipfile.is_zipfile(mcp.home / "sums.ods"))
    with zipfile.ZipFile(mcp.home / "sums.ods") as saved:
        content = ElementTree.fromstring(saved.read("content.xml"))
    (formula,) = (
        each for each in content.iter() if any(k.endswith("}formula") for k in each.attrib)
    )
    assert {"of:=SUM([.B1:.B2])", "7.5"} <= set(formula.attrib.values())

    local.stop("main")
    assert "Untitled 1 - LibreOffice Calc" in connect().open("LibreOffice Calc")
