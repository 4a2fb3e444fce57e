import { div, element, paragraph, span } from "../dom.js";
import { bytes, count } from "../format.js";
import { graphProvenance, panel, share } from "../parts/blocks.js";
import { classLink, objectLink } from "../parts/links.js";
import { objectTable } from "../parts/objects.js";
import { numbers, sizes, table, texts } from "../parts/table.js";
import { href } from "../route.js";

const ROWS = 25;

/** @type {import("./all.js").View} */
export const retained = {
  name: "retained",
  group: "Holders",
  title: "Retained sizes",
  about: "The dominator tree, a level at a time. An object retains what would be freed with it.",
  async render(visit) {
    const { under } = visit.params;
    const reply = await (under
      ? visit.get("dominators", { under, top: ROWS })
      : visit.fromGraph("dominators", { top: ROWS }));
    visit.add(
      ...graphProvenance(visit, reply),
      reply.under &&
        div(
          "crumbs",
          element("a", { href: href("retained") }, "heap"),
          span("", objectLink(reply.under.id, reply.under.description), ` retains ${bytes(reply.retainedBytes)}`),
        ),
      panel(
        "Objects",
        objectTable(reply.objects, reply.retainedBytes),
        reply.count > reply.objects.length &&
          paragraph("quiet small", `The largest of ${count(reply.count)} on this level.`),
      ),
      panel(
        "This level by class",
        table(reply.byClass, [
          texts("Class", (row) => row.class, classLink),
          numbers("Instances", (row) => row.instances),
          sizes("Retained", (row) => row.retainedBytes),
          numbers(
            "Share",
            (row) => row.retainedBytes,
            (value) => share(value, reply.retainedBytes),
          ),
        ]),
      ),
    );
  },
};
