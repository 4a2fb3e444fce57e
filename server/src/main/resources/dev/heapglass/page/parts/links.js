// Names from the host, as links to what more is known of them.

import { element, span } from "../dom.js";
import { typeName } from "../format.js";
import { href } from "../route.js";

/**
 * A qualified name, with its package dimmed.
 * @param {string} text
 */
export function name(text) {
  const [, before, prefix, rest] = /^(\w+ |)((?:[a-z][\w$]*\.)+(?=[A-Z])|)(.*)$/s.exec(text) ?? ["", "", "", text];
  return span("name", before, prefix && span("quiet", prefix, element("wbr")), rest);
}

/** @param {string} className as jmap prints it */
export const classLink = (className) =>
  element("a", { href: href("paths", { class: className }), title: "Who holds these?" }, name(typeName(className)));

/**
 * @param {number} id 0 for no object
 * @param {string} description
 */
export const objectLink = (id, description) =>
  id ? element("a", { href: href("object", { id }) }, name(description)) : name(description);
