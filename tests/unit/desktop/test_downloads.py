import asyncio

import pytest

from deskhand.desktop.downloads import Downloads


@pytest.mark.parametrize(
    ("draft", "placeholders"), [("a.csv.crdownload", []), ("a.x1Yz.csv.part", ["a.csv"])]
)
def test_a_file_is_named_once_and_only_when_whole(tmp_path, draft, placeholders):
    (tmp_path / "old.txt").write_text("old")
    downloads = Downloads(tmp_path)
    (tmp_path / draft).write_text("abc")
    for name in placeholders:
        (tmp_path / name).touch()
    assert asyncio.run(downloads.collect(0)) == ([], True)
    (tmp_path / draft).replace(tmp_path / "a.csv")
    assert asyncio.run(downloads.collect(0)) == ([("a.csv", 3)], False)
    assert asyncio.run(downloads.collect(0)) == ([], False)
