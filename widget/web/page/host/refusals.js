/** Which answers prove that a write did not happen. `_contract/refusals.py` is the same rule. */

import { requests } from "../../../../sdk/pagehand/_contract/rules.json";

const LOGIN = new RegExp(requests.loginPattern, "i");

/**
 * @typedef {object} Answer The last answer to a request.
 * @property {number} status 0 if the page may not read it.
 * @property {string | null} redirectedTo
 * @property {boolean} isJson
 */

/** @type {(asked: string, answer: Answer) => boolean} `asked` is the request's URL. */
export function isRefusal(asked, { status, redirectedTo, isJson }) {
  if (status >= 500 || requests.gaveUpStatuses.includes(status)) return false;
  if (!redirectedTo || differByASlash(asked, redirectedTo)) return status >= 400;
  // A view written for forms redirects once it has done its work, so the status is another page's.
  const { pathname, search } = new URL(redirectedTo);
  return status === 401 || (!isJson && LOGIN.test(pathname + search));
}

/**
 * Routers add or drop a final slash by a redirect, before any view runs.
 * @type {(one: string, other: string) => boolean}
 */
function differByASlash(one, other) {
  const [first, second] = [new URL(one).pathname, new URL(other).pathname];
  return first === `${second}/` || second === `${first}/`;
}
