// A row's cells, each under its heading.

import { numberOf } from "./dom.js";

// One read's tables.
export class Tables {
  #columns = new Map();

  // With blank cells where others span.
  cellsOf(row, content) {
    const items = content.flatMap(unwrapped);
    const table = row.localName === "tr" && row.closest("table");
    if (!table || row.cells.length !== items.length) return items;
    const [own, heads] = [[...row.cells], [...table.rows[0].cells]];
    if (own.length === heads.length && [...own, ...heads].every((cell) => cell.colSpan === 1))
      return items;
    if (!this.#columns.has(table)) this.#columns.set(table, columnsOf(table));
    const cells = [];
    for (const [index, item] of items.entries()) {
      const column = this.#columns.get(table).get(own[index]);
      while (cells.length < column)
        cells.push({ id: `${numberOf(row)}:${cells.length}`, role: "cell" });
      cells.push(item);
    }
    return cells;
  }
}

// Grids wrap their pinned and their scrolling columns.
function unwrapped(item) {
  const isWrapper = item.role === "group" && !item.name && !item.states?.length;
  const cells = isWrapper ? item.children.flatMap(unwrapped) : [];
  return cells.some((each) => each.role === "cell") ? cells : [item];
}

// The column of each cell of a table in which some span several.
function columnsOf(table) {
  const columns = new Map();
  const busyUntil = [];
  for (const [index, row] of [...table.rows].entries()) {
    let column = 0;
    for (const cell of row.cells) {
      while (busyUntil[column] > index) column++;
      columns.set(cell, column);
      for (let span = 0; span < Math.min(cell.colSpan, 50); span++)
        busyUntil[column++] = index + cell.rowSpan;
    }
  }
  return columns;
}
