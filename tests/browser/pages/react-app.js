// A site's app. The tests bundle it with React's development build, which has StrictMode's checks.
import { KookeeChatWidget, PagehandWidget } from "pagehand/react";
import { createElement as h, StrictMode, Suspense, useState } from "react";
import { createRoot } from "react-dom/client";

const never = new Promise(() => {});

const secondTool = (name) => ({
  name,
  description: "Another.",
  confirm: false,
  execute: () => "second",
});

function Loading() {
  throw never;
}

function App({
  apiKey = "shop",
  names = ["count"],
  shown = true,
  route,
  loading,
  second,
  hosted,
  ...rest
}) {
  const [count, setCount] = useState(0);
  const tools = names.map((name) => ({
    name,
    description: "The count.",
    confirm: false,
    handler: () => count,
  }));
  const onNavigate = (path) => `${path} at ${count}`;
  const props = { key: route, clientOptions: { apiKey }, tools, onNavigate, ...rest };
  return h(
    Suspense,
    { fallback: "Loading" },
    h("button", { onClick: () => setCount(count + 1) }, `Count ${count}`),
    shown && h(hosted ? KookeeChatWidget : PagehandWidget, props),
    second && h(PagehandWidget, { clientOptions: { apiKey }, tools: second.map(secondTool) }),
    loading && h(Loading),
  );
}

const root = createRoot(document.body.appendChild(document.createElement("main")));
window.render = (props) => root.render(h(StrictMode, null, h(App, props)));
window.render({});
