"""Choosing by text: an option of a combo box or a list, or a path through the menus."""

import difflib
import re
from collections.abc import Iterable
from functools import partial

from deskhand.backend.types import ReadScope
from deskhand.desktop.action import Action
from deskhand.desktop.actions.keyboard import focus
from deskhand.desktop.actions.locate import close_menus, locate, point_on, reveal
from deskhand.desktop.actions.mouse import click_node
from deskhand.desktop.actions.work import Work
from deskhand.errors import Code, ToolError
from deskhand.text import brief, fold_label
from deskhand.tree.naming import name_nodes
from deskhand.tree.node import COLLECTIONS, ROWS, Node
from deskhand.tree.render import mention, mention_as_object

_PATH_SEPARATOR = re.compile(r"\s*(?:->|>|→|›)\s*")
_CHOICES = ROWS | {"menuitem", "radio", "tab", "clickable"}
_MENU_PARTS = ("menu", "menuitem", "button", "toggle", "checkbox", "radio")
_OPENING_SECONDS = 1.5
_ROWS_AT_ONCE = 200
_MOST_ROWS_SEARCHED = 20_000
_MOST_NAMED = 25


async def select(work: Work, step: Action) -> str:
    if not isinstance(step.place, str):
        return await _follow_menu_path(work, _PATH_SEPARATOR.split(step.text.strip()))
    node = await locate(work, step.place)
    if node.role == "menu":
        return await _follow_menu_path(work, [node.name, *_PATH_SEPARATOR.split(step.text.strip())])
    if node.role in COLLECTIONS:
        option = await _find_within(work, node, step.text)
        await _click_option(work, option)
    elif node.role in ("combobox", "button", "toggle", "entry", "clickable"):
        option = await _pick_from_popup(work, node, step.text)
    else:
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"@{step.place} ({mention(node)}) has no options.",
            "Click it, or name a list.",
        )
    return f"Selected {brief(option.name)} in {mention_as_object(node)}"


async def _pick_from_popup(work: Work, box: Node, text: str) -> Node:
    work.start_editing(box)
    held = [each for each in await _choices_within(work, box) if "unopened" in each.states]
    option = _match(work, held, text)
    # A list of one may be only the present choice, with the rest made when it opens.
    if len(held) > 1 and not option and "editable" not in box.states and held[0].role == "option":
        raise _no_such(text, mention(box), held)
    if option and box.in_document and option.name == box.value:
        return option  # Chromium's action on the chosen option would leave none chosen.
    if not (option and await work.controls.choose(_enabled(option))):
        option = await _open_and_click(work, box, text)

    def reading() -> str:
        now = work.snapshot.with_key(box.key)
        return (now and now.value) or ""

    def shows_it() -> bool:
        tells_nothing = not reading() and "editable" not in box.states
        return tells_nothing or fold_label(reading()) == fold_label(option.name)

    if box.role == "combobox" and not await work.refresh_until(shows_it) and work.is_open:
        if reading() == (box.value or "") or any(each.name == reading() for each in held):
            raise ToolError(
                Code.NOT_DELIVERED,
                f"The app did not take the choice: {mention(box)} reads {brief(reading())}.",
            )
        work.remarks.append(f"It now reads {brief(reading())}.")
    elif box.role == "combobox" and work.snapshot.with_key(box.key) and not reading():
        work.remarks.append("It does not tell its choice, so that was not read back.")
    return option


async def _open_and_click(work: Work, box: Node, text: str) -> Node:
    is_open = "expanded" in box.states or any(each.role == "option" for each in box.walk())
    known = set() if is_open else {node.key for node in work.snapshot.root.walk()}

    def offered() -> list[Node]:
        nodes = (line.node for line in work.snapshot.lines)
        return [node for node in nodes if node.role in _CHOICES and node.key not in known]

    if "editable" in box.states:
        # It suggests nothing until something has been typed.
        await focus(work, box)
        await work.hands.clear(box.length)
        await work.hands.type(text)
        await work.refresh_until(lambda: _match(work, offered(), text), _OPENING_SECONDS)
    elif not is_open:
        await click_node(work, box)
        await work.refresh_until(offered, _OPENING_SECONDS)
    try:
        option = _match(work, offered(), text)
        if not option:
            holders = (a for node in offered()[:1] for a in node.ancestors() if a.hidden)
            if not (holder := next(holders, None)):
                raise _no_such(text, mention(box), offered())
            option = await _find_within(work, holder, text)
        await _click_option(work, option)
    except ToolError:
        await close_menus(work, work.snapshot.root)
        raise
    return option


async def _click_option(work: Work, option: Node) -> None:
    def found() -> Node | None:
        return work.snapshot.with_key(option.key)

    node = found() or await reveal(work, option.handle, found)
    if node.name != option.name:
        raise ToolError(Code.STALE_ELEMENT, "The list changed meanwhile.", "Read the window again.")
    await click_node(work, _enabled(node))


