/** The page, as the frame sees it: an MCP server, with a few methods of Pagehand's own. */

import { fromMcp } from "../../protocol/mcp.js";
import { Peer } from "../../protocol/rpc.js";

/** The frame's end of the port to the page. */
export class Page {
  /**
   * The kinds of the displays that each call has shown, by call id. The server learns these only
   * with the call's result, so the view reads them here until then.
   * @type {Map<string, string[]>}
   */
  shown = new Map();
  /**
   * For each call that has filled a form in this page: whether it can be undone, or has been.
   * @type {Map<string, "undo" | "undone" | "undone_partly">}
   */
  undo = new Map();
  #peer;

  /**
   * @param {MessagePort} port
   * @param {() => void} onShown Called when `shown` or `undo` has changed.
   * @param {Record<string, import("../../protocol/rpc.js").Handler>} handlers
   */
  constructor(port, onShown, handlers) {
    this.#peer = new Peer(port, {
      ...handlers,
      "frame/shown": ({ callId, kinds }) => {
        this.shown.set(callId, kinds);
        onShown();
      },
      "frame/undo": ({ callId, state }) => {
        this.undo.set(callId, state);
        onShown();
      },
    });
  }

  /**
   * Sends the page a request, and resolves to its answer.
   * @param {string} what The method's name without `page/`. docs/protocol.md lists the methods.
   * @param {object} [params]
   * @param {AbortSignal} [signal]
   * @param {(text: string) => void} [onProgress]
   */
  ask(what, params, signal, onProgress) {
    return this.#peer.request(`page/${what}`, params, { signal, onProgress });
  }

  /**
   * Sends the page a notification, which gets no answer.
   * @param {string} what
   * @param {object} [params]
   */
  tell(what, params) {
    this.#peer.notify(`page/${what}`, params);
  }

  /**
   * Returns the context of a run in AG-UI's shape.
   * @param {boolean} withPage Whether to describe the page that the visitor is on.
   * @param {string | undefined} messageId The visitor's message that the run answers.
   * @param {{id: string}[]} ended The calls that have ended since that message.
   * @returns {Promise<{description: string, value: string}[]>}
   */
  async context(withPage, messageId, ended) {
    const readAfter = ended.map(({ id }) => id);
    return (await this.ask("context", { withPage, messageId, readAfter })).entries;
  }

  /**
   * Fetches a display's JSON in parts. Resolves to undefined if this browser lacks the display.
   * @param {{callId: string, index: number | "receipt"}} which
   */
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
   * Runs a call in the page, and resolves to its result.
   * @param {import("../../protocol/types.js").CallView} call
   * @param {{token?: string, id: string}} conversation The conversation under which the page stores
   *   the result and the displays.
   * @param {{signal: AbortSignal, onProgress: (text: string) => void,
   *   files?: import("../../protocol/types.js").Files}} options
   */
  async call({ id, name, arguments: args, readOnly, approval, target }, conversation, options) {
    const { files, ...whileRunning } = options;
    const asked = { approved: !!approval, previewed: !!approval?.preview };
    const pagehand = { callId: id, conversation, readOnly, ...asked, files, target };
    const params = { name, arguments: args, _meta: { pagehand } };
    return fromMcp.result(await this.#peer.request("tools/call", params, whileRunning));
  }
}
