"""One look at a window: its tree, and the lines with IDs that were made from it."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from deskhand.backend.types import Window
from deskhand.desktop.policy.guard import GuardedTree
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.cells import Block
from deskhand.tree.node import Node
from deskhand.tree.outline import Line


@dataclass
class Snapshot:
    window: Window
    root: Node
    lines: list[Line] = field(default_factory=list)
    tree: GuardedTree | None = None
    no_tree_because: str = ""
    advice_without_tree: str = ""

    @property
    def required_tree(self) -> GuardedTree:
        if not self.tree:
            raise ToolError(
                Code.NOT_ACTIONABLE,
                f"Window {self.window.stable_id} has no tree: {self.no_tree_because}. "
                f"{self.advice_without_tree}",
            )
        return self.tree

    @property
    def focused(self) -> Node | None:
        nodes = (line.node for line in self.lines if "focused" in line.node.states)
        # Qt's tabs claim the focus along with whatever has it.
        found = [node for node in nodes if node.role != "tab"]
        return found[0] if len(found) == 1 else None

    def with_id(self, element_id: str) -> Node | None:
        return next((line.node for line in self.lines if line.element_id == element_id), None)

    def with_key(self, key: Hashable) -> Node | None:
        return next((node for node in self.root.walk() if node.key == key), None)

    def sheet(self, address: str) -> Node:
        for line in self.lines:
            if line.node.role == "sheet":
                return line.node
        raise stale(address, "is no element of this window, which holds no spreadsheet")

    async def sheet_of(self, block: Block) -> Node:
        shown = self.sheet(str(block))
        return await self.required_tree.find_sheet(shown, block) if block.sheet else shown


def stale(element_id: str, problem: str) -> ToolError:
    return ToolError(
        Code.STALE_ELEMENT, f"@{brief(element_id)[1:-1]} {problem}.", "Read the window again."
    )
