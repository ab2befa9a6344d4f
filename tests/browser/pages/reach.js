/* global ADDRESS, importScripts */
/**
 * A worker that tries each of its ways to the test's listener at ADDRESS, and to storage, and
 * reports.
 */

const url = (way) => `http://${ADDRESS}/${way}`;
const succeeds = (source, good = "open") =>
  new Promise((resolve, reject) => {
    source.addEventListener(good, resolve);
    source.addEventListener("error", reject);
  }).finally(() => source.close?.());
const nested = `fetch("${url("nested")}", {mode: "no-cors"}).then(() => postMessage(0), () => {})`;

const WAYS = {
  fetch: () => fetch(url("fetch"), { mode: "no-cors" }),
  xhr() {
    const request = new XMLHttpRequest();
    request.open("GET", url("xhr"));
    request.send();
    return succeeds(request, "load");
  },
  socket: () => succeeds(new WebSocket(`ws://${ADDRESS}/socket`)),
  events: () => succeeds(new EventSource(url("events"))),
  import: () => import(url("import")),
  scripts: () => importScripts(url("scripts")),
  font: () => new FontFace("f", `url(${url("font")})`).load(),
  worker: () => succeeds(new Worker(url("worker")), "message"),
  nested: () =>
    succeeds(new Worker(`data:text/javascript,${encodeURIComponent(nested)}`), "message"),
  database: () => succeeds(indexedDB.open("reach"), "success"),
  // WebKit gives an opaque origin a cache, so what counts is whether an earlier worker's entry is
  // there.
  async caches() {
    const earlier = await caches.match(url("key"));
    await (await caches.open("reach")).put(url("key"), new Response("kept"));
    if (!earlier) throw new Error("Nothing was kept.");
  },
  files: () => navigator.storage.getDirectory(),
};

onmessage = async ({ ports: [port] }) => {
  // A browser tells of no error for some things that it blocks.
  const silence = new Promise((_, reject) => setTimeout(reject, 1500));
  const ends = await Promise.allSettled(
    Object.values(WAYS).map(async (way) => Promise.race([silence, way()])),
  );
  port.postMessage(Object.keys(WAYS).filter((_, at) => ends[at].status === "fulfilled"));
};
postMessage("started");
