import socket

import pytest
from playwright.sync_api import expect
from support.commands import deskhand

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


def test_the_card_for_an_address_says_how_long_it_opens(serve, model, open_tab):
    tab = open_tab(serve(*model.flags))
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        tab.send("Fetch it")
        wanted = f"shop.localhost:{port}"
        model.next().call("workspace_bash", command=f": </dev/tcp/127.0.0.1/{port}", reach=[wanted])
        name = f"Approval: Let the desktop reach {wanted}?"
        card = tab.chat("main").get_by_role("group", name=name)
        expect(card).to_contain_text(f"That is 127.0.0.1:{port}")
        expect(card).not_to_contain_text("once")
        tab.press("Allow until it stops", card)
        server.settimeout(30)
        server.accept()[0].close()


@pytest.mark.slow
def test_someone_who_only_approves_answers_for_someone_who_waits(
    monkeypatch, serve, model, open_tab
):
    monkeypatch.setenv("DESKHAND_CONFINE", "false")
    gateway = serve(*model.flags)
    gateway.share()
    asker, approver = open_tab(gateway, "asker", "write"), open_tab(gateway, None)
    approver.page.goto(gateway.origin)
    approver.page.get_by_label("Token").fill(gateway.person("approver", "approvals")["token"])
    approver.press("Sign in")
    expect(approver.page.get_by_text("Nothing waits for you")).to_be_visible()

    asker.send("Run it")
    model.next().call("workspace_bash", command="true\n" * 200 + "echo ran-$((6 * 7)) \u202e")
    expect(asker.messages.get_by_role("status")).to_have_text(
        "Waiting for approver to approve this."
    )
    owner = open_tab(gateway)
    for tab in (owner, approver):
        expect(tab.button("Allow once")).to_be_in_viewport(ratio=1)
        expect(tab.page.get_by_text("There is more.")).to_be_visible()
        expect(tab.page.locator(".approval pre")).to_contain_text(r"7)) \u{202e}")
        assert tab.serious_findings() == []
    approver.press("Allow once")
    assert "ran-42" in model.next().latest
    expect(asker.messages.get_by_role("status")).to_have_count(0)

    deskhand("user", "set-scopes", "approver", "read")
    expect(approver.sidebar).to_contain_text("You have “Read only” access.")
    deskhand("user", "set-scopes", "approver", "approvals")
    expect(approver.page.get_by_text("Nothing waits for you")).to_be_visible()
    expect(approver.page.get_by_role("alert")).to_have_count(0)
