"""A Deskhand home with the fixture apps in it, which leaves nothing behind."""

import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from deskhand.environments import local

FIXTURE_APPS = Path(__file__).parent.with_name("fixtures") / "apps"


@contextmanager
def new_home():
    home = Path(tempfile.mkdtemp(prefix="deskhand-"))
    install_fixture_apps(home / "data" / "applications")
    yield home
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESKHAND_HOME", str(home))
        for each in local.list_desktops():
            local.stop(each.name)
    for log in home.glob("run/*/log"):
        print(log.read_text(errors="replace"))  # Shown only if the test failed.
    shutil.rmtree(home, ignore_errors=True)


def install_fixture_apps(folder):
    """`gtk3_form.py` becomes the app `gtk3-form`. They use the system's GTK and Qt bindings."""
    shutil.copytree(FIXTURE_APPS, folder)  # A confined desktop sees this folder.
    for script in folder.glob("*_*.py"):
        name = script.stem.replace("_", "-")
        entry = f'Type=Application\nName={name}\nExec=/usr/bin/python3 -B "{script}"'
        (folder / f"{name}.desktop").write_text(f"[Desktop Entry]\n{entry}\n")
    entry = f'Type=Application\nName=swing-form\nExec=java "{folder / "SwingForm.java"}"'
    (folder / "swing-form.desktop").write_text(f"[Desktop Entry]\n{entry}\n")
