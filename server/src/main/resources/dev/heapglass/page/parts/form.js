// A row of settings. The page never submits a form: it reads one.

import { element } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * @param {(values: Record<string, string>) => void} onSubmit
 * @param {string} action the button's label
 * @param {Child[]} fields
 */
export function form(onSubmit, action, ...fields) {
  const made = element("form", { className: "toolbar" }, ...fields, element("button", {}, action));
  made.onsubmit = (event) => {
    event.preventDefault();
    onSubmit(Object.fromEntries([...new FormData(made)].map(([name, value]) => [name, String(value).trim()])));
  };
  return made;
}

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) => element("label", {}, label, control);

/** @param {Partial<Pick<HTMLInputElement, "name" | "type" | "value" | "placeholder" | "ariaLabel" | "size">>} settings */
export const input = (settings) =>
  Object.assign(element("input", { autocomplete: "off", spellcheck: false }), settings);

/**
 * @param {string} name
 * @param {Record<string, string>} labels by value
 * @param {string} [chosen]
 */
export const select = (name, labels, chosen) =>
  element(
    "select",
    { name },
    ...Object.entries(labels).map(([value, label]) => element("option", { value, selected: value === chosen }, label)),
  );

/**
 * Links of which one is current.
 * @param {[label: string, href: string, isCurrent: boolean][]} links
 */
export const tabs = (links) =>
  element(
    "div",
    { className: "tabs" },
    ...links.map(([label, href, isCurrent]) => element("a", { href, ariaCurrent: isCurrent ? "true" : null }, label)),
  );
