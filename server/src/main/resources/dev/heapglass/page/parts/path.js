// A path from a root, one step a line, with the field to blame marked.

import { element, span } from "../dom.js";
import { count } from "../format.js";
import { badge } from "./blocks.js";
import { objectLink } from "./links.js";

/** @type {Partial<Record<string, string>>} */
const HOLDS = {
  stack: "only through a thread's frames",
  soft: "only softly",
  weak: "only weakly",
  phantom: "only weakly",
  finalizer: "only until it is finalized",
};

/**
 * @param {Reply.Path} path
 * @param {string} holder the name of the field to blame, if there is one
 */
export function pathSteps(path, holder = "") {
  const blamed = path.steps.findLast((step) => step.field && holder.endsWith(step.field));
  const hold = HOLDS[path.hold];
  return element(
    "ol",
    { className: "path" },
    ...path.steps.map((step, index) =>
      element(
        "li",
        { className: step === blamed ? "blamed" : "" },
        span("edge name", step.root ? span("quiet", "root") : step.edge),
        span(
          "target",
          step.count > 1 && span("quiet", `${count(step.count)} ×`),
          objectLink(step.id, step.description),
          span("quiet", step.root),
          index === 0 && hold && badge(hold, "warn"),
          step === blamed && badge("holder", "warn"),
        ),
      ),
    ),
  );
}
