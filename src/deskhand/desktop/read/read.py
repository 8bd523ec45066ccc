"""Reading a window: what is in view, one element, a search, or everything."""

from collections.abc import Sequence
from dataclasses import replace

from deskhand.backend.types import ReadScope, Window
from deskhand.desktop.context import Context
from deskhand.desktop.conversation import Listing
from deskhand.desktop.policy.masking import MASK
from deskhand.desktop.read import guidance, pages, paging
from deskhand.desktop.read.look import UNLOADED, binding_in, look, look_into
from deskhand.desktop.read.tables import id_for
from deskhand.desktop.response import MissingTree, Part, Read, Response
from deskhand.desktop.sheets import block_named
from deskhand.desktop.snapshot import Snapshot
from deskhand.desktop.target import modal_dialog, to_read
from deskhand.errors import Code, ToolError
from deskhand.text import brief, quote
from deskhand.tree.cells import Block
from deskhand.tree.node import Node, Side
from deskhand.tree.outline import Line
from deskhand.tree.render import mention, remarks_on
from deskhand.tree.search import Search

_REACHING_UNREAD = "Scroll there, use the app's own search, or take a screenshot."
_SIDES = ("above", "below", "left", "right")
_MOST_UNREAD_NAMED = 3


async def read(
    context: Context,
    window_id: str | None,
    *,
    query: str,
    element_id: str | None,
    everything: bool,
) -> Response:
    async def read_one(window: Window) -> list[Part]:
        if query or element_id or everything:
            return await _read_beyond_view(context, window, query, element_id)
        return await present(context, await look(context, window))

    window = to_read(context, window_id, element_id)
    parts: list[Part] = []
    if dialog := None if element_id else modal_dialog(context, window):
        parts += await read_one(dialog)
        parts.append("That dialog must be answered before this window takes input:")
    parts += await read_one(window)
    if dialog:
        context.track(dialog)
    return Response(parts, f"Read {brief(window.title)}")


async def next_page(context: Context, cursor: str) -> Response:
    listing = context.conversation.cursors.get(cursor.strip())
    if not listing:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"The cursor {brief(cursor)} is unknown or has expired.",
            "Read again.",
        )
    context.guard.admit(listing.window)
    context = replace(context, details=listing.details)
    return Response([await _page(context, listing)], f"Read on in {brief(listing.window.title)}")


async def present(context: Context, snapshot: Snapshot, *, is_change: bool = False) -> list[Part]:
    """A whole read of what is in view. Later changes are told against it.

    As a change, it leaves out what a page repeats of the one before.
    """
    view = await pages.view_of(snapshot)
    lines = await pages.whole(context, snapshot, view, with_repeats=not is_change)
    context.conversation.seen[snapshot.window.number] = snapshot.window.title, snapshot.lines
    left = context.conversation.focus.get(snapshot.window.number)
    if not left or left.key is None:
        context.note_focus(snapshot)
    listing = Listing(snapshot.window, tuple(lines), unread=unread_parts(snapshot.root))
    shown = await _page(context, listing, _remarks(snapshot))
    return [shown, *await guidance.for_first_read(context, snapshot)]


def unread_parts(root: Node) -> tuple[str, ...]:
    """What no read reaches, each with where it is."""
    parts = []
    for node in root.walk():
        if node.unread:
            holders = (each for each in (node, *node.ancestors()) if each.role != "document")
            named = next((each for each in holders if each.name or each.role != "group"), node)
            is_known = named.role not in ("group", "window")
            place = f" (in {mention(named)})" if named.name or is_known else ""
            way = ", which shortcut ctrl+a in it gives on a private desktop" * (
                node.role == "entry"
            )
            parts.append(f"{node.unread}{place}{way}")
    parts = list(dict.fromkeys(parts))
    more = len(parts) - _MOST_UNREAD_NAMED
    return (*parts[:_MOST_UNREAD_NAMED], f"{more} more such parts") if more > 0 else tuple(parts)


def with_advice(unread: Sequence[str]) -> str:
    advice = "Wait for it." if set(unread) == {UNLOADED} else _REACHING_UNREAD
    return f"{'; '.join(unread)}. {advice}"


