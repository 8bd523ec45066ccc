import os
import re
import shutil
import signal
import subprocess
from argparse import Namespace

import pytest
from support import model_server
from support.commands import (
    PIPES,
    assert_nothing_is_left,
    deskhand,
    install_app,
    path_of_only,
    path_with,
    running,
    start,
)
from support.driver import DESKHAND
from support.model_server import ModelServer
from support.waiting import eventually

from deskhand.backend.doctor import CheckFailed, CheckSkipped
from deskhand.cli.checks import installation, model
from deskhand.cli.checks.private_desktop import PrivateTrial
from deskhand.config.settings import load_settings
from deskhand.environments import local
from deskhand.ipc import protocol
from deskhand.linux.apps import browsers
from deskhand.platforms import current_platform

DOCTOR = current_platform().doctor()
SET_UP = ["settings", "variables", "guidance", "folders", "programs"]
TRIED = ["desktop", "confinement", "accessibility", "input", "screenshot", "browser"]


def parts(report, verdict):
    return re.findall(rf"^{verdict} +(\w+)", report, re.MULTILINE)


def answering(answer):
    yield answer


def failure_of(check, *arguments):
    with pytest.raises(CheckFailed) as caught:
        check(*arguments)
    return f"{caught.value} Fix: {caught.value.fix}"


@pytest.mark.slow
def test_every_part_passes_and_the_persons_desktop_is_left_alone(deskhand_home):
    own = start(app="mousepad")
    windows = deskhand("call", "list_windows")

    with ModelServer(answering(model_server.call("list_windows"))) as server:
        report = deskhand("doctor", *server.flags)

    assert parts(report, "ok") == ["command", *SET_UP, *TRIED, "libreoffice", "model"]
    assert "data:image/png" in repr(server.requests[0].body)
    assert running() == {"main": own.pid}
    assert deskhand("call", "list_windows") == windows
    assert not list(deskhand_home.glob("*/doctor-*"))


