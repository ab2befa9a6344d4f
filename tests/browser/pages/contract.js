// The JavaScript tools of test_contract.py. contract.py has the same ones.
const chat = window.Pagehand.getInstance();
const trace = (window.trace = []);

function add(name, handler, options) {
  const usual = { parameters: { type: "object" }, confirm: false };
  chat.registerTool({ name, handler, description: `The ${name} tool.`, ...usual, ...options });
}

async function wait({ seconds, tag }, call) {
  trace.push(`start ${tag}`);
  call.progress("Halfway there");
  await new Promise((resolve, reject) => {
    setTimeout(resolve, seconds * 1000);
    call.signal.onabort = () => {
      trace.push("cancelled");
      reject(call.signal.reason);
    };
  });
  trace.push(`end ${tag}`);
  return call.id;
}

const senders = {
  fetch: (method, path) => fetch(path, { method }),
  request: (method, path) => fetch(new Request(path, { method })),
  xhr: (method, path) =>
    new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.onloadend = resolve;
      request.open(method, path);
      request.send();
    }),
};

async function send({ by, method, path, error }) {
  await senders[by](method, path);
  if (error) return { error };
  throw new Error("No receipt");
}

const order = () => trace.push("ordered") && "ordered";
const parameters = {
  type: "object",
  properties: { quantity: { type: "integer", minimum: 1 } },
  required: ["quantity"],
};
add("echo", ({ value }) => value, { readOnly: true });
add("fail", ({ message }) => {
  throw new Error(message);
});
add("send", send, { confirm: false });
add("search", send, { readOnly: true });
add("circular", () => {
  const value = [];
  value.push(value);
  return value;
});
add("not_a_number", () => [1, NaN, -Infinity]);
add("checked_echo", ({ value }) => value, { confirm: true });
add("element", () => document.body);
add("promise", () => Promise.resolve({ a: [1, null] }));
add("many", ({ count }) => Array.from({ length: count }, (_, n) => ({ n, text: "x".repeat(50) })));
add("read", wait, { readOnly: true, label: "Reading slowly" });
add("write", wait);
add("hasty_read", wait, { readOnly: true, timeout: 0.2 });
add("hasty_write", wait, { timeout: 0.2 });
add("order", order, { parameters });
add("guarded", order, { parameters, confirm: "Order {quantity} more?" });

window.register = (text) => {
  const { returns, ...definition } = JSON.parse(text);
  if (returns !== undefined) definition.execute = () => returns;
  try {
    chat.registerTool(definition);
  } catch (error) {
    return error.message;
  }
  return "";
};
window.mask = (maskErrors) => void chat.init({ maskErrors });
window.unregister = chat.unregisterTool;
window.registerAgain = () => {
  chat.getRegisteredTools().forEach(chat.registerTool);
  return JSON.stringify(chat.getRegisteredTools().map(({ name }) => name));
};
