// This tab's last two histograms of each grouping, for the change between them.

import { Unasked } from "./visit.js";

/** @import { Visit } from "./visit.js" */

/** @type {Map<string, { now: Reply.Histogram, before?: Reply.Histogram }>} */
const kept = new Map();

/**
 * Walks if the user asked for it.
 * @param {Visit} visit
 * @param {string} by empty for classes
 */
export async function census(visit, by = "") {
  if (visit.asked) {
    const last = kept.get(by);
    const before = last?.now.walk.complete ? last.now : last?.before;
    kept.set(by, { now: await visit.get("histogram", { by }), before });
  }
  const pair = kept.get(by);
  if (!pair) {
    throw new Unasked("This takes a walk over every live object. It costs CPU time, but the service keeps running.");
  }
  return pair;
}
