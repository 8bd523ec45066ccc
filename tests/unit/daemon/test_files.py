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


def test_a_file_is_not_listed_until_it_is_whole(files):
    with files.create("big", replace=False):
        assert files.listing("").entries == []
    assert [entry.name for entry in files.listing("").entries] == ["big"]


def test_a_move_and_a_new_folder_replace_nothing(files):
    for name in ("a", "b"):
        (files.root / name).write_text(name)
    files.make_folder("empty")
    files.make_folder("other")

    for path, to in (("a", "b"), ("other", "empty")):
        with pytest.raises(AlreadyThere):
            files.move(path, to)
    with pytest.raises(AlreadyThere):
        files.make_folder("a")
    files.move("a", "other/c")

    assert [(files.root / name).read_text() for name in ("other/c", "b")] == ["a", "b"]


def test_nothing_beyond_the_workspace_is_removed_or_moved(files, tmp_path):
    (kept := tmp_path / "kept").write_text("kept")
    (files.root / "folder").mkdir()
    for link in ("up", "folder/up"):
        (files.root / link).symlink_to(tmp_path)

    for path in ("", ".", "..", "folder/..", "../kept", "up/kept", str(kept), "~/kept", "/"):
        for change in (files.remove, files.make_folder, lambda it: files.move(it, "here")):
            with pytest.raises(ToolError):
                change(path)
        with pytest.raises(ToolError):
            files.move("folder", path)
    files.remove("up")
    files.remove("folder")

    assert (kept.read_text(), list(files.root.iterdir())) == ("kept", [])
