"""Folders that a confined desktop is given, at its start and later."""

import subprocess

import pytest
from support.commands import PIPES, running
from support.driver import DESKHAND, Driver

from deskhand.config.paths import DesktopPaths
from deskhand.config.settings import config_file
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


@pytest.mark.parametrize("prefix", [[], AS_A_USER], ids=["as we are", "as a user"])
def test_folders_are_added_with_the_same_protections_and_the_windows_stay(person, prefix):
    facts, papers = person / "facts", person / "my papers"
    for folder in (facts, papers / "kept", config_file().parent):
        folder.mkdir(parents=True)
    (facts / "fact").write_text("read me")
    (papers / "settings").write_text('model_key = "made-up"')
    config_file().symlink_to(papers / "settings")
    call(prefix=prefix)
    local.call_once("main", "open_app", {"bundleId": "xterm"})
    before = running()
    assert not succeeds(f"cat {facts}/fact")

    call("--share-read-only", facts, "--share-read-only", papers / "kept", prefix=prefix)
    assert succeeds(f"cat {facts}/fact")
    assert not succeeds(f"cat '{papers}/settings'")
    assert "1 total" in call("--share", person, prefix=prefix)

    assert succeeds(f"cp {facts}/fact '{papers}' && touch ~/mine")
    assert (papers / "fact").read_text() == "read me"
    assert (DesktopPaths("main").home / "mine").exists()
    for line in (
        f"touch {facts}/new",
        f"touch '{papers}/kept/new'",
        f"unshare -Urm sh -c 'mount -o remount,bind,rw {facts}; touch {facts}/new'",
        f"grep made-up '{papers}/settings'",
        f"grep made-up {config_file()}",
        f"test -e {DesktopPaths('main').keeper_socket}",
        f"unshare -Urm umount -l {person}/.local/state/deskhand",
    ):
        assert not succeeds(line), line
    call("--share", facts, prefix=prefix)
    assert succeeds(f"touch {facts}/new")
    assert running() == before
    attachment = local.find("main")
    attachment.socket.close()
    assert attachment.greeting["share"] == [str(person), str(facts)]


def test_no_link_that_the_desktop_makes_redirects_a_share(person):
    shared, private, later = (person / name for name in ("shared", "private", "later"))
    for folder in (shared, private / "inner", later):
        folder.mkdir(parents=True)
    (private / "inner" / "marker").touch()
    (later / "marker").touch()
    call("--share", shared)
    assert succeeds(f"ln -s {private} {shared}/link && mkdir ~/trap && ln -s ~/trap {later}")

    for folder in (shared / "link", shared / "link" / "inner", later):
        assert "is a link" in call("--share", folder, status=1)
    assert "its apps use /tmp" in call("--share", "/tmp", status=1)
    assert "sockets" in call("--share", DesktopPaths("main").state, status=1)
    assert "is not a folder" in call("--share", person / "missing", status=1)
    assert Driver(None).shell(f"find {person} ~/trap -name marker") == ""

    (person / "own link").symlink_to(private)
    call("--share", person / "own link")
    assert succeeds(f"test -e '{person}/own link/inner/marker'")
