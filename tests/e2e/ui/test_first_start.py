"""From no model to a first task, and what a person then sets for themselves."""

import pytest
from playwright.sync_api import expect

from deskhand.config.settings import load_settings

pytestmark = pytest.mark.slow

# A driven page is never hidden, so the test says when it is. The notifications are real ones.
WATCH = """() => {
    window.shown = [];
    window.Notification = class extends Notification {
        constructor(...given) { super(...given); shown.push(this); }
    };
}"""
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_a_first_start_leads_from_no_model_to_a_task(serve, open_tab, model):
    tab = open_tab(serve())
    expect(tab.messages).to_contain_text("Welcome to Deskhand")
    assert tab.serious_findings() == []
    tab.press("Connect a model")
    field = tab.dialog.get_by_label
    field("API key").fill("for-another")
    field("Provider").select_option(label="An OpenAI-compatible server")
    expect(field("API key")).to_have_value("")
    field("Server address").fill(model.url)
    field("Model name").fill("chosen")
    field("API key").fill("wrong")
    tab.press("Check and save")
    model.next().fail(401, "No such key")
    expect(tab.dialog).to_contain_text("No such key")
    assert not load_settings().model
    assert tab.serious_findings() == []
    field("API key").fill("right")
    tab.press("Check and save")
    model.next().say("OK")

    tab.press("Work out 17% of 2340, and save it in tip.txt")
    assert (load_settings().model, load_settings().model_key) == ("chosen", "right")
    expect(tab.page.get_by_role("textbox", name="Message")).to_be_focused()
    tab.page.keyboard.press("Enter")
    assert "17% of 2340" in (request := model.next()).latest
    assert model.reply_to(request, "computer_use_task", goal="Work it out.").is_task


def test_standing_instructions_reach_the_next_message(gateway, model, open_tab):
    tab = open_tab(gateway, "ann", "write")
    tab.press("Settings", tab.sidebar)
    box = tab.page.get_by_label("What the agent should always know or do")
    box.fill("Answer in German.")
    tab.press("Close pane", tab.page.locator(".dv-active-group"))
    expect(box).to_have_count(0)
    tab.reload()
    tab.press("Settings", tab.sidebar)
    expect(box).to_have_value("Answer in German.")
    expect(tab.page.get_by_text("Not saved yet.")).to_be_visible()
    tab.press("Save instructions")
    expect(tab.page.get_by_text("They apply from your next message.")).to_be_visible()
    assert tab.serious_findings() == []
    tab.press("New chat", tab.sidebar)
    tab.send("Hello")
    assert "> Answer in German." in model.next().latest
    tab.reload()
    tab.press("Settings", tab.sidebar)
    expect(box).to_have_value("Answer in German.")
    expect(tab.button("Save instructions")).to_be_disabled()
    box.clear()
    expect(box).to_have_value("")
    tab.press("Discard changes")
    expect(box).to_have_value("Answer in German.")


def test_a_hidden_tab_notifies_a_person_who_wants_it(gateway, model, open_tab):
    tab, client = open_tab(gateway), gateway.connect()
    page = tab.page
    page.context.grant_permissions(["notifications"])
    page.evaluate(WATCH)

    def shown():
        return page.evaluate("shown.map(({ title, body }) => `${title}: ${body}`)")

    def turn(key, hidden):
        page.evaluate(HIDE, hidden)
        run = client.send(key, key)
        model.next().say("A private answer.")
        client.ending(run)
        client.call("sessions.patch", key=key, label=f"{key} ended")
        expect(tab.sidebar).to_contain_text(f"{key} ended")

    turn("Unwanted", hidden=True)
    page.evaluate(HIDE, False)
    tab.press("Settings", tab.sidebar)
    page.get_by_label("Notify me").click()
    expect(page.get_by_label("Notify me")).to_be_checked()
    turn("Watched", hidden=False)
    other = open_tab(gateway, chat="Elsewhere")
    turn("Elsewhere", hidden=True)
    other.page.close()
    turn("Away", hidden=True)

    client.send("Asking", "Asking")
    task = model.reply_to(model.next(), "computer_use_task", goal="Ask.")
    task.call("ask_person", question="Which one?")
    tab.until(lambda: len(shown()) >= 3, shown)
    assert shown()[1:] == ["Deskhand has finished: Away", "Deskhand has a question: Asking"]
    page.evaluate("shown.at(-1).dispatchEvent(new Event('click'))")
    expect(tab.messages).to_contain_text("Which one?")
