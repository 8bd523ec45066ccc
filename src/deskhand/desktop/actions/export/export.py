"""Writing a table, a range or a text to a new file, so that it need not pass through a model."""

import csv
import os
from pathlib import Path

from deskhand.backend.types import ReadScope
from deskhand.desktop import files
from deskhand.desktop.action import Action
from deskhand.desktop.actions.export import tabular
from deskhand.desktop.actions.locate import check_current
from deskhand.desktop.actions.work import Work
from deskhand.desktop.policy.guard import GuardedTree
from deskhand.desktop.policy.masking import MASK
from deskhand.desktop.read.look import binding_in, changed
from deskhand.desktop.read.read import unread_parts
from deskhand.errors import AlreadyThere, Code, ToolError
from deskhand.text import brief
from deskhand.tree.cells import Block, column_index, column_name
from deskhand.tree.naming import name_nodes
from deskhand.tree.node import COLLECTIONS, Node

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
# A spreadsheet would open these, and take any text in them for formulas.
_OTHER_FORMATS = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".fods", ".slk", ".dif", ".iqy")
_ROWS_AT_ONCE = 200
_MOST_CELLS = 5_000_000
_MOST_NATIVE_COLUMNS = 60

Rows = list[list[str]]


async def export(work: Work, step: Action) -> str:
    assert isinstance(step.place, str)
    path = _new_path(work.context.desktop.workspace, step.text.strip())
    delimiter = _DELIMITERS.get(path.suffix.lower())
    # Masked for a routine too, which otherwise gets the real text.
    source = _Source(work, await work.context.guard.masking().tree(work.window))
    content = await source.content(step.place, wants_rows=bool(delimiter))
    if not (any(map(any, content)) if isinstance(content, list) else content.strip()):
        lacks = f" It lacks {'; '.join(source.lacks)}." if source.lacks else ""
        raise ToolError(Code.NOT_ACTIONABLE, f"It shows no text, so no file was written.{lacks}")
    if isinstance(content, str) and not delimiter:
        text, encoding, amount = content, "utf-8", f"{len(content)} characters"
    else:
        rows = _split(content) if isinstance(content, str) else content
        width = max(map(len, rows))
        text = tabular.as_csv((row + [""] * (width - len(row)) for row in rows), delimiter or ",")
        # Only by that mark does Excel know UTF-8.
        encoding = "utf-8" if text.isascii() else "utf-8-sig"
        amount = f"{len(rows)} x {width} cells, as they show,"
    _write(path, text.encode(encoding, "replace"))
    work.conversation.saves.note_written(path)
    name = brief(path.name)
    work.remarks += [f"{name} lacks {'; '.join(source.lacks)}."] if source.lacks else []
    work.remarks += [f"A password in {name} is masked."] if MASK in text else []
    return f"Exported {amount} to {name}"


