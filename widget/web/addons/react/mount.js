/**
 * Tracks what one React component adds to the page's chat, so that it removes only what it added.
 */

/**
 * @typedef {import("../../loader/tools.js").Definition} Definition
 * @typedef {import("../../types/pagehand.js").Options} Options
 */

/** @type {Set<Mount>} */
const mounts = new Set();
/**
 * The chat's key, if a component supplied it. A chat whose key came from the page is never
 * destroyed here.
 * @type {string | undefined}
 */
let givenKey;

/** @param {Definition} definition */
const handlerOf = (definition) => definition.execute ?? definition.handler;

/**
 * Copies a tool with a newly bound handler. That lets a component tell its own registration from a
 * later one of the same function.
 * @param {Definition} definition
 * @returns {Definition}
 */
function ownCopy(definition) {
  const handler = definition && handlerOf(definition);
  if (typeof handler !== "function") return definition;
  return { ...definition, [definition.execute ? "execute" : "handler"]: handler.bind(definition) };
}

/** One mounted component's tools, options and share in the chat. */
export class Mount {
  /**
   * This component's tools, by name. Other code may have taken some of the names since.
   * @type {Map<string, Definition>}
   */
  #tools = new Map();
  #chat;
  #isHosted;

  /**
   * @param {Window["Pagehand"]} chat
   * @param {boolean} isHosted Whether a tool with no `confirm` counts as `confirm: false`.
   */
  constructor(chat, isHosted) {
    this.#chat = chat;
    this.#isHosted = isHosted;
  }

  /**
   * Starts the chat, and returns the function that leaves it.
   * @param {string} [wanted] The component's key. A script tag's key wins, so that the site's code
   *   can keep an old key.
   */
  join(wanted) {
    const current = this.#key();
    const isTags = current && [...document.scripts].some(({ dataset }) => dataset.key === current);
    const key = isTags ? current : wanted || undefined;
    if (key !== current) this.#destroyIfUnused();
    const hadKey = this.#key();
    this.#chat.getInstance(key);
    if (!hadKey) givenKey = this.#key();
    mounts.add(this);
    return () => {
      mounts.delete(this);
      // Wait a moment: StrictMode or the next route mounts again at once, and an answer under way
      // should go on.
      queueMicrotask(() => this.#destroyIfUnused());
    };
  }

  /**
   * Switches built-in tools, and returns the function that switches them back.
   * @param {Options["builtInTools"]} builtInTools
   */
  setBuiltIns(builtInTools) {
    if (!builtInTools) return;
    const before = this.#chat.getOptions().builtInTools;
    this.#chat.init({ builtInTools });
    return () => void this.#chat.init({ builtInTools: before });
  }

  /**
   * Sets the page's router, and returns the function that restores the previous one.
   * @param {Options["onNavigate"]} onNavigate
   */
  setNavigation(onNavigate) {
    if (!onNavigate) return;
    const chat = this.#chat;
    const before = chat.getOptions().onNavigate;
    chat.init({ onNavigate });
    return () => {
      if (chat.getOptions().onNavigate === onNavigate) chat.init({ onNavigate: before });
    };
  }

  /**
   * Replaces this component's tools. An invalid tool is reported, and the others still work.
   * @param {Definition[]} definitions
   */
  setTools(definitions) {
    if (!Array.isArray(definitions)) throw new TypeError("tools must be a list.");
    const before = this.#tools;
    const held = this.#heldNames();
    for (const name of held) this.#chat.unregisterTool(name);
    this.#tools = new Map();
    for (const definition of definitions.map(ownCopy)) {
      const name = String(definition?.name).trim();
      // Rendering again does not take a name back from code that has registered it since.
      const isTaken = before.has(name) && !held.includes(name);
      if (isTaken || this.#register(definition)) this.#tools.set(name, definition);
    }
    // When this component gives up a name, the latest other component with a tool of that name gets
    // it.
    for (const name of held.filter((name) => !this.#tools.has(name))) {
      const heir = [...mounts].findLast((other) => other.#tools.has(name));
      if (heir) heir.#register(/** @type {Definition} */ (heir.#tools.get(name)));
    }
  }

  /** The names under which the chat still has this component's tools. */
  #heldNames() {
    const isOwn = (/** @type {Definition} */ registered) => {
      const own = this.#tools.get(registered.name);
      return own && handlerOf(own) === handlerOf(registered);
    };
    return this.#chat
      .getRegisteredTools()
      .filter(isOwn)
      .map((/** @type {Definition} */ { name }) => name);
  }

  /** @param {Definition} definition */
  #register(definition) {
    try {
      // Register the tool unchanged first, because a misspelt `confirm` is caught only if the tool
      // has none.
      this.#chat.registerTool(definition);
      if (this.#isHosted && definition.confirm == null) {
        this.#chat.registerTool({ ...definition, confirm: false });
      }
      return true;
    } catch (error) {
      reportError(error);
      return false;
    }
  }

  #key() {
    return this.#chat.getOptions().apiKey;
  }

  #destroyIfUnused() {
    if (!givenKey || mounts.size) return;
    if (givenKey === this.#key()) this.#chat.destroy();
    givenKey = undefined;
  }
}
