"""What a person who has taken over a desktop can count on."""

import re

import pytest
from e2e.ui.showing import expect_colour, paint
from playwright.sync_api import expect

TEXT = "Grüße\n世界"


def take_over(tab):
    tab.press("Desktop")
    tab.button("Take over").dblclick()
    expect(tab.pane("desktop")).to_contain_text("You have control")


def test_control_is_kept_in_another_chat_until_it_is_handed_back(serve, open_tab, desktop, portal):
    paint(desktop.call, "blue")
    tab = open_tab(serve())
    take_over(tab)
    canvas = tab.pane("desktop").locator("canvas")
    size = canvas.bounding_box()

    tab.sidebar.get_by_role("button", name="New chat").click()
    banner = tab.page.locator(".unattended")
    expect(banner).to_contain_text("You still have control of main")
    assert "took over" in desktop.fails("UNAVAILABLE", "read_screen_ax")
    assert tab.serious_findings() == []

    tab.press("Show it")
    expect(banner).to_be_empty()
    expect_colour(tab, "blue")
    tab.until(lambda: canvas.bounding_box() == size, canvas.bounding_box)
    canvas.click()
    tab.until(lambda: "clicked" in desktop.state("colour-swatch"))

    tab.press("Desktop")
    tab.press("Hand back", banner)
    portal.call(desktop.client.await_handback)
    assert "Colour Swatch" in desktop.read()


@pytest.mark.slow
def test_cancel_stops_a_paste(serve, open_tab, desktop, portal):
    def keys():
        return "".join(e["down"]["key"] for e in desktop.journal("key-counter") if "down" in e)

    desktop.open("key-counter")
    tab = open_tab(serve())
    take_over(tab)
    tab.press("Paste text")
    tab.dialog.get_by_label("Text to paste").fill("a" * 100_000)
    tab.press("Paste", tab.dialog)
    tab.until(keys)
    tab.press("Cancel", tab.dialog)
    # It gets the keyboard only once the first has let go.
    tab.press("Paste text")
    tab.dialog.get_by_label("Text to paste").fill("b")
    assert tab.serious_findings() == []
    tab.press("Paste", tab.dialog)
    expect(tab.dialog).to_have_count(0)
    tab.press("Hand back")
    portal.call(desktop.client.await_handback)
    desktop.do("type", text="z")
    assert re.fullmatch("a{1,99999}bz", keys())


@pytest.mark.slow
def test_the_usual_keys_copy_and_paste(serve, open_tab, desktop):
    def clipboard():
        return tab.page.evaluate("navigator.clipboard.readText()")

    def expect_saved(text):
        keyboard.press("Control+s")
        tab.until(lambda: note.read_text() == text, note.read_text)

    desktop.shell("touch workspace/note.txt")
    note = desktop.workspace / "note.txt"
    desktop.start("mousepad", str(note), title="note.txt")
    tab = open_tab(serve())
    keyboard = tab.page.keyboard
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    take_over(tab)

    tab.page.evaluate("text => navigator.clipboard.writeText(text)", TEXT)
    keyboard.press("Control+v")
    keyboard.type("!")
    expect_saved(f"{TEXT}!")
    tab.page.evaluate("navigator.clipboard.writeText('')")
    keyboard.press("Control+v")  # The desktop's own clipboard has not kept it.

    keyboard.down("Control")
    for letter in "axvv":
        keyboard.press(letter)
    keyboard.up("Control")
    expect_saved(f"{TEXT}!" * 2)
    assert clipboard() == f"{TEXT}!"

    keyboard.press("Control+a")
    keyboard.press("Control+c")
    tab.until(lambda: clipboard() == f"{TEXT}!" * 2, clipboard)
    tab.press("Copy text")
    expect(tab.dialog.get_by_label("Selected text")).to_have_value(f"{TEXT}!" * 2)
    assert tab.serious_findings() == []
