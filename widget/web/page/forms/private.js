/** Decides which controls hold secrets. Those are never listed, read or written. */

import { IGNORED } from "../describe.js";

const TYPES = ["password", "hidden", "file"];
const AUTOCOMPLETE = /(^|\s)(cc-(?!name|given|additional|family|type)|one-time-code)|password/i;
// Many sites set no `autocomplete`, so a field is also judged by what it is called.
const CALLED = new RegExp(
  `\\b(${[
    "\\w*pass ?(words?|wort|wd|phrase|code)|pass|pwd|pw|secret|pin|contraseña|mot de passe",
    "(credit|debit|payment) ?card|(card|cc) ?(number|num|no|nr)|cvv|cvc|csc",
    "kartennummer|num[eé]ro de (carte|tarjeta)",
    "[th]?otp|mfa|2 ?fa|two ?factor",
    "(one ?time|security|verification|authentication|authenticator|auth|sms|backup|recovery) ?code",
  ].join("|")})\\b`,
);
const CARD_EXPIRY = /\b(card|cc) ?exp/;
// These hold no secret even if they speak of one, as "Must change password" does.
const NEVER_SECRET =
  "select, [type=checkbox], [type=radio], [type=email], [type=url], [type=date], " +
  "[autocomplete~=username], [autocomplete~=postal-code]";
// A one-time code is often typed into a row of boxes, with one character in each.
const CODE_BOX = "input[maxlength='1']";
const CODE_BOXES = 4;
const MASK = "-webkit-text-security";
const CARD_NUMBER = /^(4\d{15}|[2356]\d{15}|3[47]\d{13})$/;

/**
 * The controls that have been seen to be private. "Show password" turns a password into a text
 * field, which must not make it readable.
 * @type {WeakSet<Element>}
 */
const known = new WeakSet();

/** Remembers each password field that is turned into a text field from now on. */
export function watchPasswords() {
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") known.add(/** @type {Element} */ (target));
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

/**
 * @param {import("./controls.js").Control} control
 * @param {string} label
 */
export function isPrivate(control, label) {
  if (TYPES.includes(control.type) || holdsSecret(control, label)) known.add(control);
  return known.has(control) || !!control.closest(IGNORED);
}

/**
 * Whether a value is a payment card's number, by its first digits, length and check digit.
 * @param {unknown} value
 */
export function isCardNumber(value) {
  const digits = typeof value === "string" ? value.replace(/[\s-]/g, "") : "";
  if (!CARD_NUMBER.test(digits)) return false;
  const terms = [...digits].reverse().map((digit, at) => Number(digit) * (at % 2 ? 2 : 1));
  return terms.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}

/** @type {typeof isPrivate} */
function holdsSecret(control, label) {
  if (AUTOCOMPLETE.test(control.getAttribute("autocomplete") ?? "")) return true;
  const names = [control.name, control.id, label].map(wordsOf);
  if (names.some((name) => CARD_EXPIRY.test(name))) return true;
  if (control.matches(NEVER_SECRET)) return false;
  if (/disc|circle|square/.test(getComputedStyle(control).getPropertyValue(MASK))) return true;
  const boxes = control.matches(CODE_BOX) && control.form?.querySelectorAll(CODE_BOX).length;
  if (boxes && boxes >= CODE_BOXES) return true;
  return names.some((name) => CALLED.test(name));
}

/**
 * Turns a name such as `user[cardNumber2]` into "user card number 2".
 * @param {string} name
 */
const wordsOf = (name) =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)/gu, " ")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .toLowerCase();
