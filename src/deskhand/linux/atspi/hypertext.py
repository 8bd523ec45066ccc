"""The text of a page's or a document's parts, in which U+FFFC stands for each embedded child."""

import asyncio
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.linux.atspi import values
from deskhand.linux.atspi.bus import Ref
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi.values import EMBEDDED
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.atspi_protocol.extents import rect_from
from deskhand.linux.atspi_protocol.roles import Role
from deskhand.text import brief, quote
from deskhand.tree.node import Node, Side
from deskhand.tree.sentences import sentence_of

_BULLETS = "•◦▪■ "
_FEW_RUNS = 8
_MOST_QUOTED = 80
_LONG_TEXT = 8000
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LAST_OF_ONE_UNIT = 0xFFFF
_MARKUP = (Role.STATIC, Role.SUBSCRIPT, Role.SUPERSCRIPT, Role.INSERTION, Role.MARK)
# Boxes are rounded outwards, so those of one word's halves can be this far from meeting.
_SLACK = 2

_Flow = list[Node | None]
"""Runs of text with their spaces, and what stands among them. None ends a line."""


class TextRun(NamedTuple):
    """A stretch of one object's own text, or a break between two blocks."""

    text: str
    ref: Ref | None = None
    offsets: Sequence[int] = ()
    """Where each character starts in that object, and where the last ends."""


