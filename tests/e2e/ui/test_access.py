"""Signing in, and what each person's scopes let them see."""

import pytest
from playwright.sync_api import expect
from support.commands import deskhand


def test_the_link_works_once_and_the_token_stays_out_of_addresses(serve, open_tab, site):
    gateway = serve()
    tab = open_tab(gateway, None)
    page, addresses = tab.page, []
    page.on("request", lambda request: addresses.append(request.url))
    page.on("websocket", lambda socket: addresses.append(socket.url))

    elsewhere = site.url("").replace("http", "ws")
    page.goto(gateway.link.replace("#", f"?gatewayUrl={elsewhere}#"))
    tab.wait_until_ready()
    assert "signin" not in page.url
    token = page.evaluate("localStorage['deskhand.token']")
    tab.reload()
    assert page.context.cookies() == []
    assert all(url.startswith((gateway.origin, gateway.ws)) for url in addresses)
    assert not any(token in url for url in addresses)

    other = open_tab(gateway, None)
    other.page.goto(gateway.link)
    other.wait_until_ready()
    tab.send("A draft that the next person must not find")
    page.get_by_label("Message", exact=True).fill("Private")
    tab.press("Sign out")
    for each in (tab, other):
        expect(each.page.get_by_role("heading", name="Sign in to Deskhand")).to_be_visible()
        assert each.page.evaluate("localStorage.length + sessionStorage.length") == 0
        assert each.page.title() == "Deskhand · Control"

    page.goto(gateway.link)
    expect(page.get_by_role("alert")).to_contain_text("link")
    page.get_by_label("Token").fill("wrong")
    tab.press("Sign in")
    expect(page.get_by_role("alert")).to_contain_text("token")
    assert tab.serious_findings() == []
    page.get_by_label("Token").fill(gateway.person("guest", "write")["token"])
    tab.press("Sign in")
    expect(tab.sidebar).to_contain_text("guest")

    tab.press("Sign out")
    expect(page.get_by_text("deskhand user link")).to_be_visible()
    page.goto(deskhand("user", "link").split()[-1])
    expect(tab.sidebar).to_contain_text("owner")


@pytest.mark.slow
def test_the_people_list_is_current_and_keys_save_only_the_choice(serve, open_tab):
    gateway = serve()
    tab = open_tab(gateway)
    tab.press("Settings")
    expect(tab.pane("settings").get_by_text("Owner", exact=True)).to_be_visible()
    guest = gateway.connect("guest", "read")
    access = tab.page.get_by_label("Access of guest")
    expect(access).to_have_value("Read only")
    for key in ("Home", "Escape", "Home", "ArrowDown", "ArrowDown"):
        access.press(key)
    expect(access).to_have_value("Chat")
    assert tab.serious_findings() == []
    access.press("Enter")
    assert guest.event("access.changed")["scopes"] == ["operator.read", "operator.write"]
    assert len(guest.events("access.changed")) == 1
    deskhand("user", "remove", "guest")
    expect(access).to_have_count(0)

    tab.page.go_back()
    tab.press("Sharing: Private")
    private = tab.dialog.get_by_role("radio").first
    private.press("ArrowUp")
    expect(tab.dialog.get_by_role("radio").last).to_be_checked()
    assert gateway.connect().call("sessions.list")["sessions"][0]["visibility"] == "draft"
    tab.press("Save", tab.dialog)
    expect(tab.page.get_by_label("Sharing: Shared")).to_be_attached()


@pytest.mark.slow
def test_a_person_is_added_changed_and_removed_in_settings(serve, open_tab):
    gateway = serve()
    admin = open_tab(gateway)
    admin.press("Settings")
    admin.page.get_by_label("New person's name").fill("guest")
    admin.page.get_by_label("New person's access").select_option("Admin")
    admin.press("Add person")
    token = admin.dialog.get_by_role("textbox").input_value()
    assert admin.serious_findings() == []
    admin.press("Close", admin.dialog)

    guest = open_tab(gateway, None)
    guest.page.goto(gateway.origin)
    guest.page.get_by_label("Token").fill(token)
    guest.press("Sign in")
    guest.press("Terminal")

    access = admin.page.get_by_label("Access of guest")
    access.select_option("Chat")
    expect(guest.pane("terminal")).to_contain_text("Terminal needs more access")
    expect(guest.button("Desktop")).to_have_count(0)
    guest.page.get_by_label("Message", exact=True).fill("A private draft")
    access.select_option("Read only")
    expect(guest.pane("chat")).to_contain_text("needs “Chat” access")
    assert guest.serious_findings() == []
    guest.press("Settings")
    expect(guest.pane("settings")).to_contain_text("You have “Read only” access.")

    admin.press("Remove guest")
    assert admin.serious_findings() == []
    admin.press("Remove", admin.dialog)
    expect(guest.page.get_by_role("heading", name="Sign in to Deskhand")).to_be_visible()
    assert guest.page.evaluate("localStorage['deskhand.token']") is None

    guest.page.reload()
    guest.page.get_by_label("Token").fill(gateway.person("successor")["token"])
    guest.press("Sign in")
    expect(guest.sidebar).to_contain_text("successor")
    expect(guest.page.get_by_label("Message", exact=True)).to_have_value("")
    assert "private" not in guest.page.evaluate("JSON.stringify(sessionStorage)")
