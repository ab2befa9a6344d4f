/**
 * Collects the displays that one call shows. A display stays a string of JSON until the code that
 * draws it parses it.
 */

import { maxDisplayChars, maxDisplays } from "../../../../sdk/pagehand/_contract/rules.json";

/**
 * @typedef {(json: string, kinds: string[]) => void} OnDisplay `kinds` lists the kinds of the
 *   call's displays so far, ending with this one's.
 */

const KIND = /^\{\s*"kind":\s*"(table|chart|cards|file|image)"/;

/**
 * Passes on a call's displays, and silently drops any that break a limit. Providers already raise
 * an error in the handler for those; this check stops code that bypasses them.
 * @param {OnDisplay | undefined} pass
 * @param {() => boolean} wanted Whether the caller is still waiting for the call.
 */
export function collectDisplays(pass, wanted) {
  /** @type {string[]} */
  const kinds = [];
  let ended = false;
  return {
    /** @param {unknown} json */
    add(json) {
      if (!pass || ended || typeof json !== "string" || !wanted()) return;
      const kind = KIND.exec(json)?.[1];
      // Python counts an emoji as one character, and JavaScript as two.
      if (!kind || kinds.length >= maxDisplays || json.length > 2 * maxDisplayChars) return;
      kinds.push(kind);
      pass(json, [...kinds]);
    },
    /**
     * Returns the kinds that were shown. A handler that outlives its call can show nothing after
     * this.
     */
    end() {
      ended = true;
      return kinds.length ? kinds : undefined;
    },
  };
}
