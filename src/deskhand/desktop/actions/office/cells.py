"""Entering values in a spreadsheet's cells."""

import re
from collections.abc import Sequence

from deskhand.backend.keys import Chord
from deskhand.backend.types import CellsFilled
from deskhand.desktop.actions.locate import close_menus, go_to
from deskhand.desktop.actions.passwords import note_plain
from deskhand.desktop.actions.read_back import did_not_take
from deskhand.desktop.actions.work import Work
from deskhand.desktop.values import means_the_same
from deskhand.errors import Code, ToolError
from deskhand.text import brief, fold
from deskhand.tree.cells import Block, Cell
from deskhand.tree.node import Node

_MOST_NAMED = 3
_QUOTED = 200
_OPEN_FORMULA = re.compile(r"(?:^|(?<=[\t\n]))=[^\t\n]*\Z")


async def fill_cells(work: Work, block: Block, text: str) -> str:
    rows = rows_for(block, text)
    note_plain(work, text)
    await close_menus(work, work.snapshot.sheet(str(block)))
    sheet = await work.snapshot.sheet_of(block)
    is_one = block.first == block.last
    filled = await work.controls.fill_cells(sheet.handle, block, rows)
    if not filled:
        await _fill_by_keys(work, sheet, block, text)
    else:
        await _tell(work, sheet, filled)
        if is_one and not (filled.errors or filled.made_numbers):
            await _tell_how_it_shows(work, sheet, block, rows[0][0])
    return f"Filled cell {block}" if is_one else f"Filled {block}"


def rows_for(block: Block, text: str) -> list[list[str]]:
    """In the block's shape, or one text for all its cells. Raises INVALID_ARGUMENT."""
    if block.first == block.last and "\t" not in text:
        return [[text.removesuffix("\n")]]
    rows = [line.split("\t") for line in text.split("\n")]
    if len(rows) not in (1, len(block.rows)) and rows[-1] == [""]:
        rows.pop()
    width = max(map(len, rows))
    if (len(rows), width) not in ((1, 1), (len(block.rows), len(block.columns))):
        top, left = block.first
        fitting = block._replace(
            rows=range(top, top + len(rows)), columns=range(left, left + width)
        )
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"The text is {len(rows)} by {width} cells and {block} is {len(block.rows)} by "
            f"{len(block.columns)}, so nothing was filled.",
            f"Fill {fitting}, or part the cells with \\t and the rows with \\n.",
        )
    return [row + [""] * (width - len(row)) for row in rows]


async def type_exactly(work: Work, text: str) -> str:
    """In a sheet that would complete or correct it. Returns what is left for the keys."""
    # A toolbar's button claims the focus too, once it has been clicked.
    focused = [line.node for line in work.snapshot.lines if "focused" in line.node.states]
    sheet = next((each for each in focused if each.role == "sheet"), None)
    # More may follow a formula: a click on a cell, or the keys that make an array of it.
    entries = _OPEN_FORMULA.sub("", text)
    if not (sheet and entries.strip("\t\n")) or any(
        "editable" in e.states for e in focused if e is not sheet
    ):
        return text
    await close_menus(work, sheet)
    if not (filled := await work.controls.type_in_cells(entries)):
        return text
    note_plain(work, entries)
    await _tell(work, sheet, filled)
    if not entries.endswith(("\t", "\n")):
        work.remarks.append("It was entered at once, so that Calc does not rewrite it.")
    return text.removeprefix(entries)


async def _tell(work: Work, sheet: Node, filled: CellsFilled) -> None:
    """Raises NOT_DELIVERED if the cells were not filled."""

    async def read(cell: Cell) -> Node:
        return await work.tree.read_cell(sheet.handle, cell) or Node(cell, "cell")

    async def showing(cells: Sequence[Cell], verb: str) -> str:
        named = [f"{e} {verb} {brief((await read(e)).value or '')}" for e in cells[:_MOST_NAMED]]
        return _listed(named, len(cells))

    async def rule(cells: Sequence[Cell]) -> str:
        rules = [each.name for each in (await read(cells[0])).children if each.role == "rule"]
        return f"{_names(cells)} ({', '.join(brief(each, _QUOTED) for each in rules)})"

    await work.refresh()
    if filled.rejected:
        raise ToolError(
            Code.NOT_DELIVERED,
            f"Nothing was entered: the text breaks the rule of {await rule(filled.rejected)}.",
            "Give a value that it allows.",
        )
    work.hands.has_sent = True
    remarks = work.remarks
    if filled.errors:
        remarks.append(f"{await showing(filled.errors, 'gives the error')}.")
    if filled.made_numbers:
        numbers = await showing(filled.made_numbers, "became the number")
        remarks.append(f"{numbers}: start with ' to keep text.")
    if filled.left_as_text:
        remarks.append(f"Entered as text, not as a value: {_names(filled.left_as_text)}.")
    if filled.against_rule:
        remarks.append(f"That goes against the rule of {await rule(filled.against_rule)}.")
    if filled.unchecked:
        remarks.append(f"It was not checked against the rule of {await rule(filled.unchecked)}.")
    if filled.hidden:
        remarks.append(f"Hidden cells were filled: {_names(filled.hidden)}.")
    if filled.filtered:
        rows = [str(each.row + 1) for each in filled.filtered[:_MOST_NAMED]]
        left = _listed(rows, len(filled.filtered))
        remarks.append(f"Rows that the filter hides were left as they are: {left}.")


def _names(cells: Sequence[Cell]) -> str:
    return _listed([*map(str, cells[:_MOST_NAMED])], len(cells))


def _listed(first: list[str], count: int) -> str:
    return ", ".join(first) + (f" and {count - len(first)} more" if count > len(first) else "")


async def _tell_how_it_shows(work: Work, sheet: Node, block: Block, text: str) -> None:
    cell = await work.tree.unmasked().read_cell(sheet.handle, block.first)
    if cell and cell.value != text:
        shown = brief(work.tree.masked(cell.value or "", cell.key), _QUOTED)
        work.remarks.append(f"{block} shows {shown}{f' ({cell.note})' if cell.note else ''}.")
    elif "\n" in text:
        work.remarks.append("All its lines are in that one cell.")


async def _fill_by_keys(work: Work, sheet: Node, block: Block, text: str) -> None:
    if block.first != block.last or "\n" in text:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            "Here, fill takes one cell and one line.",
            "For a block, type at its first cell, with \\t between cells and \\n after each row.",
        )
    before = await work.tree.unmasked().read_cell(sheet.handle, block.first)
    await go_to(work, block)
    await (work.hands.type(text + "\n") if text else work.hands.press(Chord("delete")))
    await work.refresh_until(lambda: work.has_changed(counting_focus=True))
    after = await work.tree.unmasked().read_cell(sheet.handle, block.first)
    if not before or not after:
        raise ToolError(Code.INVALID_ARGUMENT, f"This sheet has no cell {block}.")
    if (after.value, after.hint) == (before.value, before.hint) and not _holds(before, text):
        shown = work.tree.masked(after.value or "", after.key)
        raise did_not_take(f"cell {block}", brief(shown, _QUOTED))
    await _tell_how_it_shows(work, sheet, block, text)


def _holds(cell: Node, text: str) -> bool:
    typed, formula = (fold(each).replace(" ", "") for each in (text, cell.hint))
    if formula:
        return typed.startswith(formula) if cell.unread else typed == formula
    return text == cell.value or means_the_same(text, cell.value or "")
