"""Each failure reaches the person with its cause. scripts/stress mixes them at random."""

import os
import resource
from contextlib import closing, contextmanager

import psutil
import pytest
from support.chat_model import Turn
from support.commands import child_named, deskhand, running
from support.driver import element
from support.waiting import eventually

from deskhand.config import own_ports
from deskhand.config.paths import database_file
from deskhand.gateway.auth.links import SignInLinks
from deskhand.gateway.chat.transcripts import INTERRUPTED
from deskhand.gateway.database import open_database
from deskhand.gateway.listener import listen

_SQLITES_INDEX_BYTES = 32 * 1024  # It writes that anew, in the room that the old one took.


@contextmanager
def no_room(pid, size=0):
    """As on a full disk, it can write to no file. What it starts meanwhile never can."""
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


def test_a_turn_that_ends_on_a_full_disk_is_closed_once_there_is_room(gateway, model):
    client = gateway.connect()
    run = client.send("Hello")
    request = model.next()
    with no_room(gateway.process.pid):
        request.say("Hello to you")
        failure = client.ending(run)["errorMessage"]
        refusal = client.fails(
            "UNAVAILABLE", "chat.send", sessionKey="main", message="More", idempotencyKey="more"
        )

    assert failure == refusal.message == "The database failed: disk I/O error."
    eventually(lambda: len(client.history()) == 3)
    assert client.history()[1:] == [
        ("assistant", "stopped", "Hello to you"),
        ("notice", "failed", failure),
    ]
    gateway.kill()
    gateway.start()
    assert ("notice", "interrupted", INTERRUPTED) not in gateway.connect().history()


def test_a_password_typed_on_a_full_disk_is_taken_out_once_there_is_room(gateway, model):
    client = gateway.connect()
    run = client.send("Log in with mirthful-quince")
    turn = Turn(model)
    turn.use("computer_use_task", goal="Log in")
    field = element(turn.use("open_app", bundleId="gtk3-form"), "Password")
    with no_room(gateway.process.pid):
        turn.request.call("perform", action="fill", elementID=field, text="mirthful-quince")
        assert client.ending(run)["state"] == "error"

    eventually(lambda: client.history()[-1][0] == "notice")
    assert client.history()[0] == ("user", "done", "Log in with [password]")


def test_it_restarts_on_a_full_disk_and_its_link_works_once_there_is_room(gateway, model):
    gateway.connect().send("Hello")
    model.next()
    gateway.kill()
    with no_room(os.getpid(), _SQLITES_INDEX_BYTES):
        gateway.start()
    client = gateway.connect()
    assert client.history()[0] == ("user", "done", "Hello")
    client.fails("UNAVAILABLE", "chat.send", sessionKey="main", message="More", idempotencyKey="2")

    resource.prlimit(gateway.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    client.send("More")
    with closing(open_database(database_file())) as database:
        assert SignInLinks(database).redeem(gateway.link.partition("#signin=")[2])


def test_its_port_is_closed_to_desktops_on_a_full_disk_too():
    with no_room(os.getpid()):
        listener = listen("127.0.0.1", 0, "--port")
    with listener:
        port, inode = listener.getsockname()[1], os.fstat(listener.fileno()).st_ino
        assert (own_ports.among([(port, inode)]), own_ports.among([(port, 1)])) == ({port}, set())


def test_a_first_start_on_a_full_disk_says_so_and_spoils_nothing():
    def take_the_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    assert "File too large" in deskhand("call", "list_windows", status=1, preexec_fn=take_the_room)
    assert "(0 total)" in deskhand("call", "list_windows")


@pytest.mark.parametrize("while_down", [False, True])
@pytest.mark.slow
def test_the_cause_of_a_desktops_end_outlasts_it(gateway, model, while_down):
    client = gateway.connect()
    name = client.call("environments.create", profileId="local", idempotencyKey="1")["id"]
    client.call("sessions.create", key="main")
    client.call("sessions.patch", key="main", environmentId=name)
    client.send("Look")
    request = model.reply_to(model.next(), "computer_use_task", goal="Look")
    if while_down:
        gateway.kill()
    child_named(psutil.Process(running()[name]), "openbox").kill()
    eventually(lambda: name not in running())

    if while_down:
        gateway.start()
        told = gateway.connect().call("environments.status", environmentId=name)["worker"]["error"]
    else:
        client.event("environments.changed", lambda event: event["environment"]["error"])
        client.call("environments.start", environmentId=name)
        told = model.reply_to(request, "list_windows").latest
    assert "openbox was ended by signal 9." in told
