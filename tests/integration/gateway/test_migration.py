"""A database that the first release wrote, beside what that release answered from it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from deskhand.config.paths import database_file
from deskhand.gateway.database import MIGRATIONS

RELEASED = Path(__file__).parents[2] / "fixtures/released"


def test_the_first_releases_database_opens_whole(serve):
    database_file().parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(database_file())) as database:
        database.executescript((RELEASED / "gateway-0.1.0.sql").read_text())
    before = json.loads((RELEASED / "gateway-0.1.0.json").read_text())
    gateway = serve()
    ann, bob = gateway.stranger().sign_in(before["annsToken"]), gateway.connect("bob")
    rita, owner = gateway.connect("rita"), gateway.connect()

    for key, then in before["histories"].items():
        now = rita.call("chat.history", sessionKey=key)
        assert now["messages"] == then["messages"]
        assert now["session"].items() >= then["session"].items()
    assert [state for _, state, _ in rita.history("cut")] == ["done", "interrupted"]
    listed = ann.call("sessions.list")["sessions"]
    assert {each["key"]: (each["visibility"], each["sharingRole"]) for each in listed} == {
        "main": ("shared", "owner"),
        "apart": ("shared", "viewer"),
        "cut": ("shared", "viewer"),
    }
    assert [(each["name"], *each["scopes"]) for each in owner.call("users.list")["users"]] == [
        ("owner", "operator.admin"),
        ("admin", "operator.admin"),
        ("ann", "operator.write"),
        ("bob", "operator.write"),
        ("rita", "operator.read"),
    ]
    environments = rita.call("environments.details")["environments"]
    assert [each["maker"]["name"] for each in environments] == ["owner", "admin"]

    again = bob.call("chat.send", sessionKey="main", message="Thanks", idempotencyKey="key-2")
    assert again["status"] == "duplicate"
    assert bob.call("files.list", environmentId="main")["entries"] == []
    bob.fails("FORBIDDEN", "sessions.delete", key="main")
    assert bob.call("sessions.create")["entry"]["visibility"] == "draft"
    with closing(sqlite3.connect(database_file())) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
