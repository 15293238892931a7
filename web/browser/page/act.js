// Getting an element ready for an action. The input itself comes from the
// browser, so that the page sees trusted events. Nothing here changes a value
// before every check has passed.

/**
 * The control that an action on an element is meant for.
 * @param {number} ref
 */
function controlOf(ref) {
  const el = elementOf(ref);
  return isField(el) ? el : el.closest("label")?.control ?? el;
}

/** @param {Element} el */
function visibleLabel(el) {
  return labelsOf(el).find(isVisible);
}

/** @param {Element} el */
function requireUsable(el) {
  if (!isVisible(el)) throw new NotActionable("is not visible");
  if (isDisabled(el)) throw new NotActionable("is disabled");
}

/**
 * @param {number} x
 * @param {number} y
 */
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/** @typedef {{x: number, y: number, cover?: Line}} Point A point of the viewport, and what is in the way there. */

/**
 * @param {Element} el
 * @param {number} x
 * @param {number} y
 * @returns {Point}
 */
function hitTest(el, x, y) {
  const hit = elementAt(x, y);
  if (!hit) throw new NotActionable("is outside the viewport");
  // Slotted text is hit as its host, which is outside the control that shows it.
  const slotted = hit.shadowRoot?.contains(el) && el.querySelector("slot");
  const reached = encloses(el, hit) || hit.closest("label")?.control === el || slotted;
  return reached ? { x, y } : { x, y, cover: describe(hit) };
}

/**
 * The best point on an element as the page is scrolled now.
 * @param {Element} el
 */
function visiblePoint(el) {
  const points = [...el.getClientRects(), ...[...el.children].map((child) => child.getBoundingClientRect())].flatMap((box) => {
    const left = Math.max(box.left, 0), right = Math.min(box.right, innerWidth);
    const top = Math.max(box.top, 0), bottom = Math.min(box.bottom, innerHeight);
    return right - left >= 1 && bottom - top >= 1 ? hitTest(el, (left + right) / 2, (top + bottom) / 2) : [];
  });
  return points.find((point) => !point.cover) ?? points.at(0);
}

/**
 * Where the pointer should go, scrolling if need be.
 * @param {number} ref
 * @param {boolean} enabled Whether a disabled element is refused.
 * @returns {Point}
 */
function aim(ref, enabled) {
  const target = elementOf(ref);
  if (enabled && isDisabled(controlOf(ref))) throw new NotActionable("is disabled");
  const candidates = [target, visibleLabel(target) ?? []].flat().filter(isVisible);
  if (candidates.length === 0) throw new NotActionable("is not visible");
  const { scrollX, scrollY } = window;
  let point;
  for (const el of candidates) {
    if (el.getAnimations().some((a) => a.playState === "running" && a.effect?.getComputedTiming().endTime !== Infinity)) throw new NotActionable("is still moving");
    // Only the top document knows that what it shows is on the screen.
    point = window === top ? visiblePoint(el) : undefined;
    if (!point || point.cover) {
      el.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
      point = visiblePoint(el);
    }
    if (point && !point.cover) return point;
  }
  scrollTo({ left: scrollX, top: scrollY, behavior: "instant" });
  if (!point) throw new NotActionable("is outside the viewport");
  return point;
}

/**
 * Where a drag is to end, and whether that is out of view.
 * @param {number} ref
 * @param {number[] | null} at Percentages of the width and height; null for the middle of what is in view.
 * @param {boolean} scroll
 */
function dropPoint(ref, at, scroll) {
  const el = elementOf(ref);
  if (!isVisible(el)) throw new NotActionable("is not visible");
  if (scroll) el.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const box = el.getBoundingClientRect(), inView = visiblePoint(el), [across, down] = at ?? [50, 50];
  const { x, y } = (!at && inView) || { x: box.left + (box.width * across) / 100, y: box.top + (box.height * down) / 100 };
  const outside = x < 0 || y < 0 || x > innerWidth || y > innerHeight;
  // A pane that scrolls hides what lies beyond its edge, and then nothing there is the element.
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const clipped = !inView || !root.elementsFromPoint(inView.x, inView.y).some((hit) => encloses(el, hit));
  return { x, y, hidden: outside || (clipped && getComputedStyle(el).pointerEvents !== "none") };
}

