import { createElement as h, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { PagehandWidget } from "./react.js";

function App({ count, shown = true }) {
  const tools = [
    { name: "count", description: "The count.", readOnly: true, handler: () => count },
    { name: `add_${count}`, description: "Add.", confirm: true, execute: () => "added" },
  ];
  const onNavigate = (path) => void (window.routed = `${path} at ${count}`);
  const props = { clientOptions: { apiKey: "shop" }, tools, builtInTools: { navigate: true }, onNavigate };
  return shown && h(PagehandWidget, props);
}

const root = createRoot(document.body.appendChild(document.createElement("main")));
window.render = (props) => root.render(h(StrictMode, null, h(App, props)));
window.render({ count: 0 });
