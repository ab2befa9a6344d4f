/**
 * Keeps a page's own script from submitting a form because a field was filled, as
 * `onchange="this.form.submit()"` would. Saving is the visitor's to do.
 */

// A script may wait for a pause in the typing before it submits, so the hold outlasts the filling.
const LINGER_MS = 3000;
const VISITOR_ACTS = ["pointerdown", "keydown", "click"];

/** How many calls or undos are writing to fields now. */
let writing = 0;
let heldUntil = 0;
let isInstalled = false;

export const isWriting = () => writing > 0;
const isHeld = () => isWriting() || performance.now() < heldUntil;

/**
 * Runs `write`, and lets no script submit a form meanwhile or just after.
 * @template Result
 * @param {() => Promise<Result>} write
 */
export async function withoutSubmitting(write) {
  if (!isInstalled) install();
  isInstalled = true;
  writing++;
  try {
    return await write();
  } finally {
    writing--;
    heldUntil = performance.now() + LINGER_MS;
  }
}

/** Ends the hold early, because what happens next is the doing of the visitor or another tool. */
export function allowSubmitting() {
  heldUntil = 0;
}

function install() {
  // `submit()` fires no event that could be cancelled. `requestSubmit()` and a script's click are
  // stopped before their event too, since `signs.js` would take it for a form that was posted.
  for (const method of /** @type {const} */ (["submit", "requestSubmit"])) {
    HTMLFormElement.prototype[method] = new Proxy(HTMLFormElement.prototype[method], {
      apply: (original, form, args) => (isHeld() ? undefined : Reflect.apply(original, form, args)),
    });
  }
  /** @param {Event} event */
  function stop(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  /** @param {Event} event */
  function onAct(event) {
    if (event.isTrusted) return allowSubmitting();
    if (event.type === "click" && isHeld() && isSubmitter(event.target)) stop(event);
  }
  for (const type of VISITOR_ACTS) addEventListener(type, onAct, true);
  addEventListener("submit", (event) => isHeld() && stop(event), true);
}

/** @param {EventTarget | null} target */
function isSubmitter(target) {
  const button = target instanceof Element && target.closest("button, input");
  const { form, type } = /** @type {HTMLButtonElement} */ (button || {});
  return !!form && ["submit", "image"].includes(type);
}
