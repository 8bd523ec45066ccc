"""Folders that a confined desktop is given, at its start and later."""

import subprocess

import pytest
from support.commands import PIPES
from support.driver import DESKHAND, Driver

from deskhand.environments import local

# Root may write anywhere, and has every right over a sandbox. This user has neither.
AS_A_USER = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]


def call(*flags, prefix=(), status=0):
    done = subprocess.run([*prefix, DESKHAND, "call", "list_windows", *flags], **PIPES)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def succeeds(line):
    return Driver(None).shell(f"({line}) &>/dev/null; echo $?") == "0"


@pytest.fixture
def person(deskhand_home, tmp_path_factory, monkeypatch):
    """Their home, with Deskhand's folders at the usual places in it."""
    home = tmp_path_factory.mktemp("person")
    monkeypatch.setenv("HOME", str(home))
    for name in ("DESKHAND_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    yield home
    local.stop("main")


@pytest.mark.parametrize("locked", [".config", ".config/deskhand"])
def test_it_starts_with_read_only_settings_and_cannot_write_them(person, locked):
    (person / locked).mkdir(parents=True)
    (person / locked).chmod(0o555)

    assert "0 total" in call("--share", person, prefix=AS_A_USER)

    assert succeeds(f"touch {person}/mine")
    succeeds(f"cd {person}; chmod u+w {locked}; mkdir -p .config/deskhand/routines")
    assert list((person / locked).iterdir()) == []
