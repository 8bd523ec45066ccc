"""What a control holds: its text, its number or its choice, and what labels it."""

import re
from weakref import WeakKeyDictionary

from deskhand.linux.atspi.bus import Peer, Ref
from deskhand.linux.atspi.handles import Handle
from deskhand.linux.atspi_protocol import calls
from deskhand.linux.locales import AppLocale
from deskhand.tree.geometry import Point
from deskhand.tree.node import Extent, Node

EMBEDDED = "\ufffc"
"""Stands in a text for one of its children."""

SHORT_TEXT = 2000
_MOST_IN_VIEW = 4000

_GROUP = "[.\xa0\u202f ]"
_WITH_A_COMMA = re.compile(
    rf"(?P<before>[^\d.,]*)(?P<whole>\d+|[1-9]\d{{0,2}}(?:{_GROUP}\d{{3}})+)(?:,(?P<part>\d+))?"
    r"(?P<after>(?![.,])\D*)"
)
_WITH_A_POINT = re.compile(r"\d+\.\d+")
_FONT_SIZE = re.compile(r"\d+(,\d+)? pt")

_locales: WeakKeyDictionary[Peer, AppLocale] = WeakKeyDictionary()


async def read_text(ref: Ref, start: int, end: int) -> str:
    text: str = await ref.ask(calls.text(start, end)) or ""
    if not text and ref.peer.toolkit.drops_astral_texts:
        units = await ref.ask_all(*map(calls.character_at, range(start, end)))
        encoded = "".join(map(chr, filter(None, units))).encode("utf-16-le", "surrogatepass")
        text = encoded.decode("utf-16-le", "replace")
    return ref.peer.toolkit.clean_text(text)


async def load_text(node: Node, in_view_only: bool) -> None:
    """A short text whole. Of a long one the part in view, or else only its extent."""
    ref = node.handle.ref
    length = await ref.ask(calls.LENGTH)
    node.length = length or 0
    if length is None and node.role == "entry" and not node.handle.in_page:
        node.note = "its text is not in the tree"
        node.states.add("textless")
    if node.length and node.role == "entry" and await _hides_its_text(node):
        node.role = "password"
    if node.role == "password":
        node.states.update(["filled"] if node.length else [])
    elif node.length <= SHORT_TEXT:
        node.value = await read_text(ref, 0, node.length) if node.length else ""
        await _give_a_point(node)
    else:
        start, end = await _span_in_view(node) if in_view_only else (0, 0)
        node.value = await read_text(ref, start, end) if end else ""
        node.extent = (
            None if end - start == node.length else Extent("characters", start, end, node.length)
        )


async def load_number(node: Node) -> None:
    number, low, high = await node.handle.ref.ask_all(calls.NUMBER, calls.MINIMUM, calls.MAXIMUM)
    if number is not None:
        node.value = f"{number:.10g}"
        if not any(character.isalpha() for character in node.hint):
            node.hint = ""  # GTK describes a slider by its number.
        if low is not None and high is not None and low < high:
            node.note, node.limits = f"{low:.10g} to {high:.10g}", (low, high)
    if node.role == "spinbox" and not node.limits and node.handle.ref.peer.toolkit.spins_dates:
        await load_text(node, in_view_only=False)
        node.role = "spinbox" if (node.value or "").isdecimal() else "date"


async def load_choice(node: Node) -> None:
    ref = node.handle.ref
    source = ref.peer.toolkit.combo_choice
    if source == "name":
        node.value, node.name = node.name, ""
    elif source != "children":
        has_list = source == "list's selection"
        holder = await ref.follow(calls.child_at(0)) if has_list else ref
        if shown := holder and await ref.peer.toolkit.shown_choice(holder):
            node.value = shown
        elif chosen := holder and await holder.follow(calls.SELECTED_CHILD):
            node.value = await chosen.ask(calls.NAME)
        elif has_list:
            await load_text(node, in_view_only=True)
            node.value = (node.value or "").replace(EMBEDDED, "")
            if holder and not (node.value or node.handle.in_page):
                node.value = await holder.ask(calls.NAME)  # Its choice lies in a submenu.
        if node.name == node.value:
            node.name = ""


