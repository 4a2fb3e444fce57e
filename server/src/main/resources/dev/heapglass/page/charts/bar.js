// One bar cut into parts, and its legend.

import { div, element, span } from "../dom.js";

/** @typedef {{ label: string, value: number, tone: string }} Part */

/**
 * @param {Part[]} parts
 * @param {(value: number) => string} spell
 */
export function stackedBar(parts, spell) {
  const total = d3.sum(parts, (part) => part.value);
  const segments = parts
    .filter((part) => part.value > 0)
    .map((part) => {
      const segment = element("span", { className: part.tone, title: `${part.label}: ${spell(part.value)}` });
      segment.style.flexGrow = String((100 * part.value) / total);
      return segment;
    });
  return div("", div("bar", ...segments), legend(parts.map((part) => [part.tone, part.label, spell(part.value)])));
}

/** @param {[tone: string, label: string, figure?: string][]} entries */
export const legend = (entries) =>
  div(
    "legend",
    ...entries.map(([tone, label, figure]) =>
      span("", span(`swatch ${tone}`), label, figure && element("strong", {}, figure)),
    ),
  );
