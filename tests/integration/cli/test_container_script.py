"""What scripts/container asks of an engine, which here only takes notes."""

import os
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from support.commands import PIPES, path_with

SCRIPT = Path(__file__).parents[3] / "scripts/container"
ENGINE = r"""printf '%s\0' "$@" >"$0.$1"; [ "$1" != volume ] || echo "$HOME/volumes/deskhand" """


@pytest.fixture(params=["podman", "docker"])
def container(request, tmp_path):
    """Runs it. Its `asked` gives the last arguments of one of the engine's commands."""
    home = tmp_path / "home"
    for folder in ("my files", "volumes", ".docker", "a:b"):
        (home / folder).mkdir(parents=True)
    (home / "link").symlink_to(".docker")
    path_with(tmp_path, **{request.param: ENGINE})

    def container(*arguments, first_on_path=tmp_path, **variables):
        variables |= {"HOME": home, "DESKHAND_ENGINE": request.param}
        variables["PATH"] = f"{first_on_path}:{tmp_path}:/usr/bin:/bin"
        command = [os.environ.get("CONTAINER_BASH", "bash"), SCRIPT, *arguments]
        return subprocess.run(command, input="", cwd=home, env=variables, **PIPES)

    def asked(command):
        notes = tmp_path / f"{request.param}.{command}"
        return notes.read_text().split("\0")[:-1] if notes.exists() else []

    container.home, container.asked = home, asked
    return container


def values(words, flag):
    return [value for each, value in pairwise(words) if each == flag]


def test_it_gets_only_loopback_ports_chosen_folders_and_no_key(container):
    flags = ("--port", "8001", "--share-read-only=my files")
    done = container("serve", *flags, OPENAI_API_KEY="made-up", OTHER_TOKEN="other")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    run, command = container.asked("run"), container.asked("exec")
    folder = container.home / "my files"
    assert values(run, "--publish") == ["127.0.0.1:8001:8001", "127.0.0.1:7879:7879"]
    assert values(run, "--volume") == ["deskhand:/state", f"{folder}:{folder}:ro"]
    assert values(run, "--cap-drop") == ["ALL"]
    assert "--privileged" not in run
    assert command[-3:] == ["serve", "--port=8001", f"--share-read-only={folder}"]
    assert set(values(command, "--env")) - {"TZ"} == {"OPENAI_API_KEY"}
    assert "made-up" not in " ".join(run + command)


def test_the_command_that_messages_name_can_be_typed(container):
    own = container.home / ".local/bin"
    assert f"type {SCRIPT}" in container("doctor").stderr
    assert (own / "deskhand").resolve() == SCRIPT
    assert "`deskhand`" not in container("doctor", first_on_path=own).stderr

    (own / "deskhand").unlink()
    path_with(own, deskhand="echo another")
    assert f"type {SCRIPT}" in container("doctor", first_on_path=own).stderr
    assert not (own / "deskhand").is_symlink()


def test_what_would_lay_it_open_is_refused(container):
    for flag, why in {
        "--share=.": "whole home",
        "--share=/": "whole home",
        "--share=link": "keys and sockets",
        "--share=volumes": "Deskhand's own files",
        "--share=/etc": "a folder of its own there",
        "--share=a:b": "colon",
        "--share=missing": "not a folder",
        "--port=0.0.0.0:80": "from 1 to 65535",
        "--host=0.0.0.0": "only this machine",
    }.items():
        done = container("serve", flag)
        assert done.returncode == 1
        assert why in done.stderr
    assert "whole home" in container("mcp", DESKHAND_SHARE="~/").stderr
    assert container.asked("run") == []
