// The bar that shows the running walk, whoever started it.

import { json } from "./api.js";
import { byId } from "./dom.js";
import { duration } from "./format.js";

const POLL_MILLIS = 400;

const box = byId("progress", HTMLElement);
const bar = byId("progress-bar", HTMLProgressElement);

/** @type {AbortController | undefined} */
let waiting;
let polling = false;

// The agent ends a walk when its last caller leaves. So leaving spares others who wait for the same one.
byId("cancel", HTMLButtonElement).onclick = () => {
  if (waiting) {
    waiting.abort();
  } else {
    json("progress", {}, { method: "DELETE" }).catch(hide);
  }
};

/**
 * Shows progress until `work` has settled and no walk runs.
 * @param {Promise<void>} work
 * @param {AbortController} controller cancels it
 */
export async function withProgress(work, controller) {
  waiting = controller;
  void poll();
  try {
    await work;
  } finally {
    if (waiting === controller) {
      waiting = undefined;
      hide();
    }
  }
}

async function poll() {
  if (polling) {
    return;
  }
  polling = true;
  try {
    do {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
      show(await json("progress"));
    } while (waiting || !box.hidden);
  } catch {
    // The view's own request reports the cause.
    hide();
  } finally {
    polling = false;
  }
}

/** @param {Reply.Progress} progress */
function show(progress) {
  box.hidden = !progress.running;
  if (progress.running) {
    const queue = progress.queued ? `, ${progress.queued} more queued` : "";
    byId("progress-text", HTMLElement).textContent =
      `${progress.job}: ${progress.step}, ${duration(progress.elapsedMillis)}${queue}`;
    if (progress.expected > 0) {
      bar.value = progress.done / progress.expected;
    } else {
      bar.removeAttribute("value");
    }
  }
}

function hide() {
  box.hidden = true;
}
