/** The entry point of forms.js, the provider that makes the page's forms into tools. */

import * as rules from "../../../../sdk/pagehand/_contract/rules.json";
import { failure, toResult } from "../host/result.js";
import { Visibility } from "../visibility.js";
import { Changes } from "./changes.js";
import { fieldsOf } from "./fields.js";
import { fill } from "./fill.js";
import { allowSubmitting, withoutSubmitting } from "./no-submit.js";
import { describeForms, formsOnShow } from "./offer.js";
import { watchPasswords } from "./private.js";
import { READ_FORM, readDeclaration, readForms } from "./read.js";
import { Targets } from "./targets.js";

/**
 * @typedef {import("../../protocol/types.js").Declaration} Declaration
 * @typedef {import("../host/host.js").Running} Running
 * @typedef {import("../host/result.js").Outcome} Outcome
 */

const REPLACED =
  "the form that it was meant for has gone or now shows something else, so nothing was filled. " +
  "Fill the form that is on the page now only if the visitor means that one";
const NOT_SAVED = "Nothing is saved until the visitor submits the form.";

/** Lists and runs the tools of the forms on show. */
export class FormsProvider {
  #targets = new Targets();
  /**
   * What each call has changed, by the call's id, for as long as it can be undone.
   * @type {Map<string, Changes>}
   */
  #undoable = new Map();
  #registry;
  #link;

  /**
   * @param {import("../tools.js").Page} page
   * @param {import("../forms.js").Forms} link
   */
  constructor({ core, host }, link) {
    this.#registry = core.registry;
    this.#link = link;
    watchPasswords();
    // A tool of the site's own may be the one that saves what was just filled in.
    host.observers.add(({ name }, { state }) => {
      if (state === "running" && core.registry.tools.has(name)) allowSubmitting();
    });
  }

  /** @returns {Promise<Declaration[]>} */
  async list() {
    const forms = this.#onShow();
    const { words, isBasic } = this.#link;
    const described = describeForms(forms, isBasic);
    const tools = forms.map((form) => ({
      name: form.name,
      ...described.get(form),
      options: { label: words.form_fill, confirm: false, target: this.#targets.of(form) },
      language: "forms",
    }));
    const hasReader = forms.length && !this.#registry.tools.has(READ_FORM);
    const reader = hasReader ? [readDeclaration(words.form_read)] : [];
    return /** @type {Declaration[]} */ ([...tools, ...reader]);
  }

  /** @param {string} name */
  async find(name) {
    return (await this.list()).find((tool) => tool.name === name);
  }

  /** @type {import("../host/host.js").Provider["run"]} */
  async run(call, { timeout = rules.timeout, maxResultChars = rules.maxResultChars }) {
    const started = performance.now();
    const outcome =
      call.name === READ_FORM ? this.#read(call, maxResultChars) : await this.#fill(call, timeout);
    call.signal?.throwIfAborted();
    return { ...toResult(outcome, maxResultChars), durationMs: performance.now() - started };
  }

  /**
   * Undoes a call, and tells the frame whether every field was put back.
   * @param {string} id
   */
  async undo(id) {
    const changes = this.#undoable.get(id);
    this.#undoable.delete(id);
    if (changes) this.#link.tellUndo(id, (await changes.undo()) ? "undone" : "undone_partly");
  }

  forget() {
    for (const changes of this.#undoable.values()) changes.forget();
    this.#undoable.clear();
  }

  #onShow() {
    const { selector } = this.#link;
    return selector ? formsOnShow(selector, (name) => this.#registry.tools.has(name)) : [];
  }

  /** @type {(call: Running, limit: number) => Outcome} */
  #read(call, limit) {
    const visibility = new Visibility();
    const forms = this.#onShow().map(({ name, form }) => ({
      name,
      fields: fieldsOf(form, visibility),
    }));
    const skip = Math.max(0, Number(Object(call.arguments).skip) || 0);
    return { state: "succeeded", value: readForms(forms, skip, limit) };
  }

  /** @type {(call: Running, seconds: number) => Promise<Outcome>} */
  async #fill({ id, name, arguments: args, target, session, signal }, seconds) {
    const onShow = this.#onShow();
    // Only the inspector calls without a target, and it means the form that is on show now.
    const found = target ? this.#targets.find(target, onShow) : onShow.find((f) => f.name === name);
    if (!found) {
      return { ...failure("notRun", name, REPLACED), notice: this.#link.words.form_replaced };
    }
    const { form } = found;
    const { pathname } = location;
    const currentForm = () =>
      form.isConnected && location.pathname === pathname ? form : undefined;
    const deadline = AbortSignal.timeout(seconds * 1000);
    const ended = AbortSignal.any([deadline, session.signal, signal ?? deadline]);
    const changes = new Changes();
    const report = await withoutSubmitting(async () => {
      const filled = await fill(currentForm, Object(args), changes, ended);
      changes.show();
      return filled;
    });
    if (!changes.isEmpty) {
      this.#undoable.set(id, changes);
      this.#link.tellUndo(id, "undo");
    }
    return outcomeOf(report);
  }
}

/**
 * What did not take comes first, so that it stays if a long result is cut.
 * @param {import("./fill.js").Report} report
 * @returns {Outcome}
 */
function outcomeOf({ refused, filled, adjusted }) {
  const problems = refused.size ? { not_filled: Object.fromEntries(refused) } : {};
  if (!filled.size) {
    return { state: "failed", value: { error: "No field was filled.", ...problems } };
  }
  const holds = Object.fromEntries(adjusted.map((name) => [name, filled.get(name)]));
  const value = {
    ...problems,
    filled: [...filled.keys()],
    ...(adjusted.length ? { now_holds: holds } : {}),
    note: NOT_SAVED,
  };
  return { state: "succeeded", value };
}
