/* global Pagehand */

const find = (id) => document.getElementById(id);

function api(method, path, body) {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const headers = { "Content-Type": "application/json", "X-CSRF-Token": token };
  return fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body) });
}

async function showTasks() {
  const { tasks = [] } = await (await api("GET", "tasks")).json();
  const item = ({ id, title }) =>
    Object.assign(document.createElement("li"), { value: id, textContent: title });
  find("tasks").replaceChildren(...tasks.map(item));
}

async function showSession() {
  const response = await api("GET", "session");
  if (response.ok) Pagehand.identify((await response.json()).identity);
  await showTasks();
  find("sign-in").hidden = response.ok;
  find("signed-in").hidden = !response.ok;
}

find("sign-in").onsubmit = async (event) => {
  event.preventDefault();
  const response = await api("POST", "session", Object.fromEntries(new FormData(event.target)));
  find("problem").textContent = response.ok ? "" : (await response.json()).detail;
  event.target.reset();
  await showSession();
};

find("sign-out").onclick = async () => {
  Pagehand.reset();
  await api("DELETE", "session");
  await showSession();
};

Pagehand.on("call", ({ name, state }) => {
  if (name !== "list_tasks" && state === "succeeded") showTasks();
});
showSession();
