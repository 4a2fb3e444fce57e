import { div, element, paragraph, span } from "../dom.js";
import { bytes, plural, typeName } from "../format.js";
import { graphProvenance, panel, share } from "../parts/blocks.js";
import { field, form, input } from "../parts/form.js";
import { name } from "../parts/links.js";
import { objectTable } from "../parts/objects.js";
import { pathSteps } from "../parts/path.js";
import { href } from "../route.js";

const DEFAULT_PATHS = 5;
const MOST_PATHS = 500;

/** @type {import("./all.js").View} */
export const paths = {
  name: "paths",
  group: "Holders",
  title: "Paths",
  about: "Who holds the objects of a class: their paths from the roots, merged and weighted by bytes.",
  async render(visit) {
    const { class: pattern = "", top = DEFAULT_PATHS } = visit.params;
    const box = input({ name: "class", value: pattern, placeholder: "com.acme.Order, [B or com.acme.*", size: 50 });
    const search = form((values) => visit.again(values, false), "Find", field("Class", box));
    visit.add(search);
    if (!pattern) {
      visit.add(
        panel(
          "",
          paragraph(
            "empty",
            "Name a class, or choose one in ",
            element("a", { href: href("classes") }, "Classes"),
            ".",
          ),
        ),
      );
      return;
    }
    const reply = await visit.fromGraph("paths", { class: pattern, top });
    search.before(...graphProvenance(visit, reply));
    if (reply.paths.length === 0) {
      visit.add(
        panel("", paragraph("empty", "No live object is of such a class. The agent's own objects are left out.")),
      );
      return;
    }
    const summary = `${plural(reply.instances, "instance")} of ${typeName(pattern)}, ${bytes(reply.bytes)}, on ${plural(reply.pathCount, "path")}`;
    search.append(span("quiet", summary));
    const more = href("paths", { class: pattern, top: Math.min(MOST_PATHS, 4 * Number(top)) });
    visit.add(
      ...reply.paths.map((row) => pathPanel(row, reply.bytes)),
      reply.pathCount > reply.paths.length &&
        Number(top) < MOST_PATHS &&
        element("a", { href: more }, "Show more paths"),
    );
    const largest = await visit.get("dominators", { class: pattern, top: 10 });
    visit.add(panel("The instances that retain most", objectTable(largest.objects, reply.graph.bytes)));
  },
};

/** @type {(row: Reply.Paths["paths"][number], wholeBytes: number) => HTMLElement} */
function pathPanel(row, wholeBytes) {
  const held = row.heldBytes > row.bytes ? `, ${bytes(row.heldBytes)} with what they hold` : "";
  return panel(
    "",
    div(
      "toolbar",
      element("h2", {}, name(row.holder)),
      span("quiet", `${bytes(row.bytes)} in ${plural(row.instances, "instance")}${held}`),
      share(row.bytes, wholeBytes),
    ),
    pathSteps(row.path, row.holder),
  );
}
