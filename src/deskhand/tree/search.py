"""Finding a text among lines."""

import itertools
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from deskhand.text import fold
from deskhand.tree.node import COLLECTIONS, ROWS, Node
from deskhand.tree.outline import Line
from deskhand.tree.sentences import is_sentence

_CONTEXT = 80
_FARTHEST_HOLDER = 4
_MOST_NEIGHBOURS = 6
_FORMULA = re.compile(r'[A-Z]: formula "((?:[^"\\]|\\.)*)"')


class Search:
    def __init__(self, query: str) -> None:
        self.found = False
        self._query = fold(query)
        self._pattern = re.compile(r"\s+".join(map(re.escape, query.split())), re.IGNORECASE)

    def matches(self, node: Node) -> bool:
        texts: Iterable[str]
        texts = node.cells.values() if node.cells is not None else (node.name, node.value or "")
        if node.cells is not None and node.details:
            texts = [*texts, *(each.replace('\\"', '"') for each in _FORMULA.findall(node.details))]
        if node.role in ("heading", "row"):
            # A browser's name for it has spaces around each link.
            texts = [*texts, *(each.name for each in node.walk() if is_sentence(each))]
        return any(self._query in fold(text) for text in texts)

    def among(self, lines: list[Line]) -> list[Node]:
        """A phrase that no line holds may run over several, as over two links side by side."""
        matches = [line.node for line in lines if self.matches(line.node)]
        if matches or self._query.isalnum():
            return matches
        nodes = [line.node for line in lines if line.node.in_document and line.node.name]
        nodes = [node for node in nodes if not (node.parent and is_sentence(node.parent))]
        # Whether a space stands between two lines is not known.
        *names, query = (
            fold(text).replace(" ", "") for text in (*(n.name for n in nodes), self._query)
        )
        starts = list(itertools.accumulate(map(len, names), initial=0))
        for found in re.finditer(re.escape(query), "".join(names)):
            first, end = bisect_right(starts, found.start()) - 1, bisect_left(starts, found.end())
            matches += nodes[first:end] if end - first > 1 else []
        return matches

    def filter(self, lines: list[Line]) -> list[Line]:
        """The matches, with what holds them and what stands right beside them.

        What has content still to be fetched stays too, since that may match. It comes last, so
        that a long search of it holds up no other match.
        """
        sizes = Counter(each for line in lines for each in _near_holders(line.node))
        matches = self.among(lines)
        self.found |= bool(matches)
        wanted = {_neighbourhood(node, sizes) for node in matches}
        kept: list[Line] = []
        later: list[Line] = []
        holders: list[Line] = []
        for line in lines:
            node = line.node
            holders = [each for each in holders if each.depth < line.depth]
            is_wanted = not wanted.isdisjoint(_near_holders(node))
            if is_wanted and later and node.parent is later[-1].node:
                later.append(replace(line, depth=1))
            elif is_wanted:
                kept += [*holders, line]
                holders = []
            elif node.role == "sheet" or (node.extent and node.extent.unit != "items"):
                later.append(replace(line, depth=0))
            else:
                holders.append(line)
        return kept + later

    def spans(self, text: str, starting_before: int) -> list[tuple[int, int]]:
        """Where it is in a long text, with some context."""
        spans: list[tuple[int, int]] = []
        for match in self._pattern.finditer(text):
            if match.start() < starting_before and (not spans or match.end() > spans[-1][1]):
                spans.append(
                    (max(match.start() - _CONTEXT, 0), min(match.end() + _CONTEXT, len(text)))
                )
        self.found |= bool(spans)
        return spans


def _near_holders(node: Node) -> list[Node]:
    return [node, *itertools.islice(node.ancestors(), _FARTHEST_HOLDER)]


def _neighbourhood(node: Node, sizes: Counter[Node]) -> Node:
    """The smallest part around a match that holds more than it: its paragraph, row or card."""
    for holder in _near_holders(node):
        is_small = sizes[holder] <= _MOST_NEIGHBOURS or holder.role in ROWS
        if not is_small or holder.role in COLLECTIONS or holder.role == "window":
            break
        if sizes[holder] > 1 or holder.role in ROWS:
            return holder
    return node
