"""The scripts, in a copy of the project, on a machine whose installers only note their calls."""

import json
import os
import re
import shlex
import shutil
import subprocess
from contextlib import suppress
from importlib.metadata import requires
from pathlib import Path

import pytest
from support.commands import PIPES, path_of_only, path_with

ROOT = Path(__file__).parents[3]
MACHINE = "src/deskhand/linux/machine"
BASICS = "bash", "env", "dirname", "readlink", "flock", "cksum", "grep", "tee", "ln", "xargs"
FOR_STAND_INS = "mkdir", "rm", "cp", "chmod", "printf", "true", "mktemp"

UV = """echo "uv $*" >>"$HOME/calls"
echo chatter
[ "$1" = venv ] || exit "${UV_STATUS:-0}"
mkdir -p .venv/bin; echo "$PWD/.venv" >.venv/bin/activate
printf '#!/bin/sh\\necho "$PWD"; printf "[%%s]" "$@"; [ -t 0 ] || cat; exit 7' >.venv/bin/deskhand
echo '#!/bin/sh' >.venv/bin/python; chmod +x .venv/bin/deskhand .venv/bin/python"""
APT_GET = """echo "apt-get $*" >>"$HOME/calls"
cat; echo chatter
printf '%s installed\\n' "$@" >>"$HOME/packages" """

NPM = """echo "npm $*" >>"$HOME/calls"
echo chatter
mkdir -p node_modules ../src/deskhand/gateway/static
[ "$1" = ci ] || echo >../src/deskhand/gateway/static/index.html"""
NOTED = 'echo "${0##*/} $*" >>"$HOME/calls"'
PACMAN = f"""[ "$1" = -S ] && {NOTED} && exit
shift; printf '%s\\n' "$@" | grep -v openbox"""
CAT = f"""case $1 in /etc/* | /proc/*) set -- "$HOME/root$1" ;; esac
exec {shutil.which("cat")} "$@" """
RESTRICTS = {"/proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"}


class Machine:
    def __init__(self, folder):
        self.home = folder
        self.project = folder / "my project"
        self.bin = folder / "bin"
        self.bin.mkdir()
        shutil.copytree(ROOT / "scripts", self.project / "scripts")
        sources = shutil.ignore_patterns("node_modules")
        shutil.copytree(ROOT / "web", self.project / "web", ignore=sources)
        shutil.copytree(ROOT / MACHINE, self.project / MACHINE)
        for name in ("pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.project)
        (folder / "packages").write_text("openbox installed\nmousepad config-files\n")
        path_of_only(self.bin, *BASICS, *FOR_STAND_INS)
        self.has(uv=UV, apt_get=APT_GET, dpkg_query='cat "$HOME/packages"', id="echo 0")
        self.has(node="echo v18.19.0", npm=NPM, cat=CAT)

    def has(self, **scripts):
        path_with(self.bin, **scripts)

    def lacks(self, *programs):
        for program in programs:
            (self.bin / program).unlink()

    def has_files(self, files):
        """In place of the real ones under /etc and /proc."""
        for path, text in files.items():
            (file := self.home / f"root{path}").parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)

    def is_ubuntu(self, files=RESTRICTS):
        self.has_files({"/etc/os-release": "ID=ubuntu\nID_LIKE=debian\n", **files})
        self.has(id="echo 1000", sudo='[ "$1" != -n ] || shift; exec env "$@"')
        self.has(dpkg="echo amd64", cmp='grep -q libexec "$HOME/installed"', curl=NOTED)
        self.has(apparmor_parser=f'{NOTED}; cat >"$HOME/profile"')
        (self.bin / "apparmor-parser").rename(self.bin / "apparmor_parser")
        self.has(install=f'{NOTED}; echo "$*" >>"$HOME/installed"')
        self.has(chromium_browser='exec /snap/bin/chromium "$@"')

    def run_on_a_terminal(self, script, typed):
        keyboard, terminal = os.openpty()
        os.write(keyboard, typed.encode())
        streams = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.DEVNULL}
        (self.home / "calls").write_text("")
        done = subprocess.run(
            [shutil.which("setsid"), "--ctty", self.project / "scripts" / script],
            env={"PATH": str(self.bin), "HOME": str(self.home)},
            **streams,
        )
        os.close(terminal)
        done.stderr = ""
        with suppress(OSError), os.fdopen(keyboard, "rb", 0) as screen:
            while shown := screen.read(4096):
                done.stderr += shown.decode()
        done.calls = (self.home / "calls").read_text()
        return done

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


def test_an_mcp_server_starts_before_the_rest_of_set_up_and_learns_of_its_end(machine):
    os.mkfifo(machine.home / "started")
    server = 'echo >"$HOME/started"; cat <&"$DESKHAND_SETUP_PIPE"; cat "$HOME/calls"'
    machine.run("setup", "--python")
    path_with(machine.project / ".venv/bin", deskhand=server)
    machine.has(npm=f'[ "$1" != ci ] || read -r _ <"$HOME/started"\n{NPM}')

    assert "npm run --silent build" in machine.run("start", "mcp").stdout


def test_start_with_no_arguments_serves(machine):
    assert machine.run("start").stdout == f"{machine.home}\n[serve]from the client"


@pytest.mark.parametrize("system", ["darwin24", "msys", "cygwin"])
def test_start_hands_over_to_the_container_where_there_is_no_linux(machine, system):
    path_with(machine.project / "scripts", container='printf "[%s]" "$@"; cat; exit 5')
    (machine.project / "scripts/link").symlink_to("start")

    done = machine.run("link", "run", "two words", OSTYPE=system)

    assert (done.stdout, done.returncode) == ("[run][two words]from the client", 5)
    assert done.calls == ""


