// The address after "#" holds the view and all its settings, so that it can be shared.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/**
 * With its "?", and without absent values.
 * @param {Query} query
 */
export function queryText(query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/** @type {(view: string, query?: Query) => string} */
export const href = (view, query = {}) => `#/${view}${queryText(query)}`;

export function current() {
  const [, name, query] = /^#?\/?([^?]*)(.*)$/s.exec(location.hash) ?? ["", "", ""];
  /** @type {Partial<Record<string, string>>} */
  const params = Object.fromEntries(new URLSearchParams(query));
  return { name, params };
}

/**
 * Notes settings that the view has already applied.
 * @param {Query} changes
 */
export function remember(changes) {
  const { name, params } = current();
  history.replaceState(null, "", href(name, { ...params, ...changes }));
}
