// In place of frame.js: the frame's own way of calling a tool, and Penpal's, under a stopwatch.
import { connect, WindowMessenger } from "penpal";
import { Page } from "../../../widget/web/frame/engine/page.js";
import { greetPage } from "../../../widget/web/protocol/handshake.js";

const origin = location.hash.slice(1);
const site = JSON.parse(document.querySelector("#site").textContent);
const options = { signal: new AbortController().signal, onProgress() {} };
const READ = { name: "get_order", readOnly: true, timeout: 30 };
const CONVERSATION = { id: "bench", token: "bench" };
let calls = 0;

async function connected() {
  const page = new Page(await greetPage(origin), () => {}, {});
  await page.ask("hello", site.limits);
  await page.ask("settled", { finished: [] });
  await page.tools();
  const messenger = new WindowMessenger({ remoteWindow: parent, allowedOrigins: [origin] });
  const remote = await connect({ messenger }).promise;
  return {
    penpal: (args) => remote.getOrder(args),
    async pagehand(args) {
      const call = { ...READ, id: `call-${++calls}`, arguments: args };
      return JSON.parse((await page.call(call, CONVERSATION, options)).result);
    },
  };
}
const ways = connected();

/** Milliseconds a call, one after another. */
window.time = async (way, count) => {
  const call = (await ways)[way];
  const start = performance.now();
  for (let n = 0; n < count; n++) {
    const order = await call({ order_id: `A${n}`, lines: 3 });
    if (order.id !== `A${n}`) throw new Error(JSON.stringify(order));
  }
  return (performance.now() - start) / count;
};
