"""What can and cannot be reached from inside a private desktop."""

import asyncio
import os
import shlex
import socket
import subprocess
import sys
from contextlib import aclosing, closing

import pytest
from support.commands import deskhand, path_of_only, path_with
from support.mcp_driver import mcp_driver

from deskhand import api as deskhand_api
from deskhand.agent.approvals import ApprovalPolicy, Decision
from deskhand.config.paths import DesktopPaths, database_file
from deskhand.config.settings import config_file
from deskhand.environments import local
from deskhand.environments.local_provider import local_client
from deskhand.errors import DesktopDown, ToolError
from deskhand.gateway.database import open_database
from deskhand.ipc.protocol import Call, Message
from deskhand.ipc.reach import JudgeAddresses, Reachability
from deskhand.platforms import current_platform


def succeeds(desktop, *command):
    return desktop.shell(f"{shlex.join(map(str, command))} &>/dev/null; echo $?") == "0"


def connects(desktop, family, address):
    script = f"import socket; socket.socket(socket.{family}).connect({address!r})"
    return succeeds(desktop, sys.executable, "-c", script)


def greeting(name="main"):
    attachment = local.attach(name)
    attachment.socket.close()
    return attachment.greeting


def test_the_person_and_other_desktops_are_out_of_reach(
    deskhand_home, monkeypatch, tmp_path_factory, connect, open_display
):
    home = tmp_path_factory.mktemp("person")
    (home / "marker").write_text("private")
    monkeypatch.setenv("HOME", str(home))
    config_file().write_text('model_key = "made-up"')
    open_database(database_file()).close()
    desktop, other = connect(), connect("other")
    other.shell("touch marker")
    if why := greeting()["why_unconfined"]:
        pytest.skip(f"This machine cannot confine: {why}")
    others = DesktopPaths("other")

    assert succeeds(desktop, "touch", desktop.home / "mine")
    for path in (home / "marker", database_file(), config_file(), others.home / "marker"):
        assert path.exists()
        assert not succeeds(desktop, "cat", path)
        assert not succeeds(desktop, "cat", f"/proc/1/root{path}")
    for path in (others.socket, others.session / "bus", DesktopPaths("main").socket):
        assert not connects(desktop, "AF_UNIX", str(path))
    subprocess.run(["xdpyinfo", "-display", open_display], check=True, capture_output=True)
    assert succeeds(desktop, "xdpyinfo")
    assert not succeeds(desktop, "xdpyinfo", "-display", open_display)
    for theirs in (open_display, other.shell("echo $DISPLAY")):
        assert not connects(desktop, "AF_UNIX", f"\0/tmp/.X11-unix/X{theirs[1:]}")
    assert "Xvfb" not in desktop.shell("cat /proc/[0-9]*/comm; true")
    assert not succeeds(desktop, "test", "-s", "/etc/shadow", "-a", "-r", "/etc/shadow")
    assert not succeeds(desktop, "touch", "/usr/planted")
    assert not succeeds(desktop, "readlink", "/proc/1/fd/3")


def test_localhost_opens_local_servers_but_no_screen_and_no_other_desktops(connect, monkeypatch):
    monkeypatch.setenv("DESKHAND_REACH", "localhost")
    desktop, other = connect(), connect("other")
    if greeting()["why_unconfined"]:
        pytest.skip("This machine gives desktops no network of their own.")
    other.shell(f"{sys.executable} -m http.server 8123 &>/dev/null &")
    with socket.create_server(("::1", 0), family=socket.AF_INET6) as local_server:
        assert connects(desktop, "AF_INET", ("127.0.0.1", local_server.getsockname()[1]))
        local_server.accept()[0].close()
    with closing(socket.create_server(("127.0.0.1", 6042))):
        assert not connects(desktop, "AF_INET", ("127.0.0.1", 6042))
    other.shell("until (echo >/dev/tcp/127.0.0.1/8123) 2>/dev/null; do sleep 0.02; done")
    assert not connects(desktop, "AF_INET", ("127.0.0.1", 8123))


