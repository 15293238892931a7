// Reading data out of the page.

/**
 * The matches of a query, by ref.
 * @param {Query} query
 */
function locate(query) {
  return matches(query).map((el) => ({ ref: refOf(el), visible: isVisible(el) }));
}

/** @param {Query} query How many elements match, and how many of those are visible. */
function count(query) {
  const found = matches(query);
  return [found.length, found.filter(isVisible).length];
}

/** @param {number[]} found */
function describeAll(found) {
  return found.map(elementOf).map((el) => {
    const line = describe(el);
    return isVisible(el) ? line : { ...line, states: [...(line.states ?? []), "hidden"] };
  });
}

/**
 * @param {Element} el
 * @param {string} name
 */
function attributeOf(el, name) {
  const value = el.getAttribute(name);
  return value && name.toLowerCase() === "value" && isSecret(el) ? MASK : value;
}

/**
 * The rows of each match. There is one, unless it is a table that is to be taken apart.
 * @param {Query} query
 * @param {string[]} fields
 * @param {boolean} withCells
 */
function extract(query, fields, withCells) {
  /** @type {Record<string, (el: Element) => string | null>} */
  const readers = { text: textOf, href: hrefOf, value: fieldValue, id: (el) => el.getAttribute("id"), tag: (el) => el.localName };
  /** @param {Element} el */
  const valuesOf = (el) => fields.map((field) => (field.startsWith("attr:") ? attributeOf(el, field.slice(5)) : readers[field](el)));
  /** @type {Map<Element, Grid>} */
  const grids = new Map();
  const found = matches(query);
  const headers = new Set(withCells ? found.filter((el) => el.matches(TABLES)).map(headerTable) : []);
  return found.filter((el) => !headers.has(el)).map((el) => {
    const table = withCells && el.matches(`${TABLES}, ${ROWS}`) ? el.closest(TABLES) : null;
    if (!table) return [{ values: valuesOf(el) }];
    const grid = grids.get(table) ?? gridOf(table);
    grids.set(table, grid);
    if (el !== table) return [{ values: valuesOf(el), cells: cellsOf(grid, el) }];
    if (grid.body.length === 0) return [{ values: valuesOf(el) }];
    return grid.body.map((row, y) => ({ values: valuesOf(row), cells: cellsOf(grid, row), row: y + 1 }));
  });
}

/** @param {number} ref */
function inspect(ref) {
  const el = elementOf(ref), box = el.getBoundingClientRect(), style = getComputedStyle(el);
  const shown = ["display", "position", "color", "background-color", "font-size"];
  return {
    line: describeAll([ref])[0],
    tag: el.localName,
    attributes: Object.fromEntries(el.getAttributeNames().map((name) => [name, attributeOf(el, name)])),
    style: Object.fromEntries(shown.map((name) => [name, style.getPropertyValue(name)])),
    box: [box.x, box.y, box.width, box.height].map(Math.round),
  };
}

/**
 * An element's box in its viewport, after scrolling to it.
 * @param {number} ref
 */
function boxOf(ref) {
  scrollPage(ref, "", 0);
  return elementOf(ref).getBoundingClientRect();
}

/** @param {number[] | null} found */
function markup(found) {
  if (found) return found.map((ref) => elementOf(ref).outerHTML);
  return [(document.doctype ? `<!DOCTYPE ${document.doctype.name}>\n` : "") + (document.documentElement?.outerHTML ?? "")];
}

/** The page as it shows: shadow content in place, and what is hidden left out. */
function rendered() {
  const source = document.querySelector("#webkit-xml-viewer-source-xml");
  if (!document.contentType.includes("html")) {
    return { type: "text/plain", body: source?.innerHTML ?? document.querySelector("pre")?.textContent ?? document.documentElement?.textContent ?? "" };
  }
  // Copies in an inert document load nothing and run no constructors.
  const copy = document.implementation.createHTMLDocument(document.title);
  copy.head.appendChild(copy.createElement("base")).href = document.baseURI;
  /**
   * @param {Element} from
   * @param {Node} into
   */
  const copyChildren = (from, into) => {
    for (const child of from instanceof HTMLDetailsElement ? from.childNodes : renderedChildren(from)) {
      if (child instanceof Text) into.appendChild(copy.importNode(child));
      if (!(child instanceof Element) || WITHOUT_TEXT.has(child.localName)) continue;
      // A tab that is not selected still holds content, often the same code in another language.
      if (getComputedStyle(child).display === "none" && !child.matches("[role=tabpanel]")) continue;
      copyChildren(child, into.appendChild(copy.importNode(child)));
    }
  };
  if (document.body) copyChildren(document.body, copy.body);
  return { type: "text/html", body: copy.documentElement.outerHTML };
}

/** @param {boolean} hide Whether secret fields are drawn as dots, for a screenshot. */
function maskSecrets(hide) {
  for (const el of allElements()) {
    if (secretFields.has(el) && el instanceof HTMLElement) el.style.setProperty("-webkit-text-security", hide ? "disc" : "");
  }
}

/** Downloads the document, if it is a file that the browser shows, as it does plain text. */
function saveShownFile() {
  if (document.contentType.includes("html")) return;
  const link = /** @type {HTMLAnchorElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "a"));
  Object.assign(link, { href: location.href, download: "" }).click();
}
