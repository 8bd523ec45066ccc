"""Sets the stage, lets the faults loose, and prints the figures as JSON. See scripts/stress."""

import argparse
import json
import os
import resource
import threading
import time
import traceback
from collections import Counter
from contextlib import closing, suppress

import psutil
from e2e.stress import audit
from e2e.stress.faults import Faults
from e2e.stress.model import StallingModel
from e2e.stress.person import Person
from e2e.stress.record import Record
from support.gateway import ServedGateway
from support.homes import install_fixture_apps
from support.waiting import eventually

from deskhand.config.paths import chosen_home
from deskhand.environments import local

DESKTOPS = 8
_PEOPLE_AT = (*range(DESKTOPS), 0, 0, 1, 2)
"""Each person's desktop. Those who share one work in the same window."""
_LAST_TURNS_SECONDS = 420


def main():
    parser = argparse.ArgumentParser(prog="scripts/stress")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    assert os.getpid() == 1, "Only scripts/stress gives it a disk and processes of its own."
    install_fixture_apps(chosen_home() / "data" / "applications")
    record, model, start = Record(), StallingModel(options.seed), time.monotonic()
    gateway = ServedGateway(model.flags, 0)
    desktops = _create_desktops(gateway)
    places = [desktops[each] for each in _PEOPLE_AT]
    people = [Person(number, places, gateway, model, record) for number in range(len(places))]
    faults = Faults(options.seed, desktops, gateway, model, record)
    secrets, log_lines = [gateway.person("owner")["token"]], set()

    def at_rest():
        _finish(record, [_in_thread(record, _achieve_one, person) for person in people])
        time.sleep(3)  # For the last connections to close.
        faults.reap()
        return audit.holdings(gateway, desktops[0])

    def work(person):
        while not is_over.is_set():
            person.one_task()

    def watch():
        while not is_over.wait(10):
            with suppress(psutil.Error):
                megabytes = psutil.Process(gateway.process.pid).memory_info().rss >> 20
                record.say(f"the Gateway holds {megabytes} MB")
            audit.check_logs(record, secrets, log_lines)

    before, is_over = at_rest(), threading.Event()
    record.say(f"at rest: {before}")
    threads = [_in_thread(record, watch), *(_in_thread(record, work, each) for each in people)]
    faults.run(options.minutes * 60)
    is_over.set()
    _finish(record, threads)
    after = at_rest()
    audit.check_leaks(record, before, after)
    with closing(gateway.connect()) as client:
        for person in people:
            audit.check_session(record, client, person)
    _stop_all(record, gateway, desktops, faults)
    audit.check_logs(record, secrets, log_lines)
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    figures = {
        **vars(options),
        "faults": Counter(each.kind for each in record.faults),
        "counts": dict(sorted(record.counts.items())),
        "causes told": record.causes,
        "log lines read": len(log_lines),
        "before and after": {name: [before[name], after[name]] for name in before | after},
        "seconds": round(time.monotonic() - start),
        "processor seconds of reaped processes": round(used),
        "violations": record.violations,
    }
    print(json.dumps(figures, indent=2))
    return 1 if record.violations else 0


def _create_desktops(gateway):
    with closing(gateway.connect()) as client:
        desktops = [client.call("environments.details")["defaultId"]]
        for number in range(DESKTOPS):
            if number:
                params = {"profileId": "local", "idempotencyKey": str(number)}
                desktops.append(client.call("environments.create", **params)["id"])
        for number, place in enumerate(_PEOPLE_AT):
            client.call("sessions.create", key=f"session-{number}")
            client.call("sessions.patch", key=f"session-{number}", environmentId=desktops[place])
    return desktops


def _achieve_one(person):
    """With no more faults, each desktop must work again."""
    for _ in range(6):
        known = set(person.shown)
        person.one_task()
        new = (person.shown[number] for number in person.shown.keys() - known)
        if any(each["content"][0]["text"].startswith("Achieved") for each in new):
            return
    raise AssertionError(f"{person.environment} does not work")


def _in_thread(record, function, *arguments):
    def guarded():
        try:
            function(*arguments)
        except Exception:
            record.check(False, traceback.format_exc())

    thread = threading.Thread(target=guarded, daemon=True)
    thread.start()
    return thread


def _finish(record, threads):
    deadline = time.monotonic() + _LAST_TURNS_SECONDS
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
        record.check(not thread.is_alive(), "someone's last turn did not end")


def _stop_all(record, gateway, desktops, faults):
    def left():
        faults.reap()
        return psutil.Process().children(recursive=True)

    gateway.process.terminate()
    gateway.process.wait(30)
    for desktop in desktops:
        local.stop(desktop)
    with suppress(AssertionError):
        eventually(lambda: not left())
    record.check(not left(), f"left running: {left()}")
    record.check("Traceback" not in gateway.log(), "the Gateway printed a traceback")
