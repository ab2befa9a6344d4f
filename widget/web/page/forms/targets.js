/**
 * Remembers which form the model was shown, so that a late call cannot fill another in its place.
 *
 * A form's declaration carries a *target*, which the server stores with each call. A target is the
 * id of one showing of one form, and a hash of where that form was.
 */

import { newId } from "../../protocol/id.js";
import { isSame } from "./controls.js";

/**
 * @typedef {import("./controls.js").Field} Field
 * @typedef {{form: HTMLFormElement, title: string, fields: Map<string, Field>}} Found
 *
 * @typedef {object} Showing
 * @property {HTMLFormElement} form
 * @property {string} place
 * @property {Field[]} fields
 * @property {import("./controls.js").Value[] | undefined} values What the fields held. It is
 *   dropped once the visitor or a call has changed one of them.
 */

// A page that lives long shows many forms, and only the latest can still have a call.
const MAX_SHOWINGS = 64;

export class Targets {
  #pageId = newId().slice(0, 12);
  #count = 0;
  /** @type {Map<string, Showing>} */
  #showings = new Map();

  constructor() {
    /** @param {Event} event */
    const noteChange = ({ target }) => {
      const form = target instanceof HTMLFormElement ? target : Object(target).form;
      for (const showing of this.#showings.values()) {
        if (showing.form === form) showing.values = undefined;
      }
    };
    for (const type of ["input", "change", "reset"]) addEventListener(type, noteChange, true);
  }

  /**
   * Returns the target of a form that is being offered. It stays the same while the form does.
   * @param {Found} found
   */
  of(found) {
    const known = [...this.#showings].findLast(([, { form }]) => form === found.form);
    const target =
      known && isStill(known[1], found)
        ? known[0]
        : `${this.#pageId}.${++this.#count}.${hashOf(found)}`;
    const fields = [...found.fields.values()];
    const values = fields.map((field) => field.read());
    this.#showings.set(target, { form: found.form, place: placeOf(found), fields, values });
    if (this.#showings.size > MAX_SHOWINGS) this.#showings.delete([...this.#showings.keys()][0]);
    return target;
  }

  /**
   * Returns the form that a target means, if it is still among those on show.
   * @template {Found} Form
   * @param {string} target
   * @param {Form[]} onShow
   */
  find(target, onShow) {
    const [pageId, , hash] = target.split(".");
    if (pageId !== this.#pageId) {
      // The page has been loaded again, so the same form is the only one of its kind in its place.
      const alike = onShow.filter((found) => hashOf(found) === hash);
      return alike.length === 1 ? alike[0] : undefined;
    }
    const showing = this.#showings.get(target);
    return showing && onShow.find((found) => isStill(showing, found));
  }
}

/**
 * Whether a form is the one that was shown. A single-page app may keep the element, and put other
 * controls or another record's values into it.
 * @type {(showing: Showing, found: Found) => boolean}
 */
function isStill({ form, place, fields, values }, found) {
  if (form !== found.form || place !== placeOf(found)) return false;
  if (!fields.some(({ controls }) => controls[0].form === form)) return false;
  return !values || fields.every((field, at) => isSame(field.read(), values[at]));
}

/** @param {Found} found */
const placeOf = ({ form, title }) =>
  JSON.stringify([location.href, title, ...["id", "action"].map((a) => form.getAttribute(a))]);

/**
 * The FNV-1a hash of a form's place and fields. The address itself must not reach the server.
 * @param {Found} found
 */
function hashOf(found) {
  let hash = 0x811c9dc5;
  for (const character of placeOf(found) + [...found.fields.keys()]) {
    hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}
