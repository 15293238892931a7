// Carrying refs and local storage over to the same page in another browser.

/**
 * A hash of a document's elements, links and text. Where it is the same, so is the element at each position.
 * @param {Element[]} elements
 */
function fingerprint(elements) {
  const text = elements.map((el) => el.localName + (el.getAttribute("href") ?? "")).join() + (document.body?.innerText ?? "");
  let first = 0, second = 0;
  for (let i = 0; i < text.length; i++) {
    first = Math.imul(first ^ text.charCodeAt(i), 0x01000193);
    second = (Math.imul(second, 31) + text.charCodeAt(i)) | 0;
  }
  return `${text.length} ${first} ${second}`;
}

/** Gives each ref's position among the elements. */
function saveRefs() {
  const elements = allElements();
  const places = elements.flatMap((el, index) => (refsByElement.has(el) ? [{ ref: refsByElement.get(el), index }] : []));
  return { fingerprint: fingerprint(elements), places };
}

/**
 * Gives the refs back to their elements if the document is as it was, and says whether it is.
 * @param {{fingerprint: string, places: {ref: number, index: number}[]}} saved
 */
function restoreRefs(saved) {
  const elements = allElements();
  if (fingerprint(elements) !== saved.fingerprint) return false;
  for (const { ref, index } of saved.places) {
    const el = elements[index];
    if (!el) continue;
    refsByElement.set(el, ref);
    elementsByRef.set(ref, new WeakRef(el));
  }
  return true;
}

function readStorage() {
  return Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i) ?? "").sort().map((name) => ({ name, value: localStorage.getItem(name) }));
}

/**
 * @param {{name: string, value: string}[]} items
 * @returns {boolean} Whether there was room for them.
 */
function writeStorage(items) {
  try {
    for (const { name, value } of items) localStorage.setItem(name, value);
    return true;
  } catch {
    return false;
  }
}
