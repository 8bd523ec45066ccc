"""Reading a window: what is in view, one element, a search, or everything."""

from deskhand.backend.types import ReadScope, Window
from deskhand.desktop.conversation import Conversation
from deskhand.desktop.policy import blocklist
from deskhand.desktop.read import guidance, paging
from deskhand.desktop.read.look import Snapshot, binding_in, look, look_into
from deskhand.desktop.read.paging import Listing
from deskhand.desktop.target import modal_dialog, target
from deskhand.errors import Code, ToolError
from deskhand.reply import Reply
from deskhand.text import brief, quote
from deskhand.tree.cells import Block, parse_block
from deskhand.tree.node import Node
from deskhand.tree.outline import Line
from deskhand.tree.search import Search

_SIDES = ("above", "below", "left", "right")
_SHEET_ROWS, _SHEET_COLUMNS = 2**20, 2**14


async def read(
    conversation: Conversation,
    window_id: str | None,
    *,
    query: str,
    element_id: str | None,
    everything: bool,
) -> Reply:
    window = target(conversation, window_id, element_id)
    dialog = None if element_id else modal_dialog(conversation, window)
    parts = []
    for each in [dialog, window] if dialog else [window]:
        if query or element_id or everything:
            parts.append(await _read_beyond_view(conversation, each, query, element_id))
        else:
            parts.append(await present(conversation, await look(conversation, each)))
    if dialog:
        conversation.track(dialog)
        parts.insert(1, "That dialog must be answered before this window takes input:")
    return Reply("\n".join(parts), summary=f"Read {brief(window.title)}")


async def next_page(conversation: Conversation, cursor: str) -> Reply:
    listing = conversation.cursors.get(cursor.strip())
    if not listing:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"The cursor {brief(cursor)} is unknown or has expired. Read again.",
        )
    blocklist.check_window(listing.window, conversation.settings)
    blocklist.check_allowed(listing.window.app, conversation.allowed_apps)
    return Reply(
        await _wrap(conversation, listing), summary=f"Read on in {brief(listing.window.title)}"
    )


async def present(conversation: Conversation, snapshot: Snapshot) -> str:
    """A whole read of what is in view. Later changes are told against it."""
    conversation.seen[snapshot.window.number] = snapshot.window.title, snapshot.lines
    text = await _wrap(
        conversation, Listing(snapshot.window, tuple(snapshot.lines)), _remarks(snapshot)
    )
    return text + await guidance.for_first_read(conversation, snapshot)


async def _read_beyond_view(
    conversation: Conversation, window: Window, query: str, element_id: str | None
) -> str:
    search = Search(query) if query else None
    block = None
    if not element_id:
        snapshot = await look(
            conversation, window, ReadScope.ALL_AND_MENUS if search else ReadScope.ALL
        )
    elif not conversation.ids.get(element_id) and (block := parse_block(element_id)):
        snapshot = await look(conversation, window)
        sheet = snapshot.sheet(element_id)
        check_block(block)
        if block.first == block.last:
            return await _wrap(
                conversation,
                Listing(window, (await _cell_line(conversation, snapshot, sheet, block),)),
            )
        snapshot.lines = [Line(sheet)]
    else:
        binding = binding_in(conversation, window, element_id)
        snapshot = await look_into(
            conversation, await look(conversation, window), binding, ReadScope.ALL_AND_MENUS
        )
    if not snapshot.tree:
        return await present(conversation, snapshot)
    sheet_nodes = [line.node for line in snapshot.lines if line.node.role == "sheet"]
    if sheet_nodes and not block:
        block = await snapshot.elements.sheet_size(sheet_nodes[0].handle)
    lines = search.filter(snapshot.lines) if search else snapshot.lines
    remarks = []
    if any("unopened" in line.node.states for line in lines):
        remarks.append("Items with no ID are in closed menus: choose them with the select action.")
    listing = Listing(window, paging.with_rests(lines, block), search)
    return await _wrap(conversation, listing, remarks) + await guidance.for_first_read(
        conversation, snapshot
    )


def check_block(block: Block) -> None:
    if block.rows.stop > _SHEET_ROWS or block.columns.stop > _SHEET_COLUMNS:
        raise ToolError(
            Code.INVALID_ARGUMENT, f"{block} reaches past a sheet's last cell, XFD1048576."
        )


async def _cell_line(
    conversation: Conversation, snapshot: Snapshot, sheet: Node, block: Block
) -> str:
    cell = await snapshot.elements.read_cell(sheet.handle, block.first)
    if not cell:
        raise ToolError(Code.INVALID_ARGUMENT, f"This sheet has no cell {block}.")
    conversation.desktop.secrets.mask(cell)
    conversation.observer.shown(snapshot.window, Node(cell.key, "cell", str(block), cell.value))
    formula = f" (formula {quote(cell.hint)})" if cell.hint else ""
    if cell.note:
        formula = f" (its formula starts {quote(cell.hint)}: click the cell to see it whole)"
    return f"cell {block} = {quote(cell.value or '')}{formula}"


async def _wrap(
    conversation: Conversation, listing: Listing, remarks: list[str] | None = None
) -> str:
    lines, rest = await paging.page(conversation, listing)
    if listing.search and not listing.search.found:
        lines.append("No match so far." if rest else "No match.")
    body = (paging.header(listing.window), *lines, *(remarks or ()), *([rest] if rest else ()))
    return "\n".join(("<activeAppContext>", *body, "</activeAppContext>"))


def _remarks(snapshot: Snapshot) -> list[str]:
    if not snapshot.tree:
        return [
            f"No accessibility tree: {snapshot.no_tree_because}. {snapshot.advice_without_tree}"
        ]
    hidden = {side for node in snapshot.root.walk() for side in node.hidden or ()}
    if hidden:
        sides = " and ".join(side for side in _SIDES if side in hidden)
        return [f'Left out: what is out of view {sides}. Use query, scope "all" or scroll.']
    if any(line.node.extent for line in snapshot.lines):
        return ["Left out: the rest of a long text. Read it by its elementID, or use query."]
    return []
