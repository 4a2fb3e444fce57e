import { div, element, paragraph, span } from "../dom.js";
import { bytes, duration } from "../format.js";
import { badge, change, graphProvenance, panel, share, warning } from "../parts/blocks.js";
import { name, objectLink } from "../parts/links.js";
import { pathSteps } from "../parts/path.js";
import { numbers, sizes, table } from "../parts/table.js";
import { href } from "../route.js";

/** @type {import("./all.js").View} */
export const suspects = {
  name: "suspects",
  group: "Holders",
  title: "Suspects",
  about: "The likely leaks: holders that are unusually large, or that have grown since a snapshot.",
  async render(visit) {
    const reply = await visit.fromGraph("suspects", { since: visit.params.since });
    const { since, totalBytes } = reply;
    visit.add(
      ...graphProvenance(visit, reply),
      since &&
        !since.complete &&
        warning(`The walk for the snapshot '${since.name}' was incomplete, so growth is overstated.`),
      reply.suspects.length === 0 && panel("", paragraph("empty", "No suspects: no holder is unusually large.")),
      ...reply.suspects.map((suspect) => finding(suspect, totalBytes)),
      panel(
        "Largest holders that are not suspect",
        table(reply.others, [
          { title: "Holder", cell: (row) => objectLink(row.id, row.holder) },
          sizes("Size", (row) => row.bytes + row.directBytes),
          numbers(
            "Share",
            (row) => row.bytes + row.directBytes,
            (value) => share(value, totalBytes),
          ),
        ]),
      ),
      since
        ? paragraph("quiet", `Growth is since the snapshot '${since.name}', ${duration(since.ageMillis)} ago.`)
        : paragraph(
            "quiet",
            "This goes by size alone. To go by growth too, ",
            element("a", { href: href("growth") }, "take a snapshot"),
            " and come back later.",
          ),
    );
  },
};

/** @type {(suspect: Reply.Suspect, totalBytes: number) => HTMLElement} */
function finding(suspect, totalBytes) {
  const size = suspect.bytes + suspect.directBytes;
  return panel(
    "",
    div(
      "toolbar",
      element(
        "h2",
        {},
        name(suspect.holder),
        " ",
        badge(suspect.verdict, suspect.verdict === "growing" ? "bad" : "warn"),
      ),
      suspect.growthBytes !== null && span("", change(suspect.growthBytes)),
      element("strong", {}, bytes(size)),
      share(size, totalBytes),
    ),
    paragraph("", suspect.summary, suspect.caveat && ` ${suspect.caveat}`),
    pathSteps(suspect.path, suspect.holder),
    paragraph("quiet", suspect.advice),
  );
}
