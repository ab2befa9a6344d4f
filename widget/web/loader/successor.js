/** successor.js: fetched only by a page that has an earlier release's loader. */

import { succeed } from "./succeed.js";

const src = new URL("pagehand.js", import.meta.url).href;
const tag = [...document.scripts].find((script) => script.src.startsWith(src));
succeed(tag ?? { src, dataset: Reflect.get(window.__pagehand, "options") });
