"""Chats and environments belong to their makers, on real desktops and real sockets."""

import json

import httpx2
import pytest
from support.chat_model import Turn
from support.commands import deskhand
from support.schema import check_frames
from support.waiting import eventually

from deskhand.config.settings import config_file


def test_a_writer_is_refused_anothers_chat_until_it_is_shared(gateway, model, desktop):
    owner, bob = gateway.connect(), gateway.connect("bob", "write")
    owner.call("sessions.create", key="main", label="Payslips")
    desktop.open("gtk3-form")
    (desktop.workspace / "payslip.txt").write_text("4200")
    bob.call("sessions.subscribe")
    chat, member = {"sessionKey": "main"}, {"sessionKey": "main", "identityId": bob.person_id}

    def is_refused():
        bob.fails("FORBIDDEN", "tools.invoke", name="list_windows", **chat)
        bob.fails("NOT_FOUND", "files.list", environmentId="main")
        bob.fails("FORBIDDEN", "sessions.delete", key="main")
        bob.fails("FORBIDDEN", "chat.history", **chat)
        bob.fails("FORBIDDEN", "session.members.add", **member)
        assert bob.call("sessions.list", search="Pay")["sessions"] == []

    is_refused()
    assert "Payslips" not in str(bob.frames)

    owner.call("session.visibility.set", visibility="read-only", **chat)
    assert bob.event("sessions.changed")["session"]["sharingRole"] == "viewer"
    bob.fails("FORBIDDEN", "tools.invoke", name="list_windows", **chat)
    bob.fails("FORBIDDEN", "files.list", environmentId="main")
    owner.call("session.visibility.set", visibility="draft", **chat)

    owner.call("session.members.add", **member)
    assert bob.call("session.members.list", **chat)["role"] == "member"
    assert "gtk3-form" in str(bob.call("tools.invoke", name="list_windows", **chat))
    bob.fails("FORBIDDEN", "sessions.delete", key="main")
    own = bob.call("sessions.create")["key"]
    bob.fails("FORBIDDEN", "sessions.patch", key=own, environmentId="main")

    # All of this is under way when he is taken out.
    ticket = bob.call("files.download", environmentId="main", path="payslip.txt")["url"]
    portal = bob.call("portal.open", port=8000, environmentId="main")
    visitor = httpx2.Client(follow_redirects=True, timeout=60)
    assert visitor.get(portal["url"]).status_code == 503
    with (desktop.workspace / "big").open("wb") as big:
        big.truncate(2**29)
    big = bob.call("files.download", environmentId="main", path="big")["url"]
    running = bob.send("Go on")
    model.next()
    queued = bob.send("And then", queueMode="followup")
    arguments = {"until": "never there", "milliseconds": 30_000}
    waiting = bob.start("tools.invoke", name="wait", args=arguments, **chat)
    with httpx2.stream("GET", gateway.origin + big, timeout=60) as download:
        owner.call("session.members.remove", **member)
        with pytest.raises(httpx2.RemoteProtocolError):
            sum(map(len, download.iter_bytes()))

    assert bob.result(waiting)["error"]["code"] == "DENIED"
    assert httpx2.get(gateway.origin + ticket).status_code == 403
    assert visitor.get(portal["publicUrl"]).status_code == 401
    visitor.close()
    eventually(lambda: not owner.call("chat.history", **chat)["live"])
    assert ("user", "dropped", "And then") in owner.history()
    assert not [each for each in bob.events("chat") if each["runId"] in (running, queued)]
    assert bob.events("sessions.changed")[-1] == {"sessionKey": "main", "session": None}
    is_refused()
    assert check_frames(owner) | check_frames(bob) >= {
        "SessionVisibilitySetResult",
        "SessionMembersListResult",
        "SessionMemberMutationResult",
    }


def test_everyone_else_gets_a_desktop_of_their_own(serve, model, tmp_path):
    config_file().write_text("max_environments = 2")
    (shared := tmp_path / "invoices").mkdir()
    (shared / "march.txt").write_text("the owner's")
    gateway = serve(*model.flags, "--share", str(shared))
    ann, bob = gateway.connect("ann", "write"), gateway.connect("bob", "write")
    anns, bobs = (each.call("environments.details")["defaultId"] for each in (ann, bob))
    assert len({"main", anns, bobs}) == 3

    ann.send("Look around")
    turn = Turn(model)
    turn.use("workspace_write", path="mine.txt", content="Ann's")
    assert "No such file" in turn.bash(f"cat {shared}/march.txt")
    assert "no environment" in turn.use("environment", action="attach", environmentId="main")
    assert "no environment" in turn.use("portal", action="open", port=80, environmentId=bobs)
    assert "the cap" in bob.fails("UNAVAILABLE", "files.list", environmentId=bobs).message

    owner = gateway.connect()
    deskhand("user", "remove", "ann")
    stopped = owner.event(
        "environments.changed", lambda e: e["environment"]["status"] != "stopping"
    )
    assert (stopped["environmentId"], stopped["environment"]["maker"]) == (anns, None)
    assert bob.call("files.list", environmentId=bobs)["entries"] == []
    token = json.loads(deskhand("user", "add", "ann", "--json"))["token"]
    namesake = gateway.stranger().sign_in(token)
    namesake.fails("NOT_FOUND", "files.list", environmentId=anns)
    assert namesake.call("sessions.list")["sessions"] == []


def test_an_idle_desktop_of_ones_own_gives_up_its_place(serve):
    config_file().write_text("max_environments = 2\nidle_seconds = 3")
    gateway = serve()
    ann, bob = gateway.connect("ann", "write"), gateway.connect("bob", "write")
    anns, bobs = (each.call("environments.details")["defaultId"] for each in (ann, bob))
    ticket = ann.call("files.upload", environmentId=anns, path="mine.txt")["url"]
    assert httpx2.put(gateway.origin + ticket, content=b"Ann's", timeout=60).status_code == 204

    def gets_a_place(client):
        return client.call("tools.invoke", name="list_windows")["ok"]

    eventually(lambda: gets_a_place(bob))
    assert ann.call("environments.status", environmentId=anns)["status"] == "unavailable"
    eventually(lambda: gets_a_place(ann))
    assert bob.call("environments.status", environmentId=bobs)["status"] == "unavailable"
    assert ann.call("files.list", environmentId=anns)["entries"][0]["name"] == "mine.txt"
