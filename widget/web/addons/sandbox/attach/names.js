/** The names of attached files, as the model is told them and as messages record them. */

const NAME_CHARS = 150;

/**
 * Makes a file's name safe as one segment of a path, and spells it as a model would type it: with
 * plain spaces, hyphens and apostrophes, and nothing invisible. A long name keeps its end, where
 * the extension is.
 * @param {string} name
 */
export function fileName(name) {
  const plain = name
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, "")
    .normalize()
    .replace(/[/\\\p{Cc}\p{Cs}]/gu, "_")
    .replace(/\p{Z}+/gu, " ")
    .replace(/[‐‑‒–—−]/g, "-")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
  return [...plain]
    .slice(-NAME_CHARS)
    .join("")
    .trim()
    .replace(/^\.{0,2}$/, "_");
}

/**
 * Returns the names of the files that were sent with some messages.
 * @param {string[]} texts The visitor's messages.
 * @param {string} template The line that a message gains for each file, with `{name}` in it.
 */
export function namesIn(texts, template) {
  const pattern = template
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace("\\{name\\}", `(?<name>.{1,${2 * NAME_CHARS}})`)
    .replace("\\{type\\}", "\\S+")
    .replace("\\{size\\}", "\\d+");
  const lines = texts.join("\n").matchAll(RegExp(`^${pattern}$`, "gm"));
  return [...new Set([...lines].flatMap(({ groups }) => groups?.name ?? []))];
}
