/**
 * The entry point of tidy.js, which deletes data that must leave the browser even while the chat is
 * closed. The loader fetches it only if a possible login change has ended a conversation, or if the
 * browser holds displays.
 */

import { staticDatabase } from "../loader/databases.js";
import { inStorage } from "./database.js";
import { DisplayStore } from "./displays/store.js";

/** @type {Record<import("./signs.js").Sign, string>} */
const SIGNS = {
  form: "a form was posted",
  password: "a password field was used",
  redirect: "a page was reached by a redirect",
  absence: "a page without the chat was visited",
};

/**
 * The token of the conversation whose end this page has already explained in the console.
 * @type {string | undefined}
 */
let explained;

/**
 * Deletes what an ended conversation left behind, and any expired displays.
 * @param {import("../loader/core.js").Core} core
 * @param {boolean} [isLoad] Whether the page has just loaded.
 */
export async function tidy({ session, base }, isLoad) {
  const { ended } = session.read();
  if (ended?.token && ended.token !== explained) {
    const token = (explained = ended.token);
    explain(ended.sign);
    inStorage(staticDatabase(base), "conversations", (table) => table.delete(token));
  }
  // Posting a form clears the console, so `ended` is kept until the next page has explained it
  // again.
  if (ended && isLoad) session.write({ ended: undefined });
  const displays = new DisplayStore(session);
  await displays.sweep(ended?.id);
  if (!session.isBusy) await displays.deleteIfEmpty();
}

/** @param {import("./signs.js").Sign | undefined} sign */
function explain(sign) {
  const cause = sign ? SIGNS[sign] : "a page could not be watched for signs of a login";
  console.warn(
    `Pagehand: the conversation has ended because ${cause}. That may have been a sign-in or a ` +
      "sign-out, and a tool had acted as the visitor. For a chat that outlasts forms and " +
      "redirects, name the user in the script tag's data-identity, or leave that empty for nobody.",
  );
}
