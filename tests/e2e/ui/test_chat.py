"""Chatting in the browser, with real apps. Only the model is scripted."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect
from support.chat_model import Turn
from support.link import Link

HOSTILE = """# Report
**bold** and `code`

<script>window.hacked = 1</script><img src="{away}/raw" onerror="window.hacked = 1">

![tracker]({away}/pixel) ![inline](data:image/svg+xml,<svg/>) ![own](/healthz)

[script](javascript:window.hacked=1) [swap](/#signin=abc) [whole]({own}/#signin=abc)
[page]({away}/page)

<iframe src="{away}/frame"></iframe><style>body {{ display: none }}</style>

| Item | Count |
|---|---|
| Pens | 4 |
"""


def said_by_people(client):
    return [text for role, _, text in client.history() if role == "user"]


def test_a_message_gets_an_app_worked_and_stop_ends_it_at_once(gateway, model, open_tab, desktop):
    def keys(kind):
        return [each[kind]["key"] for each in desktop.journal("key-counter") if kind in each]

    tab = open_tab(gateway)
    tab.send("Type a lot")
    task = model.reply_to(model.next(), "computer_use_task", goal="Type in the key counter")
    task = model.reply_to(task, "open_app", bundleId="key-counter")
    task = model.reply_to(task, "perform", action="type", text="hi")
    assert keys("down") == ["h", "i"]

    steps = tab.page.locator(".step", has_text="Type in the key counter").locator(".step")
    expect(steps).to_have_count(2)
    expect(steps.last).to_contain_text("Typed 2 characters in ")
    steps.first.get_by_role("button").click()
    expect(steps.first).to_contain_text('"bundleId": "key-counter"')
    expect(steps.first).to_contain_text("Target window: ")
    preview = tab.page.get_by_role("img", name="Live view of Key Counter")
    expect(preview).to_have_js_property("naturalWidth", 400)
    expect(tab.sidebar.get_by_role("img", name="Running")).to_be_visible()
    assert tab.page.title() == "Deskhand · Control – Type a lot"

    task.call("perform", action="type", text="abcdefghij" * 10_000)
    tab.until(lambda: len(keys("down")) > 2)
    tab.press("Stop")
    expect(tab.page.locator(".notice.stopped")).to_be_visible()
    expect(preview).to_have_count(0)
    expect(tab.sidebar.get_by_role("img", name="Running")).to_have_count(0)

    # Input is never interleaved, so all that the task sent has arrived before this key.
    desktop.open("key-counter")
    desktop.do("shortcut", shortcut="f9")
    tab.until(lambda: keys("up")[-1] == "F9")
    assert keys("down")[-1] == "F9"
    assert len(keys("down")) == len(keys("up")) < 50_000
    assert len(model.requests) == 4


@pytest.mark.slow
def test_steps_that_went_wrong_say_so_in_plain_words(gateway, model, open_tab):
    tab = open_tab(gateway)
    tab.send("Try things")
    turn = Turn(model)
    turn.use("computer_use_task", goal="Try things")
    turn.use("no_such_tool")
    turn.use("open_app", bundleId="no-such-app")
    expect(tab.page.locator(".step.failed")).to_have_text(
        [
            "The model made a call that is not valid, and was corrected",
            "Could not open the app “no-such-app”: it is not installed",
        ]
    )


@pytest.mark.slow
def test_questions_and_each_queue_mode(gateway, model, open_tab):
    tab = open_tab(gateway)
    tab.send("Begin")
    task = model.reply_to(model.next(), "computer_use_task", goal="Choose a colour")
    task.call("ask_person", question="Which <b>colour</b>?")
    expect(tab.page.locator(".question")).to_contain_text("waiting for youWhich <b>colour</b>?")
    tab.send("Green")
    task = model.next()
    assert "Green" in task.latest

    tab.send("Never mind this", mode="Follow up")
    tab.send("First part", mode="Collect")
    tab.send("Second part")
    expect(tab.waiting.filter(has_text="Queued")).to_have_count(3)
    tab.press("Cancel this message", tab.waiting.filter(has_text="Never mind"))
    expect(tab.page.locator(".dropped")).to_contain_text("The agent never saw this")
    task.finish("No app offers colours.", achieved=False)
    model.next().say("Chosen.")

    collected = model.next()
    assert re.search("First part.*Second part", collected.latest, re.DOTALL)
    collected.stream("Half an")
    expect(tab.messages).to_contain_text("Half an")
    tab.send("Do this instead", mode="Interrupt")
    last = model.next()
    assert "Do this instead" in last.latest
    assert "Never mind" not in last.everything
    expect(tab.page.get_by_label("While the agent works")).to_have_value("steer")
    last.say("As you say.")
    expect(tab.page.locator(".assistant")).to_have_text(["Chosen.", "Half an", "As you say."])
    expect(tab.page.get_by_text("550 tokens")).to_be_visible()


@pytest.mark.slow
def test_a_cut_link_loses_and_doubles_nothing(gateway, model, open_tab):
    witness = gateway.connect()
    with closing(Link(gateway.port)) as link:
        tab = open_tab(gateway, origin=link.origin)
        offline = tab.page.get_by_text("Offline.")

        # The Gateway has the first, but the tab cannot know. The second never left.
        link.loses_answers = True
        tab.send("Unacknowledged")
        request = model.next()
        link.cut()
        expect(offline).to_be_visible()
        tab.send("Unsent")
        expect(tab.waiting).to_contain_text(["Sends when online"] * 2)
        tab.page.reload()
        expect(tab.page.get_by_text("cannot be reached")).to_be_visible()
        assert said_by_people(witness) == ["Unacknowledged"]
        link.mend()
        expect(tab.waiting).to_have_text([re.compile("Unsent.*Steering")])
        request.say("Got one.")

        request = model.next()
        request.stream("One, ")
        expect(tab.page.locator(".streaming")).to_have_text("One,")
        link.cut()
        expect(offline).to_be_visible()
        request.stream("two, ")
        tab.until(lambda: "two" in witness.call("chat.history", sessionKey="main")["live"]["text"])
        link.mend()
        expect(tab.page.locator(".streaming")).to_have_text("One, two,")
        request.stream("three")
        expect(tab.page.locator(".streaming")).to_have_text("One, two, three")
        request.say(".")

        expect(tab.button("Stop")).to_have_count(0)
        shown = ["Unacknowledged", "Got one.", "Unsent", "One, two, three."]
        expect(tab.page.locator(".entry p")).to_have_text(shown)
        assert [text for *_, text in witness.history()] == shown
        assert len(model.requests) == 2


def test_hostile_text_stays_text_and_nothing_is_fetched(gateway, model, open_tab, site):
    tab = open_tab(gateway)
    fetched = []
    tab.page.on("request", lambda request: fetched.append(request.url))
    typed = "<img src=x onerror=alert(1)> **mine**"
    tab.send(typed)
    model.next().say(HOSTILE.format(away=site.url("away"), own=gateway.origin))

    answer = tab.page.locator(".assistant:not(.streaming)")
    expect(answer.get_by_role("cell")).to_have_text(["Pens", "4"])
    expect(answer.locator("strong")).to_have_text("bold")
    expect(answer).to_contain_text("<script>window.hacked = 1</script>")
    expect(answer.get_by_role("link")).to_have_text(["Image: tracker", "page"])
    expect(tab.messages.locator("img, script, iframe, style")).to_have_count(0)
    expect(tab.page.locator(".user p")).to_have_text(typed)
    expect(tab.sidebar.get_by_role("link")).to_have_text(typed)
    assert tab.page.evaluate("window.hacked") is None
    assert [url for url in fetched if not url.startswith(f"{gateway.origin}/assets/")] == []


@pytest.mark.slow
def test_with_no_model_it_says_so_and_sessions_still_work(serve, open_tab):
    gateway = serve()
    client = gateway.connect()
    for number in range(60):
        client.ending(client.send(f"Message {number}"))
    client.call("sessions.create", key="other", label="Holiday plans")

    tab = open_tab(gateway)
    expect(tab.page.locator(".model-notice")).to_contain_text("No model is set")
    expect(tab.messages.get_by_text("Message 59")).to_be_in_viewport()
    expect(tab.page.locator(".user")).to_have_count(50)
    tab.press("Show older messages")
    expect(tab.page.locator(".user p")).to_have_text([f"Message {n}" for n in range(60)])
    expect(tab.messages.get_by_text("Message 10")).to_be_in_viewport()

    tab.page.get_by_label("Search chats").fill("holiday")
    expect(tab.sidebar.get_by_role("link")).to_have_text(["Holiday plans"])
    tab.sidebar.get_by_role("link").click()
    tab.expect_layout("sidebar | other")
    tab.press("Rename")
    tab.dialog.get_by_label("Name").fill("Work plans")
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_role("tab")).to_have_text("Work plans")

    expect(tab.dialog).to_have_count(0)
    tab.page.get_by_label("Search chats").clear()
    expect(tab.sidebar.get_by_role("link")).to_have_count(2)
    row = tab.sidebar.get_by_role("listitem").filter(has_text="Work plans")
    row.hover()
    tab.press("Delete", row)
    tab.press("Delete", tab.dialog)
    expect(tab.sidebar.get_by_role("link")).to_have_text(["Message 0"])
    expect(tab.page.get_by_role("tab")).to_have_text("New chat")
    assert [each["key"] for each in client.call("sessions.list")["sessions"]] == ["main"]
