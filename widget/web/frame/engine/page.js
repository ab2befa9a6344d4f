/** The page, as the frame sees it: a control port, and an MCP port for each language. */

import { errors, protocolVersion } from "../../../../sdk/pagehand/_contract/rules.json";
import { Peer } from "../../protocol/rpc.js";

// Python that has crashed never answers; the chat goes on without its tools.
const LIST_WAIT_MS = 15000;

export class Page {
  /** @type {Map<string, Peer>} */
  #providers = new Map();
  /** @type {Map<string, Peer>} Which of them listed each tool last. */
  #listers = new Map();
  #control;
  #limits;

  /**
   * @param {MessagePort} port
   * @param {import("../../protocol/types.js").Site["limits"]} limits
   * @param {Record<string, import("../../protocol/rpc.js").Handler>} handlers
   */
  constructor(port, limits, handlers) {
    this.#limits = limits;
    this.#control = new Peer(port, {
      ...handlers,
      "frame/provider": ({ language }, { ports: [given] }) => given && this.#add(language, given),
    });
  }

  /** @returns {Promise<import("../../protocol/types.js").Hello>} */
  hello() {
    return this.#control.request("page/hello", this.#limits);
  }

  /**
   * @param {string} what
   * @param {object} [params]
   */
  tell(what, params) {
    this.#control.notify(`page/${what}`, params);
  }

  /**
   * Waits until the page's scripts have had their chance to register tools.
   * @param {AbortSignal} signal
   */
  settled(signal) {
    return this.#control.request("page/settled", {}, { signal });
  }

  /**
   * Where the visitor is now, in AG-UI's shape.
   * @param {boolean} withPage
   */
  async context(withPage) {
    const { page, site } = await this.#control.request("page/context", { withPage });
    const entries = [
      { description: "page", value: page && JSON.stringify(page) },
      { description: "site", value: site },
    ];
    return entries.filter(({ value }) => value);
  }

  /** The page's tools as they are now, in AG-UI's shape. */
  async tools() {
    const listers = (this.#listers = new Map());
    const lists = await Promise.allSettled(
      [...this.#providers.values()].map(async (provider) => {
        const signal = AbortSignal.timeout(LIST_WAIT_MS);
        const { tools } = await provider.request("tools/list", {}, { signal });
        for (const { name } of tools) listers.set(name, provider);
        return tools;
      }),
    );
    return lists
      .flatMap((list) => (list.status === "fulfilled" ? list.value : []))
      .map(({ name, description, inputSchema, _meta }) => ({
        name,
        description,
        parameters: inputSchema,
        metadata: _meta,
      }));
  }

  /**
   * @param {import("../../protocol/types.js").Call} call
   * @param {{signal: AbortSignal, onProgress: (text: string) => void}} options
   * @returns {Promise<import("../../protocol/types.js").Outcome>}
   */
  async call({ id, name, arguments: args, readOnly, timeout }, options) {
    const pagehand = { callId: id, timeout, maxResultChars: this.#limits.maxResultChars };
    const params = { name, arguments: args, _meta: { pagehand } };
    /** @param {Peer} provider */
    const callOn = async (provider) => {
      const { content, _meta } = await provider.request("tools/call", params, options);
      return { ..._meta.pagehand, result: content[0].text };
    };
    // A read can be tried twice, so it saves a round trip by going where it was listed.
    const lister = readOnly ? this.#listers.get(name) : undefined;
    const tried = lister && (await callOn(lister));
    const missing = JSON.stringify({ error: errors.notFound.replace("{name}", name) });
    if (tried && tried.result !== missing) return tried;

    const { language } = await this.#control.request("page/owner", { name }, options);
    // A name with no owner may be a built-in. If not, either language says that it is not found.
    const provider = this.#providers.get(language ?? "python") ?? this.#providers.get("javascript");
    return provider === lister ? tried : callOn(/** @type {Peer} */ (provider));
  }

  /**
   * @param {string} language
   * @param {MessagePort} port
   */
  async #add(language, port) {
    const provider = new Peer(port);
    this.#providers.set(language, provider);
    const clientInfo = { name: "pagehand-frame", version: "1" };
    await provider.request("initialize", { protocolVersion, capabilities: {}, clientInfo });
    provider.notify("notifications/initialized");
  }
}
