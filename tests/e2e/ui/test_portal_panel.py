"""The Portal panel, on a real Vite server."""

import sys

import pytest
from e2e.ui import showing
from playwright.sync_api import expect
from support.chat_model import Turn
from support.commands import running


def test_a_web_app_is_awaited_shown_edited_and_hidden(serve, model, open_tab):
    gateway = serve(*model.flags, *showing.SHARE_VITE)
    client, tab = gateway.connect(), open_tab(gateway)
    fetched, live = [], showing.hear_vite(tab)
    tab.page.on("request", lambda request: fetched.append(request.url))
    others = [client.call("portal.open", port=5173, title="Elsewhere")]

    tab.send("Start my web app, and show me")
    turn = Turn(model)
    name = showing.create_environment(turn)
    turn.use("screen", action="portal_show", environmentId=name)
    panel = tab.pane("portal")
    expect(panel).to_contain_text("Waiting for the app")
    others.append(client.call("portal.open", port=8000, environmentId=name))
    portal_id = showing.open_portal(turn, "Shop")
    expect(tab.messages).to_contain_text("Opened a portal")
    expect(panel).to_contain_text(f"has started it in {name}")
    expect(tab.page.locator("iframe")).to_have_count(0)
    assert tab.serious_findings() == []

    turn.use("screen", action="portal_show", portalId=portal_id)
    heading = showing.portal_heading(tab)
    expect(heading).to_have_text("Waiting for the app")
    showing.start_vite(turn, "First")
    expect(heading).to_have_text("First")
    tab.until(lambda: live)
    showing.write_heading(turn, "Second")
    expect(heading).to_have_text("Second")
    assert [url for url in fetched for other in others if url.startswith(other["publicUrl"])] == []
    assert tab.serious_findings() == []

    turn.use("screen", action="portal_hide")
    tab.expect_layout("sidebar | main")
    expect(tab.page.locator("iframe")).to_have_count(0)
    assert name in running()
    showing.write_heading(turn, "Third")
    tab.press("Portal")
    expect(panel.get_by_role("listitem")).to_have_count(3)
    assert tab.serious_findings() == []
    tab.press("Shop", panel)
    expect(heading).to_have_text("Third")
    tab.reload()
    expect(heading).to_have_text("Third")

    tab.press("Close the portal")
    expect(panel).to_contain_text("This portal is closed")
    tab.press("Choose a portal")
    panel.get_by_label("Port", exact=True).fill("5173")
    tab.press("Open a portal")
    expect(heading).to_have_text("Third")


@pytest.mark.slow
def test_a_portal_carries_on_over_a_restart_of_the_gateway(serve, open_tab, desktop):
    def app():
        expect(showing.portal_heading(tab)).to_have_text("Shop")
        return tab.page.frame_locator("iframe.portal").locator("html")

    desktop.shell(f"echo '<h1>Shop</h1>' >index.html; {sys.executable} -m http.server &>log &")
    gateway = serve()
    gateway.connect().call("portal.open", port=8000, title="Shop")
    tab = open_tab(gateway)
    tab.press("Portal")
    expect(tab.pane("portal").get_by_role("listitem")).to_contain_text("port 8000 of main")
    tab.press("Shop")
    app().evaluate("localStorage.basket = window.unsaved = 'kept'")

    gateway.kill()
    expect(tab.page.get_by_text("Offline.")).to_be_visible()
    assert tab.serious_findings() == []
    gateway.start()
    expect(tab.page.get_by_text("Offline.")).to_have_count(0)

    assert app().evaluate("async () => [unsaved, (await fetch('/')).status]") == ["kept", 200]
    tab.reload()
    assert app().evaluate("localStorage.basket") == "kept"
