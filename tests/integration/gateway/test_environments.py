"""Environments from start to end, whatever goes wrong on the way."""

import os
import re
import shutil
from contextlib import suppress

import psutil
import pytest
from support.chat_model import Turn
from support.commands import path_with, processes_in, running
from support.schema import check_frames
from support.waiting import eventually

from deskhand.config.settings import config_file
from deskhand.environments import local

CYCLES = int(os.environ.get("ENVIRONMENT_CYCLES", "4"))


def create(client, key="key", profile="local"):
    return client.call("environments.create", profileId=profile, idempotencyKey=key)["id"]


def reaching(client, name, status):
    def matches(event):
        return event["environmentId"] == name and event["environment"]["status"] == status

    return client.event("environments.changed", matches)["environment"]


def test_creating_is_quick_idempotent_capped_and_for_admins(serve):
    config_file().write_text("max_environments = 2\n[profiles.typo]\nshared = []")
    gateway = serve()
    admin, writer = gateway.connect(), gateway.connect("writer", "write")
    writer.fails("FORBIDDEN", "environments.create", profileId="local", idempotencyKey="k")
    for profile, why in (("absent", "There are: local, typo"), ("typo", "profiles.typo.shared")):
        params = {"profileId": profile, "idempotencyKey": "k"}
        assert why in admin.fails("INVALID_REQUEST", "environments.create", **params).message

    created = admin.call("environments.create", profileId="local", idempotencyKey="key")
    assert (created["status"], create(admin)) == ("starting", created["id"])
    ready = reaching(admin, created["id"], "available")
    assert ready["confined"]
    assert "Starting the X server and the buses" in ready["progress"]
    full = admin.fails("UNAVAILABLE", "environments.create", profileId="local", idempotencyKey="2")
    assert "max_environments" in full.message

    admin.call("environments.list")
    admin.call("environments.status", environmentId="main")
    admin.fails("INVALID_REQUEST", "environments.destroy", environmentId="main")
    admin.call("environments.destroy", environmentId=created["id"])
    admin.fails("NOT_FOUND", "environments.status", environmentId=created["id"])
    assert {"EnvironmentsListResult", "EnvironmentsCreateResult"} <= check_frames(admin)


@pytest.mark.slow
def test_slow_broken_and_never_starting(serve, model, monkeypatch, tmp_path):
    script = tmp_path / "before-x"
    xvnc = f'. {script}; exec {shutil.which("Xvnc")} "$@"'
    monkeypatch.setenv("PATH", path_with(tmp_path, Xvnc=xvnc))
    config_file().write_text("[profiles.hasty]\nstart_seconds = 3")
    script.write_text("echo 'no such module' >&2; exit 1")
    client = serve(*model.flags).connect()
    broken = create(client, "broken")
    assert "The X server ended" in reaching(client, broken, "error")["error"]
    eventually(lambda: not running())

    script.write_text(f"until [ -e {tmp_path}/go ]; do sleep 0.05; done")
    never = create(client, "never", "hasty")
    assert "not ready after 3 s. Its last step: " in reaching(client, never, "error")["error"]
    assert not running()

    client.send("Make one")
    turn = Turn(model)
    assert ": starting, attached" in turn.use("environment", action="create")
    turn.request.call("workspace_bash", command="echo waited")
    client.event("agent", lambda event: event["data"]["name"] == "workspace_bash")
    (tmp_path / "go").touch()
    assert "waited" in model.next().latest
    client.call("environments.start", environmentId=broken)
    assert reaching(client, broken, "available")["error"] is None


@pytest.mark.slow
def test_a_session_never_moves_to_another_environment_by_itself(gateway, model):
    client = gateway.connect()
    client.send("Work apart")
    turn = Turn(model)
    name = re.search(r"env-\w+", turn.use("environment", action="create"))[0]
    turn.use("workspace_write", path="kept.txt", content="still here")
    assert client.call("chat.history", sessionKey="main")["session"]["environmentId"] == name

    psutil.Process(running()[name]).kill()
    assert "ended by signal 9" in reaching(client, name, "unavailable")["error"]
    assert f"{name} is not running" in turn.bash("true")
    assert name not in running()
    turn.use("environment", action="attach")
    assert turn.use("workspace_read", path="kept.txt") == "still here"

    assert "now uses main" in turn.use("environment", action="release")
    assert "No such file" in turn.use("workspace_read", path="kept.txt")
    turn.use("environment", action="attach", environmentId=name)
    assert turn.use("workspace_read", path="kept.txt") == "still here"
    client.call("environments.destroy", environmentId=name)
    assert f'There is no environment "{name}"' in turn.bash("true")


