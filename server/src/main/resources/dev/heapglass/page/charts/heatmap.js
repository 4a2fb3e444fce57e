// G1's regions in address order, each coloured by the cards that were dirtied in it.

import { div, span } from "../dom.js";
import { count } from "../format.js";
import { legend } from "./bar.js";

/** @typedef {{ index: number, kind: string, rate: number }} Region `rate` is in cards a second */

const FEW_REGIONS = 400;

export function heatMap() {
  const grid = div("heat");
  grid.role = "img";
  const hottest = span("");
  const kinds = legend([
    ["region young", "young"],
    ["region old", "old"],
    ["region humongous", "humongous"],
    ["region free", "free"],
  ]);
  kinds.append(span("", "1", span("ramp"), hottest));
  return {
    element: div("", grid, kinds),
    /** @param {Region[]} regions */
    show(regions) {
      const most = d3.greatest(regions, (region) => region.rate);
      const heat = d3.scaleSequentialSqrt([0, most?.rate || 1], (t) => d3.interpolateYlOrRd(0.15 + 0.75 * t));
      hottest.textContent = `${count(Math.max(1, Math.round(most?.rate ?? 0)))} cards a second`;
      grid.ariaLabel = most?.rate ? `Region ${most.index} is the hottest, at ${hottest.textContent}` : "No dirty cards";
      grid.classList.toggle("dense", regions.length > FEW_REGIONS);
      d3.select(grid)
        .selectAll("span")
        .data(regions)
        .join("span")
        .attr("class", ({ kind }) => `region ${kind === "eden" || kind === "survivor" ? "young" : kind}`)
        .attr("title", ({ index, kind, rate }) => `Region ${index}, ${kind}: ${count(Math.round(rate))} cards a second`)
        .style("background", ({ rate }) => (rate > 0 ? heat(rate) : null));
    },
  };
}
