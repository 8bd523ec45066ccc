"""Portals to a real web app, on ports of their own and under a wildcard domain."""

import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from socket import create_server
from urllib.parse import urlsplit

import httpx2
import pytest
from support.commands import deskhand
from support.schema import check_frames
from support.waiting import eventually
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

WILDCARD = ("--portal-url", "http://*.apps.test", "--portal-port", "0")


def start_app(desktop, address="127.0.0.1"):
    program = Path(os.environ["XDG_DATA_HOME"], "applications/web_app.py")
    desktop.shell(f"{sys.executable} {program} {address} 8000 &>app.log &")


class Visitor:
    """Sends what a browser would at the portal's origin, whatever name that has."""

    def __init__(self, portal):
        self.origin = "http://" + (host := urlsplit(portal["publicUrl"]).netloc)
        self.address = f"127.0.0.1:{portal['listenPort']}"
        self.headers = {"Host": host}

    def get(self, path, method="GET", content=None, **headers):
        url = f"http://{self.address}{path}"
        return httpx2.request(method, url, headers=self.headers | headers, content=content)

    def keep_cookie(self, response):
        cookie = response.headers["set-cookie"].partition(";")[0]
        self.headers["Cookie"] = "; ".join(filter(None, (self.headers.get("Cookie"), cookie)))

    def enter(self, portal):
        self.keep_cookie(self.get(f"/?{portal['tokenQuery']}"))
        return self

    def talk(self, origin=None):
        return connect(
            f"ws://{self.headers['Host']}/talk",
            address=("127.0.0.1", int(self.address.partition(":")[2])),
            origin=origin or self.origin,
            additional_headers={"Cookie": self.headers.get("Cookie", "")},
            proxy=None,
        )


@pytest.mark.parametrize(("flags", "address"), [((), "::1"), (WILDCARD, "127.0.0.1")])
def test_everything_passes_but_credentials(serve, desktop, flags, address):
    client = serve(*flags).connect(scopes="write")
    portal = client.call("portal.open", port=8000, title="App", path="/start?a=1")
    second = client.call("portal.open", port=8001)
    assert urlsplit(portal["url"]).netloc != urlsplit(second["url"]).netloc
    visitor = Visitor(portal)
    entry = visitor.get(f"/start?a=1&{portal['tokenQuery']}")
    assert (entry.status_code, entry.headers["location"]) == (303, "/start?a=1")
    assert "HttpOnly" in entry.headers["set-cookie"]
    visitor.keep_cookie(entry)
    visitor.keep_cookie(Visitor(second).get(f"/?{second['tokenQuery']}"))
    waiting = visitor.get("/")
    assert (waiting.status_code, 'http-equiv="refresh"' in waiting.text) == (503, True)

    start_app(desktop, address)
    eventually(lambda: visitor.get("/").is_success)
    redirect = visitor.get("/sign_in")
    assert redirect.headers["location"] == f"{visitor.origin}/welcome?x=1"
    visitor.keep_cookie(redirect)
    seen = visitor.get("/save", "POST", bytes(3_000_000), Origin=visitor.origin).json()
    assert (seen["url"], seen["size"]) == ("http://localhost:8000/save", 3_000_000)
    assert seen["headers"]["cookie"] == "visitor=7"
    assert seen["headers"]["origin"] == "http://localhost:8000"

    with httpx2.stream("GET", f"http://{visitor.address}/stream", headers=visitor.headers) as body:
        lines = body.iter_lines()
        assert next(lines) == "first"
        visitor.get("/release")
        assert list(lines) == ["second"]
    with visitor.talk() as socket:
        socket.send("héllo")
        text, headers = json.loads(socket.recv(60))
        assert (text, headers["cookie"]) == ("héllo", "visitor=7")
        assert client.call("portal.close", id=portal["id"]) == {"closed": True}
        with pytest.raises(ConnectionClosed):
            socket.recv(60)
    assert "deskhand" not in (desktop.home / "app.log").read_text()

    again = client.call("portal.open", port=8000)
    assert Visitor(again).enter(again).get("/").is_success
    assert {"PortalOpenResult", "PortalChangedEvent"} <= check_frames(client)


@pytest.mark.parametrize("flags", [(), pytest.param(WILDCARD, marks=pytest.mark.slow)])
def test_a_portal_keeps_its_origin_and_its_visitors_over_a_restart(serve, desktop, flags):
    gateway = serve(*flags)
    client = gateway.connect()
    before, closed = (client.call("portal.open", port=port) for port in (8000, 8001))
    client.call("portal.close", id=closed["id"])
    client.call("environments.rename", environmentId="main", label=" Accounts ")
    visitor = Visitor(before).enter(before)
    start_app(desktop)

    gateway.kill()
    gateway.start()

    client = gateway.connect()
    (after,) = client.call("portal.list")["portals"]
    assert (after["url"], after["description"]) == (before["url"], "main")
    visitor.address = Visitor(after).address
    eventually(lambda: visitor.get("/").is_success)
    assert Visitor(after).get("/").status_code == 401
    assert client.call("environments.status", environmentId="main")["label"] == "Accounts"
    check_frames(client)


@pytest.mark.slow
def test_a_portal_whose_port_was_taken_meanwhile_gets_another(serve):
    gateway = serve()
    before = gateway.connect().call("portal.open", port=8000)
    gateway.kill()
    with create_server(("127.0.0.1", before["listenPort"])):
        gateway.start()
        (after,) = gateway.connect().call("portal.list")["portals"]
        assert Visitor(after).get("/").status_code == 401


def test_who_is_kept_out(gateway, desktop):
    gateway.share()
    writer, reader = gateway.connect("writer", "write"), gateway.connect("reader", "read")
    portal, other = (
        writer.call("portal.open", port=port, environmentId="main") for port in (8000, 8001)
    )
    start_app(desktop)
    visitor, stranger = Visitor(portal).enter(portal), Visitor(portal)
    eventually(lambda: visitor.get("/").is_success)

    assert stranger.get("/").status_code == 401
    assert stranger.get(f"/?{other['tokenQuery']}").status_code == 401
    assert visitor.get("/", "POST", Origin=Visitor(other).origin).status_code == 403
    for attempt in (stranger.talk, lambda: visitor.talk("http://127.0.0.1:1")):
        with pytest.raises(InvalidStatus), ExitStack() as stack:
            stack.enter_context(attempt())
    assert len(reader.call("portal.list")["portals"]) == 2
    assert "deskhand_portal" not in str(reader.frames)
    reader.fails("FORBIDDEN", "portal.open", port=8002)
    for own in (gateway.port, portal["listenPort"]):
        assert "own" in writer.fails("INVALID_REQUEST", "portal.open", port=own).message

    deskhand("user", "set-scopes", "writer", "read")
    assert visitor.get("/").status_code == 401
    assert portal["tokenQuery"].partition(".")[2] not in gateway.log()
