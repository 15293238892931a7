// What an element is to a user: whether it shows, its role, value and state.
// The files of this directory are joined into one scope, in a world that the
// page's own scripts cannot see or change.

/** Shown in place of a password or a secret value. */
const MASK = "••••";

/** @type {WeakSet<Element>} Fields that were filled with a secret. */
const secretFields = new WeakSet();

/** @param {string | null | undefined} text */
function collapseSpace(text) {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

/**
 * The children as they are rendered: through shadow roots and slots.
 * @param {Node} node
 * @returns {Iterable<Node>}
 */
function renderedChildren(node) {
  if (node instanceof HTMLSlotElement && node.assignedNodes().length > 0) return node.assignedNodes();
  if (node instanceof HTMLDetailsElement && !node.open) return node.querySelectorAll(":scope > summary");
  return (node instanceof Element && node.shadowRoot ? node.shadowRoot : node).childNodes;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
function renderedParent(node) {
  if ((node instanceof Element || node instanceof Text) && node.assignedSlot) return node.assignedSlot;
  return node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;
}

/**
 * @param {Element} outer
 * @param {Element | null} inner
 */
function encloses(outer, inner) {
  while (inner && inner !== outer) inner = renderedParent(inner);
  return inner === outer;
}

/**
 * Whether an element takes part in layout, if only through its children.
 * @param {Element} el
 * @returns {boolean}
 */
function isRendered(el) {
  if (el.checkVisibility()) return true;
  const parent = renderedParent(el);
  return getComputedStyle(el).display === "contents" && parent !== null && isRendered(parent);
}

/**
 * @param {Element} el
 * @returns {boolean}
 */
function isVisible(el) {
  if (!isRendered(el) || getComputedStyle(el).visibility !== "visible") return false;
  const box = el.getBoundingClientRect();
  if (box.width > 0 && box.height > 0) return true;
  // A box of no size still shows what floats or overflows out of it.
  return getComputedStyle(el).overflow === "visible" &&
    [...renderedChildren(el)].some((child) => (child instanceof Element ? isVisible(child) : child instanceof Text && collapseSpace(child.data) !== ""));
}

/** @type {Map<string, string>} */
const TAG_ROLES = new Map(Object.entries({
  article: "article", aside: "complementary", button: "button", dialog: "dialog", fieldset: "group",
  footer: "contentinfo", form: "form", h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading",
  h6: "heading", header: "banner", img: "img", li: "listitem", main: "main", nav: "navigation", ol: "list",
  option: "option", output: "status", p: "paragraph", progress: "progressbar", summary: "button", table: "table",
  td: "cell", textarea: "textbox", th: "columnheader", tr: "row", ul: "list", iframe: "frame", frame: "frame",
}));

/** @type {Map<string, string>} */
const INPUT_ROLES = new Map(Object.entries({
  button: "button", submit: "button", reset: "button", image: "button", file: "file", checkbox: "checkbox",
  radio: "radio", range: "slider", number: "spinbutton", search: "searchbox", hidden: "",
}));

/**
 * @param {Element} el
 * @returns {string}
 */
function roleOf(el) {
  const explicit = el.getAttribute("role")?.trim().split(/\s/)[0].toLowerCase();
  if (explicit && explicit !== "none" && explicit !== "presentation") return explicit;
  if (el instanceof HTMLInputElement && el.list && !PICKER_TYPES.has(el.type)) return "combobox";
  if (el instanceof HTMLSelectElement && el.size > 1) return "listbox";
  return explicit && !el.matches("a[href], button, input, select, textarea") && !isEditor(el) ? "" : tagRole(el);
}

/** @param {Element} el The role that its tag and type give it. */
function tagRole(el) {
  if (el instanceof HTMLInputElement) return INPUT_ROLES.get(el.type) ?? "textbox";
  if (el instanceof HTMLSelectElement) return el.multiple ? "listbox" : "combobox";
  if (el.localName === "a" && el.hasAttribute("href")) return "link";
  if (isEditor(el)) return "textbox";
  return TAG_ROLES.get(el.localName) ?? "";
}

/** @param {Element} el The outermost element of a contenteditable region? */
function isEditor(el) {
  return el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable;
}

/**
 * @param {Element | null} el
 * @returns {el is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement}
 */
function isField(el) {
  return el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement || el instanceof HTMLSelectElement;
}

/**
 * @param {Element} el
 * @returns {el is HTMLInputElement & {type: "button" | "submit" | "reset"}}
 */
function isButtonInput(el) {
  return el instanceof HTMLInputElement && ["button", "submit", "reset"].includes(el.type);
}

/** Elements whose content is not part of the text around them. */
const WITHOUT_TEXT = new Set(["script", "style", "noscript", "template", "head", "select", "textarea"]);

/**
 * The text in a node, with shadow content, and with a space around blocks.
 * @param {Node} node
 * @param {boolean} alts Whether images and icons stand for their labels.
 * @returns {string}
 */
function contentOf(node, alts) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element)) return "";
  if (alts && (node.localName === "img" || node.localName === "svg")) {
    return ` ${node.getAttribute("aria-label") ?? node.getAttribute("alt") ?? node.querySelector("title")?.textContent ?? ""} `;
  }
  let text = "";
  for (const child of renderedChildren(node)) {
    if (!(child instanceof Element)) {
      text += contentOf(child, alts);
    } else if (!WITHOUT_TEXT.has(child.localName)) {
      const { display } = getComputedStyle(child);
      const gap = (display.startsWith("inline") || display === "contents") && child.localName !== "br" ? "" : " ";
      if (display !== "none") text += gap + contentOf(child, alts) + gap;
    }
  }
  return text;
}

