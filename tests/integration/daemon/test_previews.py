"""A file's preview, and a picture for a model, are made in a process of its own."""

import asyncio
import zipfile

import pytest
from PIL import Image

from deskhand.daemon.workspace import glimpser
from deskhand.errors import ToolError
from deskhand.ipc.results import Glimpse


def glimpse(path):
    with path.open("rb") as file:
        return asyncio.run(glimpser.Glimpser().glimpse(file, path.name))


def picture(path):
    with path.open("rb") as file:
        return asyncio.run(glimpser.Glimpser().picture(file, path.name))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"])
def test_no_format_is_taken_for_a_text(tmp_path, kind):
    Image.effect_noise((300, 200), 50).save(path := tmp_path / "a.txt", kind)
    assert picture(path).description == "A picture of 300x200 pixels."


def test_a_cut_picture_is_refused_and_other_files_are_none(tmp_path):
    Image.effect_noise((90, 90), 50).save(path := tmp_path / "a.png")
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(ToolError, match="cannot be read: image file is truncated"):
        picture(path)
    assert glimpse(path) == Glimpse()
    for content in (b"BMW,320i\n", b"\0\1\2"):
        path.write_bytes(content)
        assert picture(path) is None


def test_the_largest_picture_fits_in_memory_and_is_given_up_when_time_is_out(tmp_path, monkeypatch):
    Image.new("RGBA", (9450, 9450)).save(path := tmp_path / "a.png", compress_level=1)
    assert picture(path).description == "A picture of 9450x9450 pixels, shown at 1568x1568."
    monkeypatch.setattr(glimpser, "_SECONDS", 0.1)
    with pytest.raises(ToolError, match="too much memory or time"):
        picture(path)


def test_a_small_file_that_grows_hugely_as_it_is_read_is_given_up(tmp_path, monkeypatch):
    (table := tmp_path / "-a.csv").write_text("a,b\n")
    assert glimpse(table) == Glimpse(rows=[["a", "b"]])

    # It states 40 MB, and its entities make 3 GB of that.
    xml = f'<!DOCTYPE a [<!ENTITY e "{"x" * 225}">]><a>{"&e;" * 13_000_000}</a>'
    with zipfile.ZipFile(bomb := tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", xml)
    monkeypatch.setattr(glimpser, "_SECONDS", 0.5)
    assert glimpse(bomb) == Glimpse()
