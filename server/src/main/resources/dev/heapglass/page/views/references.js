import { stackedBar } from "../charts/bar.js";
import { div, element, paragraph, span } from "../dom.js";
import { clock, count, plural } from "../format.js";
import { badge, panel, provenance } from "../parts/blocks.js";
import { field, form, select } from "../parts/form.js";
import { classLink } from "../parts/links.js";
import { numbers, sizes, table, texts } from "../parts/table.js";
import { queryText } from "../route.js";
import { Unasked } from "../visit.js";

const KINDS = { soft: "Soft", weak: "Weak", final: "Final", phantom: "Phantom" };

/** @type {Record<string, string>} */
const OUTCOME_TONES = { kept: "tone-0", cleared: "tone-1", finalized: "tone-3", inactive: "tone-none" };

/** @type {Record<string, string>} */
const HELD_BY = {
  "soft-kept": "Soft references that are kept",
  "soft-cleared": "Soft references that are cleared",
  "weak-cleared": "Weak references",
  "finalizer-queued": "Objects in the finalizer's queue",
  "finalizer-next": "Objects about to be finalized",
  "phantom-kept": "Phantom references",
  "phantom-cleared": "Phantom references",
};

/** @type {[name: string, label: string, choices: Record<string, string>][]} */
const WHAT_IFS = [
  ["span", "Collection", { "": "full", young: "young" }],
  [
    "softPolicy",
    "Soft policy",
    { "": "this JVM's", "lru-max": "lru-max", "lru-current": "lru-current", "always-clear": "always-clear" },
  ],
  ["discovery", "Discovery", { "": "this JVM's", reference: "by reference", referent: "by referent" }],
  ["rules", "Rules", { "": "this JVM's", jdk7: "JDK 7's" }],
];

/** @type {{ question: string, reply: Reply.References } | undefined} */
let last;

/** @type {import("./all.js").View} */
export const references = {
  name: "references",
  group: "Collector",
  title: "References",
  about: "What the next GC would do with each soft, weak, final and phantom reference, and by which rule.",
  async render(visit) {
    const query = Object.fromEntries(WHAT_IFS.map(([name]) => [name, visit.params[name]]));
    const fields = WHAT_IFS.map(([name, label, choices]) => field(label, select(name, choices, query[name])));
    const settings = form((values) => visit.again(values, true), "Predict", ...fields);
    visit.add(settings);
    if (visit.asked) {
      last = { question: queryText(query), reply: await visit.get("references", query) };
    }
    if (last?.question !== queryText(query)) {
      throw new Unasked("A prediction takes a walk. It starts no GC, and clears no reference.");
    }
    const { reply } = last;
    settings.before(...provenance(visit, reply, `Walked at ${clock(reply.walk.started)}`));
    visit.add(
      div(
        "tiles",
        ...Object.entries(KINDS).map(([kind, title]) =>
          outcomes(
            title,
            reply.rows.filter((row) => row.kind === kind),
          ),
        ),
      ),
      div("columns", heldOnly(reply), finalizer(reply)),
      panel(
        "By class and rule",
        table(reply.rows, [
          texts("Kind", (row) => row.kind),
          texts("Reference", (row) => row.referenceClass, classLink),
          texts(
            "Referent",
            (row) => row.referentClass ?? "",
            (name) => (name ? classLink(name) : span("quiet", "none")),
          ),
          texts(
            "Outcome",
            (row) => row.outcome,
            (outcome) => badge(outcome, OUTCOME_TONES[outcome]),
          ),
          texts(
            "Rule",
            (row) => row.rule,
            (rule) => span("word", rule),
          ),
          numbers("Count", (row) => row.count),
        ]),
      ),
      ...reply.assumptions.map((assumption) => paragraph("quiet small", `Assumed: ${assumption}`)),
    );
  },
};

/** @type {(title: string, rows: Reply.References["rows"]) => HTMLElement} */
function outcomes(title, rows) {
  const parts = Object.entries(OUTCOME_TONES)
    .map(([label, tone]) => ({ label, tone, value: d3.sum(rows, (row) => (row.outcome === label ? row.count : 0)) }))
    .filter((part) => part.value > 0);
  return div(
    "panel tile",
    span("quiet", title),
    element("strong", {}, count(d3.sum(rows, (row) => row.count))),
    stackedBar(parts, count),
  );
}

/** @param {Reply.References} reply */
const heldOnly = (reply) =>
  panel(
    "Memory that only references reach",
    table(
      reply.heldOnly.filter((row) => row.objects > 0),
      [
        texts("Reached through", (row) => HELD_BY[row.by]),
        texts("After the GC", (row) => (row.survives ? "stays" : "freed")),
        numbers("Objects", (row) => row.objects),
        sizes("Size", (row) => row.bytes),
      ],
    ),
  );

/** @param {Reply.References} reply */
const finalizer = ({ finalizer }) =>
  panel(
    "Finalizer",
    paragraph("", `${plural(finalizer.queueLength, "object waits", "objects wait")} in its queue.`),
    paragraph("quiet", finalizer.frames.length ? "Its thread is running:" : "Its thread runs no finalize method."),
    ...finalizer.frames.map((frame) => div("name small", frame)),
  );
