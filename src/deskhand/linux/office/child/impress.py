"""Reading a presentation: the slide that shows with its neighbours' titles, or all of it."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from . import prose_formats as formats
from .areas import column_name
from .documents import Declined, OpenDocument, operation
from .impress_view import SlideView, all_in, bullet_length, is_group, members
from .prose import (
    TEXT_STATES,
    Item,
    Key,
    UnoError,
    caret_between,
    mark_selected,
    parts_of,
    unread_objects,
    walk,
    with_lag,
)

NOTES = "NotesShape"
_ROLES = {
    "TitleTextShape": "title",
    "SubtitleShape": "subtitle",
    "OutlinerShape": "textbox",
    "TextShape": "textbox",
    "TableShape": "table",
    "GraphicObjectShape": "image",
    "GroupShape": "shapes",
    "OLE2Shape": "object",
    "MediaShape": "media",
    NOTES: "notes",
}
_ONE_TEXT = ("title", "subtitle", "notes")
_LAYOUTS = {
    0: "Title Slide",
    1: "Title, Content",
    3: "Title and 2 Content",
    11: "Title, Content",
    19: "Title Only",
    20: "Blank Slide",
    32: "Centered Text",
}
_PROMPTS = ("TitleTextShape", "SubtitleShape", "OutlinerShape")
_TODAY = "<today>"
_NEIGHBOURS = 3
_NO_BULLET = 5


def kind_of(shape: Any) -> str:
    return str(shape.ShapeType.rpartition(".")[2])


def is_placeholder(shape: Any) -> bool:
    """One that still shows its prompt."""
    return bool(getattr(shape, "IsEmptyPresentationObject", False))


def paragraphs_of(text: Any) -> list[Any]:
    text.getString()  # Or it lists only as much as it held when it was last asked for that.
    return list(text.createEnumeration())


def index_of(document: OpenDocument, slide: Any) -> int | None:
    slides = document.model.DrawPages
    with suppress(UnoError, AttributeError):
        if slides.getByIndex(index := slide.Number - 1) == slide:
            return int(index)
    return None


class _Reader:
    def __init__(self, document: OpenDocument, details: bool) -> None:
        self.view = SlideView(document)
        self.slides = document.model.DrawPages
        self.count: int = self.slides.getCount()
        self.current = 0
        with suppress(UnoError, AttributeError):
            self.current = min(max(self.view.page.Number - 1, 0), self.count - 1)
        self._document = document
        self._parts = parts_of(document)
        self._details = details
        self._is_shown = False
        self._masters: dict[Any, list[tuple[str, Any]]] = {}

    def slide(self, index: int, with_content: bool) -> Item:
        self._document.keep_alive()
        slide = self.slides.getByIndex(index)
        titles = (e for e in slide if kind_of(e) == "TitleTextShape" and not is_placeholder(e))
        name = next((each.getString() for each in titles), "") or slide.LinkDisplayName
        item = self._parts.item(("slide", slide), "slide", name, "clickable")
        if index == self.current and self.view.page is not None:  # An empty page is false.
            item["states"].append("selected")
        item["note"].append((f"{index + 1} of {self.count}",))
        item["note"] += [] if slide.Visible else [("hidden from the show",)]
        if not with_content:
            return item
        item["note"] += [("layout {}", _LAYOUTS[slide.Layout])] if slide.Layout in _LAYOUTS else []
        size = " × ".join(map(formats.centimetres, (slide.Width, slide.Height)))
        item["details"] = [(f"{size} cm",), ("master {}", slide.MasterPage.Name)]
        item["details"] += _fill(slide.Background, "background") if slide.Background else []
        item["children"] = self.shapes(slide, slide, members(slide))
        item["children"] += [*self._from_master(slide), *self._comments(slide)]
        notes = [each for each in members(slide.NotesPage) if kind_of(each) == NOTES]
        item["children"] += self.shapes(slide, slide.NotesPage, notes)
        return item

    def _from_master(self, slide: Any) -> Iterator[Item]:
        """Texts that show on the slide, and are none of its shapes."""
        if (master := slide.MasterPage) not in self._masters:
            self._masters[master] = _texts_on_master(master)
        for index, (kind, text) in enumerate(self._masters[master]):
            if kind == "FooterShape":
                text, what = slide.IsFooterVisible and slide.FooterText, "footer"
            elif kind == "SlideNumberShape":
                text, what = slide.IsPageNumberVisible and str(slide.Number), "slide number"
            elif kind == "DateTimeShape":
                is_shown, what = slide.IsDateTimeVisible, "date"
                text = is_shown and (slide.DateTimeText if slide.IsDateTimeFixed else _TODAY)
            else:
                what = "from its master"
            if text and slide.IsBackgroundObjectsVisible:
                item = self._parts.item(("inherited", slide, index), "text", text)
                yield item | {"note": [(what,)]}

    def _comments(self, slide: Any) -> Iterator[Item]:
        comments = slide.createAnnotationEnumeration()
        while comments.hasMoreElements():
            comment = comments.nextElement()
            key, text = ("comment", slide, comment), comment.TextRange.getString()
            yield self._parts.item(key, "comment", text) | {"note": [("by {}", comment.Author)]}

    def master(self) -> Item:
        page = self.view.page
        item = self._parts.item(("master", page), "master", page.Name)
        return item | {"children": self.shapes(page, page, members(page))}

    def shapes(self, slide: Any, page: Any, shapes: list[Any]) -> list[Item]:
        self._is_shown = page == self.view.page and bool(self.view.editor)
        return [self._shape(slide, shape) for shape in shapes]

    def _shape(self, slide: Any, shape: Any) -> Item:
        key, role = ("shape", slide, shape), _ROLES.get(kind_of(shape), "shape")
        item = self._parts.item(key, role, shape.Name, "clickable")
        is_selected = self._is_shown and shape in self.view.selected
        # While some text is selected, the view does not say in which shape.
        may_have_caret = is_selected or (self._is_shown and self.view.has_selected_text)
        item["box"] = self.view.box_of(shape) if self._is_shown else None
        item["details"] = _shape_look(shape) if self._details or self._is_shown else None
        if is_group(shape):
            item["children"] = [self._shape(slide, each) for each in members(shape)]
        elif role == "table" and not is_placeholder(shape):
            item["children"] = list(self._rows(key, may_have_caret))
        elif hasattr(shape, "createEnumeration") and role not in ("image", "object", "media"):
            self._add_text(item, key, may_have_caret)
        else:
            item["value"] = shape.Description or shape.Title
        if is_selected and not any("focused" in each["states"] for each in walk(item)):
            item["states"].append("selected")
        return item

    def _add_text(self, item: Item, key: Key, may_have_caret: bool) -> None:
        shape = key[2]
        item["states"] += TEXT_STATES
        shown = self.view.paragraphs(shape) if may_have_caret else []
        if is_placeholder(shape) and not _has_caret(shown):
            item["name"] = "" if item["role"] in _ONE_TEXT else item["name"]
            item["note"].append(("empty",))
            return
        paragraphs = self._paragraphs(key, shape, shown, item["details"] is not None)
        if item["role"] in _ONE_TEXT:
            item["name"] = _merge(item, paragraphs)
        elif len(paragraphs) > 1 or any(each["name"] for each in paragraphs):
            item["children"] = paragraphs
        else:
            _merge(item, paragraphs)

    def _paragraphs(self, key: Key, text: Any, shown: list[Any], with_look: bool) -> list[Item]:
        items = []
        for index, paragraph in enumerate(paragraphs_of(text)):
            own = "paragraph", *key[1:3], index
            items.append(
                item := self._parts.item(own, "paragraph", paragraph.getString(), *TEXT_STATES)
            )
            if key[0] == "shape":
                item["note"] = _bullet(paragraph)
            if with_look:
                runs = [
                    (
                        run.getString(),
                        formats.character_look(formats.values_of(run, formats.CHARACTER)),
                    )
                    for run in paragraph.createEnumeration()
                ]
                values = formats.values_of(paragraph, ("ParaAdjust", "ParaLineSpacing"))
                item["details"] = formats.paragraph_look(values, False) + formats.runs_look(
                    runs, []
                )
            if index < len(shown):
                _mark_selection(item, shown[index])
        return items

    def _rows(self, key: Key, may_have_caret: bool) -> Iterator[Item]:
        shape = key[2]
        table = shape.Model
        for number in range(table.RowCount):
            self._document.keep_alive()
            row = self._parts.item(("row", *key[1:], number), "row", str(number + 1))
            for column in range(table.ColumnCount):
                if (cell := table.getCellByPosition(column, number)).isMerged():
                    continue
                own = "cell", *key[1:], (column, number)
                item = self._parts.item(
                    own, "cell", f"{column_name(column)}{number + 1}", *TEXT_STATES
                )
                item["value"] = cell.getString()
                shown = self.view.paragraphs(shape, (column, number)) if may_have_caret else []
                if self._details or _has_caret(shown):
                    item["details"] = _fill(cell, "background")
                    _merge(item, self._paragraphs(own, cell, shown, with_look=True))
                row["children"].append(item)
            row["cells"] = {e["name"].rstrip("0123456789"): e["value"] for e in row["children"]}
            yield row


def _texts_on_master(master: Any) -> list[tuple[str, Any]]:
    """Each after its kind. Not the prompts for a title and an outline, which no slide shows."""
    shapes = ((kind_of(each), each) for each in all_in(master))
    return [
        (kind, shape.getString())
        for kind, shape in shapes
        if kind not in _PROMPTS and hasattr(shape, "getString")
    ]


def _has_caret(paragraphs: list[Any]) -> bool:
    return any(each.getCaretPosition() >= 0 for each in paragraphs)


def _merge(item: Item, paragraphs: list[Item]) -> str:
    """Makes the item stand for its paragraphs, and gives their text."""
    for paragraph in paragraphs:
        item["states"] += paragraph["states"]
        item["selection"] = paragraph.get("selection") or item.get("selection")
    if item.get("details") is not None:
        looks = itertools.chain(item["details"], *(each["details"] for each in paragraphs))
        item["details"] = list(dict.fromkeys(looks))
    return "\n".join(each["name"] for each in paragraphs)


def _mark_selection(item: Item, shown: Any) -> None:
    start, end, caret = shown.getSelectionStart(), shown.getSelectionEnd(), shown.getCaretPosition()
    if start < 0 and caret < 0:
        return
    units = item["name"].encode("utf-16-le", "surrogatepass")
    item["states"] += ["focused"] if caret >= 0 else []

    def piece(first: int, last: int | None) -> str:
        return str(units[2 * max(first, 0) : last and 2 * last].decode("utf-16-le", "replace"))

    if start == end:
        item["selection"] = caret_between(piece(0, caret), piece(caret, None))
        return
    bullet = bullet_length(shown) if caret >= 0 else max(max(start, end) - len(units) // 2, 0)
    mark_selected(item, piece(min(start, end) - bullet, max(start, end) - bullet), item["name"])


def _bullet(paragraph: Any) -> formats.Look:
    level = paragraph.NumberingLevel
    if level is None or level < 0:
        return []
    rule = {each.Name: each.Value for each in paragraph.NumberingRules.getByIndex(level)}
    kind = rule.get("NumberingType", _NO_BULLET)
    is_marked = kind != _NO_BULLET and paragraph.NumberingIsNumber
    words = ["numbered" if kind < _NO_BULLET else "bullet"] if is_marked else []
    return [(word,) for word in words + [f"level {level + 1}"] * bool(level)]


def _shape_look(shape: Any) -> formats.Look:
    corner, size = shape.Position, shape.Size
    lengths = map(formats.centimetres, (corner.X, corner.Y, size.Width, size.Height))
    look: formats.Look = [("at x {} y {}, {} × {} cm".format(*lengths),)]
    if angle := getattr(shape, "RotateAngle", 0):
        look.append((f"rotated {angle / 100:g}°",))
    if (line := getattr(shape, "LineStyle", None)) and line.value != "NONE":
        look += formats.colour("outline", shape.LineColor)
    return look + _fill(shape, "fill")


def _fill(thing: Any, word: str) -> formats.Look:
    style = getattr(thing, "FillStyle", None)
    if not style or style.value == "NONE":
        return []
    is_plain = style.value == "SOLID"
    return (
        formats.colour(word, thing.FillColor) if is_plain else [(f"{style.value.lower()} {word}",)]
    )


@operation
def read(document: OpenDocument, details: bool, is_whole: bool) -> Item:
    reader = _Reader(document, details)
    reach = reader.count if is_whole else _NEIGHBOURS
    is_master, current = reader.view.mode == "master", reader.current
    indexes = range(max(current - reach, 0), min(current + reach + 1, reader.count))
    children = [reader.master()] if is_master else []
    children += [reader.slide(e, is_whole or (e == current and not is_master)) for e in indexes]
    hidden = ["above"] * (current > 0) + ["below"] * (current + 1 < reader.count)
    mode = "outline or sorter" if reader.view.mode == "other" else reader.view.mode
    note = [] if mode == "slide" else [(f"in the {mode} view",)]
    found = {"children": children, "note": note}
    in_view = {"hidden": hidden, "slide": (current + 1, reader.count) if mode == "slide" else None}
    if is_whole:
        return found | {"unread": unread_objects(children)}
    return with_lag(document, found | in_view)


@operation
def read_part(document: OpenDocument, part: int, details: bool) -> Item | None:
    reader = _Reader(document, details)
    with suppress(Declined):
        page = parts_of(document).key(part)[1]
        if (index := index_of(document, page)) is not None:
            holder = reader.slide(index, with_content=True)
        elif page == reader.view.page:
            holder = reader.master()
        else:
            return None
        return next((each for each in walk(holder) if each["part"] == part), None)
    return None