@pytest.mark.parametrize("program", ["nft", "slirp4netns"])
def test_with_no_network_of_its_own_it_is_not_confined(program, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", path_with(tmp_path, **{program: "exit 1"}))
    assert f"{program} failed" in greeting()["why_unconfined"]


def test_its_way_out_gains_no_late_ipv6_address(desktop):
    devices = desktop.shell("cat /proc/net/dev")
    if greeting()["why_unconfined"]:
        pytest.skip("This machine gives desktops no network of their own.")
    assert "tap0" in devices
    assert "tap0" not in desktop.shell("cat /proc/net/if_inet6; true")


def test_shared_folders(deskhand_home, monkeypatch, tmp_path_factory, desktop):
    folder, reference = tmp_path_factory.mktemp("shared"), tmp_path_factory.mktemp("reference")
    (reference / "facts").write_text("read me")
    assert "is not a folder" in deskhand("call", "list_windows", "--share", "missing", status=1)
    flags = ("--share", ".", "--share-read-only", reference, "--share", deskhand_home.parent)
    config_file().write_text("")
    deskhand("call", "list_windows", *flags, cwd=folder)

    desktop.run("cp", str(reference / "facts"), str(folder))
    assert (folder / "facts").read_text() == "read me"
    assert not succeeds(desktop, "touch", reference / "facts")
    assert not succeeds(desktop, "cat", config_file())


def test_where_it_cannot_be_had_it_is_marked_and_never_lost_quietly(monkeypatch, tmp_path):
    greeting("earlier")
    local.stop("earlier")
    usual = os.environ["PATH"]
    monkeypatch.setenv("PATH", path_with(tmp_path, bwrap="echo 'bwrap: no rights' >&2; exit 1"))
    assert "no rights" in greeting("broken")["why_unconfined"]
    said = deskhand("call", "list_windows", "--desktop", "earlier", status=1)
    assert "was confined before" in said

    (tmp_path / "bwrap").unlink()
    monkeypatch.setenv("PATH", usual)
    monkeypatch.setenv("PATH", path_of_only(tmp_path, "Xvnc", "dbus-daemon", "openbox", "xkbcomp"))
    assert "bubblewrap package" in greeting("bare")["why_unconfined"]


def test_the_container_runs_no_unconfined_desktop(deskhand_home, monkeypatch, tmp_path):
    (deskhand_home / "outer-addresses").write_text("")
    with monkeypatch.context() as broken:
        broken.setenv("PATH", path_with(tmp_path, bwrap="echo 'bwrap: no rights' >&2; exit 1"))
        with pytest.raises(DesktopDown, match=r"only confined desktops.*no rights"):
            greeting()
    monkeypatch.setenv("DESKHAND_CONFINE", "false")
    with pytest.raises(DesktopDown, match=r"only confined desktops.*setting is off"):
        greeting()


def test_the_container_closes_the_public_address_of_the_machine_around_it(deskhand_home):
    (deskhand_home / "outer-addresses").write_text("127.0.0.1\n11.0.0.1\n")
    with closing((attachment := local.attach("main")).socket):
        judged = local.keeper_of("main", attachment)(JudgeAddresses(["11.0.0.1", "11.0.0.2"], 80))
    assert judged == [Reachability.CLOSED, Reachability.OPEN]


def test_the_keeper_answers_its_owner_and_is_hidden_from_the_desktop(desktop):
    paths = DesktopPaths("main")
    assert not connects(desktop, "AF_UNIX", str(paths.keeper_socket))
    assert paths.keeper_socket.stat().st_mode & 0o777 == 0o600
    with pytest.raises(DesktopDown, match="a request that its keeper knows"):
        current_platform().ask_keeper(paths, Message(), 5)


def test_callers_without_approvals_refuse_a_desktop_that_could_not_be_confined(
    monkeypatch, tmp_path, portal
):
    async def in_python():
        async with deskhand_api.connect() as desktop:
            return await desktop.list_windows()

    monkeypatch.setenv("PATH", path_with(tmp_path, bwrap="echo 'bwrap: no rights' >&2; exit 1"))
    said = deskhand("call", "open_app", '{"bundleId": "xterm"}', status=1)
    for part in ("DENIED", "no rights", f"`confine = false` in {config_file()}"):
        assert part in said
    with mcp_driver(portal) as host:
        assert host.fails("DENIED", "list_windows") in said
    with pytest.raises(ToolError, match="confine = false"):
        asyncio.run(in_python())

    async def as_an_agent():
        async def approve(request):
            return Decision.ONCE

        async with aclosing(local_client("main")) as client:
            policy = ApprovalPolicy(approve=approve)
            assert "0 total" in (await policy.request(client, Call("list_windows", {}))).text
            await policy.request(client, Call("open_app", {"bundleId": "xterm"}))
            return policy.allowed_once

    assert len(asyncio.run(as_an_agent())) == 1
    config_file().write_text("confine = false")
    assert "1 total" in deskhand("call", "list_windows")
    assert len(asyncio.run(in_python()).windows) == 1
