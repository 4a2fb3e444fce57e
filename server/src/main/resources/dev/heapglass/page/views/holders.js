import { icicle } from "../charts/icicle.js";
import { div, element, paragraph, span } from "../dom.js";
import { withoutPackages } from "../format.js";
import { graphProvenance, panel, share } from "../parts/blocks.js";
import { name } from "../parts/links.js";
import { numbers, sizes, table } from "../parts/table.js";
import { href } from "../route.js";

const LISTED_CHILDREN = 10;

/** @param {{ id: number }} node */
const zoomTo = (node) => href("holders", { under: node.id || undefined });

/** @type {import("./all.js").View} */
export const holders = {
  name: "holders",
  group: "Holders",
  title: "Flame graph",
  about: "Who holds the memory. Roots are on top, and each cell is as wide as all that is reached through it.",
  async render(visit) {
    const { under } = visit.params;
    const reply = await (under ? visit.get("flame", { under }) : visit.fromGraph("flame"));
    const { tree, trail } = reply;
    const crumbs = [{ id: 0, name: "heap" }, ...trail].map((node) =>
      element("a", { href: zoomTo(node) }, withoutPackages(node.name)),
    );
    visit.add(
      ...graphProvenance(visit, reply),
      panel(
        "",
        tree.id > 0 &&
          div(
            "toolbar",
            div("crumbs", ...crumbs, span("", withoutPackages(tree.name))),
            element("a", { href: href("object", { id: tree.id }) }, "Largest object here"),
            tree.class && element("a", { href: href("paths", { class: tree.class }) }, "All paths to this class"),
          ),
        icicle(tree, reply.graph.bytes, zoomTo),
        paragraph("quiet small", "Click or press Enter to zoom. The arrow keys move among cells."),
      ),
      panel(
        "Largest on the next level",
        table((tree.children ?? []).slice(0, LISTED_CHILDREN), [
          { title: "Holder", cell: (node) => element("a", { href: zoomTo(node) }, name(node.name)) },
          numbers("Objects", (node) => node.count),
          sizes("Held", (node) => node.value),
          numbers(
            "Share",
            (node) => node.value,
            (value) => share(value, tree.value),
          ),
        ]),
      ),
    );
  },
};
