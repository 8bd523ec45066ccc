"""Reading a text document: what its window shows, one part, or all of it."""

import itertools
import string
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from . import prose_formats as formats
from .areas import column_name
from .documents import Declined, OpenDocument, operation
from .prose import (
    TEXT_STATES,
    Item,
    Key,
    UnoError,
    last_words,
    parts_of,
    unread_objects,
    walk,
    with_lag,
)
from .writer_view import BlocksInView, Selection, column_of, holder_of, is_table, row_of

_OF_A_PARAGRAPH = (
    "ParaStyleName",
    "OutlineLevel",
    "ListLabelString",
    "NumberingIsNumber",
    "NumberingLevel",
    "ListId",
    "TextSection",
)
_OF_A_PORTION = (*formats.CHARACTER, "CharHidden", "CharHighlight", "HyperLinkURL")
_CHANGES = {"Insert": "inserted", "Delete": "deleted"}
_NESTED = ("ContentControl", "InContentMetadata")
_CONTENT = "com.sun.star.text.TextContent"
_OBJECTS = {"SwXTextFrame": "frame", "SwXTextGraphicObject": "image", "SwXShape": "shape"}
_MOST_ANCHORS_IN_A_GLANCE = 12
_MOST_ROWS_IN_VIEW = 60
_SECONDS = 40
_ROWS_MEASURED = 8
# In ten thousandths of a table's width.
_SAME_COLUMN = 100


class Portion(NamedTuple):
    span: Any
    kind: str
    text: str
    changes: dict[str, str]
    """The tracked changes that it lies in, with their authors."""

    @property
    def is_said(self) -> bool:
        return self.kind != "Footnote" and "Delete" not in self.changes


class Portions:
    """Of paragraphs in their order, since a tracked change can run over several."""

    def __init__(self, document: OpenDocument, first: Any = None) -> None:
        self.changes = _changes_over(document.model, first) if first else {}

    def of(self, paragraph: Any) -> Iterator[Portion]:
        for span in paragraph.createEnumeration():
            kind = span.TextPortionType
            if kind in _NESTED:
                yield from self.of(span.getPropertyValue(kind))
            elif kind != "Redline":
                yield Portion(span, kind, span.getString(), self.changes)
            elif span.IsStart:
                self.changes = self.changes | {span.RedlineType: span.RedlineAuthor}
            else:
                self.changes = {k: v for k, v in self.changes.items() if k != span.RedlineType}