/**
 * The text of an element on one line, or as it stands if it is preformatted.
 * @param {Element} el
 */
function textOf(el) {
  if (isButtonInput(el)) return el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
  if (el instanceof HTMLElement && (el.closest("pre") || el.localName === "script")) return el.innerText;
  return collapseSpace(contentOf(el, false));
}

/** @param {Element} el */
function isSecret(el) {
  return secretFields.has(el) || (el instanceof HTMLInputElement && el.type === "password");
}

/**
 * @param {Element} el
 * @returns {string | null}
 */
function fieldValue(el) {
  let value = el.getAttribute("value");
  if (el instanceof HTMLInputElement && el.type === "file") value = [...(el.files ?? [])].map((file) => file.name).join(", ");
  else if (isField(el) || el instanceof HTMLOptionElement || el instanceof HTMLOutputElement) value = el.value;
  else if (isEditor(el)) value = textOf(el);
  else value ??= el.getAttribute("aria-valuenow");
  return value && isSecret(el) ? MASK : value;
}

const HAS_VALUE = new Set(["textbox", "searchbox", "combobox", "slider", "spinbutton", "progressbar", "meter"]);

/**
 * The value as a user sees it: an option's label, a slider's words, the choice that a custom combobox shows.
 * @param {Element} el
 */
function shownValue(el) {
  if (el instanceof HTMLSelectElement) return textOf(el);
  const words = isSecret(el) ? null : el.getAttribute("aria-valuetext");
  const showsItsText = !isField(el) && !isEditor(el) && ["combobox", "textbox", "searchbox"].includes(roleOf(el));
  return words || (showsItsText ? textOf(el) : fieldValue(el));
}

/**
 * @param {Element} el
 * @returns {boolean | null} null if the element cannot be checked.
 */
function checkedOf(el) {
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) return el.checked;
  return el.hasAttribute("aria-checked") ? el.getAttribute("aria-checked") === "true" : null;
}

/** @param {Element} el */
function isDisabled(el) {
  return el.matches(":disabled") || el.closest("button:disabled, [aria-disabled=true], [inert]") !== null;
}

/** @param {Element} el */
function isReadOnly(el) {
  return el.matches("input[readonly], textarea[readonly], [aria-readonly=true]");
}

/** @param {Element} el */
function statesOf(el) {
  // Most of a long page is links, and asking for each state is a large part of reading it.
  const plainLink = el.localName === "a" && !el.getAttributeNames().some((name) => name.startsWith("aria-"));
  if (plainLink) return isDisabled(el) ? ["disabled"] : [];
  const expanded = el.localName === "summary" ? String(el.parentElement?.hasAttribute("open")) : el.getAttribute("aria-expanded");
  const mixed = el.matches("input[type=checkbox]:indeterminate, [aria-checked=mixed], [aria-pressed=mixed]");
  return Object.entries({
    checked: checkedOf(el) && !mixed,
    mixed,
    selected: el.matches("option:checked, [aria-selected=true]"),
    pressed: el.matches("[aria-pressed=true]"),
    expanded: expanded === "true",
    collapsed: expanded === "false",
    disabled: isDisabled(el),
    readonly: isReadOnly(el),
    required: el.matches(":required, [aria-required=true]"),
    invalid: el.matches("[aria-invalid=true], :user-invalid"),
  }).flatMap(([name, on]) => (on ? name : []));
}

/**
 * The absolute address that an element links to, or is inside a link to.
 * @param {Element} el
 */
function hrefOf(el) {
  if (el instanceof HTMLAnchorElement && el.hasAttribute("href")) return el.href;
  const href = (el.hasAttribute("href") ? el : el.closest("a[href]"))?.getAttribute("href") ?? null;
  return href !== null && URL.canParse(href, document.baseURI) ? new URL(href, document.baseURI).href : href;
}
