import { div, element, paragraph } from "../dom.js";
import { bytes, count, percent } from "../format.js";
import { panel, tiles, warnings } from "../parts/blocks.js";
import { name, objectLink } from "../parts/links.js";
import { pathSteps } from "../parts/path.js";
import { sizes, table, texts } from "../parts/table.js";
import { href } from "../route.js";

/** @type {import("./all.js").View} */
export const object = {
  name: "object",
  title: "Object",
  about: "One object of the kept graph: why it is alive, and what it refers to.",
  async render(visit) {
    const reply = await visit.get(`objects/${Number(visit.params.id)}`, { top: 50 });
    visit.add(
      ...warnings(reply),
      div(
        "toolbar",
        element("h2", {}, name(reply.description)),
        element("a", { href: href("paths", { class: reply.class }) }, "All paths to this class"),
        element("a", { href: href("retained", { under: reply.id }) }, "What it retains"),
      ),
      tiles(
        ["Retained", bytes(reply.retainedBytes), `${percent(reply.retainedBytes, reply.graph.bytes)} of the heap`],
        ["Shallow", bytes(reply.shallowBytes), `class loader: ${reply.loader}`],
        ["References out", count(reply.fieldCount)],
        ["References in", count(reply.referrerCount)],
      ),
      panel(
        "Path from a root",
        pathSteps(reply.path),
        reply.dominator &&
          paragraph(
            "quiet",
            "Every path to it leads through ",
            objectLink(reply.dominator.id, reply.dominator.description),
            ".",
          ),
      ),
      div(
        "columns even",
        neighbours("Refers to", reply.fields, reply.fieldCount),
        neighbours("Referred to by", reply.referrers, reply.referrerCount),
      ),
    );
  },
};

/** @type {(title: string, rows: Reply.Neighbour[], total: number) => HTMLElement} */
const neighbours = (title, rows, total) =>
  panel(
    title,
    table(rows, [
      texts("Field", (row) => row.edge, name),
      { title: "Object", cell: (row) => objectLink(row.id, row.description) },
      sizes("Retained", (row) => row.retainedBytes),
    ]),
    total > rows.length && paragraph("quiet small", `The largest of ${count(total)}.`),
  );
