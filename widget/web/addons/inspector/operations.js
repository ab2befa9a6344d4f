/** The inspector's search of the site's API, whose operations are too many to list. */

import { element } from "../../frame/view/dom.js";

/**
 * Builds the search box. It stays hidden on a site without an API.
 * @param {import("../../page/host/host.js").Host} host
 * @param {() => void} onFound Called when `found` has changed.
 */
export function createOperationSearch(host, onFound) {
  const label = "Find an operation of the site’s API";
  const input = element("input", { type: "search", ariaLabel: label, placeholder: label });
  input.maxLength = 500;
  const problem = element("p", { className: "caution", hidden: true });
  const node = element("form", { className: "search", hidden: true }, input, problem);
  /** @type {import("../../page/host/host.js").Provider | undefined} */
  let searched;
  let latest = 0;

  const search = {
    node,
    /** @type {import("../../protocol/types.js").Declaration[]} */
    found: [],
    /** Shows the first operations, once the frame has said that the site has some. */
    update() {
      node.hidden = !host.providers.api;
      if (searched !== host.providers.api) find();
    },
  };

  async function find() {
    const asked = ++latest;
    searched = host.providers.api;
    try {
      const names = (await searched?.search?.(input.value)) ?? [];
      const tools = await Promise.all(names.map((name) => host.find(name)));
      if (asked !== latest) return;
      search.found = tools.flatMap((tool) => (tool?.language === "api" ? [tool] : []));
      problem.hidden = true;
      onFound();
    } catch (error) {
      Object.assign(problem, { hidden: false, textContent: `The search failed. ${error}` });
    }
  }

  node.onsubmit = (event) => {
    event.preventDefault();
    find();
  };
  return search;
}
