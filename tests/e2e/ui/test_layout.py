"""Arranging panes by hand and by keyboard, and using them without sight or on a phone."""

import pytest
from playwright.sync_api import expect


def width(pane):
    return round(pane.bounding_box()["width"])


@pytest.mark.slow
def test_panes_by_hand_and_by_keyboard_come_back_after_a_reload(gateway, open_tab):
    gateway.connect().call("sessions.create", key="notes", label="Notes")
    tab = open_tab(gateway)
    keyboard, mouse, main = tab.page.keyboard, tab.page.mouse, tab.chat("main")

    # A conversation's panels leave and return with it.
    tab.press("Files")
    tab.expect_layout("sidebar | main | files")
    tab.sidebar.get_by_role("link", name="Notes").click()
    tab.expect_layout("sidebar | notes")
    tab.page.goto(f"{gateway.origin}/#/chat/main")
    tab.expect_layout("sidebar | main | files")
    tab.press("Files")

    tab.sidebar.get_by_role("link", name="Notes").focus()
    keyboard.press("Tab")
    keyboard.press("Enter")
    tab.expect_layout("sidebar | main | notes")
    expect(tab.chat("notes").get_by_role("textbox")).to_be_focused()
    keyboard.press("F6")
    expect(main.get_by_role("textbox")).to_be_focused()
    keyboard.type("A draft")

    before = width(main)
    keyboard.press("Alt+Shift+L")
    tab.until(lambda: width(main) == before + 60)
    edge = main.bounding_box()["x"] + width(main)
    mouse.move(edge, 400)
    mouse.down()
    mouse.move(edge + 100, 400)
    mouse.up()
    tab.until(lambda: width(main) == before + 160)

    for count, key in enumerate("DR", 3):
        keyboard.press(f"Alt+Shift+{key}")
        expect(tab.pane("chat")).to_have_count(count)
    keyboard.press("Alt+Shift+Q")
    expect(tab.pane("chat")).to_have_count(3)
    arranged = tab.layout()
    assert arranged.startswith("sidebar | main / chat-")

    tab.reload()
    tab.expect_layout(arranged)
    tab.until(lambda: abs(width(main) - before - 160) <= 1)
    expect(main.get_by_role("textbox")).to_have_value("A draft")
    assert open_tab(gateway).layout() == "sidebar | main"

    keyboard.press("Alt+Shift+S")
    expect(tab.sidebar).to_have_count(0)
    for _ in range(3):
        tab.button("Close pane").first.click()
    assert tab.serious_findings() == []
    tab.page.set_viewport_size({"width": 375, "height": 667})
    tab.press("Start a chat")
    box = tab.page.get_by_role("textbox", name="Message")
    expect(box).to_be_focused()
    tab.press(example := "Show me the desktop, with a terminal below")
    expect(box).to_have_value(example)
    expect(box).to_be_focused()


@pytest.mark.slow
def test_no_serious_axe_findings_in_light_in_dark_or_on_a_phone(gateway, model, open_tab):
    tab = open_tab(gateway)
    page = tab.page
    tab.send("Show me things")
    request = model.reply_to(model.next(), "screen", action="browser_show")
    request = model.reply_to(request, "screen", action="no_such_action")
    request.stream("A [link](https://example.org), `code`:\n\n```\nls\n```\n- [x] done")
    request.stream("\n\n" + "|Total" * 9 + "\n" + "|-" * 9 + "\n" + "|2737.80" * 9)
    tab.send("Later", mode="Follow up")
    expect(tab.waiting).to_contain_text("Queued")
    page.locator(".step-line").first.click()

    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert tab.serious_findings() == []
        for name in ("Settings", "Environments"):
            tab.press(name, tab.sidebar)
            expect(tab.pane(name.lower()).get_by_role("heading").first).to_be_visible()
            expect(tab.pane(name.lower()).get_by_text("Loading…")).to_have_count(0)
            assert tab.serious_findings() == []
        tab.sidebar.get_by_role("link").click()

    page.set_viewport_size({"width": 375, "height": 667})
    tab.expect_layout("main")
    assert width(tab.chat("main")) == page.evaluate("document.body.scrollWidth") == 375
    expect(tab.button("Stop")).to_be_in_viewport(ratio=1)
    assert page.get_by_role("cell").first.bounding_box()["height"] < 40, "a number is broken"
    assert tab.serious_findings() == []
    tab.press("Browser", page.get_by_role("navigation", name="Panes"))
    tab.expect_layout("browser")
    tab.press("Show sidebar")
    tab.press("Keyboard shortcuts")
    assert tab.serious_findings() == []
    tab.press("Close", tab.dialog)
    tab.sidebar.get_by_role("link").click()
    tab.expect_layout("main")
    page.set_viewport_size({"width": 1280, "height": 800})
    tab.expect_layout("sidebar | main | browser")
