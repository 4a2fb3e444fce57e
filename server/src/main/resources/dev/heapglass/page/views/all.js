// Every view, in the order of the menu.

import { cards } from "./cards.js";
import { classes } from "./classes.js";
import { growth } from "./growth.js";
import { holders } from "./holders.js";
import { object } from "./object.js";
import { overview } from "./overview.js";
import { paths } from "./paths.js";
import { references } from "./references.js";
import { reports } from "./reports.js";
import { retained } from "./retained.js";
import { suspects } from "./suspects.js";

/**
 * @typedef {object} View
 * @property {string} name in the address
 * @property {string} [group] in the menu, if it is listed there
 * @property {string} title
 * @property {string} about
 * @property {(visit: import("../visit.js").Visit) => Promise<void>} render
 */

/** @type {View[]} */
export const VIEWS = [
  overview,
  classes,
  suspects,
  holders,
  paths,
  retained,
  growth,
  object,
  references,
  cards,
  reports,
];
