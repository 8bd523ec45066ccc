"""Writing in the workspace, while other programs change it."""

import pytest

from deskhand.daemon.workspace.files import Files
from deskhand.errors import AlreadyThere, ToolError


@pytest.fixture
def files(tmp_path):
    (tmp_path / "workspace").mkdir()
    return Files(tmp_path / "workspace")


def test_a_replaced_file_keeps_its_mode(files):
    script = files.root / "run"
    script.touch(mode=0o700)

    with files.create("run", replace=True) as file:
        file.write(b"new")

    assert (script.read_bytes(), script.stat().st_mode & 0o777) == (b"new", 0o700)
    assert list(files.root.iterdir()) == [script]


def test_a_file_that_appears_meanwhile_is_kept(files):
    theirs = files.root / "notes"

    with pytest.raises(AlreadyThere), files.create("notes", replace=False):
        theirs.write_text("theirs")

    assert theirs.read_text() == "theirs"
    assert list(files.root.iterdir()) == [theirs]


def test_a_link_put_on_the_way_after_the_check_is_not_followed(files, tmp_path, monkeypatch):
    (tmp_path / "outside" / "inner").mkdir(parents=True)
    (tmp_path / "outside" / "inner" / "secret").touch()
    resolve = files._resolve

    def resolve_then_link(path):
        place = resolve(path)
        (files.root / "folder").symlink_to(tmp_path / "outside")
        return place

    monkeypatch.setattr(files, "_resolve", resolve_then_link)

    with pytest.raises(ToolError, match="Not a directory"):
        files.open("folder/inner/secret")
