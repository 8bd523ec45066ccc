from types import SimpleNamespace

import pytest
from support.commands import path_with

from deskhand.linux.apps.browsers import is_snap


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("/snap/bin/chromium", True),
        ("env BAMF_DESKTOP_FILE_HINT=x /snap/bin/firefox", True),
        ("chromium-browser", True),
        ("google-chrome", False),
        ("absent", False),
    ],
)
def test_a_snap_is_known_however_it_is_started(monkeypatch, tmp_path, command, expected):
    scripts = {"chromium_browser": "exec /snap/bin/chromium", "google_chrome": "exec /opt/chrome"}
    monkeypatch.setenv("PATH", path_with(tmp_path, **scripts))
    assert is_snap(SimpleNamespace(command=command.split())) is expected
