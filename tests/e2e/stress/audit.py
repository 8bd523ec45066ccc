"""What must hold when a run is over."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import psutil
from e2e.stress.faults import process_of
from e2e.stress.model import RECORD, WORD
from support.processes import names

from deskhand import logs
from deskhand.config.paths import DesktopPaths, desktops_folder, gateway_log
from deskhand.linux.process.presence import ProcessRole

_MOST_GROWTH_MB = {"Gateway": 40, "oldest desktop": 15}


def check_session(record, client, person):
    messages = client.whole_history(person.session)
    sent = Counter(_text(each) for each in messages if each["role"] == "user")
    record.check(
        sent == Counter(list(person.acknowledged)),
        f"{person.session}: lost {person.acknowledged.keys() - sent.keys()}, "
        f"stored unacknowledged or twice {sent - Counter(list(person.acknowledged))}",
    )
    by_id = {each["id"]: each for each in messages}
    for number, shown in person.shown.items():
        record.check(by_id.get(number) == shown, f"shown, but not stored so: {shown}")
    ledger = DesktopPaths(person.environment).home / "ledger"
    lines = ledger.read_text().split() if ledger.exists() else []
    record.check(all(map(RECORD.fullmatch, lines)), f"{ledger} holds what is no record")
    saved = Counter(each for each in lines if each.startswith(f"{WORD}-{person.number}-"))
    record.check(set(saved.values()) <= {1}, f"saved twice: {saved.most_common(3)}")
    record.check(saved.keys() <= sent.keys(), f"saved unasked: {saved.keys() - sent.keys()}")
    runs = defaultdict(list)
    for each in messages:
        runs[each["runId"]].append(each)
    for run in runs.values():
        _check_turn(record, run, saved)
    record.counts["messages acknowledged"] += len(person.acknowledged)
    record.counts["messages refused"] += len(person.refused)
    record.counts["messages shown"] += len(person.shown)
    record.counts["records saved"] += len(saved)


def _check_turn(record, run, saved):
    last, states = run[-1], {each["state"] for each in run}
    has_ended = last["role"] == "notice" or (last["role"], last["state"]) == ("assistant", "done")
    is_tidy = not states & {"queued", "steering", "running"}
    record.check(has_ended and is_tidy, f"a turn with no end: {run}")
    record.counts[f"turns {last['state']}"] += 1
    tasks = [each for each in run if each.get("name") == "computer_use_task"]
    record.check(len(tasks) <= 1, f"a task ran twice: {tasks}")
    for task in tasks:
        record.counts[f"tasks {task['state']}"] += 1
        if task["state"] == "done" or _text(task).startswith("Achieved"):
            is_saved = RECORD.search(task["args"]["goal"])[0] in saved
            record.check(is_saved, f"achieved, but not in the app's file: {task}")


def check_logs(record, secrets, read_before):
    """Call it often, since a desktop's third start drops the log of its first."""
    each_desktop = (DesktopPaths(each.name) for each in desktops_folder().iterdir())
    for path in (gateway_log(), *(p for d in each_desktop for p in (d.log, d.earlier_log))):
        try:
            text = path.read_text()
        except FileNotFoundError:
            continue
        record.check(len(text) <= logs.MOST_BYTES, f"{path} is too long")
        for line in set(text.split("\n")[:-1]) - read_before:
            read_before.add(line)
            is_private = any(each in line for each in (WORD, *secrets))
            is_fine = line.startswith("{") and json.loads(line)["level"] != "error"
            record.check(is_fine and not is_private, f"{path}: {line}")


def holdings(gateway, desktop):
    """At rest, with every desktop and its app running."""
    everything = psutil.Process().children(recursive=True)
    found = Counter(f"{name} processes" for name in names(everything))
    watched = {
        "Gateway": psutil.Process(gateway.process.pid),
        "oldest desktop": process_of(desktop, ProcessRole.DESKTOP),
    }
    for name, process in watched.items():
        links = [str(each.readlink()) for each in Path(f"/proc/{process.pid}/fd").iterdir()]
        found[f"{name} descriptors"] = len(links)
        found[f"{name} sockets"] = sum(each.startswith("socket:") for each in links)
        found[f"{name} MB"] = round(process.memory_info().rss / 2**20)
    return found


def check_leaks(record, before, after):
    for name, count in after.items():
        allowed = _MOST_GROWTH_MB.get(name.removesuffix(" MB"), 0)
        record.check(count <= before[name] + allowed, f"{name} rose: {before[name]} to {count}")


def _text(message):
    return message["content"][0]["text"]
