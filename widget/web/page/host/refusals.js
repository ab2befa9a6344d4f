/**
 * Decides which HTTP responses prove that a write did not happen. `_contract/refusals.py` is the
 * same rule in Python.
 */

import { requests } from "../../../../sdk/pagehand/_contract/rules.json";

const LOGIN = new RegExp(requests.loginPattern, "i");

/**
 * @typedef {object} Answer The final response to a request, after any redirects.
 * @property {number} status The HTTP status, or 0 if the page may not read it.
 * @property {string | null} redirectedTo
 * @property {boolean} isJson
 */

/**
 * Whether the response proves that the request to the URL `asked` changed nothing.
 * @type {(asked: string, answer: Answer) => boolean}
 */
export function isRefusal(asked, { status, redirectedTo, isJson }) {
  if (status >= 500 || requests.gaveUpStatuses.includes(status)) return false;
  if (!redirectedTo || differByASlash(asked, redirectedTo)) return status >= 400;
  // A view written for forms redirects after doing its work, so the status belongs to another page.
  // Only a 401, or a redirect to a login page, proves a refusal.
  const { pathname, search } = new URL(redirectedTo);
  return status === 401 || (!isJson && LOGIN.test(pathname + search));
}

/**
 * Whether two URLs' paths differ only by a final slash. Routers fix that slash by a redirect before
 * any view runs, so such a redirect is no sign of a write.
 * @type {(one: string, other: string) => boolean}
 */
function differByASlash(one, other) {
  const [first, second] = [new URL(one).pathname, new URL(other).pathname];
  return first === `${second}/` || second === `${first}/`;
}
