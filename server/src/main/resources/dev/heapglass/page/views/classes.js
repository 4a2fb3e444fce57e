import { census } from "../census.js";
import { div, span } from "../dom.js";
import { bytes, clock, count, typeName } from "../format.js";
import { badge, change, panel, provenance, share } from "../parts/blocks.js";
import { input, tabs } from "../parts/form.js";
import { classLink, name } from "../parts/links.js";
import { numbers, sizes, Table } from "../parts/table.js";
import { href, remember } from "../route.js";

/** @import { Column } from "../parts/table.js" */
/** @typedef {Reply.ClassRow & { label: string, searchText: string, moreBytes: number, moreInstances: number }} Row */

const GROUPINGS = { "": "Class", package: "Package", module: "Module", loader: "Loader" };

/** @type {import("./all.js").View} */
export const classes = {
  name: "classes",
  group: "Heap",
  title: "Classes",
  about:
    "Live objects by class, with shallow sizes, as jmap -histo:live counts them. Choose a class to see who holds it.",
  async render(visit) {
    const { by = "", search = "", sort = "-size" } = visit.params;
    const groupings = Object.entries(GROUPINGS);
    const toolbar = div(
      "toolbar",
      tabs(groupings.map(([key, title]) => [title, href("classes", { by: key }), key === by])),
    );
    visit.add(toolbar);
    const { now, before } = await census(visit, by);
    const growing = new Set((await visit.get("history", { top: 50 })).growing.map((row) => row.name));
    const baseline = now.walk.complete ? before : undefined;
    const rows = compare(now, baseline);
    const title = groupings.find(([key]) => key === by)?.[1] ?? "";

    /** @type {Column<Row>[]} */
    const columns = [
      { title, key: (row) => row.label, cell: (row) => (by ? name(row.name) : classCell(row, growing.has(row.name))) },
      numbers("Instances", (row) => row.instances),
      sizes("Size", (row) => row.bytes),
      numbers(
        "Share",
        (row) => row.bytes,
        (value) => share(value, now.total.bytes),
      ),
    ];
    if (baseline) {
      columns.push(
        numbers(
          "New instances",
          (row) => row.moreInstances,
          (value) => change(value, count),
        ),
        numbers("Growth", (row) => row.moreBytes, change),
      );
    }
    const table = new Table([], columns, sort, (order) => remember({ sort: order }));
    const box = input({ type: "search", value: search, placeholder: "Search", ariaLabel: "Search", size: 30 });
    const totals = span("quiet");
    const filter = () => {
      const words = box.value.toLowerCase().split(" ").filter(Boolean);
      const found = rows.filter((row) => words.every((word) => row.searchText.includes(word)));
      table.show(found);
      totals.textContent = `${count(found.length)} of ${count(rows.length)} rows, ${bytes(d3.sum(found, (row) => row.bytes))}`;
    };
    box.oninput = () => {
      remember({ search: box.value });
      filter();
    };
    filter();
    const growthNote = baseline ? `growth is since ${clock(baseline.walk.started)}` : "walk again to see growth";
    toolbar.append(box, totals);
    toolbar.before(...provenance(visit, now, `Walked at ${clock(now.walk.started)}; ${growthNote}`));
    visit.add(panel("", table.element));
  },
};

/** @type {(row: Row, isGrowing: boolean) => HTMLElement} */
function classCell(row, isGrowing) {
  const isOwnLoader = !["bootstrap", "platform", "app"].includes(row.loader ?? "");
  return span(
    "target",
    classLink(row.name),
    isGrowing && badge("keeps growing", "warn"),
    isOwnLoader && span("quiet small", row.loader),
  );
}

/**
 * The rows of both, so that a class that has gone shows its loss.
 * @param {Reply.Histogram} now
 * @param {Reply.Histogram} [before]
 * @returns {Row[]}
 */
function compare(now, before) {
  /** @type {(row: Reply.ClassRow) => string} */
  const key = (row) => `${row.name}\n${row.loader}`;
  const earlier = new Map(before?.classes.map((row) => [key(row), row]));
  /** @type {(row: Reply.ClassRow, was?: Reply.ClassRow) => Row} */
  const compared = ({ name, loader, instances, bytes }, was) => {
    const label = typeName(name);
    const searchText = (label === name ? name : `${label} ${name}`).toLowerCase();
    const [moreInstances, moreBytes] = [instances - (was?.instances ?? 0), bytes - (was?.bytes ?? 0)];
    return { name, loader, instances, bytes, label, searchText, moreInstances, moreBytes };
  };
  const rows = now.classes.map((row) => {
    const was = earlier.get(key(row));
    earlier.delete(key(row));
    return compared(row, was);
  });
  return rows.concat([...earlier.values()].map((was) => compared({ ...was, instances: 0, bytes: 0 }, was)));
}
