"""Reads a page and its frames, and turns the script's records into nodes."""

import asyncio
from collections.abc import Hashable
from typing import Any, NamedTuple

from deskhand.backend.types import ReadScope
from deskhand.errors import InternalError
from deskhand.linux.devtools.frame import PageFrame, PageHandle
from deskhand.linux.devtools.pipe import Message, Refused
from deskhand.linux.devtools.tab import Tab
from deskhand.tree import icons
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.node import Extent, Node
from deskhand.tree.sentences import sentence_of

_SCOPES = {ReadScope.VIEW: "view", ReadScope.ALL: "all", ReadScope.ALL_AND_MENUS: "menus"}
_DEEPEST_SHADOW = 20
_FRAME_SECONDS = {"view": 1.5, "all": 10, "menus": 10}


class Placement(NamedTuple):
    """Where a document's corner is, and the size of its pixels there."""

    x: float = 0
    y: float = 0
    scale: float = 1

    @classmethod
    def of_page(cls, window: Rect, facts: Message) -> "Placement":
        """A page fills its window from the bottom left corner."""
        return cls(window.x, window.bottom - facts["height"] * facts["scale"], facts["scale"])

    def of_frame(self, box: Message) -> "Placement":
        x, y = self.outwards(box["left"], box["top"])
        return Placement(x, y, self.scale * box["scale"])

    def outwards(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x * self.scale, self.y + y * self.scale

    def inwards(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) / self.scale, (y - self.y) / self.scale

    def point(self, x: float, y: float) -> Point:
        return Point(round(self.x + x * self.scale), round(self.y + y * self.scale))

    def rect(self, box: list[float]) -> Rect:
        (x, y), (right, bottom) = self.point(*box[:2]), self.point(*box[2:])
        return Rect(x, y, right - x, bottom - y)


async def placement_of(
    frame: PageFrame, page: Placement
) -> tuple[Placement, list[float] | None] | None:
    """With the part of the frame that shows. None if it has gone."""
    if not frame.owner:
        return page, None
    outer, box = await asyncio.gather(
        placement_of(frame.owner.frame, page), frame.owner.ask("frameBox")
    )
    return (outer[0].of_frame(box), box["shows"]) if outer and box else None


class PageReader:
    """One read."""

    def __init__(self, tab: Tab, scope: ReadScope, may_fail: bool = False) -> None:
        """If it `may_fail`, it raises Refused where a second try could read a frame."""
        self._may_fail = may_fail
        self._frames: list[PageFrame] = []
        self._tab = tab
        self._scope = _SCOPES[scope]

    async def read_page(self, window: Rect) -> Node | None:
        if not (answer := await self._ask(self._tab.frame, None)):
            return None
        self._tab.note_facts({**answer, "record": None})
        page = await self._build(self._tab.frame, answer, Placement.of_page(window, answer))
        if self._scope == "view":
            self._tab.frames_in_view = self._frames
        return page

    async def read(
        self,
        frame: PageFrame,
        placement: Placement,
        shows: list[float] | None,
        root: PageHandle | None = None,
    ) -> Node | None:
        if not (answer := await self._ask(frame, shows, root)):
            return None
        self._tab.note_news(answer)
        return await self._build(frame, answer, placement)

    def recall(self, frame: PageFrame | None, placement: Placement) -> Node | None:
        """What was last in view, for a page that still shows but cannot be asked."""
        if not (frame and (answer := frame.last_view)):
            return None
        document = _Document(frame, answer["token"], placement)
        page = document.node(answer["record"])
        for node, box in document.frames:
            if inner := self.recall(frame.child(node.handle.number), placement.of_frame(box)):
                _put_into(node, inner)
        return page

    async def _ask(
        self, frame: PageFrame, shows: list[float] | None, root: PageHandle | None = None
    ) -> Message | None:
        number, token = (root.number, root.token) if root else (0, "")
        for _ in range(_DEEPEST_SHADOW):
            answer: Message = await frame.ask("read", self._scope, shows, number, token=token)
            if not (answer and answer["unknown"] and await frame.inspect(answer["unknown"])):
                break
            self._tab.note_news(answer)
        if not (answer and answer.get("record")):
            return None
        if self._scope == "view" and not root:
            frame.last_view = answer
        return answer

    async def _build(self, frame: PageFrame, answer: Message, placement: Placement) -> Node:
        document = _Document(frame, answer["token"], placement)
        node = document.node(answer["record"])
        await asyncio.gather(*(self._read_frame(*each, placement) for each in document.frames))
        return node

    async def _read_frame(self, node: Node, box: Message, placement: Placement) -> None:
        if not (frame := node.handle.frame.child(node.handle.number)):
            node.role = "image"  # An object that holds no document.
            return
        inner = None
        try:
            reading = self.read(frame, placement.of_frame(box), box["shows"])
            inner = await asyncio.wait_for(reading, _FRAME_SECONDS[self._scope])
        except (TimeoutError, InternalError):
            pass
        except Refused:
            # An element that was put back into its page holds another frame.
            await node.handle.ask("forget")
            if self._may_fail:
                raise
        if inner:
            self._frames.append(frame)
            _put_into(node, inner)
        else:
            node.name, node.unread = node.name or "Frame", "a frame that does not answer"


def _put_into(frame: Node, document: Node) -> None:
    frame.name, frame.unread = document.name or frame.name, document.unread
    frame.children, frame.hidden = document.children, document.hidden


class _Document:
    def __init__(self, frame: PageFrame, token: str, placement: Placement) -> None:
        self.frames: list[tuple[Node, Message]] = []
        self._frame = frame
        self._token = token
        self._placement = placement

    def node(self, record: Message, holder: PageHandle | None = None) -> Node:
        number, get = record["id"], record.get
        is_element = isinstance(number, int) and (record["role"] != "text" or "length" in record)
        handle = PageHandle(self._frame, self._token, number) if is_element else holder
        node = Node(
            self._key(number),
            record["role"],
            get("name") or "",
            get("value"),
            set(get("states", ())),
            hint=get("hint", ""),
            label_key=self._key(record["label"]) if "label" in record else None,
            note=get("note", ""),
            details=get("details"),
            selection=get("selection", ""),
            hidden=set(get("hidden", ())) or None,
            unread=get("unread", ""),
            length=get("length", 0),
            handle=handle,
        )
        if at := get("at"):
            node.top_left = self._placement.point(*at[:2])
        if box := get("box"):
            node.bounds = self._placement.rect(box)
        if extent := get("extent"):
            node.extent = Extent("characters", *extent)
        if node.role == "password" and node.length:
            node.states.add("filled")
        if "view" in record:
            self.frames.append((node, record["view"]))
        for child in get("children", ()):
            node.children += self._nodes(child, handle)
        if picture := get("picture"):
            node.name = icons.in_words(picture)
        if "markup" in record and icons.is_bare(node):
            icons.name(node, record["markup"])
        return node

    def _nodes(self, item: Any, holder: PageHandle | None) -> list[Node]:
        if isinstance(item, list):
            return sentence_of([node for each in item for node in self._nodes(each, holder)])
        return [self.node(item, holder)]

    def _key(self, number: int | str) -> Hashable:
        return self._token, number
