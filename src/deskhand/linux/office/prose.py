"""Writer's and Impress's windows, with their documents from the model."""

import asyncio
import itertools
import re
from bisect import bisect_right
from collections.abc import Awaitable, Hashable, Iterator
from dataclasses import replace
from typing import Any, ClassVar

from deskhand.backend.types import Direction, ReadScope, Selectable
from deskhand.errors import InternalError
from deskhand.linux.atspi import hypertext
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import Transform, rect_from
from deskhand.linux.atspi_protocol.roles import Role, State, state_bits
from deskhand.linux.office.elements import OfficeElements
from deskhand.text import brief
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.node import Extent, Node
from deskhand.tree.outline import LONGEST_LINE
from deskhand.tree.phrases import find_phrase

_Item = dict[str, Any]
"""See `child/prose.py`."""

_Place = tuple[int, int]
"""A part, and an offset in its text."""

_LONGEST_QUOTED = 120
_DEPTH_OF_A_COMMENT = 14
_OBJECTS = ("image", "frame", "shape", "object")


class ProseElements(OfficeElements):
    """A part's handle has its number as the `part`, and the document's view as the `ref`."""

    _APP: ClassVar[str]
    """What the names of its operations start with."""

    _VIEW_ROLE: ClassVar[int]
    _has_keyboard = True
    _is_grafted = True

    async def read(self, scope: ReadScope, root: Handle | None = None) -> Node | None:
        if root and root.part is not None:
            found = await self._part(root.part)
            return found and self._node(found, root._replace(part=None), scope)
        if root and root.role != self._VIEW_ROLE:
            return await super().read(scope, root)
        # One after the other: LibreOffice answers both on one lock, and is slower at both at once.
        if not (window := await super().read(scope, root)):
            return None
        try:
            found = await self._whole(is_whole=scope is not ReadScope.VIEW)
        except InternalError:  # What the model cannot describe must not shut the window off.
            self._is_grafted = False
            return await super().read(scope, root)
        self._note_lag(window, found)
        if not (document := next(filter(self._is_view, window.walk()), None)):
            document = Node(self._key(0), "document", handle=window.handle)
            window.children.append(document)
        aside = await self._edited_aside(window, document, found)
        others = (each for each in (*window.walk(), *aside) if each is not document)
        self._has_keyboard = not any("focused" in each.states for each in others)
        self._fill_in(document, found, scope)
        document.children += aside
        return window

    async def read_text(self, handle: Handle, start: int, end: int) -> str:
        if handle.part is None:
            return await super().read_text(handle, start, end)
        found = await self._part(handle.part)
        return _text_of(found)[start:end] if found else ""

    async def selectable(self, node: Node, phrase: str) -> Selectable | None:
        if not (_is_part(node) or node.role == "document"):
            return await super().selectable(node, phrase)
        numbers = [node.handle.part] if _is_part(node) else await self._parts_with(phrase)
        holders = [await self._part(each) for each in numbers or ()] or [await self._whole(True)]
        texts = {e["part"]: _text_of(e) for holder in holders if holder for e in _texts_in(holder)}
        parts, was_clicked = list(texts), False
        starts = list(itertools.accumulate((len(e) + 1 for e in texts.values()), initial=0))

        def place(offset: int) -> _Place:
            index = bisect_right(starts, offset) - 1
            return parts[index], offset - starts[index]

        async def select(start: int, end: int) -> bool | Hashable:
            nonlocal was_clicked
            if not (was_clicked or await self._take_keyboard(node)):
                was_clicked = True
                await self._edit(f"{self._APP}_edits.show", part=place(start)[0])
                return self._key(place(start)[0])
            done = await self._edit(f"{self._APP}_edits.select", start=place(start), end=place(end))
            return self._key(place(start)[0]) if done is None else bool(done)

        # Parts that a search picked are no neighbours, so no phrase may run from one to the next.
        between = "\0" if numbers and len(numbers) > 1 else "\n"
        return Selectable(between.join(texts.values()), select)

    def aims_itself(self, node: Node) -> bool:
        return _is_part(node)

    async def focus(self, node: Node) -> bool:
        return await (self._go_to(node, True) if _is_part(node) else super().focus(node))

    async def press(self, node: Node, can_point: bool) -> bool:
        return await (
            self._go_to(node, False) if _is_part(node) else super().press(node, can_point)
        )

    async def point_in(self, node: Node) -> Point | None:
        view = node.handle.rect if _is_part(node) and not node.bounds else None
        if not (
            view and (at := await self._edit(f"{self._APP}_edits.point_in", part=node.handle.part))
        ):
            return None
        point = _on_screen(node.handle, *at, 1, 1)
        shown = self._window.bounds if node.role == "slide" else view
        return point.centre if shown.holds(point.centre) else None

    async def set_text(self, node: Node, text: str) -> bool:
        if not _is_part(node):
            return await super().set_text(node, text)
        return bool(await self._edit(f"{self._APP}_edits.fill", part=node.handle.part, text=text))

    async def tooltip(self, node: Node) -> str:
        return "" if _is_part(node) else await super().tooltip(node)

    async def scroll_into_view(self, handle: Handle, edge: str | None = None) -> bool:
        if handle.part is None:
            return await super().scroll_into_view(handle, edge)
        await self._edit(f"{self._APP}_edits.show", part=handle.part)
        return True

    def _graft(self, node: Node, scope: ReadScope) -> Awaitable[None] | None:
        return asyncio.sleep(0) if self._is_grafted and self._is_view(node) else None

    def _is_view(self, node: Node) -> bool:
        return bool(node.handle and node.handle.role == self._VIEW_ROLE)

    async def _whole(self, is_whole: bool) -> _Item:
        arguments = {"details": self.with_details, "is_whole": is_whole}
        found: _Item = await self._ask(f"{self._APP}.read", **arguments)
        return found

    async def _part(self, part: Hashable) -> Any:
        return await self._ask(f"{self._APP}.read_part", part=part, details=self.with_details)

    async def _parts_with(self, phrase: str) -> list[int] | None:
        """All that may hold it, where they can be found without reading everything."""
        return None

    async def _edited_aside(self, window: Node, view: Node, found: _Item) -> list[Node]:
        """A field in the view that has the caret, and is no part of the document's text."""
        return []

    async def _go_to(self, node: Node, with_caret: bool) -> bool:
        arguments = {"part": node.handle.part, "with_caret": with_caret}
        has_keyboard = await self._take_keyboard(node)
        return bool(await self._edit(f"{self._APP}_edits.go_to", **arguments)) and has_keyboard

    async def _take_keyboard(self, node: Node) -> bool:
        return await super().focus(node) or self._has_keyboard

    def _fill_in(self, document: Node, found: _Item, scope: ReadScope) -> None:
        # Each of Impress's views has an object of its own.
        document.key, document.states = self._key(0), {"editable"}
        document.children = [self._node(e, document.handle, scope) for e in found["children"]]
        document.note, document.unread = _words(found["note"]), found.get("unread", "")
        document.details = _words(found["details"]) if found.get("details") else None
        document.hidden = set(found.get("hidden", ())) or None
        parts = list(document.walk())
        if not any("focused" in each.states for each in parts):
            document.states.add("focused")
        for each in parts:
            each.states -= set() if self._has_keyboard else {"focused"}
            # They all move as the view does, which is all that a scroll is measured by.
            each.top_left = tuple(found["origin"]) if "origin" in found else None

    def _node(self, item: _Item, view: Handle, scope: ReadScope) -> Node:
        node = Node(self._key(item["part"]), item["role"], item["name"], item.get("value"))
        node.handle = view._replace(part=item["part"])
        node.states, node.cells = set(item["states"]), item.get("cells")
        node.note, node.selection = _words(item["note"]), _words(item.get("selection") or ())
        node.details = None if item.get("details") is None else _words(item["details"])
        node.children = [self._node(each, view, scope) for each in item["children"]]
        node.hidden = set(item.get("hidden", ())) or None
        if label := item.get("label"):
            node.hint = f"{label} {node.name}"
        if "extent" in item:
            node.extent = Extent("items", *item["extent"])
        if item.get("box") and view.rect:
            node.bounds = _on_screen(view, *item["box"]).overlap(view.rect)
        if len(text := node.name) > LONGEST_LINE:
            node.name, node.length = "", len(text)
            node.value = text[: LONGEST_LINE if scope is ReadScope.VIEW else 0]
            node.extent = Extent("characters", 0, len(node.value), len(text))
        return node

    def _key(self, part: int) -> Hashable:
        return self._frame.key, part


