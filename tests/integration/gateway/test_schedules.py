"""A scheduled routine across restarts of a real Gateway, judged by the app's own journal."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from support.gateway import Refused
from support.waiting import eventually

from deskhand.config.paths import database_file

PRESS = 'version: 2\nsteps:\n  - switch: gtk3-form\n  - click: button "OK"\n'


def states(client, key):
    listed = {each["key"]: each for each in client.call("schedules.list")["schedules"]}
    return [run["state"] for run in listed[key]["runs"]]


def save_for_soon(client, key, **params):
    def is_saved():
        soon = f"{datetime.now(UTC) + timedelta(seconds=2):%Y-%m-%dT%H:%M:%S}"
        try:
            return client.call(
                "schedules.save", key=key, name=key, timeZone="UTC", once=soon, **params
            )
        except Refused as refusal:
            if "has passed" not in refusal.message:
                raise

    eventually(is_saved)


def test_a_scheduled_routine_runs_exactly_once_across_restarts(serve, desktop):
    def presses():
        return sum("pressed" in str(each) for each in desktop.journal("gtk3-form"))

    desktop.open("gtk3-form")
    gateway = serve()
    client = gateway.connect()
    client.call("routines.save", name="press", text=PRESS)
    client.call(
        "routines.save", name="hang", text=f"{PRESS}  - wait-for: Never\n    timeout: 300\n"
    )
    daily = f"{datetime.now(UTC) - timedelta(minutes=1):%M %H} * * *"
    client.call("schedules.save", key="a", name="a", timeZone="UTC", cron=daily, routine="press")

    # Its time comes while the Gateway is down: as if it had been saved a day earlier.
    gateway.kill()
    with closing(sqlite3.connect(database_file())) as database, database:
        database.execute("UPDATE schedules SET next_at = next_at - 86400000")
    gateway.start()
    client = gateway.connect()
    eventually(lambda: states(client, "a") not in ([], ["running"]))
    (run,) = client.call("schedules.list")["schedules"][0]["runs"]
    assert run["state"] == "done", client.history(run["sessionKey"])
    eventually(lambda: presses() == 1)

    # Another is started by the real clock, and killed once it has acted.
    save_for_soon(client, "b", routine="hang")
    eventually(lambda: presses() == 2)
    gateway.kill()
    gateway.start()
    client = gateway.connect()

    # A later run shows that this Gateway has looked at what is due.
    save_for_soon(client, "c", message="With no model, this fails.")
    eventually(lambda: states(client, "c") == ["failed"])
    assert (states(client, "a"), states(client, "b"), presses()) == (["done"], ["interrupted"], 2)
    (cut,) = client.call("schedules.list")["schedules"][1]["runs"]
    assert client.history(cut["sessionKey"])[-1][:2] == ("notice", "interrupted")
    assert len(client.call("sessions.list")["sessions"]) == 3
