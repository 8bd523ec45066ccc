"""Following a path through the menus."""

import math
import re
from functools import partial

from deskhand.backend.types import ReadScope
from deskhand.desktop.actions.locate import close_menus, point_on
from deskhand.desktop.actions.mouse import click_node
from deskhand.desktop.actions.select.names import choice_named, enabled, named_nodes, no_such
from deskhand.desktop.actions.work import Work
from deskhand.errors import Code, ToolError
from deskhand.text import brief
from deskhand.tree.node import Node

PATH_SEPARATOR = re.compile(r"\s*(?:->|>|→|›)\s*")
OPENING_SECONDS = 1.5
_MENU_PARTS = ("menu", "menuitem", "button", "toggle", "checkbox", "radio")


async def _choose_in_closed_menus(work: Work, path: list[str]) -> str:
    item = await work.tree.read(ReadScope.ALL_AND_MENUS) or work.snapshot.root
    named_nodes(item)
    taken: list[str] = []
    for name in path:
        offered = _menu_entries(item)
        if taken and not offered:
            raise ToolError(
                Code.NOT_DELIVERED,
                f"{brief(' > '.join(taken))} lists no items while it is closed, and menus cannot "
                "be opened here.",
                "Use a private desktop.",
            )
        if not (found := choice_named(work, offered, name)):
            raise no_such(name, brief(" > ".join(taken)) if taken else "the menus", offered)
        item = enabled(found)
        taken.append(item.name)
    if entries := _menu_entries(item):
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"{brief(' > '.join(taken))} is a menu, and menus cannot be opened here.",
            f"Give the whole path to one of: {', '.join(brief(each.name) for each in entries)}.",
        )
    await click_node(work, item)
    return f"Selected {brief(' > '.join(taken), 120)}"


def _menu_entries(holder: Node) -> list[Node]:
    return [
        entry
        for child in holder.children
        for entry in (
            [child] if child.role in ("menu", "menuitem") and child.name else _menu_entries(child)
        )
    ]


async def follow_menu_path(work: Work, path: list[str]) -> str:
    if work.controls.actions_only:
        return await _choose_in_closed_menus(work, path)
    taken: list[str] = []
    known: set[object] = set()

    def offered() -> list[Node]:
        nodes = (line.node for line in work.snapshot.lines)
        found = [node for node in nodes if node.role in _MENU_PARTS and node.key not in known]
        return sorted(found, key=lambda node: _MENU_PARTS.index(node.role) > 1)

    def is_offered(name: str) -> bool:
        return bool(choice_named(work, offered(), name))

    async def opens_on_hover(item: Node) -> bool:
        """A click on a page's submenu may choose it instead."""
        if not (item.in_document and item.role in ("menu", "menuitem")):
            return False
        await work.hands.hover(await point_on(work, item))
        # A menu bar's own entries open by a click, unless the style sheet opens them at once.
        is_in_bar = not taken and any(each.role == "menubar" for each in item.ancestors())
        return await work.refresh_until(offered, OPENING_SECONDS, 0 if is_in_bar else math.inf)

    if len(path) > 1 and work.snapshot.required_tree.controls.is_behind_menu(work.snapshot.root):
        await close_menus(work, work.snapshot.root)
    try:
        for number, name in enumerate(path, 1):
            if taken:
                await work.refresh_until(partial(is_offered, name), OPENING_SECONDS)
            item = choice_named(work, offered(), name)
            if not item and taken and not offered():
                raise ToolError(
                    Code.NOT_ACTIONABLE,
                    f"{brief(' > '.join(taken))} opened no menu, so {brief(name)} was not chosen.",
                    "It may be switched off, as while a dialog is open.",
                )
            if not item:
                menus = [node for node in offered() if taken or node.role in ("menu", "menuitem")]
                raise no_such(name, brief(" > ".join(taken)) if taken else "the menus", menus)
            known = {node.key for node in work.snapshot.root.walk()}
            if number == len(path) or not await opens_on_hover(enabled(item)):
                await click_node(work, enabled(item))
            taken.append(item.name)
    except ToolError:
        if taken and work.is_open:
            await close_menus(work, work.snapshot.root)
            work.hands.has_sent = False  # Nothing was chosen.
        raise
    return f"Selected {brief(' > '.join(taken), 120)}"