class WriterElements(ProseElements):
    _APP, _VIEW_ROLE = "writer", Role.TEXT_DOCUMENT
    _is_in_comment = False

    async def _parts_with(self, phrase: str) -> list[int] | None:
        parts: list[int] | None = await self._ask("writer_edits.parts_with", phrase=phrase)
        return parts

    async def selectable(self, node: Node, phrase: str) -> Selectable | None:
        """A comment's editor leaves its text to its paragraphs, which each select their own."""
        if not (node.role == "entry" and node.parent and self._is_view(node.parent)):
            return await super().selectable(node, phrase)
        lines = await _lines_of(node.handle.ref)
        holding = [ref for ref, text in lines.items() if find_phrase(text, phrase)]
        if len(holding) != 1:
            return Selectable("\n".join(lines.values()), lambda *_: asyncio.sleep(0, False))
        line = replace(node, handle=node.handle._replace(ref=holding[0]))
        return await super().selectable(line, phrase)

    async def point_in(self, node: Node) -> Point | None:
        if not (_is_part(node) and node.role in _OBJECTS and node.name and node.handle.rect):
            return await super().point_in(node)
        await self.scroll_into_view(node.handle)
        for ref, _, name in await _shown_in(node.handle.ref):
            if name == node.name:
                box = rect_from(await ref.ask(calls.EXTENTS), node.handle.transform)
                part = box and box.overlap(node.handle.rect)
                return part and part.centre
        return None

    async def _take_keyboard(self, node: Node) -> bool:
        """A comment keeps it until the text is clicked."""
        return not self._is_in_comment and await super()._take_keyboard(node)

    async def _edited_aside(self, window: Node, view: Node, found: _Item) -> list[Node]:
        """The model learns of a comment's text only when the caret leaves it."""
        entries: list[Node] = []
        if any(each["role"] == "comment" for each in _walk(found)):
            refs = [e for e, role, _ in await _shown_in(view.handle.ref) if role == Role.COMMENT]
            edited = await asyncio.gather(*(_entry_if_edited(ref, view.handle) for ref in refs))
            entries += filter(None, edited)
        # After a dialog it has the keys without saying so, and a second one in a place is unlisted.
        self._is_in_comment = bool(entries) or found["is_in_comment"]
        if self._is_in_comment:
            unseen = ("caret in a comment, whose new text may show only after escape",)
            found["note"] += [] if entries else [unseen]
            for each in window.walk():  # A comment gives that for a button that is off.
                each.states -= {"mixed"} if each.role in ("toggle", "button") else set()
        return entries


