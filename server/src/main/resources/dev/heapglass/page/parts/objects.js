// A table of objects by what they retain.

import { div, element } from "../dom.js";
import { href } from "../route.js";
import { share } from "./blocks.js";
import { objectLink } from "./links.js";
import { numbers, sizes, table } from "./table.js";

/**
 * @param {Reply.ObjectRow[]} objects
 * @param {number} wholeBytes what their shares are of
 */
export const objectTable = (objects, wholeBytes) =>
  table(objects, [
    {
      title: "Object",
      cell: (row) => div("", objectLink(row.id, row.description), div("name quiet small", row.heldBy)),
    },
    sizes("Shallow", (row) => row.shallowBytes),
    sizes("Retained", (row) => row.retainedBytes),
    numbers(
      "Share",
      (row) => row.retainedBytes,
      (value) => share(value, wholeBytes),
    ),
    {
      title: "Below",
      numeric: true,
      cell: (row) =>
        row.retainedBytes > row.shallowBytes && element("a", { href: href("retained", { under: row.id }) }, "Open"),
    },
  ]);
