"""What scripts/test-container runs: real Podman, apps and browsers, and a scripted model."""

import os
import re
import signal
import subprocess
from pathlib import Path

import httpx2
import openpyxl
import pytest
from e2e.ui import showing
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect
from support import little_internet
from support.chat_model import Turn
from support.mcp_driver import over_mcp, reply_from
from support.waiting import eventually

pytestmark = pytest.mark.timeout(600)

PYTHON = "/opt/deskhand/bin/python"
IMAGE = "localhost/deskhand:container"
PROBE = Path(little_internet.__file__)


def test_a_task_the_ui_a_portal_and_mcp_work_after_a_restart(container, model, open_tab, portal):
    book = container.folder / "book.xlsx"
    openpyxl.Workbook().save(book)
    book.chmod(0o666)
    flags = (*model.flags, "--share", ".")
    container.serve(*flags)
    tab = open_tab(container, None)
    tab.page.goto(container.link)
    tab.wait_until_ready()
    tab.send("Make me a page")
    turn = Turn(model)
    turn.use("workspace_write", path="index.html", content="<title>Kept</title><h1>Kept</h1>")
    turn.bash("python3 -m http.server 5173", background=True)
    turn.use("computer_use_task", goal="Look at it")
    assert "Kept" in turn.use("open_urls", urls=["http://localhost:5173"])

    # As a power cut would: in mid-turn, with the browser open.
    container.podman("kill", "deskhand")
    container.process.wait()
    container.serve(*flags)
    tab.reload()
    expect(tab.messages).to_contain_text("Make me a page")

    tab.send("Fill in my book, and show my page")
    turn = Turn(model)
    turn.use("computer_use_task", goal="Fill in the book")
    assert "sheet" in turn.use("open_app", path=str(book))
    assert "42" in turn.use("perform", action="fill", elementID="A1", text="=6*7")
    turn.use("perform", action="shortcut", shortcut="ctrl+s")
    turn.use("perform", action="shortcut", shortcut="enter")
    turn.use("finish", achieved=True, summary="Filled.")
    eventually(lambda: openpyxl.load_workbook(book, data_only=True).active["A1"].value == 42)
    turn.bash("python3 -m http.server 5173", background=True)
    turn.use("screen", action="portal_show", portalId=showing.open_portal(turn, "Page"))
    expect(showing.portal_heading(tab)).to_have_text("Kept")
    turn.use("screen", action="desktop_show")
    expect(tab.page.locator(".screen canvas")).to_be_visible()

    program, *arguments = container.command("mcp")
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    with portal.wrap_async_context_manager(Client(server)) as client:
        opened = portal.call(client.call_tool, "open_urls", {"urls": ["http://localhost:5173"]})
    assert 'heading "Kept"' in reply_from(opened).text
    browsers = turn.bash("cat /proc/[0-9]*/cmdline | tr '\\0' ' '")
    assert "--type=renderer" in browsers
    assert "--no-sandbox" not in browsers
    turn.request.say("All done.")
    expect(tab.messages).to_contain_text("All done.")


def test_the_gateway_serves_mcp_to_a_person_with_a_token(container, portal):
    container.serve()
    token = container("user", "add", "tester").split()[-1]
    assert (
        "Mousepad" in over_mcp(portal, container, token, ("open_app", {"bundleId": "mousepad"}))[0]
    )
    assert httpx2.post(f"{container.origin}/mcp").status_code == 401


def test_it_has_the_providers_that_the_manual_names_and_says_how_to_add_another(container):
    for name in ("bedrock", "groq", "mistral"):
        container.podman(
            "run",
            "--rm",
            "--entrypoint",
            "python",
            IMAGE,
            "-c",
            f"import pydantic_ai.models.{name}",
        )
    assert "deploy/requirements.txt" in container("run", "Wait", "--model", "cohere:a", status=1)


def test_a_goal_names_files_only_in_a_share(container, model):
    (folder := container.folder / "invoices").mkdir()
    (folder / "may.txt").touch()
    for goal in (f'Read "{folder}/may.txt"', "Read ~/Documents/may.txt", "Read ./invoices/may.txt"):
        assert "Add --share" in container("run", goal, *model.flags, status=1)
    container.start("run", "Read invoices/may.txt", "--share", ".", *model.flags)
    assert f"{folder}/may.txt" in model.next().everything


