import { census } from "../census.js";
import { stackedBar } from "../charts/bar.js";
import { lineChart } from "../charts/lines.js";
import { div, element, paragraph } from "../dom.js";
import { bytes, count, duration, percent, plural, typeName, withoutPackages } from "../format.js";
import { change, panel, provenance, share, tiles, warning } from "../parts/blocks.js";
import { classLink } from "../parts/links.js";
import { numbers, sizes, table, texts } from "../parts/table.js";
import { href } from "../route.js";
import { Unasked } from "../visit.js";

const CHARTED_CLASSES = 4;
const NAMED_THREADS = 8;

/** @type {Record<string, string>} */
const JVM_FIGURES = {
  "full-gc": "A full GC left",
  "marking-cycle": "A marking cycle found",
  "gc-cycle": "A GC cycle left",
  "young-gc": "With old garbage, a young GC left",
  "heap-in-use": "With garbage, the heap held",
};

/** @type {import("./all.js").View} */
export const overview = {
  name: "",
  group: "Heap",
  title: "Overview",
  about: "What is alive, how much of it the last walk saw, and what keeps growing.",
  async render(visit) {
    if (visit.asked) {
      await census(visit);
    }
    const history = await visit.get("history", { top: 8 });
    const { walk, coverage, watch } = history;
    if (!walk || !coverage) {
      visit.add(figures(history));
      throw new Unasked(
        "Nothing has been counted yet. A walk reads every live object while the service keeps running.",
      );
    }
    const age = duration(Date.parse(history.now) - Date.parse(walk.started));
    const next = watch ? `; the next is in ${duration(watch.nextInMillis)}` : "";
    visit.add(
      ...provenance(visit, history, `The last walk was ${age} ago${next}`),
      watch?.failure && warning(`The last timed walk failed: ${watch.failure}`),
      figures(history),
      div("columns", overTime(history), coveragePanel(coverage)),
      div("columns even", largest(history), growing(history)),
    );
  },
};

/** @param {Reply.History} history */
function figures({ jvm, walk }) {
  return tiles(
    ["Live", walk ? bytes(walk.bytes) : "–", walk && `${percent(walk.bytes, jvm.maxBytes)} of the maximum`],
    ["Live objects", walk ? count(walk.objects) : "–", walk && `${bytes(walk.bytes / walk.objects)} on average`],
    ["In use, with garbage", bytes(jvm.usedBytes), `of ${bytes(jvm.maxBytes)}`],
    ["Last walk", walk ? duration(walk.millis) : "–", walk && `${duration(walk.cpuMillis)} of CPU`],
  );
}

/** @param {Reply.History} history */
function overTime({ samples, growing, classes, watch }) {
  if (samples.length < 2) {
    const advice = watch ? "Wait for the next" : "Walk again, or start the agent with watch=10m";
    return panel("Over time", paragraph("empty", `A chart needs two walks. ${advice}.`));
  }
  const charted = [...new Map([...growing, ...classes].map((row) => [row.name, row])).values()];
  const lines = charted.slice(0, CHARTED_CLASSES).map((row, index) => ({
    label: withoutPackages(typeName(row.name)),
    tone: `tone-${index + 1}`,
    values: row.series,
  }));
  const total = { label: "All live", tone: "tone-0", values: samples.map((sample) => sample.bytes) };
  return panel(
    "Over time",
    lineChart(
      samples.map((sample) => sample.taken),
      [total, ...lines],
    ),
  );
}

/** @param {Reply.Coverage} coverage */
function coveragePanel(coverage) {
  const hidden = coverage.threads.filter((thread) => thread.frames === "unseen" || thread.frames === "stale");
  const names = hidden.slice(0, NAMED_THREADS).map((thread) => `"${thread.name}"`);
  const parts = [
    { label: "Reached", value: coverage.walkedBytes - coverage.stackOnlyBytes, tone: "tone-0" },
    { label: "Held only by frames", value: coverage.stackOnlyBytes, tone: "tone-2" },
    {
      label: coverage.missing ? "Unaccounted for" : "Garbage or unseen",
      value: coverage.unaccountedBytes,
      tone: coverage.missing ? "tone-1" : "tone-none",
    },
  ];
  return panel(
    "Coverage",
    stackedBar(parts, bytes),
    paragraph(
      "quiet",
      `${JVM_FIGURES[coverage.jvmSource]} ${bytes(coverage.jvmBytes)}, ${duration(coverage.jvmAgeMillis)} before the walk ended.`,
    ),
    paragraph(
      "quiet",
      hidden.length === 0
        ? "No thread's frames were missed. "
        : `The frames of ${plural(hidden.length, "thread")} were unseen or stale: ${names.join(", ")}${hidden.length > names.length ? " and others" : ""}. `,
      element("a", { href: href("reports", { name: "roots" }) }, "Roots and threads"),
    ),
  );
}

/** @param {Reply.History} history */
function largest({ classes, samples }) {
  const whole = samples.at(-1)?.bytes ?? 0;
  return panel(
    "Largest classes",
    table(classes, [
      texts("Class", (row) => row.name, classLink),
      sizes("Size", (row) => row.bytes),
      numbers(
        "Share",
        (row) => row.bytes,
        (value) => share(value, whole),
      ),
    ]),
  );
}

/** @param {Reply.History} history */
function growing({ growing, samples, samplesNeeded }) {
  if (growing.length === 0) {
    const verdict =
      samples.length < samplesNeeded
        ? `Growth is judged from ${samplesNeeded} walks. So far: ${samples.length}.`
        : `No class has kept growing over ${samples.length} walks.`;
    return panel("Keeps growing", paragraph("empty", verdict));
  }
  return panel(
    "Keeps growing",
    table(growing, [
      texts("Class", (row) => row.name, classLink),
      sizes("Size", (row) => row.bytes),
      numbers("An hour", (row) => row.bytesPerHour, change),
    ]),
  );
}
