// The official MCP client, on a port to the page's Python.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { JSONRPCMessageSchema, ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/cfworker";
import { createCalls } from "../../../widget/web/page/host/calls.js";

window.connect = async () => {
  const core = window.__pagehand;
  const { port1, port2 } = new MessageChannel();
  core.python(port2, createCalls(core.saved));
  window.faults = [];
  const transport = {
    async start() {
      port1.onmessage = ({ data }) => transport.onmessage(JSONRPCMessageSchema.parse(JSON.parse(data)));
    },
    send: async (message) => port1.postMessage(JSON.stringify(message)),
    close: async () => port1.close(),
  };
  const jsonSchemaValidator = new CfWorkerJsonSchemaValidator();
  const client = (window.client = new Client({ name: "test", version: "1" }, { jsonSchemaValidator }));
  client.onerror = (error) => window.faults.push(String(error));
  window.listChanged = new Promise((heard) =>
    client.setNotificationHandler(ToolListChangedNotificationSchema, heard),
  );
  await client.connect(transport);
};