def test_the_desktop_is_kept_from_the_gateway_and_from_closed_addresses(container, model):
    container.variables["DESKHAND_MODEL_KEY"] = key = "made-up-for-this-test"
    (reference := container.folder / "reference").mkdir()
    reference.chmod(0o777)
    read_only = (f"--share-read-only={each}" for each in (PROBE.parent, reference))
    container.serve(*model.flags, *read_only, "--share", ".")
    container.connect().send("Look around")
    turn = Turn(model)
    assert turn.request._handler.headers["Authorization"] == f"Bearer {key}"
    assert key not in container.podman("container", "inspect", "deskhand")

    def seen(command):
        """By the container, and by its desktop."""
        return container.podman("exec", "deskhand", "sh", "-c", command), turn.bash(command)

    outside, inside = seen("find /state -name 'gateway.sqlite' -o -name 'outer-*'")
    assert "gateway.sqlite" in outside
    assert "/state" not in inside
    outside, inside = seen("cat /proc/[0-9]*/environ | tr '\\0' ' '")
    assert key in outside
    assert key not in inside
    health = "import urllib.request as it; print(it.urlopen('http://{}:7878/healthz').status)"
    own_address = container.podman("exec", "deskhand", "hostname", "-I").split()[0]
    for address in ("127.0.0.1", own_address):
        outside, inside = seen(f'{PYTHON} -c "{health.format(address)}"')
        assert outside == "200\n"
        assert "refused" in inside

    def answered(said):
        return re.findall(r"^(?:tcp|udp) .*", said, re.MULTILINE)

    outside, inside = map(answered, seen(f"{PYTHON} {PROBE} try"))
    assert {"tcp 192.168.7.2 80", f"tcp {little_internet.MACHINE} 80"} <= set(outside)
    assert inside == ["tcp public.example 80", "udp public.example 80", "tcp public.example 81"]
    container.call("list_windows", "--reach", "wiki.example:80")
    assert "tcp wiki.example 80" in answered(turn.bash(f"{PYTHON} {PROBE} try"))

    assert "Read-only" in turn.bash(f"touch '{reference}/made'")
    turn.bash(f"touch '{container.folder}/made'")
    assert (container.folder / "made").stat().st_uid == container.folder.stat().st_uid
    listening = subprocess.check_output(["ss", "-Hltn", "sport >= 7878 and sport <= 7879"])
    assert sorted(listening.split()[3::5]) == [b"127.0.0.1:7878", b"127.0.0.1:7879"]
    assert container.podman("inspect", "-f", "{{.HostConfig.Privileged}}", "deskhand") == "false\n"


def test_no_desktop_runs_where_the_engine_allows_no_confinement(container):
    container.change_argument("unmask=*", "label=disable")
    for confine in ("true", "false"):
        container.variables["DESKHAND_CONFINE"] = confine
        assert "runs only confined desktops" in container("call", "list_windows", status=1)
    assert "Xvnc" not in container.podman("top", "deskhand", "args")


def test_open_work_outlives_a_new_share_and_ends_only_by_a_stop(container):
    container("user", "list")
    container.variables["DESKHAND_PORT"] = "8001"  # Nothing runs, so it starts anew.
    container.call("open_app", bundleId="mousepad")
    assert "127.0.0.1:8001" in container.podman("port", "deskhand")
    assert "--stop" in container("call", "list_windows", "--share", ".", status=1)
    assert "Mousepad" in container.call("list_windows")
    assert "Mousepad" in container("--stop")
    assert container.podman("ps", "--quiet") == ""
    container.call("open_app", "--share", ".", bundleId="mousepad")
    container.call("computer_use_screenshot", "--image", "window.png")
    assert (container.folder / "window.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_task_in_the_container(container, model, number):
    run = container.start("run", "Wait", *model.flags)
    model.next()
    run.send_signal(number)
    assert run.wait() != 0
    assert "deskhand run" not in container.podman("top", "deskhand", "args")


@pytest.mark.parametrize("user", ["0:0", "501:20"])
def test_doctor_finds_nothing_wrong(container, user):
    """The second is as with an engine that is not rootless."""
    container.change_argument("0:0", user)
    assert "confinement" in container("doctor")
    assert "Chromium" in container.call("open_app", bundleId="chromium")


def test_commands_that_start_together_get_one_container(container):
    commands = [container.start("call", "list_windows") for _ in range(3)]
    assert [each.wait() for each in commands] == [0, 0, 0]
