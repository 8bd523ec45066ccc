import re

import pytest
from support.driver import CALLS_ON_A_WINDOW, element

from deskhand.backend.types import App
from deskhand.config.settings import Rules, config_file, load_settings
from deskhand.desktop.policy.blocklist import CONTROL_UI_MARK, is_blocked, without_an_app
from deskhand.errors import AppNotAllowed, Code, ToolError
from deskhand.ipc.protocol import Call


def assert_is_refused_by_every_tool(desktop, window):
    for name in (None, f"{window.pid}/{window.number}"):
        for tool, arguments in CALLS_ON_A_WINDOW:
            desktop.fails("BLOCKED_APP", tool, windowID=name, **arguments)
    assert window.events == []
    assert window.title not in desktop.call("list_windows")


@pytest.mark.parametrize("name", ["KeePassXC", "Bitwarden"])
def test_a_password_manager_is_not_opened_whether_installed_or_not(backend, desktop, name):
    desktop.fails("BLOCKED_APP", "open_app", bundleId=name)
    assert backend.open_windows == []


def test_one_that_runs_is_refused_and_its_title_cannot_be_guessed(backend, desktop):
    manager = backend.start("keepassxc")
    assert_is_refused_by_every_tool(desktop, manager)
    for guess in (manager.title, "Wrong"):
        desktop.fails("BLOCKED_APP", "read_screen_ax", windowID=f"{manager.pid}/{guess}")


def test_one_that_an_action_opens_is_told_without_its_title(backend, form, desktop, ids):
    form["OK"].on_click = lambda: backend.start("keepassxc")
    reply = desktop.do("click", ids("OK"))
    assert "Window opened: Keepassxc (blocked)" in reply
    assert "Bank" not in reply


def test_the_control_ui_is_refused_by_its_title(backend, desktop):
    browser = backend.start("browser")
    browser.title = f"Chat - {CONTROL_UI_MARK}"
    assert_is_refused_by_every_tool(desktop, browser)


def test_the_control_ui_is_refused_before_the_title_follows_the_page(backend, desktop):
    page = desktop.call("open_urls", urls=["https://shop.example/cart"])
    (browser,) = backend.open_windows
    browser["cart"].name = CONTROL_UI_MARK
    desktop.fails("BLOCKED_APP", "read_screen_ax")
    desktop.fails("BLOCKED_APP", "perform", elementID=element(page, "Search"))
    assert browser.events == []


def test_the_persons_list_applies_to_ids_and_cursors_from_before(form, desktop, ids):
    ok, cursor = ids("OK"), re.search(r'cursor "(\w+)"', desktop.read(scope="all"))[1]
    config_file().write_text('blocked_apps = ["F*RM"]')
    desktop.fails("BLOCKED_APP", "perform", elementID=ok)
    desktop.fails("BLOCKED_APP", "read_screen_ax", cursor=cursor)
    assert form.events == []


def test_an_app_waits_for_its_approval_and_no_approval_lifts_a_block(backend, desktop):
    opening = Call("open_app", {"bundleId": "editor"})
    with pytest.raises(AppNotAllowed) as caught:
        desktop.request(opening, approved_apps=["form"])
    assert (caught.value.app_id, backend.open_windows) == ("editor", [])
    assert "Untitled" in desktop.request(opening, approved_apps=["editor"]).text
    with pytest.raises(ToolError) as caught:
        desktop.request(Call("open_app", {"bundleId": "keepassxc"}), approved_apps=["*"])
    assert caught.value.code is Code.BLOCKED_APP


@pytest.mark.parametrize(
    "alias",
    [
        "org.gnome.seahorse.application",
        "pinentry-gnome3",
        "polkit-kde-authentication-agent-1",
        "1password",
    ],
)
def test_default_blocks_can_be_lifted(alias):
    app = App(alias, alias, frozenset({alias}))
    assert is_blocked(app, Rules())
    assert not is_blocked(app, Rules(unblocked_apps=(alias.upper(),)))


FIREFOX = App("firefox-esr", "Firefox ESR", frozenset({"firefox-esr", "firefox esr"}))
CALC = App("libreoffice-calc", "LibreOffice Calc", frozenset({"libreoffice-calc"}))
EDITOR = App("org.xfce.mousepad", "Mousepad", frozenset({"mousepad"}), False, frozenset({"editor"}))


@pytest.mark.parametrize(
    ("entry", "apps"),
    [
        ("Firefox", [FIREFOX]),
        (" firefox  ESR ", [FIREFOX]),
        ("org.mozilla.firefox", [FIREFOX]),
        ("LibreOffice", [CALC]),
        ("Editor", [EDITOR]),
        ("mousepad, calc; Firefox", [FIREFOX, CALC, EDITOR]),
        ("fire", []),
        ("Firefox Nightly", []),
    ],
)
def test_an_entry_blocks_every_app_that_opens_by_that_name(entry, apps):
    config_file().write_text(f'blocked_apps = ["{entry}"]')
    settings, installed = load_settings(), [FIREFOX, CALC, EDITOR]
    assert [app for app in installed if is_blocked(app, settings)] == apps
    assert without_an_app(settings.blocked_apps, installed) == ([] if apps else [entry])
