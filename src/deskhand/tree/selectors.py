"""An element as people would point it out: by role, name and context, never by ID or position."""

import itertools
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from deskhand.text import fold, fold_label
from deskhand.tree.items import Items
from deskhand.tree.naming import with_wrappers
from deskhand.tree.node import FIELDS, ROWS, Node
from deskhand.tree.outline import Line
from deskhand.tree.patterns import GAP, Values, fill, literal, match, plain
from deskhand.tree.sentences import is_sentence, runs_in

CELL = "cell"
"""The role of a spreadsheet's cells. The name is an address, or with `row` a column."""

_NO_FIT = math.inf
_SHORTCUT = re.compile(r" \((?:ctrl|strg|alt|shift)\+[^()]+\)$")
_CLAUSE_END = re.compile(r'[,.:;!?)"]+(?: |$)|(?:^| )[("]')


@dataclass(frozen=True)
class Description:
    """Every text is a pattern."""

    role: str
    """Empty for any."""

    name: str = ""
    value: str | None = None
    state: str = ""
    row: str = ""
    """A text of the row or item that it belongs to."""

    within: str = ""
    """The name of a group, list or dialog around it."""

    after: str = ""
    """The text or heading that comes last before it."""

    near: str = ""
    """A text of the row, item, group or dialog around it."""

    def __str__(self) -> str:
        name = self.name if self.role == CELL else f'"{self.name}"'
        value = "" if self.value is None else f' = "{self.value}"'
        state = self.state and f" [{self.state}]"
        return f"{self.role} {name if self.name else ''}".strip() + value + state

    def in_full(self) -> str:
        context = {"in the row of": self.row, "in": self.within or self.near, "after": self.after}
        return " ".join((str(self), *(f'{how} "{what}"' for how, what in context.items() if what)))


@dataclass(frozen=True)
class Spot:
    """An element, with its context."""

    node: Node
    element_id: str
    landmarks: tuple[str, ...]
    """The last text before it, the last heading, and the last name of any kind."""

    items: Items
    section: str = ""
    """The header of the last section before it that is folded open."""

    before: Node | None = None
    """What has that last name."""

    @property
    def roles(self) -> tuple[str, ...]:
        """An app's date editor is a spin box too."""
        is_editor = self.node.role == "date" and not self.node.in_document
        return ("date", "spinbox") if is_editor else (self.node.role,)

    @property
    def names(self) -> list[str]:
        """A row also goes by each of its cells, since the others hold sizes and dates."""
        node = self.node
        names = [node.name, *(node.texts() if node.role in ROWS else ())]
        if node.role in (*ROWS, "clickable", "cell") and any(
            e.actionable for e in node.walk() if e is not node
        ):
            # A routine may name it by its words without their links.
            runs = runs_in(node)
            names += [" ".join(runs), *(runs if node.role in ROWS else ())]
        return names + ([node.hint] if "prose" in node.states and node.hint else [])

    @property
    def row_names(self) -> list[str]:
        item = self.items.around(self.node)
        return [" | ".join(item.texts), *item.texts] if item and item.texts else []

    @property
    def row_as_shown(self) -> str:
        return self.items.shown_around(self.node)

    @property
    def holders(self) -> list[Node]:
        """Nearest first. A page's name is its title, which the window's checks are for."""
        others = {"window", "document", "text", *ROWS}
        return [each for each in self.node.ancestors() if each.name and each.role not in others]

    @property
    def surroundings(self) -> list[str]:
        """The texts of its row, and of the groups and the dialog around it."""
        texts = self.row_names
        if self.node.role == "table":  # It goes by its headings.
            texts += next((e.texts() for e in self.node.walk() if e.role == "row"), [])
        for each in self.node.ancestors():
            if each.role in ROWS or each.role == "dialog":
                texts += [each.name, *each.texts()]
        texts += [e.note for e in (self.node, *self.node.ancestors()) if e.role == "slide"]
        return [*filter(None, texts), *(each.name for each in self.holders)]