async def _find_within(work: Work, holder: Node, text: str) -> Node:
    choices = await _choices_within(work, holder)
    total = holder.extent.total if holder.extent and holder.extent.unit == "rows" else 0
    if holder.role in COLLECTIONS and not choices:
        choices = [node for node in holder.walk() if node.role in _CHOICES]
    option = _match(work, choices, text)
    for start in range(0, 0 if option else min(total, _MOST_ROWS_SEARCHED), _ROWS_AT_ONCE):
        rows = await work.tree.read_rows(holder, range(total)[start : start + _ROWS_AT_ONCE], None)
        choices += _named(Node(holder.key, "group", children=rows))
        if option := _match(work, rows, text):
            break
    if not option:
        where = f"the first {_MOST_ROWS_SEARCHED} rows of " if total > _MOST_ROWS_SEARCHED else ""
        raise _no_such(text, where + mention(holder), choices)
    return option


async def _choices_within(work: Work, holder: Node) -> list[Node]:
    root = await work.tree.read(ReadScope.ALL_AND_MENUS, holder.handle)
    return _named(root) if root else []


def _named(root: Node) -> list[Node]:
    name_nodes(root)
    return [node for node in root.walk() if node.role in _CHOICES and node is not root]


async def _choose_in_closed_menus(work: Work, path: list[str]) -> str:
    item = await work.tree.read(ReadScope.ALL_AND_MENUS) or work.snapshot.root
    _named(item)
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
        if not (found := _match(work, offered, name)):
            raise _no_such(name, brief(" > ".join(taken)) if taken else "the menus", offered)
        item = _enabled(found)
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


async def _follow_menu_path(work: Work, path: list[str]) -> str:
    if work.controls.actions_only:
        return await _choose_in_closed_menus(work, path)
    taken: list[str] = []
    known: set[object] = set()

    def offered() -> list[Node]:
        nodes = (line.node for line in work.snapshot.lines)
        found = [node for node in nodes if node.role in _MENU_PARTS and node.key not in known]
        return sorted(found, key=lambda node: _MENU_PARTS.index(node.role) > 1)

    def is_offered(name: str) -> bool:
        return bool(_match(work, offered(), name))

    async def opens_on_hover(item: Node) -> bool:
        """A click on a page's submenu may choose it instead."""
        if not (item.in_document and item.role in ("menu", "menuitem")):
            return False
        await work.hands.hover(await point_on(work, item))
        return await work.refresh_until(offered, _OPENING_SECONDS)

    if len(path) > 1 and work.snapshot.required_tree.controls.is_behind_menu(work.snapshot.root):
        await close_menus(work, work.snapshot.root)
    try:
        for number, name in enumerate(path, 1):
            if taken:
                await work.refresh_until(partial(is_offered, name), _OPENING_SECONDS)
            item = _match(work, offered(), name)
            if not item:
                menus = [node for node in offered() if taken or node.role in ("menu", "menuitem")]
                raise _no_such(name, brief(" > ".join(taken)) if taken else "the menus", menus)
            known = {node.key for node in work.snapshot.root.walk()}
            if number == len(path) or not await opens_on_hover(_enabled(item)):
                await click_node(work, _enabled(item))
            taken.append(item.name)
    except ToolError:
        if taken and work.is_open:
            await close_menus(work, work.snapshot.root)
        raise
    return f"Selected {brief(' > '.join(taken), 120)}"


def _match(work: Work, nodes: Iterable[Node], text: str) -> Node | None:
    """By its whole name, or else by one of its cells. Never by a part: that could be another."""
    wanted, nodes = fold_label(text), list(nodes)
    exact = (node for node in nodes if node.name == text)
    folded = (node for node in nodes if fold_label(node.name) == wanted)
    by_cell = (n for n in nodes if any(fold_label(each) == wanted for each in n.texts()))
    found = list(exact) or list(folded) or list(by_cell)
    twins = {node.key for node in found if node.role == found[0].role}
    if work.refuses_twins and len(twins) > 1:
        raise ToolError(
            Code.NOT_ACTIONABLE, f"Expected one {brief(text)}, but there are {len(twins)}."
        )
    return next(iter(found), None)


def _enabled(node: Node) -> Node:
    if "disabled" in node.states:
        raise ToolError(
            Code.NOT_ACTIONABLE, f"{brief(node.name)} is disabled, so it was not chosen."
        )
    return node


def _no_such(text: str, where: str, choices: list[Node]) -> ToolError:
    names = list(dict.fromkeys(node.name for node in choices if node.name))
    if len(names) > _MOST_NAMED:
        near = difflib.get_close_matches(text, names[:2000], 8, cutoff=0)
        offer = f"The nearest of {len(names)}: {', '.join(map(brief, near))}."
    else:
        offer = f"There are: {', '.join(map(brief, names))}." if names else "It offers none."
    return ToolError(Code.NOT_ACTIONABLE, f"There is no {brief(text)} in {where}. {offer}")
