// Queries and refs.

/**
 * @typedef {{mode: "part" | "whole" | "regex", value: string, flags?: string}} TextTest
 * @typedef {{source: string, kind: string, value?: string, text?: TextTest, ref?: number}} Query
 */

/** @type {Map<number, WeakRef<Element>>} */
const elementsByRef = new Map();
/** @type {WeakMap<Element, number>} */
const refsByElement = new WeakMap();
/** Refs are numbered across a session, so each call is told where to go on. */
const refs = { first: 1, next: 1 };

/** @param {Element} el */
function refOf(el) {
  let ref = refsByElement.get(el);
  if (ref === undefined) {
    ref = refs.next++;
    refsByElement.set(el, ref);
    elementsByRef.set(ref, new WeakRef(el));
  }
  return ref;
}

/** @param {number} ref */
function forgetRef(ref) {
  const el = elementsByRef.get(ref)?.deref();
  if (el) refsByElement.delete(el);
  elementsByRef.delete(ref);
}

/** Why a target cannot take an action yet. The message never quotes the page. */
class NotActionable extends Error {}

/** The same, where waiting will not help. */
class NeverActionable extends NotActionable {}

/** @param {number} ref */
function elementOf(ref) {
  const el = elementsByRef.get(ref)?.deref();
  if (!el?.isConnected) throw new NotActionable("is no longer in the page");
  return el;
}

/**
 * @param {TextTest} test
 * @returns {(text: string) => boolean}
 */
function matcher(test) {
  if (test.mode === "regex") {
    const pattern = new RegExp(test.value, test.flags);
    return (text) => pattern.test(text);
  }
  const wanted = collapseSpace(test.value);
  return test.mode === "whole" ? (text) => text === wanted : (text) => text.toLowerCase().includes(wanted.toLowerCase());
}

/**
 * Every element, in document order, with open shadow roots in place.
 * @param {ParentNode} root
 * @param {Element[]} found
 */
function allElements(root = document, found = []) {
  for (const el of root.querySelectorAll("*")) {
    found.push(el);
    if (el.shadowRoot) allElements(el.shadowRoot, found);
  }
  return found;
}

/**
 * The innermost elements whose text passes, in one pass over the tree.
 * @param {(text: string) => boolean} passes
 */
function byText(passes) {
  /** @type {Element[]} */
  const found = [];
  /**
   * @param {Element} el
   * @returns {string} Its text, if it is displayed.
   */
  const visit = (el) => {
    const before = found.length;
    let text = isButtonInput(el) ? el.value : "";
    for (const child of el instanceof HTMLDetailsElement ? el.childNodes : renderedChildren(el)) {
      if (child instanceof Text) text += child.data;
      else if (child instanceof Element && !WITHOUT_TEXT.has(child.localName)) text += visit(child);
    }
    if (found.length === before && passes(collapseSpace(text))) found.push(el);
    const { display } = getComputedStyle(el);
    if (display === "none") return "";
    return (display.startsWith("inline") || display === "contents") && el.localName !== "br" ? text : ` ${text} `;
  };
  if (document.documentElement) visit(document.documentElement);
  return found;
}

/** @param {string} path A text or attribute node stands for its element. */
function byXPath(path) {
  const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
  return [...new Set(nodes.flatMap((node) => (node instanceof Element ? node : node instanceof Attr ? node.ownerElement : node?.parentElement) ?? []))];
}

/**
 * The elements with a role and a name as observe prints them. If there are none, then as the markup has them,
 * which leaves out what a style sheet or an icon adds to a name.
 * @param {string} role
 * @param {((text: string) => boolean) | null} passes
 */
function byRole(role, passes) {
  const elements = allElements();
  const found = elements.filter((el) => roleOf(el) === role && (!passes || passes(nameOf(el))));
  if (found.length > 0) return found;
  return elements.filter((el) => (el.hasAttribute("role") ? roleOf(el) : tagRole(el)) === role && (!passes || passes(writtenName(el))));
}

/**
 * @param {Query} query
 * @returns {Element[]}
 */
function matches(query) {
  const value = query.value ?? "";
  const passes = query.text ? matcher(query.text) : null;
  switch (query.kind) {
    case "ref": {
      const el = elementsByRef.get(query.ref ?? 0)?.deref();
      return el?.isConnected ? [el] : [];
    }
    case "xpath":
      return byXPath(value);
    case "text":
      return passes ? byText(passes) : [];
    case "role":
      return byRole(value, passes);
    case "id":
      return allElements().filter((el) => el.getAttribute("id") === value);
    case "tag":
      return allElements().filter((el) => el.localName.toLowerCase() === value.toLowerCase());
    default:
      return allElements().filter((el) => el.matches(value));
  }
}

/**
 * Why a query cannot be run, or "". It does not depend on the page.
 * @param {Query} query
 */
function syntaxError(query) {
  try {
    if (query.text) matcher(query.text);
    if (query.kind === "css") document.createDocumentFragment().querySelector(query.value ?? "");
    if (query.kind === "xpath") document.evaluate(query.value ?? "", document.createElement("p"), null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return "";
  } catch (error) {
    return error instanceof Error ? error.message.replace(/^Failed to execute [^:]*: /, "") : String(error);
  }
}