def test_a_browser_is_installed_unless_one_is_there(machine):
    machine.has(firefox_esr="")
    assert "chromium" not in machine.run("setup").calls
    machine.lacks("firefox-esr")
    assert "--no-install-recommends chromium\n" in machine.run("setup").calls


def test_a_browser_that_cannot_be_installed_does_not_stop_a_start(machine):
    machine.has(firefox_esr="")
    machine.run("setup")
    machine.lacks("firefox-esr")
    machine.has(id="echo 1000")
    done = machine.run("start")
    assert done.returncode == 7
    assert "apt-get install --no-install-recommends chromium" in done.stderr


@pytest.mark.parametrize("files", [RESTRICTS, {"/etc/apparmor.d/bwrap-userns-restrict": ""}])
def test_with_nobody_to_ask_ubuntu_gets_the_remaining_commands(machine, files):
    machine.is_ubuntu(files)
    done = machine.run("start", "mcp")

    assert done.stdout.endswith("[mcp]from the client")
    assert not re.search("apparmor|curl|chrom", done.calls)
    commands = re.findall(r"run: (sudo .*)", done.stderr)
    assert [Path(shlex.split(each)[-1]).name for each in commands] == [
        "install-chrome",
        "allow-sandbox",
    ]
    for command in commands:
        variables = {"PATH": machine.bin, "HOME": machine.home}
        subprocess.run(command, shell=True, env=variables, check=True, input="", **PIPES)
    assert "AppArmor" not in machine.run("setup").stderr


def test_ubuntus_security_changes_only_after_a_yes_and_a_start_asks_once(machine):
    machine.is_ubuntu()
    declined = machine.run_on_a_terminal("start", "\nno, not yet\n")
    assert (declined.returncode, declined.stderr.count("[y/N]")) == (7, 2)
    assert not re.search("apparmor|curl|chrom", declined.calls)
    assert "[y/N]" not in machine.run_on_a_terminal("start", "n\nn\n").stderr

    accepted = machine.run_on_a_terminal("setup", "y\nYes\n")
    assert re.search(r"apt-get .* /.*/google-chrome-stable_current_amd64.deb\n", accepted.calls)
    assert "install -D -m 755 /usr/bin/bwrap /usr/local/libexec/deskhand/bwrap" in accepted.calls
    assert "userns," in (machine.home / "profile").read_text()
    assert "run: sudo" not in accepted.stderr


def test_an_ubuntu_where_sandboxes_work_already_is_left_alone(machine):
    machine.is_ubuntu()
    machine.has(bwrap="")
    assert "AppArmor" not in machine.run("setup").stderr


def test_afterwards_the_command_can_be_typed(machine):
    line = re.search("run: (export .*)", machine.run("setup").stderr)[1]
    variables = {"PATH": machine.bin, "HOME": machine.home}
    typed = subprocess.run(f"{line}; deskhand stop", shell=True, env=variables, input="", **PIPES)
    assert typed.stdout.endswith("[stop]")


def test_another_program_of_that_name_is_left_alone(machine):
    (folder := machine.home / ".local/bin").mkdir(parents=True)
    path_with(folder, deskhand="theirs")
    machine.run("setup")
    assert "is another copy" in machine.run("setup", PATH=f"{machine.bin}:{folder}").stderr
    assert not (folder / "deskhand").is_symlink()


@pytest.mark.parametrize(
    ("manager", "scripts", "names"),
    [
        (
            "dnf",
            {"rpm": '[ "$4" = openbox ]', "dnf": NOTED},
            {"tigervnc-server-minimal", "dbus-daemon", "xkbcomp", "dejavu-sans-fonts"},
        ),
        (
            "pacman",
            {"pacman": PACMAN},
            {"tigervnc", "dbus", "xorg-xkbcomp", "ttf-dejavu"},
        ),
    ],
    ids=["fedora", "arch"],
)
def test_fedora_and_arch_get_their_own_packages(machine, manager, scripts, names):
    machine.lacks("apt-get", "dpkg-query")
    machine.has(**scripts, Xvnc="", openbox="", dbus_daemon="")

    done = machine.run("setup")

    first, second = (set(each.split()) for each in re.findall(f"{manager} (.*)", done.calls))
    assert done.returncode == 0
    assert names | {"bubblewrap", "at-spi2-core", "mousepad"} <= first
    assert not {"openbox", "xkb-data"} & first
    assert "chromium" in second


def test_all_that_a_start_installs_has_a_name_in_fedora_and_arch(machine):
    (machine.home / "packages").write_text("")
    machine.has(libreoffice="")
    calls = machine.run("setup", LANG="ja_JP.UTF-8").calls
    rows = [line.split() for line in (ROOT / MACHINE / "packages.txt").read_text().splitlines()[1:]]
    installed = " ".join(re.findall("--no-install-recommends (.*)", calls)).split()
    assert {"chromium", "python3-uno"} < set(installed) <= {debian for debian, _, _ in rows}


def test_it_names_and_installs_only_what_is_missing_and_then_nothing(machine):
    first = machine.run("setup")

    named = re.search(r"installing with apt-get: (.*)", first.stderr)[1]
    assert f"--no-install-recommends {named}\n" in first.calls
    assert {"tigervnc-standalone-server", "gnome-calculator", "mousepad"} <= set(named.split())
    assert not {"openbox", "libreoffice-calc"} & set(named.split())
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
