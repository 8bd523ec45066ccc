import pytest
from playwright.sync_api import expect
from support.driver import element

from deskhand.config.secrets import secrets_file
from deskhand.config.settings import load_settings


def run_tool(tab, name, **fields):
    """Returns the region that holds its reply."""
    tab.press(name, tab.pane("tools"))
    for label, value in fields.items():
        tab.pane("tools").get_by_role("textbox", name=label, exact=True).fill(value)
    return submit(tab, name)


def submit(tab, name):
    tab.press("Run")
    output = tab.page.get_by_role("region", name="What the model would see")
    expect(output.locator("small")).to_contain_text(f"{name} ·")
    return output


@pytest.mark.slow
def test_tools_run_from_their_forms_and_obey_the_block_list(serve, open_tab, desktop):
    tab = open_tab(serve())
    tab.page.set_viewport_size({"width": 1000, "height": 500})  # A reply pushes its form away.
    tab.press("Tools")
    reply = run_tool(tab, "open_app", bundleId="gtk3-form").locator("pre").inner_text()

    tab.press("perform_sequence")
    expect(tab.page.get_by_role("heading", name="perform_sequence")).to_be_in_viewport()
    first, second = (tab.page.get_by_role("group", name=f"steps {n}") for n in (1, 2))
    first.get_by_label("action").select_option("fill")
    first.get_by_label("elementID", exact=True).fill(element(reply, "Name", "entry"))
    first.get_by_label("text").fill("naïve 日本語")
    tab.press("Add to steps")
    second.get_by_label("elementID", exact=True).fill(element(reply, "OK", "button"))
    submit(tab, "perform_sequence")
    assert desktop.state("gtk3-form") == {"name": "naïve 日本語", "pressed": "OK"}
    assert tab.serious_findings() == []

    tab.press("perform")
    tab.page.get_by_label("action").select_option("fill")
    tab.page.get_by_label("elementID", exact=True).fill(element(reply, "Name", "entry"))
    tab.page.get_by_label("Send it empty").check()
    submit(tab, "perform")
    assert desktop.state("gtk3-form")["name"] == ""

    picture = run_tool(tab, "computer_use_screenshot").get_by_role("img")
    tab.until(lambda: picture.evaluate("image => image.naturalWidth") >= 420)

    tab.press("Settings")
    tab.page.get_by_label("App to block").fill("gtk3-*")
    tab.press("Block")
    expect(tab.button("Unblock gtk3-*")).to_be_visible()
    assert load_settings().blocked_apps == ("gtk3-*",)
    tab.press("Tools")
    expect(run_tool(tab, "open_app", bundleId="gtk3-form")).to_contain_text("BLOCKED_APP")


@pytest.mark.slow
def test_a_task_shows_its_steps_and_can_be_stopped(gateway, model, open_tab, desktop):
    tab = open_tab(gateway)
    tab.press("Tools")
    tab.press("computer_use_task")
    tab.page.get_by_label("goal").fill("Type")
    tab.press("Run")
    task = model.reply_to(model.next(), "open_app", bundleId="key-counter")
    expect(tab.page.get_by_role("list", name="Steps")).to_contain_text("Opened")
    task.call("perform", action="type", text="a" * 100_000)
    tab.until(lambda: desktop.journal("key-counter"))
    assert tab.serious_findings() == []

    tab.press("list_windows")
    tab.press("Stop")

    expect(tab.pane("tools")).to_contain_text("It was stopped")
    desktop.open("key-counter")
    desktop.do("type", text="z")
    keys = [each["down"]["key"] for each in desktop.journal("key-counter") if "down" in each]
    assert (keys[-1], len(keys) < 100_000, len(model.requests)) == ("z", True, 2)


@pytest.mark.slow
def test_a_model_set_in_settings_answers_the_next_message(serve, open_tab, model):
    tab = open_tab(serve())
    tab.press("Settings", tab.sidebar)
    tab.page.get_by_label("Model name").fill("chosen")
    tab.page.get_by_label("Server address").fill(model.url)
    tab.page.get_by_label("API key").fill("made-up-key")
    tab.page.get_by_label("Most that one task may cost").fill("0.25")
    tab.press("Save")
    model.next().fail(401, "No such key")
    expect(tab.page.get_by_text("No such key")).to_be_visible()
    assert not load_settings().model
    tab.press("Save")
    check = model.next()
    tab.page.get_by_label("Most that one task may cost").fill("0.5")
    check.say("OK")
    expect(tab.page.get_by_label("API key")).to_have_value("")
    assert (load_settings().model_key, load_settings().max_cost) == ("made-up-key", 0.25)
    tab.press("Save")
    expect(tab.page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert load_settings().max_cost == 0.5

    tab.page.get_by_role("tab", name="New chat").click()
    expect(tab.page.locator(".model-notice")).to_have_count(0)
    tab.send("Hello")
    request = model.next()
    assert request.body["model"] == "chosen"
    request.fail(401, "bad key")
    expect(tab.page.locator(".notice.failed")).to_contain_text("key")


def test_settings_lead_to_the_licences_of_what_is_bundled(serve, open_tab):
    tab = open_tab(serve())
    tab.press("Settings")
    with tab.page.context.expect_page() as opened:
        tab.page.get_by_role("link", name="Read their licences").click()
    for words in ("Mozilla Public License Version 2.0", "SIL OPEN FONT LICENSE", "@xterm/xterm"):
        expect(opened.value.locator("body")).to_contain_text(words)


@pytest.mark.slow
def test_a_secret_is_stored_in_settings_and_never_shown_again(serve, open_tab):
    tab = open_tab(serve())
    tab.press("Settings")
    tab.page.get_by_label("Secret's name").fill("bank")
    tab.page.get_by_label("Site or app").fill("bank.example")
    tab.page.get_by_label("Value", exact=True).fill("quince-71")
    tab.press("Store secret")
    expect(tab.page.get_by_text("https://bank.example")).to_be_visible()
    expect(tab.page.get_by_label("Value", exact=True)).to_have_value("")
    assert "quince-71" in secrets_file().read_text()
    assert tab.serious_findings() == []
    tab.press("Remove the secret bank")
    tab.press("Remove")
    tab.until(lambda: "quince-71" not in secrets_file().read_text())
