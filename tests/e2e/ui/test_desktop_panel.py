"""The Desktop and Browser panels and the Environments page, on real desktops."""

import base64
import io
import shutil

import pytest
from e2e.ui.showing import MIDDLE_COLOUR, create_environment, expect_colour, paint
from PIL import Image
from playwright.sync_api import expect
from support.chat_model import Turn
from support.commands import path_with, running

PASSWORD = "Mirthful-Quince_71!"
PASTED = " пароль 密码 🔑"
# A key can come before the dialog's own close event, which waits for the next frame.
NOTE_FOCUS_ON_CLOSING = """(dialog) => new MutationObserver(() => {
    window.focusOnClosing = document.activeElement.tagName;
}).observe(dialog, { attributeFilter: ["open"] })"""


def expect_blue(tab, picture, is_blue):
    def middle_pixel():
        jpeg = base64.b64decode(picture.get_attribute("src").partition(",")[2])
        image = Image.open(io.BytesIO(jpeg))
        return image.getpixel((image.width // 2, image.height // 2))

    tab.until(lambda: (middle_pixel()[0] < 20) == is_blue, middle_pixel)


def test_a_desktop_is_shown_before_it_is_ready(
    serve, model, open_tab, desktop, monkeypatch, tmp_path
):
    hold = tmp_path / "hold"
    xvnc = f'while [ -e {hold} ]; do sleep 0.05; done; exec {shutil.which("Xvnc")} "$@"'
    monkeypatch.setenv("PATH", path_with(tmp_path, Xvnc=xvnc))
    tab = open_tab(serve(*model.flags))
    tab.send("Start my app apart, and show me")
    paint(desktop.call, "red")
    tab.press("Desktop")
    expect_colour(tab, "red")

    hold.touch()
    turn = Turn(model)
    name = create_environment(turn)
    turn.use("screen", action="desktop_show", environmentId=name)
    panel = tab.pane("desktop")
    expect(panel.get_by_role("heading")).to_have_text(f"Starting {name}")
    expect(panel.get_by_role("list", name="Progress")).to_contain_text("Starting the X server")
    assert tab.serious_findings() == []
    note = f"() => seen.add(({MIDDLE_COLOUR})())"
    timer = tab.page.evaluate(f"seen = new Set(), setInterval({note}, 50)")

    hold.unlink()
    turn.use("computer_use_task", goal="Paint the swatch")
    for colour in ("blue", "lime"):
        paint(turn.use, colour)
        expect_colour(tab, colour)
    assert not tab.page.evaluate(f"clearInterval({timer}), seen.has('red')")
    assert tab.serious_findings() == []
    turn.use("finish", achieved=True, summary="It is lime.")
    turn.use("screen", action="desktop_hide")
    tab.expect_layout("sidebar | main")
    turn.use("screen", action="desktop_show", environmentId=name)
    expect_colour(tab, "lime")
    turn.request.say("There it is.")
    expect(tab.button("Stop")).to_have_count(0)

    tab.press("Environments")
    rows = tab.page.get_by_role("list", name="Environments")
    row = rows.get_by_role("listitem", name=name)
    expect(row).to_contain_text("Running · Confined")
    assert tab.serious_findings() == []
    tab.press("Destroy", row)
    expect(tab.dialog.get_by_role("list", name="Attached chats")).to_contain_text("Start my app")
    assert tab.serious_findings() == []
    tab.press("Destroy", tab.dialog)
    expect(panel).to_contain_text(f"There is no environment {name}")
    assert list(running()) == ["main"]
    tab.press("Attach to this chat", rows)
    expect_colour(tab, "red")
    expect(tab.button("Destroy", rows)).to_have_count(0)


def test_stopping_an_environment_asks_and_names_its_windows(serve, open_tab, desktop):
    desktop.shell("touch 'workspace/<b>notes.txt'")
    desktop.call("open_app", bundleId="mousepad", path="~/workspace/<b>notes.txt")
    desktop.do("type", text="unsaved")
    tab = open_tab(serve())
    tab.press("Environments")
    row = tab.page.get_by_role("listitem", name="main")

    tab.press("Rename", row)
    tab.dialog.get_by_label("Name").fill("Main accounts")
    tab.press("Rename", tab.dialog)
    expect(row.locator("strong")).to_have_text("Main accounts")

    tab.press("Stop it", row)
    expect(tab.dialog).to_contain_text("*~/workspace/<b>notes.txt - Mousepad")
    assert tab.serious_findings() == []
    tab.press("Cancel", tab.dialog)
    assert '"unsaved"' in desktop.read()

    tab.press("Stop it", row)
    tab.press("Stop", tab.dialog)
    expect(row).to_contain_text("Stopped")
    assert not running()


@pytest.mark.slow
def test_a_failed_start_shows_its_cause_and_can_be_tried_again(
    serve, open_tab, monkeypatch, tmp_path
):
    xvnc = f'[ -e {tmp_path}/mended ] && exec {shutil.which("Xvnc")} "$@"'
    monkeypatch.setenv("PATH", path_with(tmp_path, Xvnc=xvnc))
    tab = open_tab(serve())
    tab.press("Desktop")
    panel = tab.pane("desktop")
    expect(panel.get_by_role("alert")).to_contain_text("The X server ended")
    assert tab.serious_findings() == []
    (tmp_path / "mended").touch()
    tab.press("Start", panel)
    expect(panel.get_by_role("status")).to_have_text(["Watching"])

    tab.press("Enlarge pane")
    tab.page.reload()
    expect(panel.get_by_role("status")).to_have_text(["Watching"])
    tab.sidebar.get_by_role("button", name="New chat").click()
    expect(tab.page.get_by_label("Message", exact=True)).to_be_in_viewport()


def test_a_person_takes_over_in_mid_task_and_types_a_password(gateway, model, open_tab, desktop):
    def keys():
        return "".join(each.get("key", "") for each in desktop.journal("colour-swatch"))

    def state():
        return desktop.state("colour-swatch")

    tab = open_tab(gateway)
    tab.send("Log in")
    turn = Turn(model)
    turn.use("screen", action="desktop_show")
    turn.use("computer_use_task", goal="Log in")
    paint(turn.use, "blue")
    expect_colour(tab, "blue")
    canvas = tab.pane("desktop").locator("canvas")
    canvas.click()
    turn.use("perform", action="type", text="x")
    assert "clicked" not in state()

    turn.request.call("perform", action="type", text="x" * 100_000)
    tab.until(lambda: "xxx" in keys())
    asked = len(model.requests)
    tab.press("Take over")
    expect(tab.pane("desktop")).to_contain_text("You have control")
    width = canvas.bounding_box()["width"]
    tab.press("Enlarge pane")
    tab.until(lambda: canvas.bounding_box()["width"] > 1.5 * width)
    canvas.click()
    tab.until(lambda: "clicked" in state())
    tab.page.keyboard.type(PASSWORD)
    tab.until(lambda: state().get("password") == PASSWORD, state)
    assert tab.serious_findings() == []
    tab.press("Show all panes")
    tab.expect_layout("sidebar | main | desktop")
    expect(tab.page.get_by_role("img", name="Live view of")).to_have_count(0)

    tab.press("Paste text")
    tab.dialog.get_by_label("Text to paste").fill(PASTED)
    tab.dialog.evaluate(NOTE_FOCUS_ON_CLOSING)
    tab.press("Paste", tab.dialog)
    expect(tab.dialog).to_have_count(0)
    assert tab.page.evaluate("focusOnClosing") == "CANVAS"
    tab.until(lambda: state()["password"] == PASSWORD + PASTED, state)
    tab.page.keyboard.type("?")
    tab.until(lambda: state()["password"] == f"{PASSWORD}{PASTED}?", state)
    assert (keys().count("x") < 100_000, len(model.requests)) == (True, asked)

    tab.press("Hand back")
    turn.request = model.next()
    assert "took over" in turn.request.latest
    paint(turn.use, "lime")
    expect_colour(tab, "lime")
    for secret in (PASSWORD, "пароль"):
        assert secret not in turn.request.everything + tab.page.content()

    tab.press("Take over")
    expect(tab.pane("desktop")).to_contain_text("You have control")
    turn.request.call("read_screen_ax")
    tab.page.close()
    assert "Colour Swatch" in model.next().latest


@pytest.mark.slow
def test_the_browser_panel_follows_the_agents_browser(gateway, model, open_tab, site):
    tab = open_tab(gateway)
    tab.send("Look at two pages")
    turn = Turn(model)
    turn.use("screen", action="browser_show")
    panel = tab.pane("browser")
    expect(panel).to_contain_text("No page to show")
    assert tab.serious_findings() == []

    turn.use("computer_use_task", goal="Look at two pages")
    picture = panel.get_by_role("img", name="Live view of")
    for page, is_blue in (("form.html", False), ("blue.html?a=1", True)):
        turn.use("open_urls", urls=[site.url(page)])
        expect(panel.get_by_label("Address", exact=True)).to_have_value(site.url(page))
        expect_blue(tab, picture, is_blue)
    assert tab.serious_findings() == []


def test_of_the_host_only_the_window_being_worked_shows(log_in, serve, model, open_tab):
    person = log_in()
    before = person.surroundings()
    tab = open_tab(serve(*model.flags, "--desktop", "host"))
    tab.send("Paint the swatch on my desktop")
    turn = Turn(model)
    turn.use("screen", action="desktop_show")
    panel = tab.pane("desktop")
    expect(panel).to_contain_text("The host's screen stays private")

    turn.use("computer_use_task", goal="Paint the swatch")
    turn.request.call("open_app", bundleId="colour-swatch")
    expect(tab.button("Allow once")).to_be_visible()
    expect(tab.page.get_by_role("img", name="Live view of")).to_have_count(0)
    tab.press("Allow once")
    turn.request = model.next()
    picture = panel.get_by_role("img", name="Live view of")
    for colour in ("blue", "red"):
        paint(turn.use, colour)
        expect_blue(tab, picture, colour == "blue")
    assert tab.serious_findings() == []

    turn.use("finish", achieved=True, summary="It is red.")
    turn.request.say("It is red.")
    expect(panel).to_contain_text("The host's screen stays private")
    after = person.surroundings()
    assert after | {"stacking": after["stacking"][1:]} == before


@pytest.mark.slow
def test_a_desktop_that_is_not_the_chats_says_so(serve, open_tab, desktop):
    paint(desktop.call, "red")
    gateway = serve()
    other = gateway.connect().call("environments.create", profileId="local", idempotencyKey="k")
    tab = open_tab(gateway)
    tab.press("Environments")
    tab.press("Show its desktop", tab.page.get_by_role("listitem", name=other["id"]))
    expect(tab.pane("desktop")).to_contain_text("This chat works in main.")
    assert tab.serious_findings() == []
    tab.press("Show this chat's desktop")
    expect_colour(tab, "red")
