"""Just enough OpenDocument to make a task's files, and to read what was saved."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from evals.task import Unmet

_OASIS = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0"
_TABLE, _TEXT = (f"{{{_OASIS.format(name)}}}" for name in ("table", "text"))
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def spreadsheet(rows: Sequence[Sequence[str | int]]) -> bytes:
    def cell(value: str | int) -> str:
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        return f"<table:table-cell office:value-type={kind}>{_paragraph(value)}</table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return _package("spreadsheet", f'<table:table table:name="Sheet1">{body}</table:table>')


def text_document(paragraphs: Sequence[str]) -> bytes:
    return _package("text", "".join(map(_paragraph, paragraphs)))


def cells(path: Path) -> list[list[str]]:
    """As they are shown, without the empty ones that end a row, and without empty rows."""
    rows = []
    for row in _part(path, "content.xml").iter(f"{_TABLE}table-row"):
        texts = []
        for cell in row:
            repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            texts += ["".join(cell.itertext())] * repeats
        while texts and not texts[-1]:
            texts.pop()
        rows.append(texts)
    return [row for row in rows if row]


def formulas(path: Path) -> list[str]:
    found = (each.get(f"{_TABLE}formula") for each in _part(path, "content.xml").iter())
    return list(filter(None, found))


def outline(path: Path) -> list[tuple[int, str]]:
    """Each paragraph that has text, with its level if it is a heading and else 0."""
    return [
        (int(each.get(f"{_TEXT}outline-level", 0)), text)
        for each in _part(path, "content.xml").iter()
        if each.tag in (f"{_TEXT}p", f"{_TEXT}h") and (text := "".join(each.itertext()))
    ]


def word_paragraphs(path: Path) -> list[str]:
    return ["".join(each.itertext()) for each in _part(path, "word/document.xml").iter(f"{_WORD}p")]


def _paragraph(text: str | int) -> str:
    return f"<text:p>{escape(str(text))}</text:p>"


def _package(kind: str, body: str) -> bytes:
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    spaces = " ".join(
        f'xmlns:{name}="{_OASIS.format(name)}"' for name in ("office", "table", "text", "manifest")
    )
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="{media}"/>'
        for name, media in (("/", media_type), ("content.xml", "text/xml"))
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("mimetype", media_type)
        package.writestr(
            "META-INF/manifest.xml", f"<manifest:manifest {spaces}>{entries}</manifest:manifest>"
        )
        package.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:{kind}>{body}"
            f"</office:{kind}></office:body></office:document-content>",
        )
    return file.getvalue()


def _part(path: Path, name: str) -> ElementTree.Element:
    try:
        with zipfile.ZipFile(path) as package:
            return ElementTree.fromstring(package.read(name))
    except (zipfile.BadZipFile, KeyError, OSError) as error:
        raise Unmet(f"{path.name} is not a whole file of its kind: {error}") from None
