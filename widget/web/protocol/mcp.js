/** Tools and results in MCP's shapes. Pagehand's own fields travel under `_meta.pagehand`. */

/**
 * @typedef {import("./types.js").Declaration} Declaration
 * @typedef {import("./types.js").Result} Result
 */

/** Converts Pagehand's declarations and results to MCP's shapes. */
export const toMcp = {
  /** @param {Declaration} tool */
  tool: ({ name, description, parameters, options }) => ({
    name,
    description,
    inputSchema: parameters,
    annotations: { readOnlyHint: !!options.readOnly },
    _meta: { pagehand: options },
  }),
  /** @param {Result} result */
  result: ({ result, ...pagehand }) => ({
    content: [{ type: "text", text: result }],
    isError: pagehand.state !== "succeeded",
    _meta: { pagehand },
  }),
};

/** Converts MCP's tools and results back to Pagehand's shapes. */
export const fromMcp = {
  /** @type {(tool: any) => Omit<Declaration, "language">} */
  tool: ({ name, description, inputSchema, _meta }) => ({
    name,
    description,
    parameters: inputSchema,
    options: _meta.pagehand,
  }),
  /** @type {(answer: any) => Result} */
  result: ({ content, _meta }) => ({ ..._meta.pagehand, result: content[0].text }),
};