def _changes_over(model: Any, paragraph: Any) -> dict[str, str]:
    """A change that began before it. They are listed in order, the body's last."""
    changes = model.Redlines
    if not (high := changes.Count):
        return {}
    low, text, start, found = 0, paragraph.Text, paragraph.Start, {}
    while low < high:
        change, found_here = changes.getByIndex(middle := (low + high) // 2), {}
        with suppress(UnoError):
            if text.compareRegionStarts(change.RedlineStart, start) <= 0:
                high = middle
                continue
            if text.compareRegionStarts(start, change.RedlineEnd) > 0:
                found_here = {change.RedlineType: change.RedlineAuthor}
        low, found = middle + 1, found_here
    return found


def sections_around(innermost: Any) -> Iterator[Any]:
    while innermost:
        yield innermost
        innermost = innermost.getParentSection()


def _is_hidden(section: Any) -> bool:
    return not (section.IsVisible or (section.Condition and section.IsCurrentlyVisible))


def find(document: OpenDocument, key: Key) -> Any:
    """The part's object. A row's is its table, and a change's its paragraph."""
    if key[0] in ("paragraph", "comment", "change"):
        # A deleted one lives on in the Undo list. No cursor can be made there, so this raises.
        key[1].Text.createTextCursorByRange(key[1].Start)
    if key[0] not in ("table", "row", "cell"):
        return key[1]
    table = document.model.TextTables.getByName(key[1])
    return table.getCellByName(key[2]) if key[0] == "cell" else table


class _Reader:
    def __init__(self, document: OpenDocument, details: bool, is_whole: bool) -> None:
        self.selection = Selection(document)
        self.unread = ""
        self.on_pages: list[Any] = []
        self._document, self._model = document, document.model
        self._parts = parts_of(document)
        self._roles: dict[int, str] = document.memory.setdefault("roles", {})
        self._details, self._is_whole = details, is_whole
        self._deadline = time.monotonic() + _SECONDS
        self._portions = Portions(document)
        self._has_objects = bool(self._model.DrawPage.Count)
        self._anchored = self._find_anchored(None if is_whole else _MOST_ANCHORS_IN_A_GLANCE)
        styles = self._model.StyleFamilies.getByName("ParagraphStyles")
        # As the window has it. The model's own names are English.
        self._style_name = cache(lambda name: styles.getByName(name).DisplayName)
        standard = styles.getByName("Standard")
        values = formats.values_of(standard, (*formats.CHARACTER, *formats.PARAGRAPH))
        self.usual = formats.character_look(values) + formats.paragraph_look(values)

    def start_at(self, block: Any) -> None:
        self._portions = Portions(self._document, None if is_table(block) else block)

    def blocks(self, blocks: Iterable[Any], view: BlocksInView | None = None) -> list[Item]:
        items: list[Item] = []
        new: list[Item] = []
        for block in blocks:
            self._document.keep_alive()
            if time.monotonic() > self._deadline:
                self.unread = "the end of the document, which is too long to read at once"
                break
            if is_table(block):
                items.append(self.table(block, view))
                new = []
                continue
            is_known = ("paragraph", block) in self._parts
            items.append(self.paragraph(block))
            if is_known and new:
                self._follow_split(new[0], items[-1])
            new = [] if is_known else [*new, items[-1]]
        texts = self._document.memory.setdefault("texts", {})
        texts.update((item["part"], item["name"]) for item in items)
        return items

    def paragraph(self, paragraph: Any) -> Item:
        key = "paragraph", paragraph
        with_look = self._details or not self._is_whole
        values = formats.values_of(paragraph, _OF_A_PARAGRAPH + formats.PARAGRAPH * with_look)
        role = "heading" if values["OutlineLevel"] else "paragraph"
        item = self._parts.item(key, role, "", *TEXT_STATES)
        item["label"] = label = values["ListLabelString"]
        if role == "heading":
            item["note"].append((f"level {values['OutlineLevel']}",))
        if label.strip() and any(map(str.isalnum, label)):
            item["note"].append(("numbered {}", label))
        elif values["NumberingIsNumber"] and values["ListId"] and role != "heading":
            item["note"].append(("bullet",))
        if item["note"] and role != "heading" and values["NumberingLevel"]:
            item["note"].append((f"level {values['NumberingLevel'] + 1}",))
        if any(map(_is_hidden, sections_around(values["TextSection"]))):
            item["note"].append(("hidden",))
        if with_look or self._may_hold_more(key):
            item["name"], look = self._content(paragraph, item, with_look)
            style = values["ParaStyleName"]
            if with_look:
                own = [each for each in formats.paragraph_look(values) if each not in self.usual]
                named = [] if style == "Standard" else [("style {}", self._style_name(style))]
                item["details"] = [*named, *own, *look]
        else:
            item["name"] = paragraph.getString()
        self.selection.mark(item, key, paragraph)
        return item

    def table(self, table: Any, view: BlocksInView | None = None) -> Item:
        name, grid = table.Name, _Grid(table)
        item = self._parts.item(("table", name), "table", name, "clickable")
        total = max(grid.rows)
        first, last = 1, total
        if view:
            last = view.last.row if view.last and view.last.table == name else last
            first = view.first.row if view.first and view.first.table == name else first
            if view.has_caret and (caret := self.selection.caret) and caret[:2] == ("cell", name):
                first, last = min(first, row_of(caret[2])), max(last, row_of(caret[2]))
            first = min(max(first, last - _MOST_ROWS_IN_VIEW), last)
        if (first, last) != (1, total):
            item["extent"] = first - 1, last, total
            item["hidden"] = ["above"] * (first > 1) + ["below"] * (last < total)
        addresses = {}
        for number in sorted(grid.rows.keys() & range(first, last + 1)):
            self._document.keep_alive()
            row = self._parts.item(("row", name, number), "row", str(number))
            row["cells"] = {}
            for own, column in grid.columns(number).items():
                addresses[own] = f"{column}{number}"
                row["children"].append(cell := self.cell(name, table.getCellByName(own), own))
                cell["name"], row["cells"][column] = addresses[own], cell["value"]
            item["children"].append(row)
        if self.selection.cells[0] == name:
            corners = (addresses.get(each, each) for each in self.selection.cells[1].split(":"))
            item["note"].append((f"{':'.join(corners)} selected",))
        return item

    def cell(self, table: str, cell: Any, name: str) -> Item:
        key = "cell", table, name
        item = self._parts.item(key, "cell", name, *TEXT_STATES)
        item["value"] = cell.getString()
        with_look = self._details or self.selection.touches(key)
        # A table within it has lines too.
        if with_look or "\n" in item["value"] or self._may_hold_more(key):
            texts, looks = [], formats.colour("background", cell.BackColor)
            for block in cell.createEnumeration():
                if is_table(block):
                    item["children"].append(self.table(block))
                    continue
                text, look = self._content(block, item, with_look)
                texts.append(text)
                if with_look:
                    own = formats.paragraph_look(formats.values_of(block, formats.PARAGRAPH), False)
                    looks += [each for each in own if each not in self.usual] + look
            item["value"] = "\n".join(texts)
            item["details"] = list(dict.fromkeys(looks)) if with_look else None
        self.selection.mark(item, key, cell)
        return item

    def margins(self, styles: Iterable[Any], side: str) -> list[Item]:
        """`side` is Header or Footer."""
        items = []
        for style in styles:
            if not style.getPropertyValue(f"{side}IsOn"):
                continue
            pages = {"": "", "Left": "left pages", "First": "first page"}
            is_shared = {"Left": f"{side}IsShared", "First": "FirstIsShared"}
            for suffix, where in pages.items():
                if not (suffix and style.getPropertyValue(is_shared[suffix])):
                    text = style.getPropertyValue(f"{side}Text{suffix}")
                    items.append(item := self.holder(text, side.lower()))
                    item["note"] += [(where,)] if where else []
                    if style.Name != "Standard":
                        item["note"].append(("page style {}", style.DisplayName))
        return items

    def holder(self, text: Any, role: str) -> Item:
        """A header or a footnote, which is mostly one paragraph, and then stands for it."""
        children = self._apart(text)
        self._roles.pop(children[0]["part"], None)
        if len(children) == 1 and children[0]["role"] != "table":
            self._roles[children[0]["part"]] = role
            return children[0] | {"role": role}
        return self._parts.item(("holder", text, role), role) | {"children": children}

    def object(self, thing: Any) -> Item:
        role = _OBJECTS.get(thing.ImplementationName, "object")
        item = self._parts.item(("object", thing), role, thing.Name, "clickable")
        item["states"] += ["selected"] if thing in self.selection.objects else []
        size = thing.Size
        item["details"] = [
            (f"{formats.centimetres(size.Width)} × {formats.centimetres(size.Height)} cm",)
        ]
        if role == "frame" or getattr(thing, "TextBox", False):
            item["children"] = self._apart(thing)
        else:
            item["value"] = _text_of_drawing(thing) or thing.Description or thing.Title
        return item

    def chosen_elsewhere(self, found: Item) -> list[Item]:
        """A footnote or a picture may be in view, and the paragraph that it hangs on not."""
        caret, items = self.selection.caret, list[Item]()
        if not any(
            {"focused", "selected"} & {*e["states"]} for c in found["children"] for e in walk(c)
        ):
            items += map(self.object, self.selection.objects)
            if caret and caret[0] == "paragraph" and caret[1].Text != self._model.Text:
                items.append(self.by_itself(caret[1]))
        return items

    def by_itself(self, paragraph: Any) -> Item:
        self.start_at(paragraph)
        item = self.paragraph(paragraph)
        return item | {"role": self._roles.get(item["part"], item["role"])}

    def attachment(self, key: Key) -> Item | None:
        """A comment or a change, as its paragraph shows it."""
        self.start_at(key[1])
        number = self._parts.item(key, "")["part"]
        children = self.paragraph(key[1])["children"]
        return next((each for each in children if each["part"] == number), None)

    def _apart(self, text: Any) -> list[Item]:
        outer = self._portions, self._anchored
        self._portions, self._anchored = Portions(self._document), None
        items = self.blocks(text.createEnumeration())
        self._portions, self._anchored = outer
        return items

    def _content(self, paragraph: Any, item: Item, with_look: bool) -> tuple[str, formats.Look]:
        """What it says. What else it holds is added to the item."""
        said, runs, comments = "", [], itertools.count()
        portions = list(self._portions.of(paragraph))
        for portion in portions:
            span, after = portion.span, [("after {}", last_words(said))] if said else []
            if portion.kind == "Footnote":
                is_endnote = span.Footnote.supportsService("com.sun.star.text.Endnote")
                note = self.holder(span.Footnote, "endnote" if is_endnote else "footnote")
                item["children"].append(note | {"note": [("marked {}", portion.text), *after]})
            elif portion.kind == "Annotation":
                field = span.TextField
                key = "comment", paragraph, next(comments)
                comment = self._parts.item(key, "comment", field.Content, "clickable")
                covered = field.Anchor.getString().partition("\n")[0]
                # Only its own words, which are masked with it.
                if covered and covered in "".join(e.text for e in portions if e.is_said):
                    after = [("on {}", covered)]
                item["children"].append(comment | {"note": [("by {}", field.Author), *after]})
            elif portion.kind == "Frame":
                item["children"] += map(self.object, span.createContentEnumeration(_CONTENT))
            elif portion.is_said and (portion.text or len(portions) == 1):
                said += portion.text
                if with_look:
                    look = formats.character_look(formats.values_of(span, _OF_A_PORTION))
                    runs.append((portion.text, look + [("field",)] * (portion.kind == "TextField")))
        item["children"] += self._changes(paragraph, portions)
        if self._has_objects:
            item["children"] += map(self.object, paragraph.createContentEnumeration(_CONTENT))
        return said, formats.runs_look(runs, self.usual)

    def _changes(self, paragraph: Any, portions: list[Portion]) -> Iterator[Item]:
        said = ""
        for changes, group in itertools.groupby(enumerate(portions), lambda e: e[1].changes):
            indexes, alike = zip(*group, strict=True)
            text = "".join(each.text for each in alike if each.kind != "Footnote")
            for kind, author in changes.items() if text else ():
                key = "change", paragraph, indexes[0], indexes[-1], kind
                item = self._parts.item(key, _CHANGES.get(kind, "reformatted"), text, "clickable")
                after = [("after {}", last_words(said))] if said else []
                yield item | {"note": [("tracked, by {}", author), *after]}
            said += "" if "Delete" in changes else text

    def _follow_split(self, new: Item, known: Item) -> None:
        """Return leaves a paragraph's object with what follows it, and people think otherwise."""
        was, first = self._document.memory.get("texts", {}).get(known["part"]), new["name"]
        if was and first and was != known["name"] and (was.startswith(first) or was in first):
            self._parts.swap(new, known)

    def _may_hold_more(self, key: Key) -> bool:
        return self._anchored is None or key in self._anchored or bool(self._portions.changes)

    def _find_anchored(self, most: int | None) -> set[Key] | None:
        """Parts with more than text in them. The others are read in far fewer calls."""
        anchored: set[Key] = set()
        for number, place in enumerate(self._anchors()):
            self._document.keep_alive()
            if number == most:
                return None
            with suppress(UnoError, AttributeError):
                anchored.update((holder_of(place.Start), holder_of(place.End)) if place else ())
        return anchored

    def _anchors(self) -> Iterator[Any]:
        model = self._model
        for thing in model.DrawPage if self._has_objects else ():
            self.on_pages += [thing] if thing.AnchorType.value == "AT_PAGE" else []
            yield thing.Anchor
        for field in model.TextFields.createEnumeration():
            yield field.Anchor if hasattr(field, "Author") else None
        for note in itertools.chain(model.Footnotes, model.Endnotes):
            yield note.Anchor
        for change in model.Redlines.createEnumeration():
            yield from (change.RedlineStart, change.RedlineEnd)


class _Grid:
    """Where a table's cells stand. Their own names only count them, and slip after a merged one."""

    def __init__(self, table: Any) -> None:
        self.rows: dict[int, list[str]] = {}
        for name in table.getCellNames():
            self.rows.setdefault(row_of(name), []).append(name)
        self._rows = table.Rows
        self._starts: list[int] = []
        self._measured: dict[int, list[int]] = {}
        fullest_first = sorted(self.rows, key=lambda number: -len(self.rows[number]))
        for number in fullest_first[:_ROWS_MEASURED]:
            self._starts += [
                start
                for start in self._starts_in(number)
                if all(abs(start - each) > _SAME_COLUMN for each in self._starts)
            ]
        self._starts.sort()

    def columns(self, number: int) -> dict[str, str]:
        """For each cell of a row."""
        is_full = len(self.rows[number]) == len(self._starts)
        starts = self._starts if is_full else self._starts_in(number)
        columns, last = {}, -1
        for name in self.rows[number]:
            own = column_of(name)
            index = string.ascii_letters.swapcase().find(own) if len(own) == 1 else -1
            if 0 <= index < len(starts):
                distances = [abs(each - starts[index]) for each in self._starts]
                last = index = max(distances.index(min(distances)), last + 1)
            columns[name] = own if index < 0 else column_name(index)
        return columns

    def _starts_in(self, number: int) -> list[int]:
        if number not in self._measured:
            separators = self._rows.getByIndex(number - 1).TableColumnSeparators or ()
            self._measured[number] = [0, *(each.Position for each in separators)]
        return self._measured[number]


def _text_of_drawing(shape: Any) -> str:
    if hasattr(shape, "getCount"):
        members = (shape.getByIndex(index) for index in range(shape.getCount()))
        return "\n".join(filter(None, map(_text_of_drawing, members)))
    return str(getattr(shape, "String", ""))


@operation
def read(document: OpenDocument, details: bool, is_whole: bool) -> Item:
    reader = _Reader(document, details, is_whole)
    styles = document.model.StyleFamilies.getByName("PageStyles")
    found: Item = {"note": [("tracking changes",)] if document.model.RecordChanges else []}
    found["is_in_comment"] = reader.selection.is_in_comment
    if is_whole:
        body = reader.blocks(document.model.Text.createEnumeration())
        in_use = [each for each in map(styles.getByName, styles.ElementNames) if each.isInUse()]
    else:
        view = BlocksInView(document)
        reader.start_at(view.blocks[0])
        body = reader.blocks(view.blocks, view)
        names = {e.PageStyleName for e in (view.blocks[0], view.blocks[-1]) if not is_table(e)}
        in_use = [styles.getByName(name) for name in sorted(names) if name]
        found |= {"hidden": view.hidden, "origin": view.viewport.pixel(0, 0)}
    headers, footers = (reader.margins(in_use, side) for side in ("Header", "Footer"))
    found["children"] = [*headers, *body, *map(reader.object, reader.on_pages), *footers]
    found["children"] += reader.chosen_elsewhere(found)
    page = [_page_look(style) for style in in_use[:1]] if details else []
    unread = reader.unread or (unread_objects(found["children"]) if is_whole else "")
    found |= {"unread": unread, "details": reader.usual + page if details else None}
    if is_whole:
        return found
    found |= document.status(_counted(reader, found), "StateTableCell", "StateWordCount")
    return with_lag(document, found, document.controller.getViewCursor().getPage())


def _counted(reader: _Reader, view: Item) -> object:
    """What the status bar's cell and its counts of words depend on."""
    items = [each for child in view["children"] for each in walk(child)]
    selected = [
        (each.get("selection"), each["part"]) for each in items if "selected" in each["states"]
    ]
    caret = reader.selection.caret
    cell = caret if caret and caret[0] == "cell" else None
    length = sum(len(each.get("value") or each["name"]) for each in items)
    return cell, reader.selection.cells, selected, length


def _address(document: OpenDocument, key: Key) -> str:
    grid, number = _Grid(find(document, ("table", key[1]))), row_of(key[2])
    return f"{grid.columns(number)[key[2]]}{number}"


def _page_look(style: Any) -> tuple[str]:
    names = "Width", "Height", "LeftMargin", "RightMargin", "TopMargin", "BottomMargin"
    lengths = map(formats.centimetres, formats.values_of(style, names).values())
    return ("page {} × {} cm with margins left {} right {} top {} bottom {}".format(*lengths),)


@operation
def read_part(document: OpenDocument, part: int, details: bool) -> Item | None:
    reader = _Reader(document, details, is_whole=False)
    with suppress(UnoError, Declined):
        key = parts_of(document).key(part)
        kind, thing = key[0], find(document, key)
        if kind == "paragraph":
            return reader.by_itself(thing)
        if kind == "cell":
            return thing and reader.cell(key[1], thing, key[2]) | {"name": _address(document, key)}
        if kind == "table":
            return reader.table(thing)
        if kind == "holder":
            return reader.holder(thing, key[2])
        return reader.object(thing) if kind == "object" else reader.attachment(key)
    return None
