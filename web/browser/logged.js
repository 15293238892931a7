// Writes the arguments of a console call, several levels deep. It runs in the page's own world, where they
// live, and calls no getter. No string is cut, since what was left of a secret could not be recognised.

/**
 * @param {(Record<string, string> | null)[]} asLogged For each value, those of its properties that the browser
 *   noted at the time of the call. The page may have changed them since.
 * @param {unknown[]} values
 */
function writeLogged(asLogged, ...values) {
  const maxDepth = 5, maxEntries = 100, maxBytes = 4000;
  let room = maxBytes;
  /**
   * @param {unknown} value
   * @param {object[]} path The objects that enclose it.
   * @param {Record<string, string> | null} [noted]
   * @returns {string}
   */
  function write(value, path, noted) {
    if (typeof value === "object" && value !== null && !(value instanceof Error || value instanceof RegExp)) return writeObject(value, path, noted);
    let text = typeof value === "function" ? `[function ${value.name}]` : String(value);
    if (typeof value === "string") text = value.length > maxBytes ? "…" : JSON.stringify(value);
    room -= text.length;
    return text;
  }
  /**
   * @param {object} value
   * @param {object[]} path
   * @param {Record<string, string> | null} [noted]
   */
  function writeObject(value, path, noted) {
    if (path.includes(value)) return "[circular]";
    if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
    if (value instanceof Element) return `<${value.localName}${value.id && "#" + value.id}>`;
    if (value instanceof URL) return value.href;
    const kind = Object.getPrototypeOf(value)?.constructor?.name ?? "Object", list = Array.isArray(value) || value instanceof Set;
    if (value instanceof Node || value === window || ArrayBuffer.isView(value)) return kind;
    const inner = [...path, value], parts = [];
    /** @type {Iterable<[unknown, unknown]> | string[]} */
    const entries = value instanceof Map || value instanceof Set ? value.entries() : Object.keys(value);
    for (const entry of entries) {
      if (parts.length === maxEntries || room <= 0 || path.length === maxDepth) {
        parts.push("…");
        break;
      }
      if (typeof entry === "string") {
        const property = Object.getOwnPropertyDescriptor(value, entry);
        const now = property?.get ? "[getter]" : write(property?.value, inner);
        room -= entry.length + 4;
        parts.push((list ? "" : `${entry}: `) + (noted && Object.hasOwn(noted, entry) ? noted[entry] : now));
      } else {
        parts.push((list ? "" : `${write(entry[0], inner)} => `) + write(entry[1], inner));
      }
    }
    return (kind === "Object" || kind === "Array" ? "" : `${kind} `) + (list ? `[${parts.join(", ")}]` : `{${parts.join(", ")}}`);
  }
  return values.map((value, i) => write(value, [], asLogged[i]));
}