class _Source:
    def __init__(self, work: Work, tree: GuardedTree) -> None:
        self.lacks: list[str] = []
        self._work = work
        self._tree = tree

    async def content(self, place: str, wants_rows: bool) -> Rows | str:
        work = self._work
        if block := work.block_named(place):
            return await self._cells(await work.snapshot.sheet_of(block), block)
        await check_current(work, place)
        binding = binding_in(work.context, work.window, place)
        if binding.role == "password":
            raise ToolError(Code.DENIED, "A password is never exported.")
        if not (node := await self._tree.read(ReadScope.ALL, binding.handle)):
            raise changed(binding)
        if node.role == "sheet":
            return await self._cells(node, None)
        if wants_rows and node.role not in COLLECTIONS:
            node = await self._table_by(node) or node
        await self._fetch_texts(node)
        name_nodes(node)
        self.lacks += unread_parts(node)
        if work.snapshot.root.unread:
            self.lacks.append(work.snapshot.root.unread)
        for each in node.walk():
            if (
                (part := each.extent)
                and part.unit == "items"
                and part.end - part.start < part.total
            ):
                self.lacks.append(f"all but items {part.start + 1}-{part.end} of {part.total}")
            elif each.extent and each.extent.unit == "rows":
                await self._fetch_rows(each, each.extent.total)
        if any("collapsed" in row.states for row in tabular.rows_in(node)):
            self.lacks.append("what is under its collapsed rows")
        return self._rows(node) if node.role in COLLECTIONS else "\n".join(tabular.lines_of(node))

    async def _table_by(self, node: Node) -> Node | None:
        """A page's table has no ID, so what lies in it stands for it, as does its one holder."""
        if len(inside := [each for each in node.walk() if each.role == "table"]) == 1:
            return inside[0]
        if "multiline" in node.states or not (whole := await self._tree.read(ReadScope.ALL)):
            return None
        keys = {node.key, *self._tree.controls.lineage(node.handle)[0][:1]}
        tables = [each for each in whole.walk() if each.role in ("table", "tree")]
        holders = (e for e in reversed(tables) if any(part.key in keys for part in e.walk()))
        return next(holders, None)

    async def _fetch_texts(self, root: Node) -> None:
        for node in root.walk():
            if node.extent and node.extent.unit == "characters":
                node.value = await self._tree.read_text(node.handle, node.extent.total)

    async def _fetch_rows(self, table: Node, total: int) -> None:
        table.children = [each for each in table.children if each.role == "header"]
        for start in range(0, total, _ROWS_AT_ONCE):
            rows = await self._tree.read_rows(table, range(total)[start:][:_ROWS_AT_ONCE], None)
            table.children += rows
            _check_size(total * max((len(row.children) for row in rows), default=0))
            await self._work.give_way()
        if len(table.children[-1].children) == _MOST_NATIVE_COLUMNS:
            self.lacks.append(f"any column after the {_MOST_NATIVE_COLUMNS}th")

    def _rows(self, table: Node) -> Rows:
        rows = [tabular.cells_of(row) for row in tabular.rows_in(table)]
        tops = [e.top_left[1] for e in tabular.rows_in(table) if e.top_left and e.role == "row"]
        if self._work.window.app.is_agents_browser and len(set(tops)) < len(tops):
            self.lacks.append("the order of its rows, since the page draws the grid in pieces")
        for index, row in enumerate(tabular.rows_in(table)):
            if row.cells:
                rows[index] = _by_column(row.cells, range(max(map(column_index, row.cells)) + 1))
        headers = [each for each in table.children if each.role == "header"]
        width = max(map(len, rows), default=len(headers))
        if not headers or len(headers) == width:
            return [[each.name for each in headers], *rows] if headers else rows
        return [self._headings(table, headers, width), *rows]

    def _headings(self, table: Node, headers: list[Node], width: int) -> list[str]:
        """Apps give none for a column of icons, or one that is out of view. Places tell which."""
        shown = self._work.snapshot.with_key(table.key)
        cells = next((row.children for row in tabular.rows_in(shown or table)), [])
        names = [""] * width
        for index, box in enumerate(cell.bounds for cell in cells[:width]):
            over = (e for e in headers if box and e.bounds and e.bounds.x <= box.centre.x)
            header = max(over, key=lambda each: each.bounds.x if each.bounds else 0, default=None)
            is_over = header and header.bounds and box and box.centre.x < header.bounds.right
            names[index] = header.name if header and is_over else ""
        if len(cells) < width or not all(cell.bounds for cell in cells):
            self.lacks.append("the headings of columns that are out of view")
        return names

    async def _cells(self, sheet: Node, block: Block | None) -> Rows:
        """A range keeps its empty cells, up to the last row and column that hold something."""
        controls = self._tree.controls
        if not (used := await controls.sheet_size(sheet.handle, block)):
            return []
        first = (block or used).first
        found: dict[int, dict[str, str]] = {}
        rest = used.rows
        while rest:
            piece = rest[: await controls.rows_at_once(sheet.handle, Block(rest, used.columns))]
            rows = await self._tree.read_rows(sheet, piece, used.columns)
            found |= {int(row.name) - 1: row.cells for row in rows if row.cells}
            rest = rest[len(piece) :]
            await self._work.give_way()
        if not found:
            return []
        right = max(column_index(column) for cells in found.values() for column in cells)
        numbers, columns = range(first.row, max(found) + 1), range(first.column, right + 1)
        _check_size(len(numbers) * len(columns))
        return [_by_column(found.get(number, {}), columns) for number in numbers]


def _by_column(cells: dict[str, str], columns: range) -> list[str]:
    return [cells.get(column_name(column), "") for column in columns]


def _check_size(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise ToolError(
            Code.NOT_ACTIONABLE,
            f"That is more than {_MOST_CELLS} cells, so no file was written.",
            "Export a part, or use the app's own export.",
        )


def _split(text: str) -> Rows:
    try:
        return tabular.rows_of_text(text)
    except csv.Error:
        raise ToolError(
            Code.INVALID_ARGUMENT, "That text is no table.", "Export it to a .txt file."
        ) from None


def _new_path(workspace: Path, name: str) -> Path:
    if not name.isprintable() or name.endswith("/"):
        raise ToolError(Code.INVALID_ARGUMENT, "text must be one file's name, such as data.csv.")
    given = workspace.parent / name[2:] if name.startswith("~/") else workspace / name
    path = files.real(given.parent) / given.name
    if not files.is_within(path.parent, workspace):
        raise ToolError(
            Code.DENIED,
            f"{brief(name, 200)} is outside the workspace, so no file was written.",
            "Give a name such as data.csv.",
        )
    if path.suffix.lower() in _OTHER_FORMATS:
        raise ToolError(
            Code.INVALID_ARGUMENT,
            f"export writes CSV or plain text, and no {path.suffix} file.",
            "End the name in .csv or .txt.",
        )
    if os.path.lexists(path):
        raise _taken(path)
    return path


def _write(path: Path, data: bytes) -> None:
    is_made = False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            is_made = True
            file.write(data)
    except OSError as error:
        if is_made:
            path.unlink()
        elif os.path.lexists(path):
            raise _taken(path) from None
        cause = f"{brief(path.name)} cannot be written: {error.strerror}."
        raise ToolError(Code.UNAVAILABLE, cause) from None


def _taken(path: Path) -> ToolError:
    return AlreadyThere(
        Code.INVALID_ARGUMENT,
        f"{brief(str(path), 300)} exists, and export replaces no file.",
        "Give another name.",
    )
