"""An installed Deskhand, run by an ordinary user. scripts/test-release runs this."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import httpx2
import pytest
from e2e.ui.conftest import browser  # noqa: F401
from mcp import Client, StdioServerParameters
from support.commands import PIPES
from support.driver import element
from support.model_server import ModelServer, call, finish
from support.tab import Tab

_NOBODY = 65534


@pytest.fixture(scope="module")
def home():
    with tempfile.TemporaryDirectory() as folder:
        if not os.geteuid():
            os.chown(folder, _NOBODY, _NOBODY)
        yield Path(folder)


@pytest.fixture(scope="module")
def deskhand(home):
    """The command's first words."""
    user = ["setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]
    # Distributions open this device to every user, but containers often do not.
    tun = 'mount -t tmpfs none /dev/net && mknod -m 666 /dev/net/tun c 10 200 && exec "$@"'
    user[:0] = ["unshare", "--mount", "sh", "-c", tun, "sh"]
    variables = [f"HOME={home}", "PATH=/usr/bin:/bin"]
    program = f"{os.environ['INSTALLED_IN']}/bin/deskhand"
    command = [*([] if os.geteuid() else user), "env", "-i", "-C", str(home), *variables, program]
    yield command
    subprocess.run([*command, "stop", "--all"], check=True, **PIPES)


def test_doctor(deskhand):
    done = subprocess.run([*deskhand, "doctor"], **PIPES)
    assert "Nothing failed." in done.stdout, done.stdout + done.stderr


def test_the_extension(deskhand, home):
    command = [*deskhand[:-1], "GSETTINGS_BACKEND=keyfile", deskhand[-1], "extension", "install"]
    subprocess.run(command, check=True)
    assert (home / ".local/share/gnome-shell/extensions/deskhand@deskhand/focus.js").exists()


def test_mcp(deskhand, portal):
    server = StdioServerParameters(command=shutil.which(deskhand[0]), args=[*deskhand[1:], "mcp"])
    with portal.wrap_async_context_manager(Client(server)) as client:
        reply = portal.call(client.call_tool, "open_app", {"bundleId": "calculator"})
    assert 'button "7"' in reply.content[0].text
    assert "<appGuidance>" in reply.content[0].text


def test_run(deskhand, home):
    def model():
        yield call("open_app", bundleId="mousepad")
        yield call("perform", action="type", text="installed")
        dialog = yield call("perform", shortcut="ctrl+s", action="shortcut")
        yield call("perform", action="fill", elementID=element(dialog, "Name", "entry"), text="~/a")
        yield call("perform", elementID=element(dialog, "Save", "button"))
        yield finish("Saved.")

    with ModelServer(model()) as server:
        done = subprocess.run([*deskhand, "run", "Save a note", "--json", *server.flags], **PIPES)
    assert json.loads(done.stdout)["achieved"], done.stdout + done.stderr
    assert (home / ".local/share/deskhand/desktops/main/home/a").read_text() == "installed"


def test_serve_with_its_ui(deskhand, browser):  # noqa: F811
    with subprocess.Popen([*deskhand, "serve", "--no-open", "--port", "0"], **PIPES) as gateway:
        try:
            link = next(
                re.search(r"http\S+", line)[0] for line in gateway.stdout if "#sign" in line
            )
            tab = Tab(browser.new_page())
            tab.page.goto(link)
            tab.wait_until_ready()
            assert tab.faults == []
            assert "Mozilla Public License" in httpx2.get(link.split("#")[0] + "licences.txt").text
        finally:
            gateway.terminate()
