/**
 * Serves a Mastra agent over AG-UI, for `record.py`.
 *
 * Usage: node serve.mjs mastra PORT MODEL_ORIGIN, in a folder that has Mastra's packages.
 */

import { createServer } from "node:http";
import { createRequire } from "node:module";
import process from "node:process";
import { json } from "node:stream/consumers";

const require = createRequire(`${process.cwd()}/`);
const { MastraAgent } = require("@ag-ui/mastra");
const { Agent } = require("@mastra/core/agent");
const { Mastra } = require("@mastra/core/mastra");
const { InMemoryStore } = require("@mastra/core/storage");
const { createTool } = require("@mastra/core/tools");

const [port, origin] = process.argv.slice(3);
const pay = async () => (await fetch(`${origin}/refund`)).text();
const refund = createTool({
  id: "refund",
  description: "Pays money back.",
  inputSchema: { type: "object", properties: { amount: { type: "integer" } } },
  execute: pay,
});
const closeAccount = createTool({
  id: "close_account",
  description: "Closes an account.",
  inputSchema: { type: "object", properties: { name: { type: "string" } } },
  requireApproval: true,
  execute: pay,
});
const support = new Agent({
  id: "support",
  name: "support",
  instructions: "You answer questions on billing.",
  model: { id: "custom/scripted", url: `${origin}/v1`, apiKey: "unused" },
  tools: { refund, close_account: closeAccount },
});
const agent = new Mastra({ agents: { support }, storage: new InMemoryStore() }).getAgent("support");

createServer(async (request, response) => {
  if (request.method !== "POST") return void response.end();
  const input = await json(request);
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  const send = (event) => response.write(`data: ${JSON.stringify(event)}\n\n`);
  new MastraAgent({ agent, resourceId: "visitor" }).run(input).subscribe({
    next: send,
    complete: () => response.end(),
    error(error) {
      send({ type: "RUN_ERROR", message: error.message });
      response.end();
    },
  });
}).listen(Number(port), "127.0.0.1");