async def own_text(node: Node, length: int, child_count: int, in_view_only: bool) -> str:
    """A very long plain text goes into the node instead, as a value with an extent."""
    # Chromium cuts a text file into leaves of 64 KB.
    leaves = child_count if node.handle.ref.peer.toolkit.has_text_leaves else 1
    if length > _LONG_TEXT * max(leaves, 1) and child_count <= max(leaves, 1):
        await values.load_text(node, in_view_only)
        node.role = "text" if node.role == "group" else node.role
        return ""
    if not length or (length == child_count and length > _LONG_TEXT // 100):
        return ""
    return await values.read_text(node.handle.ref, 0, length)


def needs_children(node: Node, text: str, child_count: int) -> bool:
    """Where leaves are run together in the text, only their places tell where words end."""
    has_few_leaves = node.handle.ref.peer.toolkit.has_text_leaves and 1 < child_count <= _FEW_RUNS
    return bool(child_count) and (not text or EMBEDDED in text or has_few_leaves)


class Weaver:
    """Makes the sentences of one read."""

    def __init__(self) -> None:
        self._flows: dict[Node, _Flow] = {}

    async def weave(self, node: Node, text: str, children: dict[int, Node]) -> list[Node]:
        """The children that were read, with the text between them as nodes too."""
        if node.role == "item" and _starts_with_marker(node.name, text):
            node.name = ""
        has_leaves = node.handle.ref.peer.toolkit.has_text_leaves and (children or node.hidden)
        flow = _of_leaves(children) if has_leaves or not text else _of_runs(node, text, children)
        self._flows[node] = flow = await self._with_markup_dissolved(node, flow)
        if node.role == "item" and flow and (first := flow[0]) and first.role == "text":
            first.name = first.name.lstrip(_BULLETS)
        lines = (filter(None, line) for _, line in itertools.groupby(flow, bool))
        return [each for line in lines for each in sentence_of(list(line))]

    async def _with_markup_dissolved(self, node: Node, flow: _Flow) -> _Flow:
        parts = [each for each in flow if each and each.role != "text"]
        has_text = any(e and (e.role == "text" or e.handle.role in _MARKUP) for e in flow)
        unsure = [each for each in parts if has_text and each.role in ("group", "link", "icon")]
        inline = set(await _inline_among(unsure)) if unsure else set()
        found: _Flow = []
        for part in flow:
            if not part or part.role == "text" or part.role == "image":
                found.append(part)
            elif part not in inline:
                found += [None, part, None]
            elif part.role != "group" or part.states or part.unread or _has_own_name(part):
                found.append(part)
            elif not part.children and node.actionable:
                found.append(part)  # An icon, whose markup may be all that names the control.
            else:
                found += self._flows.get(part, ())
                if part.handle.role == Role.SUPERSCRIPT:
                    _raise_digits(self._flows.get(part, []))
                node.hidden = (node.hidden or set()) | part.hidden if part.hidden else node.hidden
        return found


def _raise_digits(flow: _Flow) -> None:
    """Or 10³ would read as 103."""
    for run in flow:
        if run and run.role == "text" and run.name.isdigit():
            run.name = run.name.translate(_RAISED)


async def flatten(ref: Ref) -> str:
    """All the text of a rich editor, a paragraph to a line."""
    return _text_of(await runs_in(ref))


async def load_letter(body: Node, in_view_only: bool) -> None:
    """Its text, and its paragraphs if all of the text is in them."""
    handle: Handle = body.handle
    runs, children = await runs_in(handle.ref), await handle.ref.ask(calls.CHILDREN) or ()
    body.value = _text_of(runs)
    body.length = len(body.value)
    body.states |= {"letter", "multiline"}
    has_caret = "focused" in body.states
    body.selection = await _marks(runs, body.value) if has_caret else ""
    if not body.value.strip() or any(run.ref == handle.ref and run.text.strip() for run in runs):
        return
    refs = [handle.ref.at(path) for _, path in children]
    places = await handle.ref.peer.ask_each([(ref.path, calls.EXTENTS) for ref in refs])
    for ref, extents in zip(refs, places, strict=True):
        if not (rect := rect_from(extents, handle.transform)):
            continue
        bounds = body.bounds and rect.overlap(body.bounds)
        if in_view_only and rect.area and not bounds:
            side: Side = "below" if body.children else "above"
            body.hidden = {side, *(body.hidden or ())}
            continue
        runs = await runs_in(ref)
        paragraph = Node(ref.key, "paragraph", _text_of(runs), states={"editable", "prose"})
        paragraph.handle = handle._replace(ref=ref, role=Role.PARAGRAPH, parent=handle, rect=rect)
        paragraph.bounds, paragraph.top_left = bounds, rect[:2]
        paragraph.selection = await _marks(runs, paragraph.name) if has_caret else ""
        body.children.append(paragraph)


def _text_of(runs: list[TextRun]) -> str:
    return "".join(run.text for run in runs).removesuffix("\n")


async def _marks(runs: list[TextRun], text: str) -> str:
    """What is selected in them, or else where the caret is."""
    selected, passed, before_caret = "", "", None
    refs = list(dict.fromkeys(run.ref for run in runs if run.ref))
    asked = (ref.ask_all(calls.CARET, calls.SELECTED_TEXT) for ref in refs)
    answers = dict(zip(refs, await asyncio.gather(*asked), strict=True))
    for run in runs:
        if run.ref:
            caret, ends = answers[run.ref]
            span = range(*sorted(ends or (0, 0)))
            selected += "".join(
                c for c, at in zip(run.text, run.offsets, strict=False) if at in span
            )
            if caret in run.offsets:
                before_caret = passed + run.text[: run.offsets.index(caret)]
        passed += run.text
    if selected.strip("\n"):
        is_all = selected.strip("\n") == text.strip("\n")
        return "all selected" if is_all else f"{brief(selected, _MOST_QUOTED)} selected"
    if before_caret is None:
        return ""
    if len(before_caret) >= len(text) or not before_caret:
        return "caret at its end" if before_caret else "caret at its start"
    last_words = " ".join(before_caret[-_MOST_QUOTED:].split(" ")[-3:])
    return f"caret after {quote(last_words)}"


async def runs_in(ref: Ref) -> list[TextRun]:
    return (await _flatten(ref))[0]


async def _flatten(ref: Ref) -> tuple[list[TextRun], bool]:
    """Also whether it stands within a line."""
    length, children, role, attributes = await ref.ask_all(
        calls.LENGTH, calls.CHILDREN, calls.ROLE, calls.ATTRIBUTES
    )
    is_inline = _is_inline(role, attributes)
    own = _own_runs(ref, (await ref.ask(calls.text(0, length)) or "") if length else "", length)
    if len(own) == 1:
        return [run for run in own if run.text], is_inline
    refs = [ref.at(path) for _, path in children or ()]
    if ref.peer.toolkit.has_text_leaves:
        facts = await asyncio.gather(*(e.ask_all(calls.ROLE, calls.CHILD_COUNT) for e in refs))
        refs = [e for e, fact in zip(refs, facts, strict=True) if fact != [Role.STATIC, 0]]
    parts = await asyncio.gather(*map(_flatten, refs))
    whole = [run for run in own[:1] if run.text]
    for (part, is_in_line), after in zip(parts, own[1:], strict=False):
        if not is_in_line:
            whole += [TextRun("\n")] if whole and not whole[-1].text.endswith("\n") else []
            part += [] if part and part[-1].text.endswith("\n") else [TextRun("\n")]
        whole += [*part, after] if after.text else part
    return whole + [run for run in own[len(parts) + 1 :] if run.text], is_inline


def _own_runs(ref: Ref, text: str, length: int) -> list[TextRun]:
    """Those before, between and after its embedded children. Some toolkits count UTF-16 units."""
    clean = ref.peer.toolkit.clean_text
    runs, at = [], 0
    for piece in text.split(EMBEDDED):
        offsets: Sequence[int] = range(at, at + len(piece) + 1)
        if length != len(text) or clean(piece) != piece:
            widths = (1 + (ord(each) > _LAST_OF_ONE_UNIT) for each in clean(piece))
            offsets = list(itertools.accumulate(widths, initial=at))
        runs.append(TextRun(clean(piece), ref, offsets))
        at = offsets[-1] + 1
    return runs


def _is_inline(role: int, attributes: dict[str, str] | None) -> bool:
    if display := (attributes or {}).get("display"):
        return display.startswith(("inline", "contents"))
    return role in (*_MARKUP, Role.LINK, Role.IMAGE)


async def _inline_among(nodes: list[Node]) -> list[Node]:
    peer = nodes[0].handle.ref.peer
    answers = await peer.ask_each([(node.handle.ref.path, calls.ATTRIBUTES) for node in nodes])
    pairs = zip(nodes, answers, strict=True)
    return [node for node, attributes in pairs if _is_inline(node.handle.role, attributes)]


def _has_own_name(node: Node) -> bool:
    return bool(node.name) and node.handle.role not in _MARKUP


def _starts_with_marker(name: str, text: str) -> bool:
    """Firefox names an item by all that it holds, after its bullet or number."""
    marker = text.partition(" ")[0]
    return name.startswith(tuple(_BULLETS)) or (marker.endswith(".") and name.startswith(marker))


def _of_runs(node: Node, text: str, children: dict[int, Node]) -> _Flow:
    flow: _Flow = []
    runs = text.split(EMBEDDED)
    for index, run in enumerate(runs):
        is_near_view = index in children or index - 1 in children
        if run and (len(runs) <= _FEW_RUNS or not node.hidden or is_near_view):
            flow.append(Node((node.key, index), "text", run, handle=node.handle))
        if index in children or index < len(runs) - 1:
            # The words on both sides of a part that was left out are no sentence.
            flow.append(children.get(index))
    flow.extend(child for index, child in children.items() if index >= len(runs))
    if len(flow) == 1 and flow[0] and flow[0].role == "text":
        flow[0].bounds = flow[0].bounds or node.bounds
    return flow


def _of_leaves(children: dict[int, Node]) -> _Flow:
    flow: _Flow = []
    for index, child in children.items():
        before = children.get(index - 1)
        if flow and not before:
            flow.append(None)
        elif before and before.role == child.role == "text":
            flow += _between(before, child)
        flow.append(child)
    return flow


def _between(one: Node, other: Node) -> _Flow:
    """Chromium leaves plain boxes out of its tree, and with them the breaks between their texts."""
    a, b, joint = one.handle.rect, other.handle.rect, one.name[-1:] + other.name[:1]
    if not (a and b) or any(map(str.isspace, joint)):
        return []
    if b.y >= a.bottom - _SLACK or b.bottom <= a.y + _SLACK:
        return [None]
    is_on_one_line = b.height < a.height * 1.5 and b.y < a.y + b.height // 2
    is_apart = min(abs(a.right - b.x), abs(b.right - a.x)) > _SLACK
    space = Node((one.key, "space"), "text", " ", handle=one.handle)
    return [space] if is_on_one_line and is_apart and joint.isalnum() else []
