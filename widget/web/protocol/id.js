/** `crypto.randomUUID` is missing on plain HTTP. */
export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
