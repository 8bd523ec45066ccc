"""A file's preview is made in a process of its own."""

import asyncio
import zipfile

from deskhand.daemon.workspace import glimpser
from deskhand.ipc.results import Glimpse


def glimpse(path):
    with path.open("rb") as file:
        return asyncio.run(glimpser.Glimpser().glimpse(file, path.name))


def test_a_small_file_that_grows_hugely_as_it_is_read_is_given_up(tmp_path, monkeypatch):
    (table := tmp_path / "-a.csv").write_text("a,b\n")
    assert glimpse(table) == Glimpse(rows=[["a", "b"]])

    # It states 40 MB, and its entities make 3 GB of that.
    xml = f'<!DOCTYPE a [<!ENTITY e "{"x" * 225}">]><a>{"&e;" * 13_000_000}</a>'
    with zipfile.ZipFile(bomb := tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", xml)
    monkeypatch.setattr(glimpser, "_SECONDS", 0.5)
    assert glimpse(bomb) == Glimpse()
