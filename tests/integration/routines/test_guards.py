"""A replay through the Gateway passes the same guards as any call."""

from contextlib import closing

from support.viewer import Viewer, observe
from support.waiting import eventually

from deskhand.config.paths import database_file

PASSWORD = "mirthful-quince-71"
SIGNING_IN = """\
version: 1
passwords: [pin]
steps:
  - open: gtk3-form
  - fill: password "Password"
    with: ${pin}
  - wait-for: Never
    timeout: 60
  - click: button "OK"
"""


def test_scopes_approvals_takeover_and_the_block_list_hold(unconfined, gateway, model, desktop):
    gateway.share()
    writer, reader = gateway.connect("writer", "write"), gateway.connect("reader", "read")
    keys = iter("abcdef")

    def start():
        params = {"name": "in", "sessionKey": "main", "values": {"pin": PASSWORD}}
        return writer.call("routines.run", idempotencyKey=next(keys), **params)["runId"]

    reader.fails("FORBIDDEN", "routines.save", name="in", text=SIGNING_IN)
    writer.call("routines.save", name="in", text=SIGNING_IN)
    writer.fails("INVALID_REQUEST", "routines.save", name="in", text=SIGNING_IN)
    reader.fails("FORBIDDEN", "routines.run", name="in", sessionKey="main", idempotencyKey="k")
    assert "DENIED" in writer.ending(start())["errorMessage"]
    assert "gtk3-form" not in desktop.call("list_windows")

    admin, run = gateway.connect(ui=True), start()
    approval = admin.event("approval.requested")["approval"]
    admin.call("approval.resolve", id=approval["id"], decision="allow-once")
    eventually(lambda: desktop.state("gtk3-form") == {"password": PASSWORD})
    with closing(Viewer(gateway.ws + observe(admin, control=True))):
        assert "A person" in writer.ending(run)["errorMessage"]
    eventually(lambda: not admin.call("environments.details")["environments"][0]["controller"])

    admin.call("settings.set", blockedApps=["gtk3-form"])
    assert "BLOCKED_APP" in writer.ending(start())["errorMessage"]
    assert model.requests == []
    assert desktop.state("gtk3-form") == {"password": PASSWORD}
    stored = b"".join(
        path.read_bytes() for path in database_file().parent.rglob("*") if path.is_file()
    )
    assert PASSWORD.encode() not in stored


def test_a_chat_shows_a_replays_values_but_none_that_went_into_a_password_field(serve, desktop):
    text = """\
version: 1
parameters: {who: Ada, pin: none}
steps:
  - open: gtk3-form
  - fill: entry "Name"
    with: ${who}
  - fill: password "Password"
    with: ${pin}
"""
    client = serve().connect()
    client.call("routines.save", name="in", text=text)
    params = {"name": "in", "sessionKey": "main", "values": {"pin": PASSWORD}}
    client.ending(client.call("routines.run", idempotencyKey="k", **params)["runId"])

    eventually(lambda: desktop.state("gtk3-form") == {"name": "Ada", "password": PASSWORD})
    history = str(client.whole_history("main"))
    assert "who = “Ada”" in history
    assert PASSWORD not in history
