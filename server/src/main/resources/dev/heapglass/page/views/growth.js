import { json, send } from "../api.js";
import { button, element, paragraph } from "../dom.js";
import { bytes, count, duration } from "../format.js";
import { badge, change, graphProvenance, panel, warning } from "../parts/blocks.js";
import { field, form, input } from "../parts/form.js";
import { classLink, name } from "../parts/links.js";
import { numbers, sizes, table, texts } from "../parts/table.js";
import { href, remember } from "../route.js";

/** @import { Visit } from "../visit.js" */

const ROWS = 15;

/** @type {import("./all.js").View} */
export const growth = {
  name: "growth",
  group: "Holders",
  title: "Snapshots",
  about:
    "Take a snapshot, let the service work, and see what has grown. A snapshot takes a walk, and keeps only totals.",
  async render(visit) {
    const { from, take } = visit.params;
    const box = input({ name: "name", placeholder: "optional" });
    visit.add(form((values) => visit.again({ take: true, ...values }, true), "Take a snapshot", field("Name", box)));
    if (take && visit.asked) {
      remember({ take: undefined, name: undefined });
      await json("snapshots", { name: visit.params.name }, { method: "POST", signal: visit.signal });
    }
    const { snapshots } = await visit.get("snapshots");
    visit.add(panel("", snapshots.length ? list(visit, snapshots) : paragraph("empty", "There is no snapshot yet.")));
    if (from) {
      visit.add(...difference(visit, await visit.fromGraph("diff", { from, top: ROWS })));
    }
  },
};

/** @type {(visit: Visit, snapshots: Reply.Snapshot[]) => HTMLElement} */
function list(visit, snapshots) {
  /** @param {Reply.Snapshot} snapshot */
  const remove = (snapshot) =>
    send(`snapshots/${encodeURIComponent(snapshot.name)}`, {}, { method: "DELETE" }).then(
      () => visit.again({}, false),
      (error) => visit.add(warning(error.message)),
    );
  return table(snapshots, [
    {
      title: "Snapshot",
      cell: (row) =>
        element(
          "a",
          { href: href("growth", { from: row.name }) },
          row.name,
          !row.complete && badge("incomplete", "warn"),
        ),
    },
    numbers("Age", (row) => row.ageMillis, duration),
    numbers("Objects", (row) => row.objects),
    sizes("Heap", (row) => row.bytes),
    sizes("Direct", (row) => row.directBytes),
    {
      title: "",
      numeric: true,
      cell: (row) => button("Compare with now", () => visit.again({ from: row.name }, true)),
    },
    { title: "", numeric: true, cell: (row) => button("Delete", () => void remove(row)) },
  ]);
}

/** @type {(visit: Visit, diff: Reply.Diff) => import("../dom.js").Child[]} */
function difference(visit, diff) {
  /** @type {(title: string, rows: Reply.Change[], spell: (name: string) => Node) => HTMLElement} */
  const changes = (title, rows, spell) =>
    panel(
      `By ${title.toLowerCase()}`,
      table(rows, [
        texts(title, (row) => row.name, spell),
        numbers(
          "New objects",
          (row) => row.instances,
          (value) => change(value, count),
        ),
        numbers("Growth", (row) => row.bytes + (row.directBytes ?? 0), change),
        sizes("Now", (row) => row.bytesNow),
      ]),
    );
  return [
    element("h2", {}, `Since '${diff.from.name}': `, change(diff.total.bytes), `, to ${bytes(diff.graph.bytes)}`),
    ...graphProvenance(visit, diff),
    !diff.from.complete && warning("The snapshot's walk was incomplete, so growth is overstated."),
    changes("Holder", diff.holders, name),
    changes("Class", diff.classes, classLink),
    changes("Loader", diff.loaders, name),
  ];
}
