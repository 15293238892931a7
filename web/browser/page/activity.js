// What a document is busy with, and how much of that the last action started.

/** Anything shorter is a step of a reaction. Anything longer may be how long a message stays. */
const SHORT_MS = 1000;

/** Properties whose transitions give feedback, and neither show nor hide anything. */
const PAINT = /color$|shadow$|^(background|outline|fill|stroke|filter|text-decoration)/;

const mutations = { count: 0, last: 0 };
new MutationObserver(() => {
  mutations.count++;
  mutations.last = performance.now();
}).observe(document, { subtree: true, childList: true, characterData: true });

/**
 * @typedef {object} Action
 * @property {number} start
 * @property {Set<Animation>} earlier The animations from before it.
 * @property {number} downloads How many it has asked for.
 * @property {number} drawn The count of mutations at which a frame was last asked for.
 * @property {number} frames How many of those are still to come.
 */

/** @type {{action?: Action, timers: string}} */
const latest = { timers: "" };

addEventListener("greppy-timers", (event) => {
  latest.timers = event instanceof CustomEvent ? String(event.detail) : "";
});

// The browser says nothing of a link with the download attribute until its server has answered.
Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {{downloadRequest: string | null}} */ event) => {
  if (latest.action && event.downloadRequest !== null) latest.action.downloads++;
});

function allAnimations() {
  return [document, ...allElements().flatMap((el) => el.shadowRoot ?? [])].flatMap((root) => root.getAnimations());
}

/** Marks the start of an action. */
function beginAction() {
  latest.action = { start: performance.now(), earlier: new Set(allAnimations()), downloads: 0, drawn: -1, frames: 0 };
  dispatchEvent(new Event("greppy-action"));
}

/**
 * Whether the page may be different when an animation ends. A spinner has no end, and a ripple holds nothing.
 * @param {Animation} animation
 */
function leadsSomewhere(animation) {
  const { effect } = animation, end = effect?.getComputedTiming().endTime;
  if (animation.playState !== "running" || typeof end !== "number" || end === Infinity) return false;
  if (animation instanceof CSSTransition && PAINT.test(animation.transitionProperty)) return false;
  const target = effect instanceof KeyframeEffect && !effect.pseudoElement ? effect.target : null;
  return end < SHORT_MS || Boolean(target?.textContent?.trim() || target?.querySelector(CONTROL_SELECTOR));
}

/**
 * What an action has started that is not over.
 * @param {Action} action
 */
function unfinished(action) {
  latest.timers = "";
  dispatchEvent(new Event("greppy-ask-timers"));
  const timers = latest.timers.split(",").map((pair) => pair.split(" ").map(Number)).filter((pair) => pair.length === 2 && pair.every(Number.isFinite));
  const [delay, due] = timers.filter(([wait]) => wait >= SHORT_MS).sort((a, b) => a[1] - b[1]).at(0) ?? [0, 0];
  const animating = allAnimations().some((animation) => !action.earlier.has(animation) && leadsSomewhere(animation));
  const shortTimer = timers.some(([wait]) => wait < SHORT_MS);
  // A page hears of an animation's end only with the next frame, which is late on a busy machine.
  const waiting = animating || shortTimer;
  if (action.drawn !== mutations.count && !waiting) {
    action.frames++;
    requestAnimationFrame(() => action.frames--);
  }
  action.drawn = waiting ? -1 : mutations.count;
  const atRest = mutations.last > action.start && performance.now() - mutations.last > SHORT_MS;
  return { animating, shortTimer, atRest, longTimer: { delay, due }, drawing: action.frames > 0, downloads: action.downloads };
}

/** How often the document has changed, whether its scripts have yet to draw anything, and what is under way. */
function activity() {
  const drawn = () => document.body?.innerText.trim() !== "" || allElements().some((el) => el.shadowRoot || el.matches("input, button, iframe, img, canvas"));
  return { changes: mutations.count, blank: document.scripts.length > 0 && !drawn(), ...(latest.action && unfinished(latest.action)) };
}
