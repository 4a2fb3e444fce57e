// A flame graph, roots on top. Its cells are links, and the arrow keys move among them.

import { div, element, nodes, span } from "../dom.js";
import { bytes, percent, plural, withoutPackages } from "../format.js";

/** @typedef {d3.HierarchyRectangularNode<Reply.FlameNode>} Cell */

const ROW_PIXELS = 26;
const LEAST_SHARE = 0.002;
const LEAST_LABELLED_SHARE = 0.025;
const TONES = 6;

/**
 * @param {Reply.FlameNode} tree
 * @param {number} heapBytes
 * @param {(node: Reply.FlameNode) => string} hrefOf
 */
export function icicle(tree, heapBytes, hrefOf) {
  /** @type {d3.PartitionLayout<Reply.FlameNode>} */
  const partition = d3.partition();
  const root = partition(
    d3.hierarchy(tree).sum((node) => node.value - d3.sum(node.children ?? [], (child) => child.value)),
  );
  const cells = root.descendants().filter((cell) => cell === root || cell.x1 - cell.x0 >= LEAST_SHARE);
  const readout = div("readout");
  const links = new Map(cells.map((cell) => [cell, link(cell, hrefOf(cell.data))]));
  for (const [cell, anchor] of links) {
    anchor.onmouseenter = anchor.onfocus = () => readout.replaceChildren(...describe(cell.data, heapBytes));
    anchor.onkeydown = (event) => {
      const next = neighbour(cell, event.key, cells);
      if (next) {
        event.preventDefault();
        links.get(next)?.focus();
      }
    };
  }
  readout.append(...describe(tree, heapBytes));
  const chart = div("icicle", ...links.values());
  chart.style.height = `${(cells[cells.length - 1].depth + 1) * ROW_PIXELS}px`;
  return div("", readout, chart);
}

/** @type {(cell: Cell, href: string) => HTMLAnchorElement} */
function link(cell, href) {
  const { name, value } = cell.data;
  const width = cell.x1 - cell.x0;
  const anchor = element("a", { href, tabIndex: cell.depth === 0 ? 0 : -1, ariaLabel: `${name}, ${bytes(value)}` });
  if (width >= LEAST_LABELLED_SHARE) {
    anchor.append(span("", withoutPackages(name)), span("size", bytes(value)));
  }
  anchor.className = cell.depth === 0 ? "tone-none takes-focus" : `tone-${branch(cell) % TONES}`;
  Object.assign(anchor.style, {
    left: `${100 * cell.x0}%`,
    width: `${100 * (cell.depth === 0 ? 1 : width)}%`,
    top: `${cell.depth * ROW_PIXELS}px`,
    height: `${ROW_PIXELS}px`,
  });
  return anchor;
}

/**
 * Which child of the top a cell hangs from.
 * @param {Cell} cell
 */
function branch(cell) {
  const [top, child] = cell.ancestors().reverse();
  return top.children?.indexOf(child) ?? 0;
}

/** @type {(cell: Cell, key: string, cells: Cell[]) => Cell | null | undefined} */
function neighbour(cell, key, cells) {
  const row = cells.filter((other) => other.depth === cell.depth);
  return {
    ArrowUp: cell.parent,
    ArrowDown: cell.children?.[0],
    ArrowLeft: row[row.indexOf(cell) - 1],
    ArrowRight: row[row.indexOf(cell) + 1],
  }[key];
}

/** @type {(node: Reply.FlameNode, heapBytes: number) => (Node | string)[]} */
const describe = (node, heapBytes) =>
  nodes([
    span("name", node.name),
    element("strong", {}, bytes(node.value)),
    span(
      "quiet",
      `${percent(node.value, heapBytes)} of the heap`,
      node.count > 0 && ` · ${plural(node.count, "object")} here`,
    ),
  ]);
