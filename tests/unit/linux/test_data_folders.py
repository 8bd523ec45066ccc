from pathlib import Path

from deskhand.linux.data_folders import data_folders, shared_data_path


def test_the_systems_folders_follow_those_that_are_set(monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", "/mine")
    monkeypatch.setenv("XDG_DATA_DIRS", "/opt/tool/share::relative:/usr/local/share")
    expected = ["/mine", "/opt/tool/share", "/usr/local/share", "/usr/share"]
    assert data_folders() == [*map(Path, expected)]
    assert shared_data_path().endswith(":/usr/local/share:/usr/share")
