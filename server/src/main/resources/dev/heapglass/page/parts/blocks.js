// Small pieces that many views are made of.

import { button, div, element, paragraph, span } from "../dom.js";
import { bytes, count, duration, percent } from "../format.js";
import { current } from "../route.js";

/** @import { Child } from "../dom.js" */
/** @import { Visit } from "../visit.js" */

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const panel = (title, ...children) =>
  element("section", { className: "panel" }, title && element("h2", {}, title), ...children);

/** @type {(...figures: [label: string, value: string, remark?: string][]) => HTMLElement} */
export const tiles = (...figures) =>
  div(
    "tiles",
    ...figures.map(([label, value, remark]) =>
      div("panel tile", span("quiet", label), element("strong", {}, value), span("quiet", remark)),
    ),
  );

/** @type {(text: string, tone?: string) => HTMLElement} */
export const badge = (text, tone = "") => span(`badge ${tone}`, text);

/** @type {(text: string) => HTMLElement} */
export const warning = (text) => paragraph("notice", element("strong", {}, "Warning: "), text);

/** @type {(reply: { walk?: Reply.Walk }) => HTMLElement[]} */
export const warnings = (reply) => reply.walk?.warnings.map(warning) ?? [];

/**
 * A share, as a bar and in figures.
 * @param {number} part
 * @param {number} whole
 */
export function share(part, whole) {
  const fill = span("");
  fill.style.width = percent(part, whole);
  return span("share", span("track", fill), percent(part, whole));
}

/** @type {(value: number, spell?: (value: number) => string) => HTMLElement} */
export const change = (value, spell = bytes) =>
  value === 0 ? span("quiet", "0") : span(value > 0 ? "up" : "down", (value > 0 ? "+" : "−") + spell(Math.abs(value)));

/**
 * Says where a reply comes from, offers a new walk, and gives the walk's warnings.
 * @param {Visit} visit
 * @param {{ walk?: Reply.Walk }} reply
 * @param {string} source
 */
export function provenance(visit, reply, source) {
  // Ids do not outlive their graph.
  const walkAgain = () => visit.again({ ...current().params, under: undefined }, true);
  return [div("toolbar source", span("quiet", source), button("Walk again", walkAgain)), ...warnings(reply)];
}

/** @type {(visit: Visit, reply: Reply.FromGraph) => HTMLElement[]} */
export const graphProvenance = (visit, reply) =>
  provenance(
    visit,
    reply,
    `Graph of ${count(reply.graph.objects)} objects, ${bytes(reply.graph.bytes)}, ${duration(reply.graph.ageMillis)} old`,
  );