def test_an_agent_releases_none_with_work_and_a_person_is_told_what_ends(gateway, model):
    client = gateway.connect()
    client.send("Work apart")
    turn = Turn(model)
    name = re.search(r"env-\w+", turn.use("environment", action="create"))[0]
    turn.bash("nohup sleep 600 &>/dev/null & echo $! >job")
    assert 'Job "sleep"' in turn.use("environment", action="release")
    turn.bash("kill $(cat job)")
    local.call_once(name, "open_app", {"bundleId": "mousepad"})
    local.call_once(name, "perform", {"action": "type", "text": "unsaved"})

    refusal = turn.use("environment", action="release")

    assert refusal.startswith("DENIED")
    assert '"*Untitled 1 - Mousepad"' in refusal
    assert '"unsaved"' in local.call_once(name, "read_screen_ax", {}).text
    config_file().write_text('blocked_apps = ["mousepad"]')
    assert "Untitled" not in turn.use("environment", action="release")
    hidden = ['Window (title hidden) of "Mousepad"']
    work = client.call("environments.work", environmentId=name)
    assert work["lines"] == hidden
    assert [(each["key"], each["status"]) for each in work["sessions"]] == [("main", "running")]
    writer = gateway.connect("writer", "write")
    for method in ("environments.work", "environments.stop"):
        writer.fails("FORBIDDEN", method, environmentId=name)

    stuck = psutil.Process(running()[name])
    stuck.suspend()
    assert "could not be listed" in turn.use("environment", action="release")
    stuck.resume()
    assert client.call("environments.stop", environmentId=name)["lines"] == hidden
    assert name not in running()
    assert client.call("environments.work", environmentId=name)["lines"] == []
    turn.use("environment", action="attach")
    turn.bash("test -e job")
    assert "now uses main" in turn.use("environment", action="release")


def test_a_script_is_told_what_its_destroy_ended(gateway):
    client = gateway.connect()
    reaching(client, name := create(client), "available")
    local.call_once(name, "open_app", {"bundleId": "gtk3-form"})
    destroyed = client.call("environments.destroy", environmentId=name)
    assert 'Window "GTK3 Form"' in destroyed["worker"]["error"]
    assert "EnvironmentsDestroyResult" in check_frames(client)


def test_a_share_in_the_settings_reaches_a_running_environment(gateway, model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("later")
    (folder / "fact").write_text("read me")
    gateway.connect().send("Read it")
    turn = Turn(model)
    assert "No such file" in turn.use("workspace_bash", command=f"cat {folder}/fact")
    before = running()

    config_file().write_text(f'share_read_only = ["{folder}"]')

    assert "read me" in turn.use("workspace_bash", command=f"cat {folder}/fact")
    assert str(folder) in turn.use("environment", action="list")

    config_file().write_text(f'share = ["{folder}/later"]')
    assert "read me" in turn.use("workspace_bash", command=f"cat {folder}/fact")
    assert "later cannot be shared: it is not a folder" in turn.use("environment", action="list")
    (folder / "later").mkdir()
    turn.bash(f"touch {folder}/later/made")
    assert (folder / "later" / "made").exists()
    assert "cannot be shared" not in turn.use("environment", action="list")
    assert running() == before


def test_the_agent_of_a_writer_creates_nothing(gateway, model):
    gateway.connect("writer", "write").send("Make one")
    turn = Turn(model)
    assert "operator.admin" in turn.use("environment", action="create")
    (own,) = re.findall("environmentId.*", turn.use("environment", action="list"))
    assert "attached to this chat" in own


def test_a_restart_finds_its_desktops_with_their_apps(gateway, connect):
    client = gateway.connect()
    reaching(client, name := create(client), "available")
    client.call("sessions.create", key="apart")
    client.call("sessions.patch", key="apart", environmentId=name)
    desktop = connect(name)
    desktop.open("gtk3-form")
    desktop.do("type", text="unsaved")
    gateway.kill()
    gateway.start()

    client = gateway.connect()
    assert client.call("environments.status", environmentId=name)["status"] == "available"
    read = client.call("tools.invoke", name="read_screen_ax", sessionKey="apart")
    assert '= "unsaved"' in read["output"]["content"][0]["text"]


def test_create_and_destroy_cycles_leave_nothing(gateway, deskhand_home):
    """Every other one is destroyed while it still starts."""
    client, process = gateway.connect(), psutil.Process(gateway.process.pid)
    client.call("tools.invoke", name="list_windows")

    def holdings():
        return {
            "processes": set(processes_in(deskhand_home)),
            "descriptors": process.num_fds(),
            "ports": {each.laddr for each in process.net_connections() if each.status == "LISTEN"},
            "folders": {path for place in ("run", "desktops") for path in names_in(place)},
        }

    def names_in(place):
        return (deskhand_home / place).iterdir()

    before = holdings()
    for cycle in range(CYCLES):
        name = create(client, str(cycle))
        client.call("portal.open", port=8000, environmentId=name)
        if cycle % 2:
            client.call("sessions.create", key=name)
            client.call("sessions.patch", key=name, environmentId=name)
            client.call("terminal.open", sessionKey=name, cols=80, rows=24)
        client.call("environments.destroy", environmentId=name)

    def excess():
        now = holdings()
        more = {key: now[key] - before[key] for key in now}
        more["descriptors"] = max(more["descriptors"], 0)
        return {key: value for key, value in more.items() if value}

    with suppress(AssertionError):
        eventually(lambda: not excess())
    assert excess() == {}
    assert [each.name for each in local.list_desktops()] == ["main"]
    assert client.call("portal.list") == {"portals": []}
