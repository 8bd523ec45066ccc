import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support.tab import PATIENCE_MS, Tab

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-gpu",
    "--no-pings",
    "--no-proxy-server",
]

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium")
    assert program, "chromium is not on PATH: see docs/testing.md"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def open_tab(browser, serve):
    """Tabs of one person share a browser profile. No page may throw, or break its policy."""
    profiles, tabs = {}, []

    def open_tab(gateway, name="owner", scopes="admin", *, chat="main", origin=None):
        """With None for a name, nobody is signed in and nothing is loaded."""
        origin = origin or gateway.origin
        if name not in profiles:
            token = name and gateway.person(name, scopes)["token"]
            stored = [{"name": "deskhand.token", "value": token}] if token else []
            profiles[name] = browser.new_context(
                viewport={"width": 1280, "height": 800},
                ignore_https_errors=True,
                reduced_motion="reduce",
                storage_state={"origins": [{"origin": origin, "localStorage": stored}]},
            )
        tabs.append(tab := Tab(profiles[name].new_page()))
        if name:
            tab.page.goto(f"{origin}/#/chat/{chat}")
            tab.wait_until_ready()
        return tab

    yield open_tab
    for profile in profiles.values():
        profile.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
