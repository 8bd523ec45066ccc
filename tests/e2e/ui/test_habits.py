"""What people expect of any web app: lists, search, Back, the keyboard, and a phone."""

import pytest
from playwright.sync_api import expect
from support.chat_model import Turn

pytestmark = pytest.mark.slow


def delete(tab, name):
    row = tab.sidebar.get_by_role("listitem").filter(has_text=name)
    row.hover()
    tab.press("Delete", row)
    tab.press("Delete", tab.dialog)
    expect(row).to_have_count(0)


def test_a_long_list_stays_whole_and_is_one_stop_for_tab(serve, open_tab):
    gateway = serve()
    client, names = gateway.connect(), [f"Chat {number:03}" for number in range(160)]
    for name in names:
        client.call("sessions.create", key=name, label=name)
    tab = open_tab(gateway)
    links, keyboard = tab.sidebar.get_by_role("link"), tab.page.keyboard
    expect(links).to_have_count(100)
    for _ in range(3):
        delete(tab, names.pop())
        expect(tab.page.get_by_label("Message", exact=True)).to_be_focused()
    tab.press("Show more")
    expect(links).to_have_count(157)
    assert sorted(links.all_inner_texts()) == names

    tab.page.get_by_label("Search chats").focus()
    keyboard.press("Tab")
    keyboard.press("ArrowDown")
    expect(links.nth(1)).to_be_focused()
    for _ in range(4):  # Past the row's three buttons.
        keyboard.press("Tab")
    expect(tab.button("Routines")).to_be_focused()

    tab.page.set_viewport_size({"width": 390, "height": 800})
    tab.press("Show sidebar")
    for name in ("Rename", "Delete"):
        box = tab.button(name).first.bounding_box()
        assert min(box["width"], box["height"]) >= 44


def test_search_back_the_theme_and_a_chat_that_another_deletes(serve, open_tab):
    gateway = serve()
    client = gateway.connect()
    for key, text in (("main", "Hello"), ("trip", "Plans"), ("trip", "By the Straße")):
        client.ending(client.send(text, key))
    tab, other = open_tab(gateway), open_tab(gateway, chat="trip")
    tab.page.get_by_label("Search chats").fill("strasse")
    expect(tab.sidebar.get_by_role("link")).to_have_text(["Plans"])
    tab.sidebar.get_by_role("link").click()
    tab.press("Settings")
    tab.page.get_by_label("dark").check()
    expect(other.page.locator("html")).to_have_attribute("data-theme", "dark")
    for step, layout in (("back", "trip"), ("back", "main"), ("forward", "trip")):
        tab.page.evaluate(f"history.{step}()")
        tab.expect_layout(f"sidebar | {layout}")

    tab.page.get_by_label("Message", exact=True).fill("Half a thought")
    note = {"name": "note.txt", "mimeType": "text/plain", "buffer": b"The other half"}
    tab.page.locator("input[type=file]").set_input_files(note)
    client.call("sessions.delete", key="trip")
    expect(tab.pane("chat")).to_contain_text("This chat was deleted")
    tab.reload()
    expect(tab.pane("chat")).to_contain_text("This chat was deleted")
    assert tab.serious_findings() == []
    tab.press("Start a new chat")
    expect(tab.page.get_by_label("Message", exact=True)).to_have_value("Half a thought")
    expect(tab.page.get_by_role("list", name="Attachments")).to_contain_text("note.txt")


def test_a_retry_shows_sending_scrolls_and_a_reload_keeps_a_task_whole(gateway, model, open_tab):
    tab = open_tab(gateway)
    tab.send("Begin")
    model.next().fail(503)
    expect(tab.messages.get_by_role("status")).to_contain_text("HTTP 503. Try 2 of 5")
    turn = Turn(model)
    turn.request.stream("A line.\n\n" * 60)
    expect(tab.messages.get_by_role("status")).to_have_count(0)
    turn.use("computer_use_task", goal="Look about")
    for _ in range(2):
        turn.use("list_windows")
    turn.use("finish", achieved=True, summary="Looked.")
    turn.request.say("Done.")
    expect(tab.button("Stop")).to_have_count(0)

    client = gateway.connect()
    page = client.call("chat.history", sessionKey="main", limit=2, wholeTasks=True)
    task, *steps, _ = page["messages"]
    assert [each["parentId"] for each in steps] == [task["id"]] * len(steps) != []

    tab.messages.evaluate("box => box.scrollTo(0, 0)")
    expect(tab.button("Jump to the latest")).to_be_visible()
    tab.send("Down here")
    expect(tab.messages.get_by_text("Down here")).to_be_in_viewport()
    model.next()
    for number in range(96):  # The newest hundred now begin among the steps.
        client.send(str(number), queueMode="followup")
    tab.press("Stop")
    expect(tab.page.get_by_label("Message", exact=True)).to_be_focused()
    tab.reload()
    expect(tab.page.locator(".step .step")).to_have_count(len(steps))