async def _read_beyond_view(
    context: Context, window: Window, query: str, element_id: str | None
) -> list[Part]:
    search = Search(query) if query else None
    block = None
    scope = ReadScope.ALL_AND_MENUS if search else ReadScope.ALL
    snapshot = await look(context, window, ReadScope.VIEW if element_id else scope)
    element_id = element_id and await id_for(context, snapshot, element_id)
    if element_id and (block := block_named(context, snapshot, element_id)):
        if block.first == block.last:
            cell = await _cell(context, snapshot, block)  # With its details.
            return [await _page(replace(context, details=False), Listing(window, cell))]
        sheet = await snapshot.required_tree.find_sheet(snapshot.sheet(element_id), block)
        snapshot = replace(snapshot, root=sheet, lines=[Line(sheet)])
    elif element_id:
        binding = binding_in(context, window, element_id)
        snapshot = await look_into(context, snapshot, binding, ReadScope.ALL_AND_MENUS)
    if not snapshot.tree:
        return await present(context, snapshot)
    blocks = {}
    for sheet in (line.node for line in snapshot.lines if line.node.role == "sheet"):
        if used := await snapshot.tree.controls.sheet_size(sheet.handle, block):
            blocks[sheet.key] = used
        if cells := block._replace(sheet="") if block else used:
            sheet.note = "; ".join(filter(None, (str(cells), "empty cells left out", sheet.note)))
    lines = search.filter(snapshot.lines) if search else snapshot.lines
    remarks = []
    if any("unopened" in line.node.states for line in lines):
        remarks.append("Items with no ID are in closed menus: choose them with the select action.")
    listing = Listing(
        snapshot.window, paging.with_rests(lines, blocks), search, unread_parts(snapshot.root)
    )
    hint = ["Formulas are searched only with details."] if blocks and not context.details else []
    is_masked = any(MASK in f"{e.node.name}{e.node.value}" for e in snapshot.lines)
    shown = await _page(context, listing, remarks, hint, is_masked)
    return [shown, *await guidance.for_first_read(context, snapshot)]


async def _cell(context: Context, snapshot: Snapshot, block: Block) -> tuple[Line | str, ...]:
    sheet = await snapshot.sheet_of(block)
    cell = await snapshot.required_tree.read_cell(sheet.handle, block.first)
    if not cell:
        raise ToolError(Code.INVALID_ARGUMENT, f"This sheet has no cell {block}.")
    context.observer.shown(snapshot.window, Node(cell.key, "cell", str(block), cell.value))
    parts = [f"cell {block} = {quote(cell.value or '')}"]
    if cell.unread:
        parts.append(f"(its formula starts {quote(cell.hint)}: click the cell to see it whole)")
    elif cell.hint:
        parts.append(f"(formula {quote(cell.hint)})")
    parts += remarks_on(cell)
    parts += [f"{{{cell.details}}}"] if cell.details else []
    return " ".join(parts), *(Line(each, 1) for each in cell.children)


async def _page(
    context: Context,
    listing: Listing,
    remarks: Sequence[Part] = (),
    if_no_match: Sequence[str] = (),
    is_masked: bool = False,
) -> Read:
    lines, rest = await paging.page(context, listing)
    if listing.search and not listing.search.found:
        is_partial = listing.unread or is_masked
        whole = "No match in what could be searched." if is_partial else "No match."
        lines += ["No match so far." if rest else whole, *if_no_match]
        # Whatever the query, or the reply would tell a right guess from a wrong one.
        lines += [f"{MASK} stands for a text that was entered as a password."] * is_masked
    if listing.unread:
        verb = "Not searched" if listing.search else "Left out"
        lines.append(f"{verb}: {with_advice(listing.unread)}")
    return Read(listing.window, [*lines, *remarks, *rest])


def hidden_sides(lines: list[Line]) -> set[Side]:
    """Of the window that they were read from."""
    return _hidden_sides([lines[0].node, *lines[0].node.ancestors()][-1]) if lines else set()


def _hidden_sides(root: Node) -> set[Side]:
    return {side for node in root.walk() for side in node.hidden or ()}


def out_of_view(hidden: set[Side]) -> list[Part]:
    sides = " and ".join(side for side in _SIDES if side in hidden)
    remark = f'Left out: what is out of view {sides}. Use query, scope "all" or scroll.'
    return [remark] if sides else []


def _remarks(snapshot: Snapshot) -> list[Part]:
    if not snapshot.tree:
        return [MissingTree(snapshot.no_tree_because, snapshot.advice_without_tree)]
    if hidden := _hidden_sides(snapshot.root):
        return out_of_view(hidden)
    if any(line.node.extent for line in snapshot.lines):
        return ["Left out: the rest of a long text. Read it by its elementID, or use query."]
    return []
