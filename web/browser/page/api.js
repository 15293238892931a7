// The object through which the runtime calls the other files. Arguments arrive
// as values, and results leave as JSON.

/** @type {Record<string, Function>} */
const METHODS = {
  activity, aim, beginAction, beginEdit, boxOf, choose, count, describeAll, dropPoint, endEdit, extract, fromFrame, inspect,
  locate, markup, maskSecrets, needsToggle, observe, readStorage, rendered, restoreRefs, saveRefs, saveShownFile, scrollPage,
  syntaxError, takeFocus, writeStorage,
  bringIntoView: (/** @type {number} */ ref) => elementOf(ref).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" }),
  title: () => document.title,
  checkUpload: (/** @type {number} */ ref, /** @type {number} */ count) => void fileInput(ref, count),
  passes: (/** @type {TextTest} */ test, /** @type {string} */ text) => matcher(test)(text),
};

const api = {
  elementOf,
  fileInput,

  /**
   * @param {Element} el
   * @param {string} frame The id of the frame that it shows.
   */
  adopt(el, frame) {
    frameIDs.set(el, frame);
  },

  /**
   * @param {string} method
   * @param {unknown[]} args
   * @param {number} nextRef
   * @param {number} acknowledged The end of the last refs that the runtime got from this document.
   */
  call(method, args, nextRef, acknowledged) {
    // Refs from a call that the runtime gave up on were never shown, and their numbers may be in use elsewhere.
    for (let ref = Math.max(refs.first, acknowledged); ref < refs.next; ref++) forgetRef(ref);
    refs.first = refs.next = nextRef;
    labelsByRoot.clear();
    try {
      const value = METHODS[method](...args);
      return JSON.stringify({ value, nextRef: refs.next });
    } catch (error) {
      if (!(error instanceof NotActionable)) throw error;
      return JSON.stringify({ notActionable: error.message, permanent: error instanceof NeverActionable, nextRef: refs.next });
    }
  },
};
