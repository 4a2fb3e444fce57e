// One showing of a view. It may start a walk only if the user has just asked for one.

import { json } from "./api.js";
import { nodes } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Query } from "./route.js" */

/** Ends a view that would have to walk. The message says what for, and the page offers a button. */
export class Unasked extends Error {}

export class Visit {
  /**
   * @param {HTMLElement} body
   * @param {Partial<Record<string, string>>} params the settings in the address
   * @param {boolean} asked whether the user asked for costly work
   * @param {AbortSignal} signal aborted when the user leaves or cancels
   * @param {(params: Query, asked: boolean) => void} again shows the same view anew
   */
  constructor(body, params, asked, signal, again) {
    this.body = body;
    this.params = params;
    this.asked = asked;
    this.signal = signal;
    this.again = again;
  }

  /** @param {Child[]} children */
  add(...children) {
    this.body.append(...nodes(children));
  }

  /**
   * @template {keyof Replies} Path
   * @param {Path} path
   * @param {Query} [query]
   */
  get(path, query) {
    return json(path, query, { signal: this.signal });
  }

  /**
   * Answers from the agent's kept graph, or from a new one if the user asked for a walk.
   * @template {keyof Replies} Path
   * @param {Path} path
   * @param {Query} [query]
   */
  async fromGraph(path, query) {
    if (!this.asked && !(await this.get("graph")).graph) {
      throw new Unasked(
        "This needs a graph of the heap. The service keeps running, but building one takes CPU time and 30 to 100 " +
          "bytes an object outside the heap. All the views under Holders then share it.",
      );
    }
    return this.get(path, { ...query, fresh: this.asked });
  }
}
