"""The start of a file as a picture, a text or a table, so that no browser has to open the file.

A small file can take any memory and time to read, whatever sizes it states. So this module runs as
a process of its own, within limits, with the file as its input.
"""

import csv
import io
import json
import resource
import sys
import warnings
import zipfile
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import datetime, time
from itertools import islice
from typing import BinaryIO
from xml.etree import ElementTree

from deskhand.daemon.workspace.pictures import picture_in
from deskhand.errors import ToolError
from deskhand.ipc.results import Glimpse

_CHARACTERS = 50_000
_ROWS, _COLUMNS, _CELL_CHARACTERS = 100, 30, 300
_MOST_UNPACKED_BYTES = 50 * 2**20
_MOST_MEMORY_BYTES = 1536 * 2**20
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_THUMBNAIL = "Thumbnails/thumbnail.png"


def glimpse_of(file: BinaryIO, path: str) -> Glimpse:
    if picture := picture_in(file, path):
        return Glimpse(image=picture.image)
    file.seek(0)
    start = file.read(_CHARACTERS + 1)
    if start.startswith(b"PK\3\4"):
        # A damaged document can make its reader raise anything, and can still be downloaded.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            return _of_document(file, path)
        return Glimpse()
    if b"\0" in start or start.startswith(b"%PDF"):
        return Glimpse()
    text, is_partial = start[:_CHARACTERS].decode("utf-8-sig", "replace"), len(start) > _CHARACTERS
    if text.strip() and path.lower().endswith((".csv", ".tsv")):
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        return _of_table(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), is_partial)
    return Glimpse(text=text, is_partial=is_partial)


def _of_document(file: BinaryIO, path: str) -> Glimpse:
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        if sum(each.file_size for each in archive.infolist()) > _MOST_UNPACKED_BYTES:
            return Glimpse()
        if "xl/workbook.xml" in names:
            return _of_workbook(file)
        if "word/document.xml" in names:
            paragraphs = ElementTree.fromstring(archive.read("word/document.xml")).iter(f"{_WORD}p")
            text = "\n".join("".join(t.text or "" for t in p.iter(f"{_WORD}t")) for p in paragraphs)
            return Glimpse(text=text[:_CHARACTERS], is_partial=len(text) > _CHARACTERS)
        if _THUMBNAIL in names and (
            first := picture_in(io.BytesIO(archive.read(_THUMBNAIL)), path)
        ):
            return Glimpse(image=first.image, is_partial=True)
    return Glimpse()


def _of_workbook(file: BinaryIO) -> Glimpse:
    from openpyxl import load_workbook

    def rows(data_only: bool) -> tuple[list[tuple[object, ...]], int]:
        with closing(load_workbook(file, read_only=True, data_only=data_only)) as book:
            sheet = book.worksheets[0]
            sheet.reset_dimensions()  # Some programs state them wrongly.
            return [*islice(sheet.iter_rows(values_only=True), _ROWS + 1)], len(book.sheetnames)

    (values, sheets), (formulas, _) = rows(data_only=True), rows(data_only=False)
    # A formula that a script wrote has no result until an app has opened the file.
    shown = (
        [formula if value is None else value for value, formula in zip(*pair, strict=True)]
        for pair in zip(values, formulas, strict=True)
    )
    return _of_table(shown, is_partial=sheets > 1)


def _of_table(rows: Iterable[Iterable[object]], is_partial: bool) -> Glimpse:
    taken = [[*map(_as_text, islice(row, _COLUMNS + 1))] for row in islice(rows, _ROWS + 1)]
    shown = [[cell[:_CELL_CHARACTERS] for cell in row[:_COLUMNS]] for row in taken[:_ROWS]]
    return Glimpse(rows=shown, is_partial=is_partial or shown != taken)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time.min:
        return str(value.date())
    return "" if value is None else str(value)


def _answer(what: str, path: str) -> dict[str, object]:
    try:
        found = {"glimpse": glimpse_of, "picture": picture_in}[what](sys.stdin.buffer, path)
    except ToolError as error:
        return {"problem": error.cause}
    return vars(found) if found else {}


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY_BYTES, _MOST_MEMORY_BYTES))
    print(json.dumps(_answer(*sys.argv[1:])))
