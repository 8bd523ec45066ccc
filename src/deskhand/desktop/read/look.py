"""One look at a window: its tree, made into lines with IDs."""

import math
import time
from collections.abc import Hashable
from dataclasses import dataclass, field

from deskhand.backend.protocols import Elements
from deskhand.backend.types import NoTree, ReadScope, Window
from deskhand.desktop import target
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy import blocklist
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.diff import diff
from deskhand.tree.ids import Binding
from deskhand.tree.naming import name_nodes
from deskhand.tree.node import FIELDS, Node
from deskhand.tree.outline import Line, outline

_MOVING_SECONDS = 3
# After this long at rest with no tree, an app is not going to have one.
_TREE_SECONDS = 1.5
_STEADY_SECONDS = 8
# Toolkits change without an event now and then.
POLL_SECONDS = 0.2


@dataclass
class Snapshot:
    window: Window
    root: Node
    lines: list[Line] = field(default_factory=list)
    tree: Elements | None = None
    no_tree_because: str = ""
    advice_without_tree: str = ""

    @property
    def elements(self) -> Elements:
        if not self.tree:
            raise ToolError(
                Code.NOT_ACTIONABLE,
                f"Window {self.window.stable_id} has no tree: {self.no_tree_because}. "
                f"{self.advice_without_tree}",
            )
        return self.tree

    def with_id(self, element_id: str) -> Node | None:
        return next((line.node for line in self.lines if line.element_id == element_id), None)

    def with_key(self, key: Hashable) -> Node | None:
        return next((node for node in self.root.walk() if node.key == key), None)

    def sheet(self, address: str) -> Node:
        for line in self.lines:
            if line.node.role == "sheet":
                return line.node
        raise stale(address, "is no element of this window, which holds no spreadsheet")


async def look(
    conversation: Conversation, window: Window, scope: ReadScope = ReadScope.VIEW
) -> Snapshot:
    blocklist.check_window(window, conversation.settings)
    try:
        window, elements, root = await _read_at_rest(conversation, window, scope)
        blocklist.check_pages(window, root)
        if root and (lines := make_lines(conversation, window, root)):
            return Snapshot(window, root, lines, elements)
        reason = elements.why_empty()
    except NoTree as problem:
        reason = str(problem)
    blank = Node(window.number, "window", bounds=window.bounds)
    advice = conversation.backend.advice_without_tree
    return Snapshot(window, blank, no_tree_because=reason, advice_without_tree=advice)


async def _read_at_rest(
    conversation: Conversation, window: Window, scope: ReadScope
) -> tuple[Window, Elements, Node | None]:
    """Elements that move on during a read seem to lie outside their window."""
    deadline = math.inf
    while time.monotonic() < deadline:
        elements = await conversation.backend.elements(window)
        root = await elements.read(scope)
        now = conversation.window(window.number)
        if not now or now.bounds[:2] == window.bounds[:2]:
            return window, elements, root
        window, deadline = now, min(deadline, time.monotonic() + _MOVING_SECONDS)
        blocklist.check_window(window, conversation.settings)
    raise ToolError(
        Code.NOT_ACTIONABLE,
        f"Window {window.stable_id} keeps moving, so it cannot be read. Wait, then try again.",
    )


async def look_into(
    conversation: Conversation, snapshot: Snapshot, binding: Binding, scope: ReadScope
) -> Snapshot:
    """One element and what is under it, in view or not. Raises STALE_ELEMENT."""
    root = await snapshot.elements.read(scope, binding.handle)
    if root:
        # Its label may lie outside this subtree.
        if root.role in FIELDS or root.role in ("checkbox", "radio", "toggle"):
            root.name = root.name or binding.name
        lines = make_lines(conversation, snapshot.window, root, keep_root=True)
        if any(line.element_id == binding.element_id for line in lines):
            return Snapshot(snapshot.window, root, lines, snapshot.tree)
    raise changed(binding)


def make_lines(
    conversation: Conversation, window: Window, root: Node, keep_root: bool = False
) -> list[Line]:
    conversation.desktop.secrets.mask(root)
    name_nodes(root)
    lines = outline(root, keep_root)
    conversation.ids.assign(window.number, root, lines)
    return lines


def binding_in(conversation: Conversation, window: Window, element_id: str) -> Binding:
    binding = conversation.ids.get(element_id)
    if not binding:
        raise stale(element_id, "is not an ID from any of your reads")
    if binding.window != window.number:
        raise stale(element_id, f"belongs to another window than {window.stable_id}")
    return binding


def changed(binding: Binding) -> ToolError:
    was = f"{binding.role} {brief(binding.name)}" if binding.name else binding.role
    return stale(binding.element_id, f"({was}) is gone, or it or its row has changed")


def stale(element_id: str, problem: str) -> ToolError:
    return ToolError(
        Code.STALE_ELEMENT, f"@{brief(element_id)[1:-1]} {problem}. Read the window again."
    )


async def first_look(conversation: Conversation, window: Window) -> Snapshot:
    """Two reads in a row that agree, because apps go on building a window after it shows."""
    start = time.monotonic()
    previous = None
    while True:
        since = conversation.backend.activity(window)
        settled = await conversation.backend.settle(window)
        snapshot = await look_again(conversation, window)
        elapsed = time.monotonic() - start
        if snapshot.tree and previous and not diff(previous.lines, snapshot.lines):
            return snapshot
        if elapsed > _STEADY_SECONDS or (settled and not snapshot.tree and elapsed > _TREE_SECONDS):
            return snapshot
        if not snapshot.tree:
            await conversation.backend.wait_for_activity(window, since, POLL_SECONDS)
        previous = snapshot


async def loaded(
    conversation: Conversation, snapshot: Snapshot, seconds: float
) -> tuple[Snapshot, bool]:
    """The window once its page has loaded, and False if the time ran out first."""
    deadline = time.monotonic() + seconds
    while snapshot.tree and await snapshot.tree.is_loading(snapshot.root):
        if time.monotonic() > deadline:
            return snapshot, False
        if target.modal_dialog(conversation, snapshot.window):
            break
        since = conversation.backend.activity(snapshot.window)
        await conversation.backend.wait_for_activity(snapshot.window, since, POLL_SECONDS)
        await conversation.backend.settle(snapshot.window)
        snapshot = await look_again(conversation, snapshot.window)
    return snapshot, True


async def look_again(conversation: Conversation, window: Window) -> Snapshot:
    """With the window's present title and place."""
    current = conversation.window(window.number)
    if not current:
        raise target.not_found(window.stable_id, ": it has closed")
    return await look(conversation, current)
