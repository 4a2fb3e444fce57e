import { send } from "../api.js";
import { stackedBar } from "../charts/bar.js";
import { heatMap } from "../charts/heatmap.js";
import { button, div, nodes, paragraph } from "../dom.js";
import { bytes, count, duration, percent, plural } from "../format.js";
import { panel, share, tiles, warning } from "../parts/blocks.js";
import { field, form, input, select } from "../parts/form.js";
import { name } from "../parts/links.js";
import { numbers, table, texts } from "../parts/table.js";

/** @import { Visit } from "../visit.js" */

const POLL_MILLIS = 1000;
const QUERY = { log: 0, top: 10 };

/** @type {import("./all.js").View} */
export const cards = {
  name: "cards",
  group: "Collector",
  title: "Dirty cards",
  about: "Which stores make work for G1. The stores and regions are real; the card table and its queue are simulated.",
  async render(visit) {
    const { packages = "", seconds = "60", force = "false" } = visit.params;
    const settings = form(
      (values) => visit.again(values, true),
      "Record",
      field("Packages", input({ name: "packages", value: packages, placeholder: "all application classes", size: 32 })),
      field("For", select("seconds", { 10: "10 s", 60: "1 min", 600: "10 min" }, seconds)),
      field("Running loops", select("force", { false: "leave out", true: "record, and slow down" }, force)),
    );
    visit.add(settings);
    const stop = button("Stop", () => visit.again(visit.params, false), "primary");
    if (visit.asked) {
      // The recording lasts while this reply is open, so leaving the view ends it.
      const stream = await send("cards", { packages, seconds, force, follow: true, log: 0 }, { signal: visit.signal });
      settings.append(stop);
      void stream
        .text()
        .catch(() => {})
        .finally(() => stop.remove());
    }
    const first = await visit.get("cards", QUERY);
    if (first.heap) {
      follow(visit, first).catch((error) => visit.signal.aborted || visit.add(warning(error.message)));
    } else {
      const cost =
        "Recording rewrites the packages' classes, which pauses the service briefly at the start and at the end, and slows their stores meanwhile.";
      visit.add(panel("", paragraph("empty", `Nothing has been recorded. ${cost}`)));
    }
  },
};

/**
 * Shows the recording, and again each second for as long as it lasts.
 * @param {Visit} visit
 * @param {Reply.Cards} first
 */
async function follow(visit, first) {
  const map = heatMap();
  const [above, caption, below] = [div(""), paragraph("quiet small"), div("stack")];
  visit.add(above, panel("Regions", map.element, caption), below);
  /** @type {Reply.Cards | undefined} */
  let before;
  for (let now = first; ; now = await visit.get("cards", QUERY)) {
    const since = now.recording && before && before.millis < now.millis ? before : undefined;
    const seconds = Math.max(1, now.millis - (since?.millis ?? 0)) / 1000;
    const earlier = new Map(since?.regions.map((region) => [region.index, region.enqueued]));
    map.show(
      now.regions.map(({ index, kind, enqueued }) => ({
        index,
        kind,
        rate: (enqueued - (earlier.get(index) ?? 0)) / seconds,
      })),
    );
    caption.textContent = `A square is a region of ${bytes(now.heap?.regionBytes ?? 0)}, in address order. Heat is over ${since ? "the last second" : "the whole recording"}.`;
    above.replaceChildren(...leftOut(now), figures(now));
    below.replaceChildren(...nodes(details(now)));
    if (!now.recording) {
      return;
    }
    before = now;
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
  }
}

/** @param {Reply.Cards} reply */
function leftOut(reply) {
  const loops = reply.rewriting.leftOut.map((loop) => `${loop.class}.${loop.method}`).join(", ");
  const advice = "Start the JVM with cards=, or change Running loops above.";
  return loops
    ? [warning(`Left out the classes of these running loops, which rewriting would slow down: ${loops}. ${advice}`)]
    : [];
}

/** @param {Reply.Cards} reply */
function figures(reply) {
  /** @param {number} total */
  const rate = (total) => `${count(Math.round((1000 * total) / Math.max(1, reply.millis)))} a second`;
  return tiles(
    [
      reply.recording ? "Recording" : "Recorded",
      duration(reply.millis),
      `${plural(reply.rewriting.classes, "class", "classes")} rewritten`,
    ],
    ["Reference stores", count(reply.stores), rate(reply.stores)],
    [
      "Cards enqueued",
      count(reply.enqueued),
      `${rate(reply.enqueued)}, ${percent(reply.enqueued, reply.stores)} of stores`,
    ],
    ["GC pauses", count(reply.collections), "each cleans the card table"],
  );
}

/** @param {Reply.Cards} reply */
function details(reply) {
  const { filtered, rewriting } = reply;
  const fates = [
    { label: "Enqueued", value: reply.enqueued, tone: "tone-1" },
    { label: "Already dirty", value: filtered.alreadyDirty, tone: "tone-3" },
    { label: "Young card", value: filtered.youngCard, tone: "tone-0" },
    { label: "Same region", value: filtered.sameRegion, tone: "tone-2" },
    { label: "Null", value: filtered.nullValue, tone: "tone-none" },
    { label: "Dropped", value: reply.dropped, tone: "tone-4" },
  ];
  const gaps = [
    ...reply.unseen,
    ...(rewriting.skippedCount ? [`${count(rewriting.skippedCount)} that could not be rewritten`] : []),
    ...(rewriting.missedMethodCount ? [`${plural(rewriting.missedMethodCount, "method")} already running`] : []),
  ];
  return [
    panel(
      "Top sites",
      table(reply.sites, [
        texts("Store", (row) => row.site, name),
        texts("Into", (row) => row.field, name),
        numbers("Cards", (row) => row.enqueued),
        numbers(
          "Share",
          (row) => row.enqueued,
          (value) => share(value, reply.enqueued),
        ),
      ]),
    ),
    panel(
      "What the barrier did with the stores",
      stackedBar(fates, count),
      paragraph("quiet small", `Not seen: ${gaps.join("; ")}.`),
    ),
  ];
}
