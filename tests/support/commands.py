"""Runs the deskhand command, and follows the processes that make up a desktop."""

import os
import shutil
import subprocess
from contextlib import suppress

import psutil

from deskhand.environments import local
from support.driver import DESKHAND
from support.processes import the_one_named
from support.waiting import eventually

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def deskhand(*arguments, status=0, **options):
    """What the command printed, on both streams."""
    done = subprocess.run([DESKHAND, *arguments], **PIPES, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def running():
    return {each.name: each.pid for each in local.list_desktops() if each.pid}


def start(name="main", app=None):
    """The desktop process, which is left with no client."""
    if app:
        local.call_once(name, "open_app", {"bundleId": app})
    else:
        local.call_once(name, "list_windows", {})
    return psutil.Process(running()[name])


def processes_in(folder):
    """Everything with `folder` in its environment, so an orphan is found wherever it went."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            values = map(process.environ().get, ("HOME", "DESKHAND_HOME"))
            if process.pid != os.getpid() and any(str(folder) in (v or "") for v in values):
                found.append(process)
    return found


def assert_nothing_is_left(folder):
    with suppress(AssertionError):
        eventually(lambda: not processes_in(folder))
    assert processes_in(folder) == []


def child_named(process, name):
    return the_one_named(name, process.children())


def install_app(home, name, script, arguments="", **keys):
    """An app that is a shell script."""
    program = home / "data" / "applications" / name
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    entry = f"[Desktop Entry]\nType=Application\nName={name}\nExec={program} {arguments}\n"
    entry += "".join(f"{key}={value}\n" for key, value in keys.items())
    (home / "data" / "applications" / f"{name}.desktop").write_text(entry)


def path_with(folder, **scripts):
    """A PATH on which each named program is this shell script."""
    for name, script in scripts.items():
        program = folder / name.replace("_", "-")
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def path_of_only(folder, *programs):
    for program in programs:
        (folder / program).symlink_to(shutil.which(program))
    return str(folder)
