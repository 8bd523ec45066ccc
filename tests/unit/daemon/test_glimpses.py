import io
import zipfile
from datetime import datetime

import docx
import openpyxl
import pytest
from PIL import Image

from deskhand.daemon.workspace.glimpses import glimpse_of
from deskhand.ipc.results import Glimpse


def saved(document):
    document.save(file := io.BytesIO())
    return file


def test_a_workbook_shows_the_start_of_its_first_sheet():
    book = openpyxl.Workbook()
    book.active.append(["<b>", 0.1 + 0.2, datetime(2026, 3, 4), None, "=B1*2"])
    assert glimpse_of(saved(book), "a") == Glimpse(rows=[["<b>", "0.3", "2026-03-04", "", "=B1*2"]])
    book.active["AZ500"] = "far"
    glimpse = glimpse_of(saved(book), "a")
    assert (len(glimpse.rows), glimpse.is_partial) == (100, True)


def test_a_document_shows_its_text():
    document = docx.Document()
    document.add_paragraph("One ").add_run("two")
    document.add_paragraph("Three")
    assert glimpse_of(saved(document), "a").text == "One two\nThree"


def test_a_libreoffice_file_shows_the_picture_that_it_holds_of_itself():
    Image.new("RGB", (4, 4)).save(png := io.BytesIO(), "PNG")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("Thumbnails/thumbnail.png", png.getvalue())
    glimpse = glimpse_of(file, "a.odt")
    assert (glimpse.image[:5], glimpse.is_partial) == ("iVBOR", True)


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        ("a.csv", b'\xef\xbb\xbfa;b\r\n"1;2";3,5\r\n', Glimpse(rows=[["a", "b"], ["1;2", "3,5"]])),
        ("a.svg", b"<svg onload='x()'/>", Glimpse(text="<svg onload='x()'/>")),
        ("a.txt", b"a" * 50_001, Glimpse(text="a" * 50_000, is_partial=True)),
        ("a.csv", b"", Glimpse(text="")),
        ("a.xlsx", b"PK\3\4 cut short", Glimpse()),
        ("a.txt", b"\0\1", Glimpse()),
    ],
    ids=range(6),
)
def test_any_other_file_is_plain_data_or_nothing(name, content, shown):
    assert glimpse_of(io.BytesIO(content), name) == shown


def test_an_archive_that_would_unpack_hugely_is_left_alone(monkeypatch):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<a>{' ' * 2000}</a>")
    assert glimpse_of(file, "a") == Glimpse(text="")
    monkeypatch.setattr("deskhand.daemon.workspace.glimpses._MOST_UNPACKED_BYTES", 1000)
    assert glimpse_of(file, "a") == Glimpse()