def test_a_libreoffice_without_uno_fails(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    for name in ("soffice", "python"):
        (tmp_path / name).write_text("#!/bin/sh\nexit 1")
        (tmp_path / name).chmod(0o755)
    assert "python3-uno" in failure_of(current_platform().doctor().libreoffice)


def test_each_broken_part_gets_its_own_fix(deskhand_home, monkeypatch, tmp_path):
    (deskhand_home / "config.toml").write_text("max_steps = 0")
    (deskhand_home / "guidance").mkdir()
    (deskhand_home / "guidance" / "mine.toml").write_text('apps = ["x"]')
    (deskhand_home / "desktops").write_text("a file")
    monkeypatch.setenv("DESKHAND_MODLE", "x")
    monkeypatch.setenv("PATH", path_of_only(tmp_path, "Xvnc", "dbus-daemon", "apt-get"))
    path_with(tmp_path, sudo="")

    report = deskhand("doctor", status=1)

    assert parts(report, "FAIL") == SET_UP
    assert parts(report, "skip") == ["command", *TRIED, "libreoffice", "model"]
    assert f"Where a message names it, type {DESKHAND}" in report
    assert "max_steps in" in report
    assert "Fix: Rename DESKHAND_MODLE to DESKHAND_MODEL." in report
    assert "mine.toml: text: It is missing" in report
    assert f"{deskhand_home}/desktops cannot be written" in report
    assert "Fix: sudo apt-get install --no-install-recommends openbox x11-xkb-utils" in report


@pytest.mark.parametrize(
    ("manager", "fix"),
    [
        ("dnf", "sudo dnf install tigervnc-server-minimal dbus-daemon"),
        ("pacman", "sudo pacman -S --needed tigervnc dbus"),
        ("zypper", "equivalent of these Debian packages: tigervnc-standalone-server dbus"),
    ],
)
def test_other_distributions_get_the_package_names(monkeypatch, tmp_path, manager, fix):
    path_with(tmp_path, sudo="", **{manager: ""})
    monkeypatch.setenv("PATH", path_of_only(tmp_path, "openbox", "xkbcomp"))
    assert failure_of(DOCTOR.programs, False).endswith(fix)


def test_a_bad_flag_fails_the_settings():
    assert "--max-steps must be" in failure_of(installation.settings, Namespace(max_steps="x"))


def test_a_server_that_fails_is_quoted(deskhand_home, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", path_with(tmp_path, Xvnc="echo no keymap >&2; exit 1"))

    report = deskhand("doctor", status=1)

    assert parts(report, "FAIL") == ["desktop"]
    assert "| no keymap" in report
    assert "--reinstall tigervnc-standalone-server" in report
    assert_nothing_is_left(deskhand_home)


def test_where_apparmor_stops_the_sandbox_confinement_fails_with_the_command(monkeypatch, tmp_path):
    # `cat` reads the switch, and `cmp` finds no copy of bubblewrap.
    ubuntu = {"bwrap": "exit 1", "apparmor_parser": "", "cat": "echo 1", "cmp": "exit 2"}
    monkeypatch.setenv("PATH", path_with(tmp_path, **ubuntu))
    (tmp_path / "apparmor-parser").rename(tmp_path / "apparmor_parser")
    trial = PrivateTrial("main", DOCTOR)

    assert trial.start() == "started a scratch desktop"
    problem, fix = failure_of(trial.confinement).split(" Fix: ")
    assert "AppArmor" in problem
    assert fix in problem
    assert os.access(fix.split()[-1], os.X_OK)
    assert DOCTOR.fix("browser").startswith(fix)


def test_going_without_confinement_by_choice_is_no_failure(monkeypatch):
    monkeypatch.setenv("DESKHAND_CONFINE", "false")
    with pytest.raises(CheckSkipped):
        PrivateTrial("main", DOCTOR).confinement()


def test_missing_apps_are_named_with_their_packages(deskhand_home, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", path_with(tmp_path, sudo=""))
    entries = deskhand_home / "data/applications"
    for name in ("org.gnome.Calculator", *browsers.CHROMIUMS, *browsers.FIREFOXES):
        (entries / f"{name}.desktop").write_text("[Desktop Entry]\nHidden=true\n")
    snap = "[Desktop Entry]\nType=Application\nName=Firefox\nExec=env A=b /snap/bin/firefox %u"
    (entries / "firefox_firefox.desktop").write_text(snap)

    report = deskhand("doctor", status=1)

    assert parts(report, "FAIL") == ["accessibility", "browser"]
    assert "Fix: sudo apt-get install --no-install-recommends gnome-calculator" in report
    assert "not as a snap" in report
    assert "Fix: sudo apt-get install --no-install-recommends chromium" in report


def test_a_calculator_with_no_tree_fails_the_read(monkeypatch, tmp_path):
    silent = f"GTK_A11Y=none exec {shutil.which('gnome-calculator')}"
    monkeypatch.setenv("PATH", path_with(tmp_path, gnome_calculator=silent))
    assert "buttons are missing" in failure_of(PrivateTrial("main", DOCTOR).read)


def test_input_that_has_the_wrong_effect_fails():
    trial = PrivateTrial("main", DOCTOR)
    trial.read()
    local.call_once("main", "perform", {"action": "type", "text": "420+"})
    failure = failure_of(trial.give_input)
    assert "does not show 42" in failure
    assert "the click went wrong. Fix: Upgrade Deskhand" in failure
    assert "xkb-data" not in failure


def test_a_fault_of_deskhands_own_is_not_blamed_on_a_package(monkeypatch):
    # With no arguments, the request fails inside the desktop process.
    request = protocol.encode({"id": 1, "method": "Call", "params": {"tool": "open_app"}})
    monkeypatch.setattr(protocol, "request_line", lambda *_: request)

    failure = failure_of(PrivateTrial("main", DOCTOR).read)

    assert "| ValidationError" in failure
    assert "Fix: Upgrade Deskhand" in failure


def test_a_blocked_or_unknown_browser_is_explained(monkeypatch):
    monkeypatch.setenv("DESKHAND_BROWSER", "netscape")
    assert "Fix: Install netscape, or" in failure_of(
        PrivateTrial("main", DOCTOR).browse, "netscape"
    )
    monkeypatch.setenv("DESKHAND_BROWSER", "firefox")
    monkeypatch.setenv("DESKHAND_BLOCKED_APPS", "firefox*")
    assert "Fix: Take it out of DESKHAND_BLOCKED_APPS" in failure_of(
        PrivateTrial("main", DOCTOR).browse, ""
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_doctor_leaves_nothing(deskhand_home, number):
    install_app(deskhand_home, "org.gnome.Calculator", "touch begun; exec sleep 600")
    doctor = subprocess.Popen([DESKHAND, "doctor"], **PIPES)
    eventually(lambda: list(deskhand_home.glob("desktops/*/home/workspace/begun")))

    doctor.send_signal(number)

    assert (doctor.communicate()[1], doctor.returncode) == ("", 128 + number)
    assert local.list_desktops() == []
    assert_nothing_is_left(deskhand_home)


@pytest.mark.parametrize(
    ("answer", "fix"),
    [
        (model_server.Failure(401), "Fix: Set DESKHAND_MODEL_KEY"),
        (model_server.Failure(404), "Fix: Check the model's name"),
        (model_server.say("Ready!"), "Fix: Name a model that supports tool calls"),
    ],
)
def test_a_model_that_cannot_do_a_task_fails(answer, fix):
    with ModelServer(answering(answer)) as server:
        assert fix in failure_of(model.tool_call, load_settings(server.variables))


def test_the_model_is_sent_the_real_tools_of_tasks_and_chats():
    with ModelServer(answering(model_server.call("list_windows"))) as server:
        model.tool_call(load_settings(server.variables))
    sent = {each["function"]["name"]: each["function"] for each in server.requests[0].body["tools"]}
    assert sent.keys() >= {"perform", "finish", "computer_use_task", "portal", "workspace_bash"}
    assert "elementID" in sent["perform"]["parameters"]["properties"]


def test_a_text_only_model_is_sent_no_image():
    with ModelServer(answering(model_server.call("list_windows"))) as server:
        model.tool_call(load_settings(server.variables, text_only=True))
    body = server.requests[0].body
    assert "image" not in repr(body["messages"])
    assert "computer_use_screenshot" not in [each["function"]["name"] for each in body["tools"]]


def test_a_model_that_is_half_named_fails():
    no_key = load_settings(model="anthropic:any")
    assert "Fix: Set ANTHROPIC_API_KEY" in failure_of(model.tool_call, no_key)
    no_name = load_settings(model_url="http://127.0.0.1:9/v1")
    assert "Fix: Add --model NAME" in failure_of(model.tool_call, no_name)