/**
 * Carries a point of a child frame into this document.
 * @param {string} frame
 * @param {number} x
 * @param {number} y
 * @param {boolean} test Whether to see what is in the way.
 * @returns {Point}
 */
function fromFrame(frame, x, y, test) {
  const el = allElements().find((candidate) => frameIDs.get(candidate) === frame);
  if (!(el instanceof HTMLElement)) throw new NotActionable("is in a frame that cannot be reached");
  const box = el.getBoundingClientRect(), style = getComputedStyle(el);
  const scale = box.width / el.offsetWidth || 1;
  x = box.left + (el.clientLeft + parseFloat(style.paddingLeft) + x) * scale;
  y = box.top + (el.clientTop + parseFloat(style.paddingTop) + y) * scale;
  return test ? hitTest(el, x, y) : { x, y };
}

/** Inputs whose value is picked, not typed. */
const PICKER_TYPES = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);

/** @param {Element} el */
function dispatchInputAndChange(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Focuses a field, with its content selected if a value is to replace it.
 * @param {number} ref
 * @param {string | null} value null to put the caret at the end.
 * @param {boolean} secret
 * @returns {boolean} Whether the value is already in place.
 */
function beginEdit(ref, value, secret) {
  const el = controlOf(ref);
  const textInput = el instanceof HTMLInputElement && !["button", "file", "checkbox", "radio", ""].includes(INPUT_ROLES.get(el.type) ?? "text");
  const typed = textInput || el instanceof HTMLTextAreaElement;
  if (!(el instanceof HTMLElement) || !(typed || el.isContentEditable)) throw new NeverActionable("is not a text field");
  requireUsable(el);
  if (isReadOnly(el)) throw new NotActionable("is read-only");
  if (value && isField(el)) requireAccepted(el, value);
  if (secret) secretFields.add(el);
  else if (value !== null) secretFields.delete(el);
  focusOn(el);
  if (el instanceof HTMLInputElement && PICKER_TYPES.has(el.type) && value !== null) {
    el.value = value;
    dispatchInputAndChange(el);
    return true;
  }
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) el.select();
  else getSelection()?.selectAllChildren(el);
  if (value === null) getSelection()?.modify("move", "forward", "documentboundary");
  return false;
}

/**
 * Refuses a value that the browser would silently cut or drop.
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} el
 * @param {string} value
 */
function requireAccepted(el, value) {
  if (el instanceof HTMLInputElement && (PICKER_TYPES.has(el.type) || el.type === "number")) {
    const probe = /** @type {HTMLInputElement} */ (el.cloneNode());
    probe.value = value;
    if (probe.value.toLowerCase() !== value.toLowerCase()) throw new NeverActionable(`is a ${el.type} field and does not take that value`);
  } else if (!(el instanceof HTMLSelectElement) && el.maxLength >= 0 && value.length > el.maxLength) {
    throw new NeverActionable(`takes at most ${el.maxLength} characters`);
  }
}

/**
 * Focuses an element, or refuses: keys must not go to another one.
 * @param {Element} el
 */
function focusOn(el) {
  if (el instanceof HTMLElement || el instanceof SVGElement) el.focus();
  const { activeElement } = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  if (!activeElement || (activeElement !== el && !(isEditor(activeElement) && activeElement.contains(el)))) throw new NotActionable("cannot take the focus");
}

/** @param {number} ref */
function takeFocus(ref) {
  requireUsable(controlOf(ref));
  focusOn(controlOf(ref));
}

/**
 * Sends change, which the browser itself holds back until the field is left.
 * @param {number} ref
 */
