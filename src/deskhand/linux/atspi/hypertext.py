"""The text of a page's or a document's parts, in which U+FFFC stands for each embedded child."""

import asyncio
import itertools

from deskhand.linux.atspi import values
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.values import EMBEDDED
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.tree.node import Node

_BULLETS = "•◦▪■ "
_FEW_RUNS = 8
_LONG_TEXT = 8000


async def own_text(node: Node, length: int, child_count: int, in_view_only: bool) -> str:
    """A very long plain text goes into the node instead, as a value with an extent."""
    if length > _LONG_TEXT and child_count <= 1:
        await values.load_text(node, in_view_only)
        node.role = "text" if node.role == "group" else node.role
        return ""
    if not length or (length == child_count and length > _LONG_TEXT // 100):
        return ""
    return await values.read_text(node.handle.ref, 0, length)


def weave(node: Node, text: str, children: dict[int, Node]) -> list[Node]:
    """The children that were read, with the text between them as nodes too."""
    if node.role == "item":
        node.name = "" if node.name.startswith(tuple(_BULLETS)) else node.name
    if not text or (EMBEDDED in text and node.handle.ref.peer.toolkit.has_text_leaves):
        return _joined(list(children.values()))
    woven = []
    runs = text.split(EMBEDDED)
    for index, run in enumerate(runs):
        if len(runs) <= _FEW_RUNS or not node.hidden or index in children or index - 1 in children:
            woven.append(Node((node.key, index), "text", run, handle=node.handle))
        if index in children:
            woven.append(children[index])
    woven.extend(child for index, child in children.items() if index >= len(runs))
    if len(woven) == 1 and woven[0].role == "text":
        woven[0].bounds = woven[0].bounds or node.bounds
    return _joined(woven)


async def flatten(ref: Ref, nested: bool = False) -> str:
    """All the text of a rich editor, a paragraph to a line."""
    length, children, role = await ref.ask_all(calls.LENGTH, calls.CHILDREN, calls.ROLE)
    text = await values.read_text(ref, 0, length) if length else ""
    if EMBEDDED in text:
        refs = [ref.at(path) for _, path in children or ()]
        roles = await ref.peer.ask_each([(each.path, calls.ROLE) for each in refs])
        has_text_leaves = ref.peer.toolkit.has_text_leaves
        embedded = [
            r
            for r, kind in zip(refs, roles, strict=True)
            if kind != Role.STATIC or not has_text_leaves
        ]
        parts = await asyncio.gather(*(flatten(each, nested=True) for each in embedded))
        pairs = itertools.zip_longest(text.split(EMBEDDED), parts, fillvalue="")
        text = "".join(run + part for run, part in pairs)
    if not nested:
        return text.removesuffix("\n")
    return text if role in (Role.LINK, Role.STATIC, Role.IMAGE) else text.removesuffix("\n") + "\n"


def _joined(nodes: list[Node]) -> list[Node]:
    """Bold and plain words of one sentence become one text."""
    joined: list[Node] = []
    for is_text, group in itertools.groupby(nodes, lambda n: n.role == "text" and not n.extent):
        run = list(group)
        if is_text:
            run[0].name = "".join(node.name for node in run).strip().lstrip(_BULLETS)
        joined.extend(run[:1] if is_text and run[0].name else [] if is_text else run)
    return joined
