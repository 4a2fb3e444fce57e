// Calls the agent. Paths are relative, so the page also works behind a proxy's prefix.

import { queryText } from "./route.js";
import { askForToken, token } from "./token.js";

/** @import { Query } from "./route.js" */
/** @typedef {{ method?: string, accept?: string, signal?: AbortSignal }} Options */

/** The agent's own words on what went wrong. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/**
 * Resolves when the head of a good reply has come, having asked for the token if need be.
 * @param {string} path
 * @param {Query} query
 * @param {Options} options
 * @returns {Promise<Response>}
 */
export async function send(path, query = {}, options = {}) {
  const { method = "GET", accept = "application/json", signal } = options;
  const sent = token();
  const headers = { Accept: accept, ...(sent && { Authorization: `Bearer ${sent}` }) };
  const response = await fetch(path + queryText(query), { method, headers, signal }).catch((error) => {
    throw signal?.aborted ? error : new Problem(0, "The agent does not answer. Has its JVM, or your tunnel, stopped?");
  });
  if (response.ok) {
    return response;
  } else if (response.status === 401 && (sent !== token() || (await askForToken()))) {
    return send(path, query, options);
  }
  const isJson = response.headers.get("Content-Type")?.includes("json");
  throw new Problem(response.status, isJson ? (await response.json()).detail : await response.text());
}

/**
 * @template {keyof Replies} Path
 * @param {Path} path
 * @param {Query} [query]
 * @param {Options} [options]
 * @returns {Promise<Replies[Path]>}
 */
export async function json(path, query, options) {
  return (await send(path, query, options)).json();
}
