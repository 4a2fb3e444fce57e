import { send } from "../api.js";
import { div, element } from "../dom.js";
import { panel, provenance } from "../parts/blocks.js";
import { tabs } from "../parts/form.js";
import { href } from "../route.js";
import { Unasked } from "../visit.js";

const REPORTS = [
  { name: "roots", title: "Roots", about: "Bytes by root and thread, and whose frames were seen." },
  { name: "loaders", title: "Class loaders", about: "Loaders that should have gone, and what pins them." },
  { name: "threadlocals", title: "Thread-locals", about: "What threads hold in thread-locals." },
  { name: "buffers", title: "Direct buffers", about: "Memory outside the heap, and who holds it." },
  { name: "waste", title: "Waste", about: "Duplicate strings, and slack in collections." },
];

/** @type {Map<string, string>} */
const texts = new Map();

/** @type {import("./all.js").View} */
export const reports = {
  name: "reports",
  group: "More",
  title: "Reports",
  about: "The special-purpose reports, as curl shows them.",
  async render(visit) {
    const report = REPORTS.find((it) => it.name === visit.params.name) ?? REPORTS[0];
    const toolbar = div(
      "toolbar",
      tabs(REPORTS.map((it) => [it.title, href("reports", { name: it.name }), it === report])),
    );
    visit.add(toolbar);
    if (visit.asked) {
      const response = await send(report.name, { fresh: true }, { accept: "text/plain", signal: visit.signal });
      texts.set(report.name, await response.text());
    }
    const textContent = texts.get(report.name);
    if (textContent === undefined) {
      throw new Unasked(`${report.about} This builds a new graph of the heap.`);
    }
    toolbar.before(...provenance(visit, {}, `GET /${report.name}`));
    visit.add(panel("", element("pre", { textContent })));
  },
};