class ImpressElements(ProseElements):
    _APP, _VIEW_ROLE = "impress", Role.PRESENTATION

    async def scroll(self, area: Node, direction: Direction, views: float) -> float | None:
        """A slide is a view."""
        steps = {Direction.DOWN: 1, Direction.UP: -1}
        if direction not in steps or not (area.role == "document" or _is_part(area)):
            return None
        return float(await self._edit("impress_edits.turn", slides=steps[direction]))

    async def move_to(self, item: Handle, other: Handle) -> bool:
        await self._edit("impress_edits.move", part=item.part, to=other.part)
        return True

    def _is_status_stale(self, window: Node, view: _Item) -> bool:
        if not view.get("slide"):
            return False
        number, count = map(str, view["slide"])
        texts = (re.findall(r"\d+", each.name) for each in window.walk() if each.role == "text")
        pairs = [sorted(each) for each in texts if len(each) == 2 and count in each]
        return bool(pairs) and sorted((number, count)) not in pairs


async def _shown_in(view: Ref) -> list[tuple[Ref, int, str]]:
    """What AT-SPI has in the view, each with its role and name."""

    async def branch(ref: Ref) -> list[tuple[Ref, int, str]]:
        role, name, count = await ref.ask_all(calls.ROLE, calls.NAME, calls.CHILD_COUNT)
        return [
            (ref, role, name),
            *(await _shown_in(ref) if count and role != Role.COMMENT else ()),
        ]

    children = [view.at(path) for _, path in await view.ask(calls.CHILDREN) or ()]
    return list(itertools.chain(*await asyncio.gather(*map(branch, children))))


async def _entry_if_edited(comment: Ref, view: Handle) -> Node | None:
    editor: Ref | None = comment
    for _ in range(_DEPTH_OF_A_COMMENT):
        if not (editor and (editor := await editor.follow(calls.child_at(0)))):
            break
        bits = state_bits(await editor.ask(calls.STATE))
        if bits & State.EDITABLE and bits & State.FOCUSED:
            text = "\n".join((await _lines_of(editor)).values())
            entry = Node(
                comment.key, "entry", "Comment", text, {"focused", "editable", "multiline"}
            )
            entry.length, entry.handle = len(text), view._replace(ref=editor, role=Role.ENTRY)
            # It is one of GTK's widgets, which need no shift.
            unshifted = Transform(scale=view.transform.scale)
            entry.bounds = rect_from(await editor.ask(calls.EXTENTS), unshifted)
            entry.handle = entry.handle._replace(transform=unshifted, rect=entry.bounds)
            return entry
    return None


async def _lines_of(editor: Ref) -> dict[Ref, str]:
    lines = [editor.at(path) for _, path in await editor.ask(calls.CHILDREN) or ()]
    return dict(zip(lines, await asyncio.gather(*map(hypertext.flatten, lines)), strict=True))


def _is_part(node: Node) -> bool:
    return node.handle is not None and node.handle.part is not None


def _on_screen(view: Handle, *box: int) -> Rect:
    assert view.rect
    return Rect(*(round(each * view.transform.scale) for each in box)).moved(*view.rect[:2])


def _words(phrases: Any) -> str:
    return ", ".join(
        words.format(*(brief(text, _LONGEST_QUOTED) for text in texts)) for words, *texts in phrases
    )


def _text_of(item: _Item) -> str:
    return str(item["value"] if item["role"] == "cell" else item["name"])


def _texts_in(holder: _Item) -> Iterator[_Item]:
    """A shape goes by its name, and its paragraphs have the text."""
    items = (each for each in _walk(holder) if "prose" in each["states"])
    return (each for each in items if each["role"] not in ("shape", "textbox"))


def _walk(item: _Item) -> Iterator[_Item]:
    yield from [item] if "part" in item else []
    for child in item["children"]:
        yield from _walk(child)
