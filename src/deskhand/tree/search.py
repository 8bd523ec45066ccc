"""Finding a text among lines."""

import re

from deskhand.tree.node import Node
from deskhand.tree.outline import Line
from deskhand.tree.text import fold

_CONTEXT = 80


class Search:
    def __init__(self, query: str) -> None:
        self.found = False
        self._query = fold(query)
        self._pattern = re.compile(r"\s+".join(map(re.escape, query.split())), re.IGNORECASE)

    def matches(self, node: Node) -> bool:
        texts = node.cells.values() if node.cells is not None else (node.name, node.value or "")
        return any(self._query in fold(text) for text in texts)

    def filter(self, lines: list[Line]) -> list[Line]:
        """The matches, with what holds them and the controls that they hold.

        What has content still to be fetched stays too, since that may match.
        """
        kept: list[Line] = []
        holders: list[Line] = []
        match_depth = None
        for line in lines:
            node = line.node
            holders = [each for each in holders if each.depth < line.depth]
            if match_depth is not None and line.depth <= match_depth:
                match_depth = None
            unfetched = node.role == "sheet" or (node.extent and node.extent.unit != "items")
            if self.matches(node):
                self.found = True
                is_item = node.role in ("row", "item", "clickable")
                match_depth = line.depth if match_depth is None and is_item else match_depth
            elif not unfetched and not (match_depth is not None and line.element_id):
                holders.append(line)
                continue
            kept += [*holders, line]
            holders = []
        return kept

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