def spots_in(root: Node, lines: Iterable[Line]) -> list[Spot]:
    items, spots = Items(root), []
    text = heading = name = section = ""
    named: Node | None = None
    run_after: dict[Node, Node] = {}
    for line in lines:
        node = line.node
        spots.append(Spot(node, line.element_id, (text, heading, name), items, section, named))
        if node.role in ("button", "toggle", "tab") and node.states & {"expanded", "collapsed"}:
            section = node.name if "expanded" in node.states else ""
        # A sentence's links are told apart by the words just before each.
        passed = [node, run_after[node]] if node in run_after else [node]
        if is_sentence(node):
            pairs = itertools.pairwise([node, *node.children])
            run_after = {before: run for before, run in pairs if run.role == "text"}
            passed = [run_after[node]] if node in run_after else []
        for each in passed:
            if each.name:
                name, named = each.name, each
                text = name if each.role in ("text", "heading", "paragraph") else text
                heading = name if each.role == "heading" else heading
    return spots


def find_exactly(wanted: Description, spots: Iterable[Spot], values: Values) -> list[Spot]:
    """For acting. The name must be the same, so a star in it is only a star."""
    name = plain(fill(wanted.name, values))
    return [
        spot
        for spot in spots
        if wanted.role in spot.roles and name in map(plain, spot.names)
        if _is_in_context(wanted, spot, values)
    ]


def find_nearest(
    wanted: Description,
    spots: Iterable[Spot],
    outer: Iterable[str] = (),
    rank: Callable[[Spot], tuple[bool, ...]] = lambda _: (),
) -> list[Spot]:
    """For one who has not seen the names: those that fit best, of the lowest rank.

    `outer` are texts that are around every spot, such as its window's title.
    """
    near_to_all = _nearness(wanted.near, list(outer)) if wanted.near else 0
    scored: list[tuple[tuple[float, ...], Spot]] = []
    for spot in spots:
        if (fit := _fit(wanted, spot)) == _NO_FIT:
            continue
        if near := near_to_all:
            before, heading, _ = spot.landmarks
            near = min(
                near, _nearness(wanted.near, spot.surroundings, before, heading, spot.section)
            )
        if near != _NO_FIT:
            scored.append(((near, *rank(spot), fit), spot))
    best = min((score for score, _ in scored), default=None)
    found = [spot for score, spot in scored if score == best]
    # A row or a tab and the link in it are one thing to the eye.
    wrappers = {each.key for spot in found for each in spot.node.ancestors()}
    found = [spot for spot in found if spot.node.key not in wrappers]
    return _in_the_named_cell(wanted.near, found) or found


def _in_the_named_cell(near: str, spots: list[Spot]) -> list[Spot]:
    """Of twins in one row, such as the menus of a table's headers."""
    cells = [next((e for e in s.node.ancestors() if e.role == "cell"), None) for s in spots]
    if not near or len({cell and cell.parent for cell in cells}) > 1:
        return []
    pairs = zip(spots, cells, strict=True)
    return [spot for spot, cell in pairs if cell and is_like(near, [cell.name, *cell.texts()])]


def likeness(pattern: str, texts: Iterable[str]) -> float:
    """0 if one is the same, 1 but for case or what closes it, 2 by its stars, or infinite."""
    name, texts = fill(pattern, {}), list(texts)
    if plain(name) in map(plain, texts):
        return 0
    if "*" in name:
        starred = literal(fold(name).rstrip(".:!? "))
        forms = (form for text in texts for form in (fold(text), _bare(text)) if form)
        return 2 if any(match(starred, each, {}) == {} for each in forms) else _NO_FIT
    return 1 if _bare(name) and _bare(name) in map(_bare, texts) else _NO_FIT


def is_like(pattern: str, texts: Iterable[str]) -> bool:
    return likeness(pattern, texts) != _NO_FIT


def has_words(pattern: str, texts: Iterable[str], any_case: bool) -> bool:
    """Whether it stands in one of them. A number must be whole: 5 is not in 50."""
    tidy = fold if any_case else plain
    words = tidy(fill(pattern, {}))
    if "*" in words:
        return any(match(literal(f"*{words}*"), tidy(text), {}) == {} for text in texts)
    bounded = re.compile(rf"(?!(?<=\d)\d){re.escape(words)}(?!(?<=\d)[.,]?\d)")
    return any(bounded.search(tidy(text)) for text in texts)


def _bare(text: str) -> str:
    return _SHORTCUT.sub("", fold_label(text)).rstrip("!?。 ")


