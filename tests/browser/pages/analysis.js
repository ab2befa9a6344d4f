const { Pagehand } = window;
/** The name of each handler that has started. */
const ran = (window.ran = []);

function tool(name, options, handler = () => "done") {
  const counted = (args, call) => {
    ran.push(name);
    return handler(args, call);
  };
  Pagehand.registerTool({ name, description: `The tool ${name}.`, ...options, handler: counted });
}

const count = { type: "object", properties: { count: { type: "integer" } }, required: ["count"] };
tool("js_rows", { readOnly: true, parameters: count }, ({ count }) =>
  Array.from({ length: count }, (_, id) => ({ id })),
);
tool("js_text", { readOnly: true, parameters: count }, ({ count }) => "x".repeat(count));
tool("js_cards", { readOnly: true }, (_, call) => {
  call.show(Pagehand.Cards([{ title: "A card", url: "/card" }]));
  return "shown";
});
tool(
  "js_wait",
  { readOnly: true },
  (_, call) => new Promise(() => call.signal.addEventListener("abort", () => ran.push("aborted"))),
);
tool("js_write", { confirm: false });
tool("js_asks", { readOnly: true, confirm: true });
Pagehand.init({ builtInTools: { analysis: true } });
