"""Several people changing the same routines."""

import asyncio
from contextlib import closing

import pytest

from deskhand.config.paths import database_file
from deskhand.errors import AlreadyThere, NotThere, ToolError
from deskhand.gateway.auth.scopes import Scope
from deskhand.gateway.connections import Connection
from deskhand.gateway.database import open_database
from deskhand.gateway.methods import METHODS
from deskhand.gateway.protocol.frames import Fault, RpcError
from deskhand.gateway.state import Gateway


def about(words):
    return f"version: 1\nabout: {words}\nsteps:\n  - open: app\n"


@pytest.fixture
def person():
    """Each is a function that calls a method on routines. Its `tab` is their connection."""
    with closing(open_database(database_file())) as database:
        gateway = Gateway(database, {}, lambda *_: pytest.fail("No turn runs here."))

        async def add(name, scope):
            return gateway.people.add(name, [scope])

        def person(name, scope=Scope.WRITE):
            def call(verb, **params):
                return asyncio.run(METHODS[f"routines.{verb}"].call(gateway, call.tab, params))

            call.tab = Connection(asyncio.run(add(name, scope)), frozenset(Scope), False)
            gateway.connections.add(call.tab)
            return call

        yield person


@pytest.mark.parametrize("change", [{"text": about("Theirs")}, {"shared": False}])
def test_a_save_does_not_overwrite_what_its_person_has_not_seen(person, change):
    ann, admin = person("ann"), person("admin", Scope.ADMIN)
    ann("save", name="pay", text=about("First"), shared=True)
    read = ann("get", name="pay")
    admin("save", **{"name": "pay", "text": read.text, "replace": True} | change)
    theirs = ann("get", name="pay")

    with pytest.raises(RpcError) as refusal:
        ann("save", name="pay", text=about("Mine"), replace=True, revision=read.revision)

    assert (refusal.value.fault, ann("get", name="pay")) == (Fault.CONFLICT, theirs)
    ann("save", name="pay", text=about("Mine"), replace=True, revision=theirs.revision)
    assert admin("get", name="pay").text == about("Mine")


def test_a_renamed_routine_stays_private_and_replaces_nothing(person):
    ann, bob = person("ann"), person("bob")
    ann("save", name="pay", text=about("Ann"))
    bob("save", name="bill", text=about("Bob"))
    bob.tab.outbox.clear()

    for taken in ("bill", "calculate-and-note"):
        with pytest.raises(AlreadyThere):
            ann("rename", name="pay", to=taken)
    ann("rename", name="pay", to="settle")

    assert (ann("get", name="settle").text, bob("get", name="bill").text) == (
        about("Ann"),
        about("Bob"),
    )
    for call, name in ((ann, "pay"), (ann, "bill"), (bob, "settle")):
        with pytest.raises(NotThere):
            call("get", name=name)
    ann("delete", name="settle")
    assert not bob.tab.outbox


def test_only_its_maker_or_an_admin_deletes_or_renames_one(person):
    ann, bob, admin = person("ann"), person("bob"), person("admin", Scope.ADMIN)
    ann("save", name="pay", text=about("Ann"), shared=True)

    for call, name, why in ((bob, "pay", "maker"), (admin, "calculate-and-note", "example")):
        for verb in ("delete", "rename"):
            with pytest.raises(ToolError, match=why):
                call(verb, name=name, to="other")
    admin("delete", name="pay")

    assert "pay" not in [each.name for each in ann("list").routines]
