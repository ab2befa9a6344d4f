/** Reads from a tool's schema what a card needs in order to show a field, or to edit it. */

/**
 * @typedef {object} Kind What a field may hold.
 * @property {any} schema Its schema, with references followed and "or null" taken away.
 * @property {string[]} types Its JSON types other than null. It is empty if anything goes.
 * @property {boolean} isNullable
 * @property {{value: unknown, title?: string}[]} [choices] Its choices other than null, if any.
 */

// References may form a loop.
const MOST_HOPS = 8;
// These read as words of their own in lower case.
const INITIALS = /\b(id|url|uuid|sku|ip|api)(?=s?\b)/g;

/** @type {(given: any, root: any) => Kind} */
export function kindOf(given, root) {
  let schema = Object(given);
  let isNullable = false;
  for (let hops = 0; hops < MOST_HOPS; hops++) {
    const { $ref, anyOf, oneOf, allOf, ...rest } = schema;
    const all = [anyOf ?? oneOf ?? allOf ?? []].flat();
    const branches = all.filter((branch) => branch?.type !== "null" && branch?.const !== null);
    isNullable ||= branches.length < all.length;
    if (typeof $ref === "string") schema = { ...targetOf($ref, root), ...rest };
    else if (branches.length === 1) schema = { ...branches[0], ...rest };
    else break;
  }
  const branches = [schema.anyOf ?? schema.oneOf ?? schema]
    .flat()
    .map((branch) =>
      Object(typeof branch?.$ref === "string" ? targetOf(branch.$ref, root) : branch),
    );
  const types = [schema.type ?? branches.map(({ type }) => type ?? [])].flat(2);
  const choices = choicesOf(schema.enum ? [schema] : branches);
  return {
    schema,
    types: [...new Set(types)].filter((type) => type !== "null"),
    isNullable:
      isNullable || (choices?.some(({ value }) => value === null) ?? types.includes("null")),
    choices: choices?.filter(({ value }) => value !== null),
  };
}

/** @type {(reference: string, root: any) => any} */
const targetOf = (reference, root) =>
  reference
    .split("/")
    .slice(1)
    .reduce((node, key) => node?.[key], root);

/**
 * Returns all that the alternatives allow, if each of them lists its values.
 * @param {any[]} branches
 * @returns {Kind["choices"]}
 */
function choicesOf(branches) {
  const lists = branches.map((branch) => {
    if ("const" in branch) return [{ value: branch.const, title: titleOf(branch, branches) }];
    const values = branch.enum ?? (branch.type === "null" ? [null] : undefined);
    return values?.map((/** @type {unknown} */ value) => ({ value }));
  });
  return lists.every(Boolean) ? lists.flat() : undefined;
}

/**
 * The title of a lone `const` names the field, and not the choice.
 * @type {(branch: any, branches: any[]) => string | undefined}
 */
const titleOf = ({ title }, branches) => (branches.length > 1 ? title : undefined);

/**
 * Returns the schema of one field of an object, or of one item of a list.
 * @type {(schema: any, key: string | number) => any}
 */
export function schemaOf({ properties = {}, additionalProperties, prefixItems, items }, key) {
  // Before the draft of 2020, a tuple's schemas were a list under `items`.
  if (typeof key === "number")
    return Array.isArray(items) ? items[key] : (prefixItems?.[key] ?? items);
  return Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
}

/**
 * Returns a field's title, or else its name made readable: "Due date" for `due_date` or `dueDate`.
 * A title behind a reference is not used, because it names a type that several fields may share.
 * @type {(name: string, schema?: any) => string}
 */
export function labelOf(name, schema) {
  if (typeof schema?.title === "string" && schema.title.trim()) return schema.title;
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/(?<=^| )\p{Lu}(?=\p{Ll})/gu, (letter) => letter.toLowerCase())
    .replace(/[_-]+/g, " ")
    .replace(INITIALS, (initials) => initials.toUpperCase())
    .trim();
  return words.replace(/^./u, (letter) => letter.toUpperCase()) || name;
}

/**
 * Whether a value is a JSON object. A long number is an object too, but has no prototype.
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export const isRecord = (value) =>
  value != null && Object.getPrototypeOf(value) === Object.prototype;
