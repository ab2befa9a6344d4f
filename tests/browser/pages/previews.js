// Writes with previews. A device's name is what a preview looks up, and must stay in the browser.
const { Pagehand } = window;
window.ran = [];
window.held = new Map();
/** Makes the previews of this device wait until `release` is called for it. */
window.hold = (id) => window.held.set(id, Promise.withResolvers());
window.release = (id) => window.held.get(id).resolve();

async function confirm({ id }) {
  await window.held.get(id)?.promise;
  if (id === 404) throw Object.assign(new Error("No such device."), { name: "ToolError" });
  if (id === 500) throw new Error("secret-fault");
  const name = `${localStorage.prefix ?? "secret"}-${id}`;
  const show = Pagehand.Table([{ Device: name, Now: "Active", Then: "Retired" }]);
  return { question: `Retire ${name}?`, show, danger: id === 9 };
}

function handler({ id }) {
  window.ran.push(id);
  return id === 13 ? { error: "It is in use." } : "Retired";
}

const parameters = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
const tool = {
  description: "Retire.",
  label: "Retiring device {id}",
  parameters,
  confirm,
  handler,
};
Pagehand.registerTool({ ...tool, name: "retire" });
Pagehand.registerTool({ ...tool, name: "hurry", timeout: 0.2 });
