import os
import re
import subprocess
import sys
from importlib.metadata import version

from support.commands import assert_nothing_is_left, deskhand, running, start
from support.driver import DESKHAND


def test_desktops_are_listed_and_stopped_one_by_one_or_all(deskhand_home):
    assert deskhand("desktops") == "No desktops yet. Any tool call starts one.\n"
    pids = {name: start(name).pid for name in ("main", "b", "work.2")}

    assert deskhand("stop") == "Stopped main.\n"
    assert deskhand("stop") == "main is not running.\n"
    assert [re.split(r"  +", line) for line in deskhand("desktops").splitlines()] == [
        ["NAME", "STATE", "HOME"],
        ["b", f"running (pid {pids['b']})", f"{deskhand_home}/desktops/b/home"],
        ["main", "stopped", f"{deskhand_home}/desktops/main/home"],
        ["work.2", f"running (pid {pids['work.2']})", f"{deskhand_home}/desktops/work.2/home"],
    ]
    assert deskhand("stop", "--all") == "Stopped b.\nStopped work.2.\n"
    assert deskhand("stop", "--all") == "No desktop is running.\n"
    assert_nothing_is_left(deskhand_home)


def test_a_mistake_in_the_settings_keeps_no_desktop_from_being_stopped(deskhand_home):
    start("one")
    start("two")
    (deskhand_home / "config.toml").write_text("not toml")

    assert "config.toml cannot be read" in deskhand("stop", status=1)
    assert deskhand("--desktop", "one", "stop") == "Stopped one.\n"
    assert list(running()) == ["two"]
    assert deskhand("stop", "--all") == "Stopped two.\n"


def test_stopping_what_never_ran_makes_no_files(deskhand_home):
    assert deskhand("stop", "--desktop", "typo") == "typo is not running.\n"
    assert not list(deskhand_home.rglob("typo"))


def test_bad_command_lines_are_explained():
    assert "not both" in deskhand("stop", "--all", "--desktop", "x", status=1)
    assert "The desktop name '../x'" in deskhand("stop", "--desktop", "../x", status=1)
    assert "invalid choice: 'stpo'" in deskhand("stpo", status=2)


def test_help_and_version():
    assert {"run", "mcp", "call", "desktops", "stop", "doctor"} <= set(deskhand().split())
    assert deskhand("--version") == f"deskhand {version('deskhand')}\n"


def test_text_that_the_terminal_cannot_show_is_escaped(deskhand_home):
    (deskhand_home / "Büro/desktops/main/home").mkdir(parents=True)
    variables = {"DESKHAND_HOME": str(deskhand_home / "Büro"), "PYTHONIOENCODING": "ascii"}
    assert r"B\xfcro" in deskhand("desktops", env=variables)


def test_a_reader_that_left_causes_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([DESKHAND, "desktops"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_the_quick_commands_import_nothing_heavy():
    code = (
        "import sys; from deskhand.cli import call, desktops, main, stop; "
        "from deskhand.platforms import current_platform; current_platform(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "pydantic", "psutil"} & set(loaded)
