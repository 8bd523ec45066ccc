"""What a sequence changed in a document and then left, which its net change would not show."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from deskhand.desktop.response import ElementLine, Part
from deskhand.desktop.snapshot import Snapshot
from deskhand.tree.node import Node
from deskhand.tree.outline import Line

_MOST_TOLD = 12


class Edits:
    def __init__(self) -> None:
        self._seen: dict[Hashable, Line] = {}
        self._changed: dict[Hashable, Line] = {}

    def note(self, snapshot: Snapshot) -> None:
        for line in snapshot.lines:
            now = line.node
            if not _is_content(now):
                continue
            was = self._seen.get(now.key, line).node
            self._seen[now.key] = line
            is_restyled = None not in (was.details, now.details) and was.details != now.details
            if is_restyled or (was.name, was.value) != (now.name, now.value):
                node = replace(now, states=now.states - {"focused", "selected"}, selection="")
                self._changed[now.key] = replace(
                    line, node=node, depth=0, mark="~ ", with_details=is_restyled
                )

    def left_behind(self, in_view: Iterable[Line]) -> list[Part]:
        shown = {line.node.key for line in in_view if _is_content(line.node)}
        lines = [line for key, line in self._changed.items() if key not in shown]
        if not lines:
            return []
        some = f" ({_MOST_TOLD} of {len(lines)})" if len(lines) > _MOST_TOLD else ""
        told = map(ElementLine.of, lines[:_MOST_TOLD])
        return [f"Changed on the way, and no longer in view{some}:", *told]


def _is_content(node: Node) -> bool:
    """Of a slide that is only listed, nothing but its title is known."""
    if node.role == "slide":
        return node.details is not None
    return "prose" in node.states or node.role == "comment"
