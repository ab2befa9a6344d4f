/** Gives the host the operations of the site's API. Their provider is fetched on first use. */

import { chunk } from "../protocol/chunk.js";

/** @typedef {import("./operations/provider.js").OperationsProvider} OperationsProvider */

/**
 * Connects the host to a new frame or, without one, takes the operations away. Nothing that an
 * earlier frame fetched is kept, since it may have been another visitor's.
 * @param {import("./tools.js").Page} page
 * @param {() => Promise<unknown>} startSdk Resolves once Python can run one, or has failed.
 * @param {import("../protocol/rpc.js").Peer} [frame] It is given only if the site has an API.
 */
export function joinOperations(page, startSdk, frame) {
  const { core, host } = page;
  delete host.providers.api;
  if (!frame) return;
  /** @type {OperationsProvider | undefined} */
  let provider;
  /** @returns {Promise<OperationsProvider>} */
  async function loaded() {
    const { OperationsProvider } = await chunk("operations.js", core.base);
    return (provider ??= new OperationsProvider(page, frame));
  }
  host.providers.api = {
    // The server offers operations to the model, and they are never published over WebMCP.
    list: async () => [],
    find: async (name) => (await loaded()).find(name),
    search: async (query) => (await loaded()).search(query),
    prepare: async () => void (await startSdk()),
    preview: async (call, settings) => (await loaded()).preview(call, settings),
    run: async (call, settings, onLate) => (await loaded()).run(call, settings, onLate),
  };
  core.registry.changed();
}
