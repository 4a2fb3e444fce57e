// The bearer token. It lasts as long as the tab, and is never part of an address.

import { byId } from "./dom.js";

const KEY = "heapglass.token";

/** @type {Promise<boolean> | undefined} */
let asking;

export const token = () => sessionStorage.getItem(KEY);

/** Resolves to whether one was given. Callers share one dialog. */
export function askForToken() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("token-dialog", HTMLDialogElement);
    const input = byId("token", HTMLInputElement);
    byId("token-hint", HTMLElement).textContent = token()
      ? "That token was refused. It is the text in the agent's tokenFile."
      : "It is the text in the agent's tokenFile. This tab keeps it until it is closed.";
    dialog.returnValue = "";
    dialog.onclose = () => {
      const given = dialog.returnValue !== "";
      if (given) {
        sessionStorage.setItem(KEY, input.value.trim());
      }
      input.value = "";
      asking = undefined;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}
