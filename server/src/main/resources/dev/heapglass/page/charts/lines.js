// Bytes over time.

import { div } from "../dom.js";
import { bytes, clock } from "../format.js";
import { legend } from "./bar.js";

/** @typedef {{ label: string, tone: string, values: (number | null)[] }} Series */

const HEIGHT = 220;
const MARGIN = { top: 10, right: 24, bottom: 24, left: 64 };

/**
 * @param {string[]} instants
 * @param {Series[]} series each with a value for each instant, or null for a gap
 */
export function lineChart(instants, series) {
  const box = div("lines");
  new ResizeObserver(() => box.replaceChildren(draw(box.clientWidth, instants, series))).observe(box);
  return div("", box, legend(series.map((line) => [line.tone, line.label])));
}

/** @type {(width: number, instants: string[], series: Series[]) => SVGSVGElement | string} */
function draw(width, instants, series) {
  const times = instants.map((instant) => new Date(instant));
  const x = d3.scaleTime([times[0], times[times.length - 1]], [MARGIN.left, width - MARGIN.right]);
  const most =
    d3.max(
      series.flatMap((line) => line.values),
      (value) => value,
    ) || 1;
  // Ticks are round in the unit that they are spelt in.
  const unit = 1024 ** Math.floor(Math.log2(most) / 10);
  const y = d3.scaleLinear([0, most / unit], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(4);
  const svg = d3.create("svg").attr("width", width).attr("height", HEIGHT).attr("role", "img");
  svg.attr("aria-label", `Live bytes at ${times.length} walks`);
  const span = +times[times.length - 1] - +times[0];
  const timeFormat = d3.timeFormat(span < 600e3 ? "%H:%M:%S" : span < 86400e3 ? "%H:%M" : "%d %b %H:%M");
  svg
    .append("g")
    .attr("transform", `translate(0,${HEIGHT - MARGIN.bottom})`)
    .call(
      d3
        .axisBottom(x)
        .ticks(width / 130)
        .tickSize(0)
        .tickPadding(9)
        .tickFormat((time) => timeFormat(new Date(+time))),
    );
  svg
    .append("g")
    .attr("transform", `translate(${MARGIN.left},0)`)
    .call(
      d3
        .axisLeft(y)
        .ticks(4)
        .tickSize(MARGIN.left + MARGIN.right - width)
        .tickPadding(8)
        .tickFormat((value) => bytes(+value * unit)),
    );
  for (const { label, tone, values } of series) {
    const points = values.map((value, index) => ({ value, index, x: x(times[index]), y: y((value ?? 0) / unit) }));
    /** @type {d3.Line<(typeof points)[number]>} */
    const line = d3.line(
      (point) => point.x,
      (point) => point.y,
    );
    const group = svg.append("g").attr("class", `series ${tone}`);
    group.append("path").attr("d", line.defined((point) => point.value !== null)(points));
    group
      .selectAll("circle")
      .data(points.filter((point) => point.value !== null))
      .join("circle")
      .attr("cx", (point) => point.x)
      .attr("cy", (point) => point.y)
      .attr("r", times.length > 40 ? 2 : 3)
      .append("title")
      .text((point) => `${label}: ${bytes(point.value ?? 0)} at ${clock(instants[point.index])}`);
  }
  return svg.node() ?? "";
}
