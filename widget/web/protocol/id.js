/** Makes the random ids of messages, tabs and runs. */

/** Returns a new random id. `crypto.randomUUID` is not used, because plain HTTP pages lack it. */
export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