function endEdit(ref) {
  const el = elementsByRef.get(ref)?.deref()?.isConnected ? controlOf(ref) : null;
  if (!isField(el)) return;
  const { value } = el, root = el.getRootNode();
  el.dispatchEvent(new Event("change", { bubbles: true }));
  // The page must not hear of the same edit again when the field is left.
  /** @param {Event} event */
  const swallow = (event) => {
    if (event.isTrusted && event.target === el && el.value === value) event.stopImmediatePropagation();
  };
  root.addEventListener("change", swallow, true);
  for (const end of ["blur", "input"]) el.addEventListener(end, () => root.removeEventListener("change", swallow, true), { once: true });
}

/**
 * @param {number} ref
 * @param {string[]} wanted Values or labels.
 */
function choose(ref, wanted) {
  const el = controlOf(ref);
  if (!(el instanceof HTMLSelectElement)) throw new NeverActionable("is not a <select>; click it, then click the option");
  requireUsable(el);
  if (wanted.length > 1 && !el.multiple) throw new NeverActionable("takes one option");
  const options = [...el.options];
  const chosen = wanted.map((name) => {
    const option = options.find((o) => o.value === name) ?? options.find((o) => collapseSpace(o.label) === collapseSpace(name));
    if (!option) throw new NotActionable("has no such option");
    if (option.matches(":disabled")) throw new NotActionable("has that option disabled");
    return option;
  });
  for (const option of options) option.selected = chosen.includes(option);
  dispatchInputAndChange(el);
}

/**
 * Whether a click is needed to leave a control checked, or unchecked.
 * @param {number} ref
 * @param {boolean} wanted
 */
function needsToggle(ref, wanted) {
  const el = controlOf(ref), checked = checkedOf(el);
  if (checked === null) throw new NeverActionable("is not a checkbox or radio button");
  if (checked && !wanted && roleOf(el) === "radio") throw new NeverActionable("is a radio button; check another one instead");
  return checked !== wanted;
}

/**
 * @param {number} ref
 * @param {number} count Of files.
 */
function fileInput(ref, count) {
  const el = controlOf(ref);
  if (!(el instanceof HTMLInputElement) || el.type !== "file") throw new NeverActionable("is not a file input");
  if (isDisabled(el)) throw new NotActionable("is disabled");
  if (count > 1 && !el.multiple) throw new NeverActionable("takes one file");
  return el;
}

/**
 * What scrolls when no target is named: the page, else the pane at its centre.
 * @param {boolean} sideways
 */
function mainScroller(sideways) {
  const page = document.scrollingElement ?? document.documentElement;
  /** @param {Element} el */
  const overflows = (el) => (sideways ? el.scrollWidth > el.clientWidth : el.scrollHeight > el.clientHeight);
  if (overflows(page)) return page;
  let el = elementAt(innerWidth / 2, innerHeight / 2);
  while (el && !(overflows(el) && /auto|scroll/.test(getComputedStyle(el).overflow))) el = renderedParent(el);
  return el ?? page;
}

/**
 * @param {number} ref 0 for the page.
 * @param {string} direction "" to bring the element into view.
 * @param {number} pixels 0 for most of a screen.
 * @returns {string} Where it ended.
 */
function scrollPage(ref, direction, pixels) {
  const sideways = direction === "left" || direction === "right";
  const el = ref && direction ? elementOf(ref) : mainScroller(sideways);
  const whole = direction === "top" || direction === "bottom";
  const step = whole ? el.scrollHeight : pixels || 0.8 * (sideways ? el.clientWidth : el.clientHeight);
  const distance = ["up", "left", "top"].includes(direction) ? -step : step;
  if (direction) el.scrollBy({ [sideways ? "left" : "top"]: distance, behavior: "instant" });
  else if (isVisible(elementOf(ref))) elementOf(ref).scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  else throw new NotActionable("is not visible");
  return sideways ? `x ${Math.round(el.scrollLeft)} of ${el.scrollWidth - el.clientWidth}` : `y ${Math.round(el.scrollTop)} of ${el.scrollHeight - el.clientHeight}`;
}
