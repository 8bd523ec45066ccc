from playwright.sync_api import expect

from deskhand.config.settings import load_settings


def test_a_card_is_answered_in_or_outside_its_chat_and_revoked(monkeypatch, serve, model, open_tab):
    monkeypatch.setenv("DESKHAND_CONFINE", "false")
    tab = open_tab(serve(*model.flags))
    card = {"role": "group", "name": "Approval: Let the agent use gtk3-form?"}
    tab.send("Open the form")
    task = model.reply_to(model.next(), "computer_use_task", goal="Open the form")
    task.call("open_app", bundleId="gtk3-form")
    expect(tab.chat("main").get_by_role(**card)).to_be_visible()
    assert tab.page.title().startswith("(1) ")
    assert tab.serious_findings() == []

    tab.reload()
    tab.press("Settings")
    tab.press("Always allow", tab.page.get_by_label("Notices").get_by_role(**card))
    assert "Target window: " in model.next().latest
    expect(tab.page.get_by_role(**card)).to_have_count(0)
    assert load_settings().allowed_apps == ("gtk3-form",)

    tab.press("Revoke gtk3-form")
    expect(tab.button("Revoke gtk3-form")).to_have_count(0)
    assert load_settings().allowed_apps == ()
