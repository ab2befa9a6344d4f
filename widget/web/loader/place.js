/** Finds the element that an attribute of the script tag names. */

/**
 * Returns the element with this id, which may be written with a "#", if there is one.
 * @param {string} [id] The value of `data-inline` or `data-debug`.
 */
export const placeOf = (id) => (id ? document.getElementById(id.replace(/^#/, "")) : null);
