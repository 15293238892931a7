// Tables as rows of cells by column.

const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
const ROWS = "tr, [role=row]";
const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";

/**
 * @typedef {object} Grid
 * @property {string[]} columns
 * @property {Element[]} body The rows below the header.
 * @property {Map<Element, Element[]>} cells A cell stands in each row and column that it spans.
 */

/**
 * A cell's text, or else what its field or picture says.
 * @param {Element | undefined} cell
 */
function cellText(cell) {
  if (!cell) return "";
  const field = cell.querySelector("input:not([type=hidden], [type=checkbox], [type=radio]), select, textarea");
  return textOf(cell) || (field && shownValue(field)) || collapseSpace(contentOf(cell, true));
}

/**
 * @param {Element[]} rows
 * @returns {Element[][]}
 */
function placeCells(rows) {
  /** @type {Element[][]} */
  const grid = rows.map(() => []);
  rows.forEach((row, y) => {
    let x = 0;
    for (const cell of row.querySelectorAll(CELLS)) {
      if (cell.closest(ROWS) !== row || getComputedStyle(cell).display === "none") continue;
      while (grid[y][x]) x++;
      const { colSpan, rowSpan } = cell instanceof HTMLTableCellElement ? cell : { colSpan: 1, rowSpan: 1 };
      // A span of 0 goes to the end of its section, and none goes further.
      for (let down = y; down < y + (rowSpan || Infinity) && rows[down]?.parentElement === row.parentElement; down++) {
        for (let across = x; across < x + colSpan; across++) grid[down][across] = cell;
      }
    }
  });
  return grid;
}

/** @param {Element} row */
function isHeaderRow(row) {
  if (row.parentElement?.localName === "thead" || row.querySelector("[role=columnheader]")) return true;
  return row.querySelector("th") !== null && [...row.children].every((cell) => cell.matches("th:not([scope=row])") || !textOf(cell));
}

/**
 * A name for each column: its headings from the top down, or its number. No two are the same.
 * @param {Element[][]} header
 * @param {number} width
 */
function columnNames(header, width) {
  /** @type {Set<string>} */
  const names = new Set();
  for (let x = 0; x < width; x++) {
    const heading = [...new Set(header.map((cells) => cells[x]))].map((cell) => (cell ? textOf(cell) : "")).filter(Boolean).join(" / ");
    let name = heading || String(x + 1);
    for (let n = 2; names.has(name); n++) name = `${heading || x + 1} (${n})`;
    names.add(name);
  }
  return [...names];
}

/** @param {Element} table */
function shownRows(table) {
  const shown = (/** @type {Element} */ row) => row.getAttribute("aria-hidden") !== "true" && getComputedStyle(row).display !== "none";
  return [...table.querySelectorAll(ROWS)].filter((row) => row.closest(TABLES) === table && shown(row));
}

/**
 * A header that stays put while the rows scroll is often a table of its own, just above.
 * @param {Element} table
 */
function headerTable(table) {
  const above = table.parentElement?.previousElementSibling?.querySelector(TABLES);
  return above && !shownRows(table).some(isHeaderRow) && shownRows(above).every(isHeaderRow) ? above : null;
}

/**
 * @param {Element} table
 * @returns {Grid}
 */
function gridOf(table) {
  const above = headerTable(table), rows = [...(above ? shownRows(above) : []), ...shownRows(table)];
  const grid = placeCells(rows), first = rows.findIndex((row) => !isHeaderRow(row));
  const header = grid.slice(0, first < 0 ? rows.length : first);
  return {
    columns: columnNames(header, grid.reduce((width, cells) => Math.max(width, cells.length), 0)),
    body: rows.slice(header.length),
    cells: new Map(rows.map((row, y) => [row, grid[y]])),
  };
}

/**
 * The cells of a row, or null for one that is no part of the grid.
 * @param {Grid} grid
 * @param {Element} row
 */
function cellsOf(grid, row) {
  const cells = grid.cells.get(row);
  return cells ? grid.columns.map((name, x) => ({ name, value: cellText(cells[x]) })) : null;
}
