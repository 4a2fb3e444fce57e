// Builds elements. A string only ever becomes a text node.

/** @typedef {Node | string | false | null | undefined} Child */

/** Characters that would hide or reorder their neighbours. */
const UNSAFE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...nodes(children));
  return made;
}

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const div = (className, ...children) => element("div", { className }, ...children);

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const span = (className, ...children) => element("span", { className }, ...children);

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const paragraph = (className, ...children) => element("p", { className }, ...children);

/** @type {(label: string, onclick: () => void, className?: string) => HTMLButtonElement} */
export const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);

/**
 * Drops absent children, and spells out unsafe characters as the text replies do.
 * @param {Child[]} children
 */
export function nodes(children) {
  return children.flatMap((child) => {
    return !child ? [] : [typeof child === "string" ? child.replace(UNSAFE, spellOut) : child];
  });
}

/** @param {string} character */
function spellOut(character) {
  return character === "\n" ? "\\n" : `\\u${(character.codePointAt(0) ?? 0).toString(16).padStart(4, "0")}`;
}

/**
 * An element of index.html.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${type.name} #${id}`);
  }
  return found;
}
