/**
 * Watches what the page sends while a write's handler runs, to tell whether a write that fails may
 * have happened. JavaScript cannot tell whose code sends a request, so the page's own count too:
 * that errs towards `unknown`. Afterwards the page's functions are put back as they were.
 */

import { requests } from "../../../../sdk/pagehand/_contract/rules.json";
import { isRefusal } from "./refusals.js";

/**
 * @typedef {{refused: boolean}} Sent A request that can change something.
 * @typedef {(proceed: () => any, self: any, args: any[]) => unknown} Around Runs in place of a call.
 */

/** @type {Sent[] | undefined} What has been sent since the running write began. */
let watch;
/** @type {WeakMap<XMLHttpRequest, {method: unknown, url: string}>} */
const opened = new WeakMap();
/** @type {(() => void)[]} */
let restorers = [];
let users = 0;
let ignoring = false;

/**
 * Keeps the page's functions wrapped until `work` has ended. Code that takes `fetch` meanwhile, as
 * `from js import fetch` does, keeps a wrapper, and so is seen by every later watch.
 * @type {<T>(work: () => Promise<T>) => Promise<T>}
 */
export async function whileWrapped(work) {
  if (users++ === 0) restorers = wrapAll();
  try {
    return await work();
  } finally {
    if (--users === 0) for (const restore of restorers) restore();
  }
}

/**
 * Runs a write under a new watch. One watch is enough, since writes run one at a time.
 * @type {<T>(write: () => Promise<T>) => Promise<T>}
 */
export async function watched(write) {
  /** @type {Sent[]} */
  const own = (watch = []);
  try {
    return await whileWrapped(write);
  } finally {
    // The queue goes on without a write that never answers, so the next may have begun.
    if (watch === own) watch = undefined;
  }
}

/** Whether the running write has sent a POST or the like that was not plainly refused. */
export const mayHaveWritten = () => !!watch?.some(({ refused }) => !refused);

/**
 * For a request that is known to be a read's, whatever its method.
 * @type {(resource: string, options: RequestInit) => Promise<Response>}
 */
export function fetchForRead(resource, options) {
  ignoring = true;
  try {
    return fetch(resource, options);
  } finally {
    ignoring = false;
  }
}

/** @type {(method: unknown) => Sent | undefined} Records a request, unless it changes nothing. */
function record(method) {
  if (!watch || ignoring || requests.safeMethods.includes(String(method).toUpperCase())) return;
  const sent = { refused: false };
  watch.push(sent);
  return sent;
}

/** @param {unknown} address The browser reports a bad one to the caller in its own way. */
function absolute(address) {
  try {
    return new URL(String(address), document.baseURI).href.split("#")[0];
  } catch {
    return document.baseURI;
  }
}

/** @param {string | null | undefined} contentType */
const namesJson = (contentType) => /\bjson\b/i.test(contentType ?? "");

/** @type {Around} */
function aroundFetch(proceed, _, [resource, options]) {
  const sent = record(options?.method ?? resource?.method ?? "GET");
  if (!sent) return proceed();
  const asked = absolute(resource?.url ?? resource);
  return Promise.resolve(proceed()).then((response) => {
    // A page's own replacement for `fetch` may resolve to anything.
    sent.refused =
      response instanceof Response &&
      isRefusal(asked, {
        status: response.status,
        redirectedTo: response.redirected ? response.url : null,
        isJson: namesJson(response.headers.get("content-type")),
      });
    return response;
  });
}

/** @type {Around} */
function aroundOpen(proceed, request, [method, url]) {
  opened.set(request, { method, url: absolute(url) });
  return proceed();
}

/** @type {Around} */
function aroundSend(proceed, request) {
  // A request that was opened before the watch has no known method, so it counts as a write.
  const asked = opened.get(request);
  const sent = record(asked?.method);
  if (!sent || !asked) return proceed();
  const judge = () => {
    // The object can be opened again, and that answer says nothing of this request.
    if (opened.get(request) !== asked || !request.status) return;
    sent.refused = isRefusal(asked.url, {
      status: request.status,
      redirectedTo: request.responseURL === asked.url ? null : request.responseURL,
      isJson: namesJson(request.getResponseHeader("content-type")),
    });
  };
  request.addEventListener("readystatechange", judge);
  return proceed();
}

/** @type {Around} For what gets no answer that a script can read. */
function aroundUnanswered(proceed) {
  record("POST");
  return proceed();
}

/** @type {(form: Element, submitter?: Element | null) => boolean} */
function posts(form, submitter) {
  // A control named "method" hides the form's property of that name.
  return /^post$/i.test(submitter?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "");
}

/** @type {Around} `submit()` fires no event. */
function aroundSubmit(proceed, form) {
  if (posts(form)) record("POST");
  return proceed();
}

/** @param {SubmitEvent} event */
function onSubmit(event) {
  const sent = posts(/** @type {Element} */ (event.target), event.submitter) && record("POST");
  // A later listener may prevent the submission. What that sends instead is watched by itself.
  if (sent) Object.defineProperty(sent, "refused", { get: () => event.defaultPrevented });
}

function wrapAll() {
  addEventListener("submit", onSubmit, true);
  return [
    () => removeEventListener("submit", onSubmit, true),
    wrap(globalThis, "fetch", aroundFetch),
    wrap(XMLHttpRequest.prototype, "open", aroundOpen),
    wrap(XMLHttpRequest.prototype, "send", aroundSend),
    wrap(HTMLFormElement.prototype, "submit", aroundSubmit),
    wrap(Navigator.prototype, "sendBeacon", aroundUnanswered),
    wrap(WebSocket.prototype, "send", aroundUnanswered),
  ];
}

/**
 * Returns the function that puts the original back.
 * @type {(owner: any, name: string, around: Around) => () => void}
 */
function wrap(owner, name, around) {
  const original = owner[name];
  if (typeof original !== "function") return () => {};
  const wrapper = new Proxy(original, {
    apply: (_, self, args) => around(() => Reflect.apply(original, self, args), self, args),
  });
  // Unlike an assignment, this does not throw where the page has frozen the property.
  Reflect.set(owner, name, wrapper);
  return () => {
    // A function that the page has put there meanwhile stays.
    if (owner[name] === wrapper) Reflect.set(owner, name, original);
  };
}
