"""What `deskhand run` asks to share, what it refuses, and what the agent is then told."""

import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from deskhand.cli import shares
from deskhand.config import outer_machine
from deskhand.config.paths import DesktopPaths
from deskhand.config.settings import Settings
from deskhand.environments import local
from deskhand.errors import ToolError


class Person:
    """In a folder of their home, with a desktop that has yet to start."""

    def __init__(self):
        self.answer = None
        """None if they are not at a terminal."""

        self.asked = []

    async def confirm(self, question):
        self.asked.append(question)
        return self.answer

    def run(self, goal, **settings):
        told, arranged = shares.arrange(goal, replace(Settings(), **settings))
        assert told.startswith(goal)
        return told.removeprefix(goal), arranged.share

    def refusal(self, goal):
        with pytest.raises(ToolError) as refusal:
            self.run(goal)
        return str(refusal.value)


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("my sums/costs.xlsx", "my sums/old/a.csv", "bills/may.pdf", "top.txt", ".ssh/id"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path / "my sums")
    return tmp_path


@pytest.fixture
def person(home, monkeypatch):
    person = Person()
    monkeypatch.setattr(shares, "is_attended", lambda: person.answer is not None)
    monkeypatch.setattr(shares, "confirm", person.confirm)
    for name in ("find", "attach"):
        monkeypatch.setattr(local, name, lambda *_: None)
    return person


def test_each_folder_is_asked_about_once_and_none_within_another(person, home):
    person.answer = True
    told, shared = person.run("Merge old/a.csv, ./costs.xlsx and ~/bills/may.pdf into ./all.csv")
    assert shared == (f"{home}/bills", f"{home}/my sums")
    assert len(person.asked) == 2
    assert f'"./costs.xlsx" is "{home}/my sums/costs.xlsx".' in told
    assert f'"./all.csv" is "{home}/my sums/all.csv", not yet made.' in told


def test_after_a_no_nothing_is_shared_and_the_agent_knows(person):
    person.answer = False
    told, shared = person.run("Sum up ./costs.xlsx and save it in total.txt")
    assert shared == ()
    assert '"./costs.xlsx" is not shared. If you need it, use no other' in told
    assert f'Use "{DesktopPaths("main").workspace}/total.txt" instead' in told


def test_a_script_gets_the_flags_and_only_a_spelled_out_path_stops_it(person, home, capsys):
    refusal = person.refusal("Merge ./old/a.csv and ./costs.xlsx into ~/bills/new.csv")
    flags = shlex.split(refusal.splitlines()[0].partition("add: ")[2])
    assert flags == ["--share", f"{home}/bills", "--share", f"{home}/my sums"]
    told, shared = person.run("Add a total to costs.xlsx")
    assert (shared, "is not shared" in told) == ((), True)
    assert capsys.readouterr().err.endswith(f"--share '{home}/my sums'\n")


def test_the_container_offers_only_folders_that_it_has(person, home, monkeypatch, capsys):
    monkeypatch.setattr(outer_machine, "is_in_container", lambda: True)
    person.answer = True
    monkeypatch.setattr(Path, "is_mount", lambda path: path == home / "bills")
    assert "container cannot reach ~/letters/a.odt. Add --share" in person.refusal(
        "Read ~/letters/a.odt"
    )
    told, shared = person.run("Save it in total.txt")
    assert f'Use "{DesktopPaths("main").workspace}/total.txt" instead' in told
    assert capsys.readouterr().err.endswith("add: --share .\n")
    assert (shared, person.asked) == ((), [])
    assert person.run("Read ~/bills/may.pdf")[1] == (f"{home}/bills",)

    person.answer = None
    monkeypatch.setenv("HOME", "/Users/nobody")
    monkeypatch.setattr(local, "attach", lambda *_: pytest.fail("It started a desktop."))
    assert "Add --share" in person.refusal("Read /Users/nobody/letters/a.odt")


@pytest.mark.parametrize("answer", [True, None])
def test_what_is_too_much_is_never_offered(person, home, deskhand_home, answer, capsys):
    person.answer = answer
    (deskhand_home / "config.toml").touch()
    (home / "my sums/key.txt").symlink_to(home / ".ssh/id")
    (home / "scratch").mkdir()
    (home / "scratch").chmod(0o1777)
    for path, why in {
        "~/top.txt": "is your whole home",
        "../": "is your whole home",
        str(home.parent): "holds your whole home",
        "./key.txt": "is a hidden one",
        "~/scratch": "temporary",
        f"{deskhand_home}/config.toml": "Deskhand's own",
    }.items():
        refusal = person.refusal(f"Open {path}")
        assert why in refusal
        assert "--share" not in refusal
    told, shared = person.run("Save it in ~/new.txt")
    assert f'Use "{DesktopPaths("main").home}/new.txt" instead' in told
    assert (shared, person.asked) == ((), [])
    assert "--share" not in capsys.readouterr().err


def test_what_the_desktop_has_already_is_not_asked_about(person, home):
    person.answer = True
    (workspace := DesktopPaths("main").workspace).mkdir(parents=True)
    (workspace / "own.txt").touch()
    (home / "link").symlink_to(home / "my sums")
    assert person.run("Save own.txt as ~/workspace/new.txt") == ("", ())
    assert f'is "{workspace}/own.txt".' in person.run(f"Open {workspace}/own.txt")[0]
    assert 'is "/etc/passwd", which only an app' in person.run("Open /etc/passwd")[0]
    told, shared = person.run("Open ./costs.xlsx", share_read_only=(f"{home}/link",))
    assert f'is "{home}/link/costs.xlsx".\nThe person gave the goal in the folder' in told
    assert (shared, person.asked) == ((), [])


@pytest.mark.parametrize("settings", [{"desktop": "host"}, {"confine": False}])
@pytest.mark.parametrize("answer", [True, False, None])
def test_without_confinement_nothing_is_out_of_reach(person, home, settings, answer):
    person.answer = answer
    told, shared = person.run("Copy ~/top.txt and ./costs.xlsx to ~/bills/new.txt", **settings)
    assert shared == (f"{home}/my sums",) * bool(answer)
    assert f'is "{home}/top.txt", which only an app' in told
    assert (f'is "{home}/my sums/costs.xlsx".' in told) is bool(answer)
    assert f'is "{home}/bills/new.txt", not yet made.' in told
