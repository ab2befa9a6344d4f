/** The page, as the frame sees it: an MCP server, with a few methods of Pagehand's own. */

import { fromMcp } from "../../protocol/mcp.js";
import { Peer } from "../../protocol/rpc.js";

export class Page {
  /** @type {Map<string, string[]>} By call, the kinds of its displays. The server hears of them only with a result. */
  shown = new Map();
  #peer;

  /**
   * @param {MessagePort} port
   * @param {() => void} onShown Called when a call has shown one more display.
   * @param {Record<string, import("../../protocol/rpc.js").Handler>} handlers
   */
  constructor(port, onShown, handlers) {
    this.#peer = new Peer(port, {
      ...handlers,
      "frame/shown": ({ callId, kinds }) => {
        this.shown.set(callId, kinds);
        onShown();
      },
    });
  }

  /**
   * @param {string} what docs/protocol.md lists the requests, and their answers.
   * @param {object} [params]
   * @param {AbortSignal} [signal]
   * @param {(text: string) => void} [onProgress]
   */
  ask(what, params, signal, onProgress) {
    return this.#peer.request(`page/${what}`, params, { signal, onProgress });
  }

  /**
   * @param {string} what
   * @param {object} [params]
   */
  tell(what, params) {
    this.#peer.notify(`page/${what}`, params);
  }

  /**
   * Where the visitor is now, in AG-UI's shape.
   * @param {boolean} withPage
   */
  async context(withPage) {
    const { page, site } = await this.ask("context", { withPage });
    const entries = [
      { description: "page", value: page && JSON.stringify(page) },
      { description: "site", value: site },
      { description: "timeZone", value: Intl.DateTimeFormat().resolvedOptions().timeZone },
    ];
    return entries.filter(({ value }) => value);
  }

  /** @param {{callId: string, index: number}} which Its JSON, or nothing if this browser lacks it. */
  async display(which) {
    for (let json = ""; ;) {
      const { part, chars } = await this.#peer.request("page/display", {
        ...which,
        from: json.length,
      });
      if (!part) return;
      if ((json += part).length >= chars) return json;
    }
  }

  /** The page's tools as they are now, in AG-UI's shape. */
  async tools() {
    const { tools } = await this.#peer.request("tools/list");
    return /** @type {any[]} */ (tools)
      .map(fromMcp.tool)
      .map(({ options, ...tool }) => ({ ...tool, metadata: { pagehand: options } }));
  }

  /**
   * @param {import("../../protocol/types.js").CallView} call
   * @param {{token?: string, id: string}} conversation The page keeps results and displays by it.
   * @param {{signal: AbortSignal, onProgress: (text: string) => void,
   *   files?: import("../../protocol/types.js").Files}} options
   */
  async call({ id, name, arguments: args, readOnly, approval }, conversation, options) {
    const { files, ...whileRunning } = options;
    const pagehand = { callId: id, conversation, readOnly, approved: !!approval, files };
    const params = { name, arguments: args, _meta: { pagehand } };
    return fromMcp.result(await this.#peer.request("tools/call", params, whileRunning));
  }
}
