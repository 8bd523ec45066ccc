"""Apps that end as they start, hide behind a script, or lie outside XDG_DATA_DIRS."""

import shlex
from pathlib import Path

from support.commands import install_app
from support.driver import element
from support.waiting import eventually

from deskhand.environments import local
from deskhand.linux.apps.browsers import QUIET_CHROMIUM

CHATTY = """(until [ -e "{go}" ]; do sleep 0.05; done; seq 100000 && touch "{go}.printed") &
exec /usr/bin/python3 -B "$(dirname "$0")/gtk3_form.py" """


def test_an_app_that_ends_at_its_start_gives_its_own_reason(deskhand_home, monkeypatch, desktop):
    monkeypatch.setenv("XDG_DATA_DIRS", str(deskhand_home))
    install_app(
        deskhand_home, "unlicensed", r"seq 50000; printf '\033[31mNo licence\n' >&2; exit 3"
    )
    install_app(deskhand_home, "broken", "exec /usr/bin/python3 -c 'import nowhere'")
    install_app(deskhand_home, "mute", "exit 1")

    def failure(app):
        return desktop.fails("UNAVAILABLE", "open_app", bundleId=app)

    assert 'status 3 and showed no window. It printed "49998\\n49999\\n50000\\nNo licence".' in (
        failure("unlicensed")
    )
    assert "No module named 'nowhere'" in failure("broken")
    assert "It gave no reason" in failure("mute")
    assert "Mousepad" in desktop.open("mousepad")


def test_an_app_on_host_can_print_after_we_have_gone(deskhand_home, log_in, connect, tmp_path):
    log_in()
    go = tmp_path / "go"
    install_app(deskhand_home, "chatty", CHATTY.format(go=go))
    install_app(deskhand_home, "unlicensed", "echo No licence; exit 3")
    host = connect("host")
    assert '"No licence"' in host.fails("UNAVAILABLE", "open_app", bundleId="unlicensed")
    host.open("chatty")

    local.stop("host")
    go.touch()

    eventually(Path(f"{go}.printed").exists)


def test_a_browser_behind_a_script_has_its_tree(deskhand_home, desktop, site):
    flags = shlex.join((*QUIET_CHROMIUM, "--no-sandbox", site.url("form.html")))
    install_app(deskhand_home, "work-browser", f'exec chromium --user-data-dir="$HOME/w" {flags}')

    opened = desktop.open("work-browser")

    assert "No accessibility tree" not in opened
    desktop.call("wait", until="First name")
    desktop.do("fill", element(desktop.read(), "First name"), text="Ada")
    eventually(lambda: "Ada" in site.state.values())
