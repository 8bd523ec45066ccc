"""A file or a folder as a model reads it: a bounded page, and how to get the next."""

import io
import os

from deskhand.daemon.workspace.files import Files
from deskhand.errors import Code, ToolError
from deskhand.text import brief, quote

PAGE_CHARACTERS = 12_000
_ENTRIES_A_PAGE = 200


def read(files: Files, path: str, offset: int) -> str:
    return _folder(files, path, offset) if files.is_folder(path) else _file(files, path, offset)


def _folder(files: Files, path: str, offset: int) -> str:
    listing = files.listing(path)
    entries, end = listing.entries, offset + _ENTRIES_A_PAGE
    lines = [
        f"{quote(each.name)} {each.size} bytes"
        if each.kind == "file"
        else f"{quote(each.name)} {each.kind}"
        for each in entries[offset:end]
    ]
    if end < len(entries):
        lines.append(f"(More follow. Go on with offset {end}.)")
    elif listing.truncated:
        lines.append("(It has more entries than can be listed here. Use workspace_bash.)")
    return "\n".join(lines) or "(No entries.)"


def _file(files: Files, path: str, offset: int) -> str:
    """`offset` counts bytes, so that a page deep in a huge file costs no more than the first."""
    with files.open(path) as file:
        size = os.fstat(file.fileno()).st_size
        file.seek(offset)
        page = io.TextIOWrapper(file, "utf-8", "surrogateescape", newline="").read(PAGE_CHARACTERS)
    if "\0" in page:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"{brief(path, 200)} is not UTF-8 text.",
            "Open it in an app, or use workspace_bash.",
        )
    taken = page.encode(errors="surrogateescape")
    text, end = taken.decode("utf-8-sig", "backslashreplace"), offset + len(taken)
    if end < size:
        return f"{text}\n({size - end} more bytes. Go on with offset {end}.)"
    return text or f"(Nothing here. The file has {size} bytes.)"
