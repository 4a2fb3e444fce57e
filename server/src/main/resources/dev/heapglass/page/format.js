// Numbers and names as people read them, spelt as in the text replies.

const COUNT = new Intl.NumberFormat("en-US");

/** @type {Record<string, string>} */
const PRIMITIVES = { B: "byte", C: "char", D: "double", F: "float", I: "int", J: "long", S: "short", Z: "boolean" };

/** @param {number} value */
export function bytes(value) {
  let unit = 0;
  for (; Math.abs(value) >= 1023.95; unit++) {
    value /= 1024;
  }
  return unit === 0 ? `${Math.round(value)} B` : `${value.toFixed(1)} ${"KMGTPE"[unit - 1]}B`;
}

/** @param {number} value */
export const count = (value) => COUNT.format(value);

/** @type {(part: number, whole: number) => string} */
export const percent = (part, whole) => `${(whole === 0 ? 0 : (100 * part) / whole).toFixed(1)}%`;

/** @type {(value: number, one: string, many?: string) => string} */
export const plural = (value, one, many = `${one}s`) => `${count(value)} ${value === 1 ? one : many}`;

/** @param {number} millis */
export function duration(millis) {
  const seconds = millis / 1000;
  if (seconds < 10) {
    return seconds < 1 ? `${Math.round(millis)} ms` : `${Number(seconds.toFixed(1))} s`;
  } else if (seconds < 120) {
    return `${Math.round(seconds)} s`;
  }
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** @param {string} instant */
export const clock = (instant) => new Date(instant).toLocaleTimeString([], { hour12: false });

/**
 * jmap's `[[B` as the source's `byte[][]`.
 * @param {string} name
 */
export function typeName(name) {
  const array = /^(\[+)(?:L(.*);|(.))$/s.exec(name);
  return array ? (array[2] ?? PRIMITIVES[array[3]]) + "[]".repeat(array[1].length) : name;
}

/**
 * Leaves out the packages in any text.
 * @param {string} text
 */
export const withoutPackages = (text) => text.replace(/(?<![\w$.])(?:[a-z][a-z0-9_]*\.)+(?=[A-Z])/g, "");
