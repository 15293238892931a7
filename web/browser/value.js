// Turns the result of `web js` into JSON. It runs in the page's own world,
// where that result lives.

/** @param {unknown} result */
async function toJSON(result) {
  /** @type {unknown[]} The objects that enclose the one being written. */
  const path = [];
  /**
   * @this {unknown}
   * @param {string} _key
   * @param {unknown} value
   */
  function plain(_key, value) {
    if (typeof value === "bigint" || typeof value === "function" || typeof value === "symbol") return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Element) return value.outerHTML;
    if (value instanceof Node) return value.textContent;
    if (value instanceof Error || value instanceof RegExp || value === window) return String(value);
    path.length = path.lastIndexOf(this) + 1;
    if (path.includes(value)) return "[circular]";
    let written = value;
    if (value instanceof Map) written = Object.fromEntries(value);
    else if (!Array.isArray(value) && Symbol.iterator in value) written = [.../** @type {Iterable<unknown>} */ (value)];
    path.push(value, written);
    return written;
  }
  return JSON.stringify(await result, plain) ?? "null";
}
