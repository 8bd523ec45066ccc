"""Routines in the browser, with real apps."""

import pytest
from playwright.sync_api import expect
from support.driver import element
from support.waiting import eventually


def test_one_button_works_real_apps_with_no_model(serve, open_tab, desktop):
    tab = open_tab(gateway := serve())
    tab.button("Watch an example").evaluate("button => { button.click(); button.click(); }")
    expect(tab.messages).to_contain_text("The routine calculate-and-note is done.")
    tab.expect_layout("sidebar | main | desktop")
    assert '"(1234+766)*0.17 = 340"' in desktop.open("mousepad")

    tab.press("Routines", tab.sidebar)
    example = tab.page.get_by_role("listitem", name="calculate-and-note")
    example.get_by_label("sum").fill("6*7")
    assert tab.serious_findings() == []
    tab.button("Run", example).dblclick()
    expect(tab.messages).to_contain_text("Routine calculate-and-note with sum = “6*7”")
    expect(tab.messages).to_contain_text('is done. result = "42"')
    assert '"6*7 = 42"' in desktop.open("mousepad")
    assert [role for role, _, _ in gateway.connect().history()].count("user") == 2


@pytest.mark.slow
def test_a_task_is_saved_from_the_chat_and_the_agent_replays_it(gateway, model, open_tab, desktop):
    tab = open_tab(gateway)
    tab.send("Put Ada in the form")
    task = model.reply_to(model.next(), "computer_use_task", goal="Put Ada in the form")
    task = model.reply_to(task, "open_app", bundleId="gtk3-form")
    name = element(task.latest, "Name")
    task = model.reply_to(task, "perform", action="fill", elementID=name, text="Ada")
    chat = model.reply_to(task, "finish", achieved=True, summary="Done.")
    expect(tab.button("Save as a routine")).to_be_visible()

    tab.press("Save as a routine")
    tab.dialog.get_by_label("Name").fill("find-and-replace")
    expect(tab.button("Replace find-and-replace")).to_be_visible()
    tab.dialog.get_by_label("Name").fill("naming")
    tab.press("Save", tab.dialog)
    expect(tab.button("Saved as naming")).to_be_visible()

    chat = model.reply_to(chat, "routine")
    assert 'naming(name="Ada")' in chat.latest
    assert "Achieved" in model.reply_to(chat, "routine", name="naming", set=["name=Bo"]).latest
    eventually(lambda: desktop.state("gtk3-form") == {"name": "Bo"})


@pytest.mark.slow
def test_two_people_edit_one_routine_and_no_text_is_lost(serve, open_tab):
    def version(about):
        return f"version: 1\nabout: {about}\nsteps:\n  - open: app\n"

    def saved(name="pay"):
        return client.call("routines.get", name=name)["text"]

    gateway = serve()
    client = gateway.connect()
    client.call("routines.save", name="pay", text=version("First"))
    first, second = (open_tab(gateway, name) for name in ("owner", "ann"))
    for tab, about in ((first, "Theirs"), (second, "Mine")):
        tab.press("Routines", tab.sidebar)
        tab.press("Edit", row := tab.page.get_by_role("listitem", name="pay"))
        (editor := tab.dialog.get_by_label("The routine's file")).fill(version(about))

    first.press("Save", first.dialog)
    expect(second.pane("routines")).to_contain_text("Theirs")
    for _ in range(3):
        second.page.keyboard.press("Escape")
    second.press("Keep editing")
    second.press("Save", second.dialog)
    expect(second.dialog.get_by_label("Their version")).to_have_value(version("Theirs"))
    expect(editor).to_have_value(version("Mine"))
    assert saved() == version("Theirs")
    second.page.set_viewport_size({"width": 375, "height": 500})
    for each in (second.button("Replace their version"), second.dialog.get_by_role("alert")):
        expect(each).to_be_in_viewport(ratio=1)
    assert second.serious_findings() == []
    second.press("Replace their version")
    expect(second.dialog).to_have_count(0)
    assert saved() == version("Mine")

    second.press("Edit", row)
    editor.fill(version("Later"))
    first.press("Rename")
    first.dialog.get_by_label("Name").fill("settle")
    first.press("Rename", first.dialog)
    expect(second.pane("routines")).to_contain_text("settle")
    assert saved("settle") == version("Mine")
    first.press("Delete")
    first.press("Delete", first.dialog)
    expect(second.pane("routines")).not_to_contain_text("settle")
    second.press("Save", second.dialog)
    expect(row).to_contain_text("Later")
