"""The scripts, in a copy of the project, on a machine whose installers only note their calls."""

import json
import re
import shutil
import subprocess
from importlib.metadata import requires
from pathlib import Path

import pytest
from support.commands import PIPES, path_of_only, path_with

ROOT = Path(__file__).parents[3]
BASICS = "bash", "env", "dirname", "readlink", "flock", "cksum", "grep", "tee", "cat"
FOR_STAND_INS = "mkdir", "rm", "cp", "chmod", "printf", "true"

UV = """echo "uv $*" >>"$HOME/calls"
echo chatter
[ "$1" = venv ] || exit "${UV_STATUS:-0}"
mkdir -p .venv/bin; echo "$PWD/.venv" >.venv/bin/activate
printf '#!/bin/sh\\necho "$PWD"; printf "[%%s]" "$@"; cat; exit 7' >.venv/bin/deskhand
echo '#!/bin/sh' >.venv/bin/python; chmod +x .venv/bin/deskhand .venv/bin/python"""
APT_GET = """echo "apt-get $*" >>"$HOME/calls"
cat; echo chatter
printf '%s installed\\n' "$@" >>"$HOME/packages" """

NPM = """echo "npm $*" >>"$HOME/calls"
echo chatter
mkdir -p node_modules ../src/deskhand/gateway/static
[ "$1" = ci ] || echo >../src/deskhand/gateway/static/index.html"""


class Machine:
    def __init__(self, folder):
        self.home = folder
        self.project = folder / "my project"
        self.bin = folder / "bin"
        self.bin.mkdir()
        shutil.copytree(ROOT / "scripts", self.project / "scripts")
        sources = shutil.ignore_patterns("node_modules")
        shutil.copytree(ROOT / "web", self.project / "web", ignore=sources)
        for name in ("pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.project)
        (folder / "packages").write_text("openbox installed\nmousepad config-files\n")
        path_of_only(self.bin, *BASICS, *FOR_STAND_INS)
        self.has(uv=UV, apt_get=APT_GET, dpkg_query='cat "$HOME/packages"', id="echo 0")
        self.has(node="echo v18.19.0", npm=NPM)

    def has(self, **scripts):
        path_with(self.bin, **scripts)

    def lacks(self, *programs):
        for program in programs:
            (self.bin / program).unlink()

    def run(self, script, *arguments, **variables):
        """With `calls`: what the installers were asked."""
        (self.home / "calls").write_text("")
        done = subprocess.run(
            [self.project / "scripts" / script, *arguments],
            env={"PATH": str(self.bin), "HOME": str(self.home), **variables},
            cwd=self.home,
            input="from the client",
            **PIPES,
        )
        done.calls = (self.home / "calls").read_text()
        return done


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_start_leaves_the_streams_folder_arguments_and_status_to_deskhand(machine):
    done = machine.run("start", "mcp", "two words")

    assert done.stdout == f"{machine.home}\n[mcp][two words]from the client"
    assert done.returncode == 7


def test_start_with_no_arguments_serves(machine):
    assert machine.run("start").stdout == f"{machine.home}\n[serve]from the client"


def test_it_names_and_installs_only_what_is_missing_and_then_nothing(machine):
    first = machine.run("setup")

    named = re.search(r"installing with apt-get: (.*)", first.stderr)[1]
    assert f"--no-install-recommends {named}\n" in first.calls
    assert {"tigervnc-standalone-server", "gnome-calculator", "mousepad"} <= set(named.split())
    assert not {"openbox", "chromium", "libreoffice-calc"} & set(named.split())
    assert "--constraint constraints.txt --editable .\n" in first.calls
    second = machine.run("setup")
    assert (second.returncode, second.stderr, second.calls) == (0, "", "")


def test_tests_get_more_in_the_same_environment(machine):
    machine.run("setup")
    calls = machine.run("setup", "--test").calls

    assert "libreoffice-calc" in calls
    assert "--group dev" in calls
    assert "uv venv" not in calls
    assert machine.run("setup").calls == machine.run("setup", "--test").calls == ""


def test_only_the_slow_tests_get_their_apps(machine):
    assert "nautilus" not in machine.run("setup", "--test").calls
    calls = machine.run("setup", "--test-all").calls

    assert "nautilus" in calls
    assert "uv pip install" not in calls


def test_new_pins_a_failed_install_and_a_move_are_each_made_good(machine):
    assert machine.run("setup", UV_STATUS="1").returncode == 1
    assert "uv pip install" in machine.run("setup").calls
    (machine.project / "constraints.txt").write_text("pillow==1\n")
    assert "uv pip install" in machine.run("setup").calls
    machine.project = machine.project.rename(machine.home / "moved")
    assert "uv venv" in machine.run("setup").calls


def test_an_ordinary_user_needs_sudo_only_while_something_is_missing(machine):
    machine.has(id="echo 1000")
    refused = machine.run("setup")
    assert (refused.returncode, refused.calls) == (1, "")
    assert "As root, run: apt-get update && apt-get install" in refused.stderr

    machine.has(sudo='echo "sudo $1" >>"$HOME/calls"; exec env "$@"')
    assert "sudo env\napt-get" in machine.run("setup").calls

    machine.lacks("sudo")
    assert machine.run("setup").returncode == 0


def test_uv_comes_from_pypi_when_it_is_missing(machine):
    (machine.bin / "uv").rename(machine.home / "uv")
    pip = 'grep -q python3-pip "$HOME/packages" || exit 1; echo "python3 $*" >>"$HOME/calls"'
    machine.has(python3=f'{pip}; mkdir -p .uv/bin; cp "$HOME/uv" .uv/bin')

    calls = machine.run("setup").calls

    assert re.search(r"apt-get .* python3-pip.*\npython3 -m pip install .* uv\nuv venv", calls)


def test_other_distributions_get_the_list_and_go_on_once_it_is_installed(machine):
    machine.lacks("apt-get", "dpkg-query")
    done = machine.run("setup")
    assert (done.returncode, done.calls) == (1, "")
    assert "not found: Xvnc openbox dbus-daemon" in done.stderr
    assert "tigervnc-standalone-server" in done.stderr

    machine.has(Xvnc="", openbox="", dbus_daemon="")
    assert "uv pip install" in machine.run("setup").calls


def test_the_control_ui_is_built_again_only_once_it_has_changed(machine):
    assert "npm ci --omit=dev" in machine.run("setup").calls
    (machine.project / "web/src/main.tsx").write_text("changed")
    assert machine.run("setup").calls == "npm run --silent build\n"
    assert machine.run("setup").calls == ""
    assert "npm ci --include=dev" in machine.run("setup", "--test").calls


def test_node_is_installed_when_missing_and_refused_when_old(machine):
    machine.has(node="echo v12.22.9")
    old = machine.run("setup")
    assert old.returncode == 1
    assert re.search(r"Node 18 or newer.* is v12.22.9", old.stderr)

    machine.lacks("node", "npm")
    assert "--no-install-recommends nodejs npm\n" in machine.run("setup").calls


def test_the_npm_lock_holds_no_address():
    packages = json.loads((ROOT / "web/package-lock.json").read_text())["packages"]

    assert "node_modules/react" in packages
    assert [name for name, package in packages.items() if "resolved" in package] == []


def test_every_dependency_is_pinned_with_no_address():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [re.fullmatch(r"([\w.-]+)==[\w.]+", line) for line in lines if not line.startswith("#")]

    assert all(pins)
    assert {re.match(r"[\w.-]+", each)[0] for each in requires("deskhand")} <= {p[1] for p in pins}
