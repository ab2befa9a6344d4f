// Plays turns with @ag-ui/client, and prints what it saw.
// Arguments: the server, and the JSON of {tools, questions, result, approve}.
import { argv } from "node:process";
import { HttpAgent } from "@ag-ui/client";

const server = argv[2];
const { tools, questions, result, approve } = JSON.parse(argv[3]);
const post = (path, body, headers) =>
  fetch(`${server}/api/${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  }).then((response) => response.json());

const { token } = await post("conversations", { site: "shop" });
const headers = { Authorization: `Bearer ${token}` };
const agent = new HttpAgent({ url: `${server}/api/runs`, headers });
const runs = [];

async function run() {
  const events = [];
  await agent.runAgent({ tools }, { onEvent: ({ event }) => void events.push(event) });
  runs.push(events);
  return events.at(-1).outcome?.pendingToolCallIds ?? [];
}

for (const content of questions) {
  agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
  for (let pending = await run(); pending.length; pending = await run()) {
    for (const toolCallId of pending) {
      if (approve)
        await post(`calls/${toolCallId}/claim`, { claimant: "test", approved: true }, headers);
      agent.addMessage({ id: crypto.randomUUID(), role: "tool", toolCallId, content: result });
    }
  }
}
console.log(JSON.stringify({ runs, messages: agent.messages, state: agent.state }));
