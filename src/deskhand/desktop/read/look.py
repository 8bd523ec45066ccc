"""Taking a snapshot of a window: at once, or when it has come up or its page has loaded."""

import math
import time

from deskhand.backend.types import NoTree, ReadScope, Window
from deskhand.desktop import target
from deskhand.desktop.context import Context
from deskhand.desktop.policy.guard import GuardedTree
from deskhand.desktop.snapshot import Snapshot, stale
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
UNLOADED = "what the page is still loading"
_MINIMISED = "its app describes nothing while it is minimised"


async def look(context: Context, window: Window, scope: ReadScope = ReadScope.VIEW) -> Snapshot:
    try:
        window, tree, root = await _read_at_rest(context, window, scope)
        if root and (lines := make_lines(context, window, root)):
            if await tree.controls.is_loading(root):
                root.unread = UNLOADED
            return Snapshot(window, root, lines, tree)
        reason = _MINIMISED if window.minimised else tree.controls.why_empty()
    except NoTree as problem:
        reason = str(problem)
    blank = Node(window.number, "window", bounds=window.bounds)
    advice = context.apps.advice_without_tree
    return Snapshot(window, blank, no_tree_because=reason, advice_without_tree=advice)


async def _read_at_rest(
    context: Context, window: Window, scope: ReadScope
) -> tuple[Window, GuardedTree, Node | None]:
    """Elements that move on during a read seem to lie outside their window."""
    deadline = math.inf
    while time.monotonic() < deadline:
        tree = await context.guard.tree(window, context.details)
        root = await tree.read(scope)
        now = context.guard.window(window.number)
        if not now or now.bounds[:2] == window.bounds[:2]:
            return now or window, tree, root
        window, deadline = now, min(deadline, time.monotonic() + _MOVING_SECONDS)
    raise ToolError(
        Code.NOT_ACTIONABLE,
        f"Window {window.stable_id} keeps moving, so it cannot be read.",
        "Wait, then try again.",
    )


async def look_into(
    context: Context, snapshot: Snapshot, binding: Binding, scope: ReadScope
) -> Snapshot:
    """One element and what is under it, in view or not. Raises STALE_ELEMENT."""
    root = await snapshot.required_tree.read(scope, binding.handle)
    if root:
        # Its label may lie outside this subtree.
        if root.role in FIELDS or root.role in ("checkbox", "radio", "toggle"):
            root.name = root.name or binding.name
        lines = make_lines(context, snapshot.window, root, keep_root=True)
        if any(line.element_id == binding.element_id for line in lines):
            return Snapshot(snapshot.window, root, lines, snapshot.tree)
    raise changed(binding)


def make_lines(context: Context, window: Window, root: Node, keep_root: bool = False) -> list[Line]:
    name_nodes(root)
    lines = outline(root, keep_root)
    context.conversation.ids.assign(window.number, root, lines)
    return lines


def binding_in(context: Context, window: Window, element_id: str) -> Binding:
    binding = context.conversation.ids.get(element_id)
    if not binding:
        raise stale(element_id, "is not an ID from any of your reads")
    if binding.window != window.number:
        raise stale(element_id, f"belongs to another window than {window.stable_id}")
    return binding


def changed(binding: Binding) -> ToolError:
    was = f"{binding.role} {brief(binding.name)}" if binding.name else binding.role
    return stale(binding.element_id, f"({was}) is gone, or it or its row has changed")


async def first_look(context: Context, window: Window) -> Snapshot:
    """Two reads in a row that agree, because apps go on building a window after it shows."""
    start = time.monotonic()
    previous = None
    while True:
        since = context.apps.activity(window)
        settled = await context.apps.settle(window)
        snapshot = await look_again(context, window)
        elapsed = time.monotonic() - start
        # An app in a page that is still blank may be waiting to start.
        is_sure = settled and context.apps.settles_surely(window) and len(snapshot.lines) > 1
        if snapshot.tree and (is_sure or (previous and not diff(previous.lines, snapshot.lines))):
            return snapshot
        if elapsed > _STEADY_SECONDS or (settled and not snapshot.tree and elapsed > _TREE_SECONDS):
            return snapshot
        if not snapshot.tree:
            await context.apps.wait_for_activity(window, since, POLL_SECONDS)
        previous = snapshot


async def is_loading(snapshot: Snapshot) -> bool:
    return bool(snapshot.tree and await snapshot.tree.controls.is_loading(snapshot.root))


async def loaded(context: Context, snapshot: Snapshot, seconds: float) -> tuple[Snapshot, bool]:
    """The window once its page has loaded, and False if the time ran out first."""
    deadline = time.monotonic() + seconds
    while await is_loading(snapshot):
        if time.monotonic() > deadline:
            return snapshot, False
        if target.modal_dialog(context, snapshot.window):
            break
        since = context.apps.activity(snapshot.window)
        await context.apps.wait_for_activity(snapshot.window, since, POLL_SECONDS)
        await context.apps.settle(snapshot.window)
        snapshot = await look_again(context, snapshot.window)
    return snapshot, True


async def look_again(context: Context, window: Window) -> Snapshot:
    """With the window's present title and place."""
    current = context.guard.window(window.number)
    if not current:
        raise target.not_found(window.stable_id, ": it has closed")
    return await look(context, current)
