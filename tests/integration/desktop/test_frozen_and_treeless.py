"""Apps that do not answer, and apps that have nothing to say."""

from support.driver import pid_in, window_id
from support.waiting import eventually

from deskhand.linux.apps.browsers import QUIET_CHROMIUM


def test_a_frozen_app_holds_up_no_other(connect, portal):
    stuck, free = connect(), connect()
    frozen = stuck.open("gtk3-form")
    free.open("qt-form")
    stuck.shell(f"kill -STOP {pid_in(frozen)}")
    eventually(lambda: "(stopped)" in stuck.run("cat", f"/proc/{pid_in(frozen)}/status"))

    calls = [
        portal.start_task_soon(stuck.client.call, tool, arguments)
        for tool, arguments in [
            ("read_screen_ax", {}),
            ("perform", {"elementID": "OK"}),
            ("computer_use_screenshot", {}),
        ]
    ]
    assert "GTK3 Form" in free.call("list_windows")
    assert "Qt Form" in free.read()
    free.do("type", text="fine")
    assert not any(call.done() for call in calls)
    assert [call.exception().code for call in calls] == ["NOT_RESPONDING"] * 3
    assert free.state("qt-form") == {"name": "fine"}

    stuck.shell(f"kill -CONT {pid_in(frozen)}")
    assert 'button "OK"' in stuck.read()
    assert stuck.journal("gtk3-form") == []


def test_xterm_is_worked_without_a_tree(desktop):
    window = desktop.open("xterm")
    assert "No accessibility tree: its toolkit has no accessibility support" in window
    assert "computer_use_screenshot" in window
    desktop.do("click", x=20, y=20)
    assert "pixels changed" in desktop.do("type", text="echo 'Hi é中' > out.txt\n")
    eventually(
        lambda: (
            (desktop.workspace / "out.txt").exists() and (desktop.workspace / "out.txt").read_text()
        )
    )
    assert (desktop.workspace / "out.txt").read_text() == "Hi é中\n"
    desktop.fails("NOT_ACTIONABLE", "wait", gone="anything")


def test_chromium_started_without_accessibility(desktop, site):
    command = ("env", "-u", "ACCESSIBILITY_ENABLED", "chromium", *QUIET_CHROMIUM, "--no-sandbox")
    flags = (
        "--disable-platform-accessibility-integration",
        f"--user-data-dir={desktop.home / 'profile'}",
    )
    desktop.start(*command, *flags, f"--app={site.url('form.html')}", title="Sign up")
    read = desktop.read()
    assert "--force-renderer-accessibility" in read
    assert "computer_use_screenshot" in read

    desktop.do("type", text="\t\tAlex", windowID=window_id(read))
    eventually(lambda: site.state.get("first") == "Alex")
