"""Routines in the browser, with real apps."""

import pytest
from playwright.sync_api import expect
from support.driver import element
from support.waiting import eventually


def test_one_button_works_real_apps_with_no_model(serve, open_tab, desktop):
    tab = open_tab(serve())
    tab.press("Watch an example")
    expect(tab.messages).to_contain_text("Ran all 7 steps.")
    tab.expect_layout("sidebar | main | desktop")
    assert '"(1234+766)*0.17 = 340"' in desktop.open("mousepad")

    tab.press("Routines", tab.sidebar)
    example = tab.page.get_by_role("listitem", name="calculate-and-note")
    example.get_by_label("sum").fill("6*7")
    assert tab.serious_findings() == []
    tab.press("Run", example)
    expect(tab.messages).to_contain_text('Ran all 7 steps. result = "42"')
    assert '"6*7 = 42"' in desktop.open("mousepad")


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
