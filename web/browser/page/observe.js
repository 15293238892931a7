// The tree that observe prints: one line for each control or run of text.

/**
 * @typedef {object} Line
 * @property {number} [depth]
 * @property {number} [ref]
 * @property {string} role
 * @property {string} [text]
 * @property {string} [clue] What tells a control without a name from the others.
 * @property {string | null} [value]
 * @property {string | null} [href]
 * @property {string[]} [states]
 * @property {string[]} [options]
 * @property {string} [frame] The frame whose own tree belongs here.
 */

const CONTROLS = new Set([
  "button", "link", "textbox", "searchbox", "spinbutton", "slider", "checkbox", "radio", "switch", "combobox",
  "listbox", "option", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem", "file",
]);
const REGIONS = new Set([
  "navigation", "main", "form", "dialog", "alertdialog", "alert", "status", "table", "menu", "tablist", "group",
  "search", "complementary",
]);
const CONTROL_SELECTOR = "a[href], button, input, select, textarea, summary, iframe, [role], [onclick], [contenteditable]";
const ICONS = "[role=img], [role=presentation], [role=none]";

/** @type {WeakMap<Element, string>} The frame that each iframe shows. */
const frameIDs = new WeakMap();

/**
 * One element as a line, with a ref.
 * @param {Element} el
 * @returns {Line}
 */
function describe(el) {
  const role = roleOf(el) || el.localName, name = accessibleName(el);
  /** @type {Line} */
  const line = { ref: refOf(el), role, text: name, states: statesOf(el) };
  if (!name) line[CONTROLS.has(role) ? "clue" : "text"] = writtenName(el);
  if (role === "link") line.href = hrefOf(el);
  if (el instanceof HTMLSelectElement) line.options = [...el.options].map((option) => option.label);
  const hasValue = isField(el) || isEditor(el) || HAS_VALUE.has(role);
  if (hasValue && role !== "button" && checkedOf(el) === null) line.value = shownValue(el);
  return line;
}

/**
 * Whether an element with no role looks as if a click would do something.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 */
function looksClickable(el, style) {
  const parent = renderedParent(el);
  if (!parent || el.localName === "body" || (el instanceof HTMLLabelElement && el.control)) return false;
  return el.hasAttribute("onclick") || (style.cursor === "pointer" && getComputedStyle(parent).cursor !== "pointer");
}

/** Collects lines while walking the rendered tree. */
class Outline {
  /** @type {Line[]} */
  lines = [];
  depth = 0;
  /** Inline text that has not yet become a line. */
  run = "";
  /** Within a table row, blocks do not end the line. */
  inRow = false;

  /** @param {Line} line */
  add(line) {
    this.flush();
    this.lines.push({ ...line, depth: this.depth });
  }

  flush() {
    const text = collapseSpace(this.run);
    this.run = "";
    if (text && text !== "|") this.lines.push({ depth: this.depth, role: "text", text });
  }

  /**
   * @param {Element} el
   * @param {boolean} withText Whether its own text counts.
   */
  children(el, withText) {
    for (const child of renderedChildren(el)) {
      if (child instanceof Element) this.visit(child);
      else if (child instanceof Text && withText) this.run += child.data;
    }
  }

  /**
   * @param {Element} el
   * @param {Line} line Dropped if it has no ref and nothing is under it.
   */
  nested(el, line) {
    this.add(line);
    const before = this.lines.length;
    this.depth++;
    this.children(el, true);
    this.flush();
    this.depth--;
    if (this.lines.length === before && !line.ref) this.lines.pop();
  }

  /** @param {Element} el */
  visit(el) {
    const style = getComputedStyle(el);
    if (style.display !== "contents" && !el.checkVisibility()) {
      // Styled uploads and checkboxes hide the input itself.
      if (el.matches("input[type=file]") || (checkedOf(el) !== null && visibleLabel(el))) this.add(describe(el));
      return;
    }
    const role = roleOf(el);
    if (style.visibility !== "visible") this.children(el, false);
    else if (role === "frame") this.add({ role, text: nameOf(el), frame: frameIDs.get(el) });
    else if (CONTROLS.has(role) || looksClickable(el, style)) this.control(el, role);
    else if (role === "heading") this.heading(el);
    else if (role === "img" || el.localName === "svg") this.picture(el);
    else if (el.localName === "pre") this.code(el);
    else if (REGIONS.has(role)) this.nested(el, { role, text: labelOf(el) });
    else this.plain(el, role, style.display);
  }

  /**
   * @param {Element} el
   * @param {string} role
   */
  control(el, role) {
    const line = describe(el);
    if (!CONTROLS.has(role)) line.role = "clickable";
    const named = CONTROLS.has(role) && Boolean(line.text);
    const inner = isField(el) || isEditor(el) ? [] : [...(el.shadowRoot ?? el).querySelectorAll(CONTROL_SELECTOR)];
    // An icon is part of a control's name, and needs no line of its own.
    if (inner.some((part) => !named || !part.matches(ICONS))) this.nested(el, named ? line : { ...line, [CONTROLS.has(role) ? "clue" : "text"]: labelOf(el) });
    else if (line.text || line.role !== "clickable" || isVisible(el)) this.add(line);
  }

  /** @param {Element} el */
  heading(el) {
    const role = /^h\d$/.test(el.localName) ? el.localName : `h${el.getAttribute("aria-level") ?? 2}`;
    const controls = [...el.querySelectorAll(CONTROL_SELECTOR)].filter(isVisible), text = textOf(el);
    // A heading that is one link is not said twice.
    this.add({ role, text: controls.length === 1 && CONTROLS.has(roleOf(controls[0])) && writtenName(controls[0]) === text ? "" : text });
    this.depth++;
    for (const control of controls) this.visit(control);
    this.flush();
    this.depth--;
  }

  /** @param {Element} el */
  picture(el) {
    const text = collapseSpace(contentOf(el, true)) || labelOf(el);
    if (text) this.add({ role: "img", text });
  }

  /** @param {Element} el */
  code(el) {
    for (const text of textOf(el).split("\n")) if (text.trim()) this.add({ role: "code", text: text.trimEnd() });
  }

  /**
   * @param {Element} el
   * @param {string} role
   * @param {string} display
   */
  plain(el, role, display) {
    const wasInRow = this.inRow;
    const block = el.localName === "br" || !(display.startsWith("inline") || display === "contents");
    const boundary = () => {
      if (block && wasInRow && role !== "row") this.run += " ";
      else if (block) this.flush();
    };
    boundary();
    if (role === "row") this.inRow = true;
    else if (el.matches("td, th") && el.previousElementSibling) this.run += " | ";
    // A label's text is already its control's name.
    const control = el instanceof HTMLLabelElement ? el.control : null;
    this.children(el, !(control && CONTROLS.has(roleOf(control)) && isVisible(control)));
    this.inRow = wasInRow;
    boundary();
  }
}

/**
 * The lines under some elements, or under the document.
 * @param {number[] | null} roots
 */
function observe(roots) {
  const outline = new Outline();
  const elements = new Set(roots?.map(elementOf) ?? [document.body ?? document.documentElement ?? []].flat());
  for (const el of elements) {
    let outer = renderedParent(el);
    while (outer && !elements.has(outer)) outer = renderedParent(outer);
    if (!outer) outline.visit(el);
    outline.flush();
  }
  return outline.lines;
}
