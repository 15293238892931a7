// A control's accessible name, as Chromium computes it. names_test.go holds the two against each other.

const NAMED_BY_CONTENT = new Set([
  "button", "link", "checkbox", "radio", "switch", "option", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem",
]);

/** Containers whose content is no part of the name of a control around them. */
const NOT_PART_OF_A_NAME = new Set([
  "alert", "alertdialog", "article", "dialog", "grid", "group", "main", "menu", "menubar", "navigation", "tablist", "tabpanel",
  "toolbar", "tree", "treegrid", "frame",
]);

/** @type {Map<Node, Map<Element | null, HTMLLabelElement[]>>} The labels in each root, for the length of one call. */
const labelsByRoot = new Map();

/**
 * An element's own list of labels would search the whole document, for each control.
 * @param {Element} el
 */
function labelsOf(el) {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labels = new Map();
    for (const label of root.querySelectorAll("label")) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    labelsByRoot.set(root, labels);
  }
  return labels.get(el) ?? [];
}

/** @param {Element} el The elements that its aria-labelledby names. */
function labelledBy(el) {
  const ids = collapseSpace(el.getAttribute("aria-labelledby"));
  if (!ids) return [];
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  return ids.split(" ").flatMap((id) => root.getElementById(id) ?? []);
}

/** @param {Element} el The name given by ARIA attributes or labels, as they are written. */
function labelOf(el) {
  /** @param {Element[]} sources */
  const join = (sources) => collapseSpace(sources.map((source) => contentOf(source, true)).join(" "));
  return join(labelledBy(el)) || collapseSpace(el.getAttribute("aria-label")) || join(labelsOf(el));
}

/**
 * What an element is called in its markup. It stands in where there is no accessible name.
 * @param {Element} el
 */
function writtenName(el) {
  const label = labelOf(el);
  if (label) return label;
  if (isButtonInput(el)) return el.value || el.type;
  const content = isField(el) || isEditor(el) ? "" : collapseSpace(contentOf(el, true));
  return content || collapseSpace(["placeholder", "title", "alt", "name"].map((name) => el.getAttribute(name)).find(Boolean));
}

/**
 * @typedef {object} Naming
 * @property {Element} control The element that is being named.
 * @property {boolean} [referenced] Within an aria-labelledby, which is not followed twice.
 * @property {boolean} [labelled] Within a label.
 * @property {boolean} [withHidden] Within a hidden element that was named outright.
 */

/** @param {Element} el */
function accessibleName(el) {
  const role = roleOf(el), naming = { control: el };
  if (!CONTROLS.has(role)) return "";
  const given = givenName(el, naming).trim() || (NAMED_BY_CONTENT.has(role) ? contentName(el, naming).trim() : "");
  return collapseSpace(given || ["title", "placeholder", "aria-placeholder"].map((name) => el.getAttribute(name)).find(Boolean));
}

/** @param {Element} el */
function nameOf(el) {
  return accessibleName(el) || writtenName(el);
}

/**
 * The name that attributes and labels give.
 * @param {Element} el
 * @param {Naming} naming
 * @returns {string}
 */
function givenName(el, naming) {
  const referenced = (naming.referenced ? [] : labelledBy(el))
    .map((source) => partOfName(source, { ...naming, referenced: true, withHidden: isHiddenFromNames(source) || !isRendered(source) })).join(" ");
  const given = referenced.trim() || el.getAttribute("aria-label")?.trim();
  if (given) return given;
  const labels = (naming.labelled ? [] : labelsOf(el).filter((label) => isRendered(label) && !isHiddenFromNames(label))).map((label) => partOfName(label, { ...naming, labelled: true })).join(" ");
  if (labels.trim()) return labels;
  if (isButtonInput(el)) return el.value || { submit: "Submit", reset: "Reset", button: "" }[el.type];
  if (el instanceof HTMLInputElement && el.type === "image") return el.alt || el.value || el.title || "Submit";
  if (el instanceof HTMLOptionElement) return el.label;
  if (el instanceof SVGElement) return el.querySelector(":scope > title")?.textContent ?? "";
  return el.matches("img, area") ? el.getAttribute("alt") ?? "" : "";
}

/** @param {Element} el */
function isHiddenFromNames(el) {
  const { display, visibility } = getComputedStyle(el);
  return el.getAttribute("aria-hidden") === "true" || display === "none" || visibility !== "visible";
}

/**
 * What an element adds to the name of another. A field adds its value, as in "Repeat 3 times".
 * @param {Element} el
 * @param {Naming} naming
 * @returns {string}
 */
function partOfName(el, naming) {
  const role = roleOf(el);
  if (el === naming.control && !naming.referenced) return " ";
  const value = el !== naming.control && HAS_VALUE.has(role) ? shownValue(el) : "";
  const given = value || givenName(el, naming);
  if (given) return ` ${given} `;
  if (NOT_PART_OF_A_NAME.has(role) && !naming.referenced) return "";
  const content = isField(el) ? "" : contentName(el, naming);
  const title = role || naming.referenced ? el.getAttribute("title") : "";
  return content.trim() || !title ? content : ` ${title} `;
}

/**
 * @param {Element} el
 * @param {Naming} naming
 * @returns {string}
 */
function contentName(el, naming) {
  const { textTransform } = getComputedStyle(el);
  let text = generatedText(el, "::before");
  for (const child of renderedChildren(el)) {
    if (child instanceof Text) text += asDrawn(child.data, textTransform, text);
    if (!(child instanceof Element) || child.matches("script, style, noscript, template, title, desc")) continue;
    if (!naming.withHidden && isHiddenFromNames(child)) continue;
    text += spaced(partOfName(child, naming), child.localName === "br" ? "block" : getComputedStyle(child).display);
  }
  return text + generatedText(el, "::after");
}

/**
 * @param {string} text
 * @param {string} transform
 * @param {string} before The text that it continues.
 */
function asDrawn(text, transform, before) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  if (transform !== "capitalize") return text;
  const last = before.slice(-1);
  return (last + text).replace(/(?<![\p{L}\p{N}'’_])\p{Ll}/gu, (letter) => letter.toUpperCase()).slice(last.length);
}

/**
 * @param {string} text
 * @param {string} display
 */
function spaced(text, display) {
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

/**
 * The text that a style sheet puts before or after an element. What follows a slash is said in its place.
 * @param {Element} el
 * @param {string} pseudo
 */
function generatedText(el, pseudo) {
  const style = getComputedStyle(el, pseudo), { content } = style;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  /** @type {string[]} */
  const tokens = content.match(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^")])*\)|"(?:\\.|[^"\\])*"|\//g) ?? [];
  const strings = tokens.slice(tokens.indexOf("/") + 1).filter((token) => token.startsWith('"'));
  const text = strings.map((token) => token.slice(1, -1)).join("").replace(/\\[\da-f]+ ?|\\(.)/g, (_, char) => char ?? " ");
  return spaced(text, tokens.includes("/") ? "block" : style.display);
}
