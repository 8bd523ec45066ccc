"""The Gateway's and the desktop's logs say what happened, and nothing private."""

import json
import logging
import os

import pytest
from support.driver import element
from support.gateway import Refused

from deskhand import logs
from deskhand.config.paths import DesktopPaths, gateway_log
from deskhand.environments import local

PRIVATE = "quince"


def entries(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def told(path, event, *fields):
    return [tuple(map(each.get, fields)) for each in entries(path) if each["event"] == event]


def test_a_turn_is_logged_without_its_words(model, serve, monkeypatch):
    monkeypatch.setenv("DESKHAND_MODEL_KEY", f"key-{PRIVATE}")
    gateway = serve(*model.flags)
    with pytest.raises(Refused):
        gateway.stranger().sign_in(f"wrong-{PRIVATE}")
    client = gateway.connect()
    run = client.send(f"Log in as {PRIVATE}")
    request = model.reply_to(model.next(), "computer_use_task", goal=f"Enter {PRIVATE}")
    request = model.reply_to(request, "open_app", bundleId="gtk3-form")
    for field in [element(request.latest, name) for name in ("Name", "Password")]:
        request = model.reply_to(request, "perform", action="fill", elementID=field, text=PRIVATE)
    request = model.reply_to(request, "read_screen_ax", windowID=f"1/{PRIVATE}")
    request = model.reply_to(request, "finish", achieved=True, summary=f"Typed {PRIVATE}")
    request.fail(400, f"I cannot say {PRIVATE}")
    client.ending(run)
    client.call("tools.invoke", name=PRIVATE)
    local.stop("main")
    client.event("environments.changed", lambda e: e["environment"]["status"] == "unavailable")
    gateway.process.terminate()
    gateway.process.wait()

    ours, desktops = gateway_log(), DesktopPaths("main").log
    assert told(ours, "gateway.started", "pid") == [(gateway.process.pid,)]
    assert told(ours, "sign_in.failed", "cause") == [("AUTH_TOKEN_MISMATCH",)]
    assert told(ours, "turn.started", "run", "person") == [(run, client.person_id)]
    assert told(ours, "tool", "name", "code", "run") == [("computer_use_task", "OK", run)]
    assert told(ours, "task.ended", "stop", "steps") == [("achieved", 4)]
    assert "HTTP 400" in told(ours, "model.failed", "cause")[0][0]
    assert told(ours, "turn.ended", "state") == [("failed",)]
    assert told(ours, "environment", "cause")[-1] == ("It was asked to stop.",)
    assert told(ours, "gateway.stopping", "cause") == [("SIGTERM",)]
    assert told(desktops, "desktop.started", "v") == [(1,)]
    assert told(desktops, "tool", "name", "code") == [
        *(("open_app", "OK"), ("perform", "OK"), ("perform", "OK")),
        ("read_screen_ax", "WINDOW_NOT_FOUND"),
    ]
    assert all(ms >= 0 for (ms,) in told(desktops, "tool", "ms"))
    assert ("Xvnc",) in told(desktops, "output", "program")
    assert told(desktops, "desktop.stopped", "cause") == [("It was asked to stop.",)]
    everything = gateway.log() + desktops.read_text()
    secrets = (gateway.person("owner")["token"], gateway.link.partition("=")[2])
    assert not [each for each in (PRIVATE, "GTK3 Form", *secrets) if each in everything]


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    descriptor = os.open(tmp_path / "log", os.O_RDWR | os.O_APPEND | os.O_CREAT)
    logs.write_to(descriptor)
    yield tmp_path / "log"
    logging.captureWarnings(False)
    os.close(descriptor)


def test_errors_and_libraries_give_their_place_but_not_their_words(log):
    try:
        raise KeyError(PRIVATE)
    except KeyError as error:
        logs.unexpected(error)
        logging.getLogger("asyncio").exception(f"Failed on {PRIVATE}")

    assert PRIVATE not in log.read_text()
    assert [each["event"] for each in entries(log)] == ["unexpected", "library"]
    for each in entries(log):
        assert each["error"] == "KeyError"
        assert __file__ in each["trace"][0]


def test_a_log_drops_its_oldest_lines(log, monkeypatch):
    monkeypatch.setattr(logs, "MOST_BYTES", 2000)
    for number in range(200):
        logs.note("count", number=number)
        assert log.stat().st_size <= 2000

    kept = [each["number"] for each in entries(log)]
    assert len(kept) > 5
    assert kept == list(range(kept[0], 200))
