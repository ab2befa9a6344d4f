/**
 * The entry point of compat.js: pagehand.js, plus the globals that code written for Kookee or
 * TeamAI expects.
 */

import { install } from "../../loader/install.js";
import { createKookee } from "./kookee.js";
import { createTeamAI } from "./teamai.js";

const bridge = install();
// The script tag's key wins, so that the site's code can keep passing the key from its old product.
const { init, getInstance } = window.Pagehand;
window.Pagehand.init = (options) =>
  init({ ...options, apiKey: bridge.state.tag.key || options?.apiKey });
window.Pagehand.getInstance = (key) => getInstance(bridge.state.tag.key || key);
window.KookeeChat ??= createKookee(bridge, window.Pagehand);
window.tai ??= createTeamAI(bridge, window.Pagehand);
