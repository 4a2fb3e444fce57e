// Light or dark: the system's choice, until the user makes one.

import { byId } from "./dom.js";

const KEY = "heapglass.theme";

export function startTheme() {
  const toggle = byId("theme", HTMLButtonElement);
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light")) === "dark";
  const apply = () => {
    document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
    toggle.textContent = isDark() ? "Light theme" : "Dark theme";
  };
  toggle.onclick = () => {
    localStorage.setItem(KEY, isDark() ? "light" : "dark");
    apply();
  };
  system.onchange = apply;
  apply();
}
