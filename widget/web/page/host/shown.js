/** What one call shows. A display is a string of JSON, which only whoever draws it parses. */

import { maxDisplayChars, maxDisplays } from "../../../../sdk/pagehand/_contract/rules.json";

/** @typedef {(json: string, kinds: string[]) => void} OnDisplay `kinds` has the call's so far, this one's last. */

const KIND = /^\{\s*"kind":\s*"(table|chart|cards|file|image)"/;

/**
 * A provider tells its handler of a limit. This holds the limits against code that skips its SDK.
 * @param {OnDisplay | undefined} pass
 * @param {() => boolean} wanted Whether the caller is still there.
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
    /** A handler that outlives its call shows no more. */
    end() {
      ended = true;
      return kinds.length ? kinds : undefined;
    },
  };
}
