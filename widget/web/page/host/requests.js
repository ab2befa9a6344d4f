/**
 * Watches the page's requests while a write's handler runs, to tell whether a write that failed may
 * have happened anyway. JavaScript cannot tell whose code sends a request, so the page's own
 * requests count too, which errs towards the outcome `unknown`. Afterwards `fetch` and the other
 * wrapped functions are restored.
 */

import { requests } from "../../../../sdk/pagehand/_contract/rules.json";
import { isRefusal } from "./refusals.js";

/**
 * @typedef {{refused: boolean}} Sent A request that can change something.
 * @typedef {(proceed: () => any, self: any, args: any[]) => unknown} Around Runs in place of a
 *   wrapped function. `proceed` calls the original.
 */

/** @type {Sent[] | undefined} What has been sent since the running write began. */
let watch;
/**
 * The method and URL with which each XMLHttpRequest was last opened.
 * @type {WeakMap<XMLHttpRequest, {method: unknown, url: string}>}
 */
const opened = new WeakMap();
/** @type {(() => void)[]} */
let restorers = [];
// How many calls of `whileWrapped` are under way.
let wrappingCount = 0;
// True while `fetchForRead` sends a request that must not be recorded.
let ignoring = false;

/**
 * Keeps the page's request functions wrapped until `work` has ended. Code that saves `fetch`
 * meanwhile, as `from js import fetch` does, keeps the wrapper, so every later watch sees its
 * requests.
 * @type {<T>(work: () => Promise<T>) => Promise<T>}
 */
export async function whileWrapped(work) {
  if (wrappingCount++ === 0) restorers = wrapAll();
  try {
    return await work();
  } finally {
    if (--wrappingCount === 0) for (const restore of restorers) restore();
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
    // The queue moves on if a write never answers, so the current watch may be the next write's.
    if (watch === own) watch = undefined;
  }
}

/** Whether the running write has sent a POST or the like that was not plainly refused. */
export const mayHaveWritten = () => !!watch?.some(({ refused }) => !refused);

/**
 * Fetches without recording the request. It is for a read's requests, which must not be counted
 * against a write that runs at the same time, even if they are POSTs.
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

/**
 * Resolves an address without throwing. The original function reports a bad address to its caller.
 * @param {unknown} address
 */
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
    // An XMLHttpRequest can be opened again, and the later response says nothing about this
    // request.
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

/**
 * Records a beacon or a WebSocket message. Neither gets a response, so each may have written.
 * @type {Around}
 */
function aroundUnanswered(proceed) {
  record("POST");
  return proceed();
}

/**
 * Whether submitting this form with this button sends a POST.
 * @type {(form: Element, submitter?: Element | null) => boolean}
 */
function posts(form, submitter) {
  // A control named "method" hides the form's property of that name.
  return /^post$/i.test(submitter?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "");
}

/**
 * Records a form that a script posts with `submit()`, which fires no `submit` event.
 * @type {Around}
 */
function aroundSubmit(proceed, form) {
  if (posts(form)) record("POST");
  return proceed();
}

/** @param {SubmitEvent} event */
function onSubmit(event) {
  const sent = posts(/** @type {Element} */ (event.target), event.submitter) && record("POST");
  // A later listener may prevent the submission, so look only when asked. Any request that the
  // listener sends instead is recorded separately.
  if (sent) Object.defineProperty(sent, "refused", { get: () => event.defaultPrevented });
}

/** Wraps the page's ways of sending a request. Returns the functions that undo the wrapping. */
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
 * Wraps `owner[name]`, and returns the function that puts the original back.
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
    // If the page has installed a function of its own meanwhile, leave that one in place.
    if (owner[name] === wrapper) Reflect.set(owner, name, original);
  };
}
