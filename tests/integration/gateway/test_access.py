"""People, tokens, scopes and the checks on each route."""

import json
import sqlite3
from contextlib import closing

import httpx2
import pytest
from support.commands import deskhand
from support.gateway import Refused
from websockets.exceptions import InvalidStatus

from deskhand.config.paths import database_file
from deskhand.config.settings import config_file
from deskhand.gateway.methods import METHODS

SCOPE_OF_EACH = {
    "read": "health users.self sessions.list sessions.messages.subscribe chat.history "
    "tools.catalog tools.effective",
    "write": "sessions.create sessions.patch sessions.delete chat.send chat.abort ui.command "
    "tools.invoke",
    "approvals": "approval.get approval.list approval.resolve",
    "admin": "settings.get settings.set users.add users.remove users.setScopes users.list",
}


def test_the_user_command_takes_effect_on_a_running_gateway(serve):
    gateway = serve()
    made = json.loads(deskhand("user", "add", "second", "--json"))
    assert made.keys() == {"id", "name", "scopes", "token"}
    client = gateway.stranger().sign_in(made["token"])
    assert client.hello["auth"]["scopes"] == ["operator.read", "operator.write"]
    client.fails("FORBIDDEN", "settings.get")
    modest = gateway.stranger().sign_in(made["token"], scopes=["operator.read", "made.up"])
    modest.fails("FORBIDDEN", "sessions.create")

    assert "already" in deskhand("user", "add", "Second", status=1)
    assert "operator.admin" in deskhand("user", "set-scopes", "second", "boss", status=1)
    deskhand("user", "set-scopes", "second", "operator.read")
    client.fails("FORBIDDEN", "sessions.create")
    assert client.event("access.changed") == {"scopes": ["operator.read"]}
    assert f"{made['id']}  second  operator.read" in deskhand("user", "list")

    stored = b"".join(
        path.read_bytes() for path in database_file().parent.rglob("*") if path.is_file()
    )
    assert made["token"].encode() not in stored
    deskhand("user", "remove", "second")
    assert client.close_code() == 1008
    with pytest.raises(Refused, match="UNAUTHORIZED"):
        gateway.stranger().sign_in(made["token"])
    assert made["token"] not in gateway.log()


def test_each_method_needs_its_scope(serve):
    gateway = serve()
    nobody = gateway.stranger().sign_in(gateway.person("owner")["token"], scopes=[])
    missing = {name: nobody.fails("FORBIDDEN", name).error["details"] for name in METHODS}
    for scope, names in SCOPE_OF_EACH.items():
        for name in names.split():
            assert missing[name]["code"] == "MISSING_SCOPE"
            assert missing[name]["missingScope"] == f"operator.{scope}", name


def test_the_link_works_once_and_failures_are_rate_limited(serve):
    gateway = serve()
    code = {"bootstrapToken": gateway.link.partition("#signin=")[2]}
    token = gateway.stranger().sign_in("", auth=code).hello["auth"]["deviceToken"]
    codes = []
    for _ in range(11):
        with pytest.raises(Refused) as caught:
            gateway.stranger().sign_in("", auth=code)
        codes.append(caught.value.code)
    assert codes == [*["UNAUTHORIZED"] * 10, "RATE_LIMITED"]
    assert gateway.stranger().sign_in(token).call("users.self")["profile"]["name"] == "owner"


def test_routes_check_the_credential_origin_and_host(serve):
    gateway = serve()
    bearer = {"Authorization": f"Bearer {gateway.person('owner')['token']}"}
    with httpx2.Client(base_url=gateway.origin) as http:
        assert http.get("/healthz").json() == {"ok": True}
        assert "default-src 'none'" in http.get("/").headers["Content-Security-Policy"]
        assert http.get("/%2e%2e/pages.py").status_code == 404
        assert http.post("/mcp").status_code == 401
        assert http.post("/mcp", headers={"Authorization": "Bearer wrong"}).status_code == 401
        for foreign in ({"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Host": "a.test"}):
            assert http.post("/mcp", headers=bearer | foreign).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        gateway.stranger(origin=f"http://127.0.0.1:{gateway.port + 1}")


def test_settings_keep_the_persons_comments_and_never_show_the_key(serve):
    config_file().write_text('# Mine\nmax_steps = 7  # few\nmodel_url = "http://127.0.0.1:9"\n')
    client = serve().connect()
    shown = client.call("settings.set", model="m", modelKey="made-up-key", blockedApps=['a"b'])
    assert (shown["hasModelKey"], shown["blockedApps"]) == (True, ['a"b'])
    assert client.event("settings.changed") == {"model": "m"}
    assert "made-up-key" not in str(client.frames)
    assert config_file().read_text().startswith("# Mine\nmax_steps = 7  # few\n")
    assert config_file().stat().st_mode & 0o077 == 0
    assert not client.call("settings.set", modelUrl="http://127.0.0.1:10")["hasModelKey"]

    config_file().write_text("max_steps = = 7")
    assert "line 1" in client.fails("INVALID_REQUEST", "settings.set", model="n").message
    assert config_file().read_text() == "max_steps = = 7"


def test_a_gateway_that_cannot_start_says_why(serve):
    gateway = serve()
    assert "Another Gateway" in deskhand("serve", "--no-open", "--port", "0", status=1)
    gateway.kill()
    with closing(sqlite3.connect(database_file())) as database:
        database.execute("PRAGMA user_version = 99")
    assert "format 99" in deskhand("serve", "--no-open", "--port", "0", status=1)
    database_file().write_text("not a database" * 100)
    assert "cannot be opened" in deskhand("user", "list", status=1)
