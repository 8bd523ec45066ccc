"""Watching a desktop, and taking it over."""

import re
from contextlib import closing

import pytest
from support.chat_model import Turn
from support.commands import deskhand
from support.driver import element
from support.gateway import Refused
from support.schema import check_frames
from support.viewer import Viewer, observe
from support.waiting import eventually
from websockets.exceptions import ConnectionClosed, InvalidStatus

MAIN = {"kind": "environment", "environmentId": "main"}


def test_tickets_work_once_and_a_viewer_gives_no_input(gateway, desktop):
    desktop.open("gtk3-form")
    admin = gateway.connect()
    gateway.connect("writer", "write").fails("FORBIDDEN", "desktop.observe", source=MAIN)
    admin.fails("UNAVAILABLE", "desktop.observe", source={"kind": "host"})
    admin.fails("FORBIDDEN", "desktop.paste", environmentId="main", text="x")
    with closing(Viewer(gateway.ws + (used := observe(admin)))) as viewer:
        assert viewer.size == (1440, 900)
        viewer.type("viewer")
        desktop.do("type", text="agent")
        assert desktop.state("gtk3-form") == {"name": "agent"}
        for path, origin in (
            (used, None),
            ("/desktop/guess", None),
            (observe(admin), "http://a:1"),
        ):
            with pytest.raises(InvalidStatus, match="403"):
                Viewer(gateway.ws + path, origin=origin)

        deskhand("user", "set-scopes", "owner", "write")
        with pytest.raises(ConnectionClosed):
            viewer.socket.recv(60)
    assert "DesktopObserveResult" in check_frames(admin)


def test_a_takeover_stops_the_task_and_blinds_it_until_the_end(gateway, model, desktop):
    admin = gateway.connect()
    admin.send("Type")
    turn = Turn(model)
    turn.use("computer_use_task", goal="Type")
    turn.use("open_app", bundleId="key-counter")
    turn.request.call("perform", action="type", text="a" * 100_000)
    eventually(lambda: desktop.journal("key-counter"))
    asked = len(model.requests)

    def keys():
        return "".join(e["down"]["key"] for e in desktop.journal("key-counter") if "down" in e)

    with closing(Viewer(gateway.ws + observe(admin, control=True))) as viewer:
        viewer.type("mine")
        eventually(lambda: keys().endswith("mine"))
        for tool in ("read_screen_ax", "computer_use_screenshot", "list_windows"):
            assert "took over" in desktop.fails("UNAVAILABLE", tool)
        assert admin.call("chat.preview", sessionKey="main")["state"] == "none"
        other = gateway.connect("other")
        refusal = other.fails("UNAVAILABLE", "desktop.observe", source=MAIN, control=True)
        assert "owner has control" in refusal.message
        assert (keys().lstrip("a"), len(model.requests)) == ("mine", asked)
    turn.request = model.next()
    assert "took over" in turn.request.latest
    turn.use("perform", action="type", text="z")
    assert keys().lstrip("a") == "minez"


def test_asked_to_log_in_a_person_pastes_and_closes_their_tab(gateway, model, desktop):
    tab = gateway.connect()
    tab.send("Log in")
    turn = Turn(model)
    turn.use("computer_use_task", goal="Log in")
    turn.use("perform", elementID=element(turn.use("open_app", bundleId="gtk3-form"), "Password"))
    turn.request.call("ask_person", question="Please enter your password.")
    tab.event("session.message", lambda event: event["message"]["role"] == "question")

    with closing(Viewer(gateway.ws + observe(tab, control=True))):
        tab.call("desktop.paste", environmentId="main", text="пароль 密码 🔑")
        eventually(lambda: desktop.state("gtk3-form") == {"password": "пароль 密码 🔑"})
        tab.close()
        turn.request = model.next()
    assert '"Password"' in turn.use("read_screen_ax")
    assert "пароль" not in turn.request.everything


def test_a_paste_stops_when_it_is_cancelled_or_control_is_handed_back(gateway, desktop, portal):
    def keys():
        return "".join(e["down"]["key"] for e in desktop.journal("key-counter") if "down" in e)

    def begin_pasting(letter):
        request = tab.start("desktop.paste", environmentId="main", text=letter * 100_000)
        eventually(lambda: letter in keys())
        return request

    desktop.open("key-counter")
    tab = gateway.connect()
    with closing(Viewer(gateway.ws + observe(tab, control=True))):
        gateway.connect("other").fails("FORBIDDEN", "desktop.copy", environmentId="main")
        tab.call("request.cancel", requestId=(request := begin_pasting("a")))
        with pytest.raises(Refused, match="CANCELLED"):
            tab.result(request)
        request = begin_pasting("b")
    with pytest.raises(Refused, match="handed back"):
        tab.result(request)
    tab.fails("FORBIDDEN", "desktop.copy", environmentId="main")
    portal.call(desktop.client.await_handback)
    desktop.do("type", text="z")
    assert re.fullmatch("a+b+z", keys())
    assert len(keys()) < 100_000


def test_nothing_on_the_clipboard_reaches_a_viewer(gateway, desktop):
    form = desktop.open("qt-form")
    with closing(Viewer(gateway.ws + observe(gateway.connect()))) as viewer:
        desktop.shell("printf copied | xclip -selection clipboard &>/dev/null")
        desktop.do("fill", element(form, "Name", "entry"), text="pasted")
        assert desktop.run("xclip", "-out", "-selection", "clipboard") == "copied"
        viewer.type("")
    eventually(lambda: desktop.state("qt-form").get("name") == "pasted")
