from contextlib import closing, suppress

from support.driver import CALLS_ON_A_WINDOW, element, window_id
from support.waiting import eventually

from deskhand.config.settings import config_file
from deskhand.errors import ToolError


def test_a_password_manager_is_refused_by_every_tool(desktop):
    for name in ("KeePassXC", "org.keepassxc.KeePassXC", "Bitwarden"):
        assert "Stop, and report" in desktop.fails("BLOCKED_APP", "open_app", bundleId=name)
    assert "(0 total)" in desktop.call("list_windows")

    manager = desktop.start("keepassxc", title="blocked")
    listing = desktop.call("list_windows")
    assert "KeePassXC (org.keepassxc.KeePassXC):\n  - Window: (blocked; title hidden)" in listing
    number = desktop.run("xdotool", "getactivewindow").strip()
    for window in (None, f"{manager}/{number}", f"{manager}/a wrong guess"):
        for tool, arguments in CALLS_ON_A_WINDOW:
            desktop.fails("BLOCKED_APP", tool, windowID=window, **arguments)


def test_the_persons_list_applies_at_once_and_not_by_title(desktop):
    window = desktop.open("gtk3-lists")
    cursor = desktop.read(scope="all").rpartition('cursor "')[2].partition('"')[0]
    desktop.run("xdotool", "set_window", "--name", "KeePassXC", window_id(window).partition("/")[2])
    assert "Invoice" in desktop.read()

    config_file().write_text('blocked_apps = ["GTK3-Lists"]')
    desktop.fails("BLOCKED_APP", "perform", elementID=element(window, "Button 1"))
    desktop.fails("BLOCKED_APP", "read_screen_ax", cursor=cursor)
    assert "pressed" not in desktop.state("gtk3-lists")


def test_the_control_ui_is_refused(desktop, site):
    page = desktop.call("open_urls", urls=[site.url("widgets.html")])
    with suppress(ToolError):
        desktop.do("click", element(page, "Become the Control UI"))
    eventually(lambda: "blocked" in desktop.call("list_windows"))
    assert "Control UI" in desktop.fails("BLOCKED_APP", "read_screen_ax")
    desktop.fails("BLOCKED_APP", "computer_use_screenshot")
    desktop.fails("BLOCKED_APP", "get_active_app_context")
    assert "Chat" not in desktop.call("list_windows")


def test_names_from_settings_match_as_in_open_app(serve, desktop):
    with closing(serve().connect()) as admin:
        saved = admin.call("settings.set", blockedApps=["Firefox", "mousepad, no such app"])
    assert saved["blockedApps"] == ["Firefox", "mousepad", "no such app"]
    assert saved["blockingNothing"] == ["no such app"]
    for name in ("Firefox ESR", "org.xfce.mousepad"):
        desktop.fails("BLOCKED_APP", "open_app", bundleId=name)
    desktop.start("mousepad", title="blocked")
    desktop.fails("BLOCKED_APP", "read_screen_ax")