async def load_label(node: Node) -> None:
    relations, description, attributes = await node.handle.ref.ask_all(
        calls.RELATIONS, calls.DESCRIPTION, calls.ATTRIBUTES
    )
    for kind, targets in relations or ():
        if kind == calls.LABELLED_BY and targets:
            node.label_key = tuple(targets[0])
    attributes = attributes or {}
    if node.role == "entry" and attributes.get("tag") not in (None, "input", "textarea"):
        node.states.update(("rich", "multiline") if node.handle.in_page else ())
    if node.handle.ref.peer.toolkit.search_boxes_filter and "search" in attributes.values():
        node.states = node.states - {"required", "invalid"} | {"filters"}
    placeholder = attributes.get("placeholder-text") or attributes.get("placeholder")
    if node.role in ("menuitem", "menu") and isinstance(node.label_key, tuple):
        # In GTK 4.18 it has no name, and its label is not in the tree.
        description = await read_text(node.handle.ref.at(node.label_key[1]), 0, -1) or description
    node.hint = " ".join((placeholder or description or "").split())


async def _hides_its_text(node: Node) -> bool:
    ref = node.handle.ref
    if not ref.peer.toolkit.reveals_hidden_text or "multiline" in node.states:
        return False
    drawn, first = await ref.ask_all(calls.FIRST_LINE_AS_DRAWN, calls.text(0, 1))
    return bool(drawn) and len(set(drawn[0])) <= 1 and drawn[0][:1] != first


async def _span_in_view(node: Node) -> tuple[int, int]:
    handle: Handle = node.handle
    first = last = None
    box, toolkit = node.bounds, handle.ref.peer.toolkit
    is_too_long = node.length > toolkit.longest_text_hit_tested
    if box and handle.in_page and handle.rect and node.role == "group":
        # A page's text is as tall as its lines, so the share in view is near enough.
        a_pixel = node.length / handle.rect.height
        first = int((box.y - handle.rect.y) * a_pixel)
        return first, min(int((box.bottom - handle.rect.y) * a_pixel), first + 2 * _MOST_IN_VIEW)
    if box and not is_too_long:
        corners = Point(box.x + 2, box.y + 2), Point(box.right - 3, box.bottom - 3)
        first, last = await handle.ref.ask_all(
            *map(calls.offset_at, map(handle.transform.back, corners))
        )
    if first is None or last is None or not 0 <= first < last:
        caret = max(await handle.ref.ask(calls.CARET) or 0, 0)
        first = max(min(caret - SHORT_TEXT // 2, node.length - SHORT_TEXT), 0)
        last = first + SHORT_TEXT
    return first, min(last, first + _MOST_IN_VIEW, node.length)


async def _give_a_point(node: Node) -> None:
    """A number field's 1.234,50 becomes 1234.50. It is marked if typing there needs a comma."""
    handle: Handle = node.handle
    text = node.value or ""
    has_sizes = handle.ref.peer.toolkit.entries_hold_font_sizes and node.role == "entry"
    if not (node.role == "spinbox" or (has_sizes and _FONT_SIZE.fullmatch(text))):
        return
    # A page has a locale of its own, and its number fields take a point in any.
    has_comma = not handle.in_page and (await _locale(handle.ref.peer)).has_decimal_comma
    number, pointed = _WITH_A_COMMA.fullmatch(text), _WITH_A_POINT.search(text)
    if number and not (number["part"] or pointed):
        number = None
    if number or (has_comma and pointed):
        # The control's own number tells whether 1,234 is more than a thousand.
        value = await handle.ref.ask(calls.NUMBER) if node.role == "spinbox" else None
        if pointed and "," not in text and _is_rounded(value, pointed[0]):
            return  # An app may keep to a point, whatever its locale.
        if number:
            digits = re.sub(r"\D", "", number["whole"])
            digits += f".{number['part']}" if number["part"] else ""
            # Some show a share as a percentage, and a text that is being typed is no number yet.
            if _is_rounded(value, digits) or (has_comma and (number["part"] or value is None)):
                node.value = number["before"] + digits + number["after"]
                has_comma = not handle.in_page
    node.states.update(["decimal comma"] if has_comma else [])


def _is_rounded(value: float | None, digits: str) -> bool:
    tolerance = 0.51 * 10 ** -len(digits.partition(".")[2])
    return value is not None and bool(abs(abs(value) - float(digits)) <= tolerance)


async def _locale(peer: Peer) -> AppLocale:
    if peer not in _locales:
        _locales[peer] = AppLocale.of((await peer.bus.members()).get(peer.name, 0))
    return _locales[peer]