def _fit(wanted: Description, spot: Spot) -> float:
    """Lower is better: by its name, then by a part of it, its value, or its role."""
    node = spot.node
    if (wanted.role and wanted.role not in spot.roles) or (
        wanted.state and wanted.state not in node.states
    ):
        return _NO_FIT
    if wanted.value is not None and not is_like(wanted.value, [node.value or ""]):
        return _NO_FIT
    if wanted.role and wanted.name == "*" != node.name:
        return 4  # Any name, or none.
    if not wanted.name or (not wanted.role and wanted.name == node.role != node.name):
        return 20 + bool(node.name) if likeness(wanted.name, [node.name]) != 1 else 2
    parts = [*spot.names[1:], *(runs_in(node) if is_sentence(node) else ())]
    if node.role == "clickable" and len(spot.names) == 1:  # A card goes by its title.
        parts += node.texts()
    label, _, last_name = spot.landmarks
    # A colour's button is named after its colour.
    is_labelled = not node.name if node.role in FIELDS else node.role == "toggle" and ":" in label
    if is_labelled and label == last_name and spot.before and may_label(spot.before, node):
        parts.append(label)  # To the eye, the text just before it.
    return min(
        2 * likeness(wanted.name, [node.name]),
        2 * likeness(wanted.name, parts) + 1,
        10 + likeness(wanted.name, [node.hint, node.value or ""]),
    )


def may_label(text: Node, field: Node) -> bool:
    """Not if it is grouped with another field, as a label that floats over its field is."""
    group = with_wrappers(text).parent
    if not group or group in field.ancestors():
        return True
    return not any(each.role in FIELDS for each in group.walk())


def _nearness(pattern: str, texts: list[str], before: str = "", *headings: str) -> float:
    """A whole text wins over whole words of one, and either over the text or heading before it."""
    words = _spaced(_bare(fill(pattern, {})))
    if (whole := likeness(pattern, texts)) != _NO_FIT:
        return whole
    if any(words in _spaced(fold(text)) for text in texts):
        return 3
    return min(4 + likeness(pattern, headings), 7 + likeness(pattern, [before]))


def _spaced(text: str) -> str:
    return f" {' '.join(_CLAUSE_END.sub(' ', text).split())} "


def find_alike(wanted: Description, spots: Iterable[Spot], values: Values) -> list[dict[str, str]]:
    """For checking and reading. For each match, what the names with no value stand for."""
    found = []
    for spot in spots:
        node = spot.node
        if wanted.role == "text" and "prose" in node.states:
            # As a document's texts read where there is no link to its model.
            node = replace(node, role="text", name=node.value or node.name, children=[])
        if node.role != wanted.role or (wanted.state and wanted.state not in node.states):
            continue
        runs = runs_in(node) if is_sentence(node) else []
        in_names = [taken for run in runs for taken in take(wanted.name, run, values)]
        in_names = in_names or take(wanted.name, node.name, values)
        if not in_names and any(match(wanted.name, each, values) == {} for each in spot.names):
            in_names = [{}]
        if in_names and _is_in_context(wanted, spot, values):
            in_value = [{}] if wanted.value is None else take(wanted.value, node.value, values)
            if wanted.value and not in_value and "decimal comma" in node.states:
                as_read = wanted.value.replace(".", "").replace(",", ".")
                in_value = take(as_read, node.value, values)
            found += [named | valued for named in in_names[:2] for valued in in_value]
    return found


def take(pattern: str, text: str | None, values: Values) -> list[dict[str, str]]:
    """From each line of the text that fits, or else from all of it."""
    text = text or ""
    if (gap := GAP.fullmatch(pattern)) and gap[1] not in (*values, "$"):
        return [{gap[1]: text.strip()}] if text.strip() else []
    for parts in (text.splitlines(), [text]):
        if found := [m for part in parts if (m := match(pattern, part, values)) is not None]:
            return found
    return []


def _is_in_context(wanted: Description, spot: Spot, values: Values) -> bool:
    def is_among(pattern: str, texts: Iterable[str]) -> bool:
        return plain(fill(pattern, values)) in map(plain, texts)

    holders = (holder.name for holder in spot.holders) if wanted.within else ()
    own_parts = [part.name for part in spot.node.children[:-1]] if is_sentence(spot.node) else []
    return (
        (not wanted.row or is_among(wanted.row, spot.row_names))
        and (not wanted.after or is_among(wanted.after, (*spot.landmarks, *own_parts)))
        and (not wanted.within or any(match(wanted.within, h, values) == {} for h in holders))
    )
