// Notes which timers an action has started. It runs in the page's own world, before the page's scripts, since
// nothing else sees its timers. page/activity.js talks to it through events. A page that tampers with it can
// only change how long an action waits, within the bound.

(() => {
  /** @typedef {{key: string, delay: number, due: number, repeats: boolean, byAction: boolean}} Timer */
  /** @type {Map<number, Timer>} */
  const timeouts = new Map();
  /** @type {Map<number, Timer>} */
  const frames = new Map();
  /** @type {Set<string>} The timers that were going round before the action, such as a clock's or a poll's. */
  const routine = new Set();
  const now = performance.now.bind(performance), sourceOf = Function.prototype.toString;
  let acting = false, inRoutine = false;

  /**
   * @param {"setTimeout" | "setInterval" | "requestAnimationFrame"} name
   * @param {Map<number, Timer>} pending
   */
  function watchStart(name, pending) {
    Reflect.set(window, name, new Proxy(window[name], {
      apply(start, self, args) {
        const [callback, wait] = args;
        if (typeof callback !== "function") return Reflect.apply(start, self, args);
        const delay = Number(wait) || 0, key = delay + sourceOf.call(callback).slice(0, 200);
        const byAction = acting && !inRoutine && !routine.has(key);
        const timer = { key, delay, due: now() + delay, repeats: name === "setInterval", byAction };
        /**
         * @this {unknown}
         * @param {unknown[]} values
         */
        function fire(...values) {
          if (timer.repeats) timer.due = now() + delay;
          else pending.delete(id);
          inRoutine = !timer.byAction;
          if (inRoutine && acting) routine.add(key);
          try {
            return Reflect.apply(callback, this, values);
          } finally {
            inRoutine = false;
          }
        }
        const id = Reflect.apply(start, self, [fire, ...args.slice(1)]);
        pending.set(id, timer);
        return id;
      },
    }));
  }

  /**
   * @param {"clearTimeout" | "clearInterval" | "cancelAnimationFrame"} name
   * @param {Map<number, Timer>} pending
   */
  function watchCancel(name, pending) {
    Reflect.set(window, name, new Proxy(window[name], {
      apply(cancel, self, args) {
        pending.delete(Number(args[0]));
        return Reflect.apply(cancel, self, args);
      },
    }));
  }

  watchStart("setTimeout", timeouts);
  watchStart("setInterval", timeouts);
  watchStart("requestAnimationFrame", frames);
  watchCancel("clearTimeout", timeouts);
  watchCancel("clearInterval", timeouts);
  watchCancel("cancelAnimationFrame", frames);

  const all = () => [...timeouts.values(), ...frames.values()];
  addEventListener("greppy-action", () => {
    acting = true;
    routine.clear();
    for (const timer of all()) {
      timer.byAction = false;
      if (timer.repeats) routine.add(timer.key);
    }
  });
  addEventListener("greppy-ask-timers", () => {
    const detail = all().filter((timer) => timer.byAction).map((timer) => `${timer.delay} ${timer.due - now()}`).join();
    dispatchEvent(new CustomEvent("greppy-timers", { detail }));
  });
})();
