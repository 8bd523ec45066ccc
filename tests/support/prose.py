"""Documents and decks in the real Writer and Impress, and the elements that replies give."""

import json
import re
from pathlib import Path

from support.driver import window_id
from support.waiting import eventually

REPORT = Path(__file__).with_name("generated") / "report.fodt"

_CELL = re.compile(r' ([A-Z]+)=("(?:[^"\\]|\\.)*")')
_CONTENT = re.compile(
    r"^(?:  row|header|footer|heading|paragraph|table|slide|sheet|tab) .*\n(?: .*\n)*", re.MULTILINE
)


def open_document(desktop, name):
    desktop.start("soffice", "--nologo", name, title=name)
    return first_read(desktop, name)


def first_read(desktop, name):
    """It is then the target."""

    def read():
        listing = desktop.call("list_windows")
        found = re.search(rf'Window: "{re.escape(name)}.*\n.*\n.*', listing)
        text = found and desktop.read(windowID=window_id(found[0]))
        return text if text and re.search(r"^(paragraph|heading|slide) ", text, re.M) else None

    text = eventually(read)
    desktop.call("wait", milliseconds=1, windowID=window_id(text))
    return text


def everything(desktop):
    """The document's elements, each with its line."""
    arguments, found = {"scope": "all"}, []
    while arguments:
        reply = desktop.send("read_screen_ax", arguments)
        rows = re.findall(r"^ *row \d+(.*)$", reply.text, re.MULTILINE)
        assert len(rows) == sum(e.role == "row" for e in reply.elements), reply.text
        found += [(e, _cells(rows.pop(0)) if e.role == "row" else None) for e in reply.elements]
        cursor = re.search(r'Go on with read_screen_ax cursor "(\w+)"', reply.text)
        arguments = cursor and {"cursor": cursor[1]}
    return found


def _cells(line):
    return {column: json.loads(text) for column, text in _CELL.findall(line)}


def besides_content(read):
    """What a read spends on the window around the document, its own first line included.

    A sheet's line and the sheets' tabs count as content, as slides do: they grow with the file.
    """
    return _CONTENT.sub("", read.partition("<appGuidance>")[0])


def select_text(desktop, text, around=None):
    return desktop.do("select_text", text=text, **{"in": around})


def has_line(reply, start):
    return any(line.lstrip("+~ ").startswith(start) for line in reply.splitlines())


def saved_with(path, text):
    return eventually(lambda: "</office:document>" in (t := path.read_text()) and text in t and t)
