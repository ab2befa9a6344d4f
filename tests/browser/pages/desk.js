// The JavaScript half of desk.py.
window.trace = [];
window.hold = () => void (window.gate = new Promise((open) => (window.release = open)));
window.gate = Promise.resolve();

function privateVault() {
  throw new Error("The vault is shut");
}

const tools = [
  {
    name: "js_echo",
    description: "Return the <b>value</b>.",
    parameters: { type: "object", properties: { value: {} } },
    readOnly: true,
    handler: ({ value }) => value,
  },
  { name: "js_broken", description: "Throw.", readOnly: true, handler: () => privateVault() },
  {
    name: "js_order",
    description: "Order something.",
    parameters: {
      type: "object",
      properties: {
        quantity: { type: "integer", minimum: 1 },
        size: { enum: ["small", "large"] },
        code: { type: "string", pattern: "^[A-Z]+$" },
        email: { type: "string", format: "email" },
        lines: { type: "array", items: { $ref: "#/$defs/line" } },
        constructor: { type: "string" },
      },
      required: ["quantity"],
      additionalProperties: false,
      $defs: { line: { type: "object", required: ["sku"] } },
    },
    confirm: false,
    handler: (args) => (window.trace.push("order"), args),
  },
  {
    name: "js_delete",
    description: "Delete a note.",
    parameters: { type: "object", properties: { note: { type: "string" } } },
    confirm: true,
    label: "Deleting",
    handler: () => window.trace.push("delete"),
  },
  {
    name: "js_slow",
    description: "Write, once the test lets it or its time is up.",
    timeout: 0.1,
    confirm: false,
    handler: () => window.gate,
  },
];
for (const tool of tools) window.Pagehand.registerTool(tool);
