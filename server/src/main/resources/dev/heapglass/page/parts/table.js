// A sortable table. It sorts all its rows but builds only the first, so their number hardly matters.

import { button, div, element } from "../dom.js";
import { bytes, count } from "../format.js";

/** @import { Child } from "../dom.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => number | string} [key] what it is sorted by, if it can be
 * @property {boolean} [numeric] aligned to the right, and sorted largest first
 */

const PAGE_ROWS = 100;

/** @template Row */
export class Table {
  #columns;
  #rows;
  #sort;
  #onSort;
  #headers;
  #body = element("tbody");
  #status = element("span", { className: "quiet", role: "status" });
  #more = button("Show more", () => this.#grow());

  /**
   * @param {Row[]} rows
   * @param {Column<Row>[]} columns
   * @param {string} sort a column's title in lower case, after "-" for descending; empty for the given order
   * @param {(sort: string) => void} onSort
   */
  constructor(rows, columns, sort = "", onSort = () => {}) {
    this.#columns = columns;
    this.#rows = rows;
    this.#sort = sort;
    this.#onSort = onSort;
    this.#headers = columns.map((column) => this.#header(column));
    this.element = div(
      "table",
      element("table", {}, element("thead", {}, element("tr", {}, ...this.#headers)), this.#body),
      div("table-end", this.#status, this.#more),
    );
    this.show(rows);
  }

  /** @param {Row[]} rows */
  show(rows) {
    const descending = this.#sort.startsWith("-");
    const sorted = this.#columns.findIndex((column) => column.title.toLowerCase() === this.#sort.replace("-", ""));
    const key = this.#columns[sorted]?.key;
    const order = descending ? d3.descending : d3.ascending;
    this.#rows = key ? rows.toSorted((a, b) => order(key(a), key(b))) : rows;
    this.#headers.forEach((header, index) => {
      header.ariaSort = index !== sorted ? null : descending ? "descending" : "ascending";
    });
    this.#body.replaceChildren();
    this.#grow();
  }

  /** @param {Column<Row>} column */
  #header(column) {
    const id = column.title.toLowerCase();
    const [first, second] = column.numeric ? [`-${id}`, id] : [id, `-${id}`];
    const sort = () => {
      this.#sort = this.#sort === first ? second : first;
      this.#onSort(this.#sort);
      this.show(this.#rows);
    };
    const className = column.numeric ? "numeric" : "";
    return element("th", { scope: "col", className }, column.key ? button(column.title, sort) : column.title);
  }

  #grow() {
    const start = this.#body.rows.length;
    for (const row of this.#rows.slice(start, start + Math.max(PAGE_ROWS, Math.min(start, 10 * PAGE_ROWS)))) {
      const cells = this.#columns.map((it) => element("td", { className: it.numeric ? "numeric" : "" }, it.cell(row)));
      this.#body.append(element("tr", {}, ...cells));
    }
    const shown = this.#body.rows.length;
    this.#more.hidden = shown === this.#rows.length;
    this.#status.textContent =
      shown === 0 ? "None" : this.#more.hidden ? "" : `${count(shown)} of ${count(this.#rows.length)}`;
  }
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<NoInfer<Row>>[]} columns
 */
export const table = (rows, columns) => new Table(rows, columns).element;

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} key
 * @param {(value: number) => Child} spell
 * @returns {Column<Row>}
 */
export const numbers = (title, key, spell = count) => ({ title, key, numeric: true, cell: (row) => spell(key(row)) });

/** @type {<Row>(title: string, key: (row: Row) => number) => Column<Row>} */
export const sizes = (title, key) => numbers(title, key, bytes);

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => string} key
 * @param {(text: string) => Child} spell
 * @returns {Column<Row>}
 */
export const texts = (title, key, spell = (text) => text) => ({ title, key, cell: (row) => spell(key(row)) });
