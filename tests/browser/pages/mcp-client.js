// The official MCP client, on a port to the page's Python.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  JSONRPCMessageSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/cfworker";
import { helpers } from "../../../widget/web/page/python/provider.js";

// The SDK hands the loader a function that opens a session.
let python;
addEventListener("DOMContentLoaded", () => {
  const { provide } = window.__pagehand;
  window.__pagehand.provide = (connect) => provide((python = connect));
});

window.connect = async () => {
  const { port1, port2 } = new MessageChannel();
  python(port2, helpers);
  window.faults = [];
  const transport = {
    async start() {
      port1.onmessage = ({ data }) =>
        transport.onmessage(JSONRPCMessageSchema.parse(JSON.parse(data)));
    },
    send: async (message) => port1.postMessage(JSON.stringify(message)),
    close: async () => port1.close(),
  };
  const jsonSchemaValidator = new CfWorkerJsonSchemaValidator();
  const client = (window.client = new Client(
    { name: "test", version: "1" },
    { jsonSchemaValidator },
  ));
  client.onerror = (error) => window.faults.push(String(error));
  window.listChanged = new Promise((heard) =>
    client.setNotificationHandler(ToolListChangedNotificationSchema, heard),
  );
  await client.connect(transport);
};
