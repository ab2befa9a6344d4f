/** compat.js: pagehand.js, and the globals that code written for Kookee or TeamAI expects. */

import { install } from "../../loader/install.js";
import { createKookee } from "./kookee.js";
import { createTeamAI } from "./teamai.js";

const core = install();
// The tag's key wins, so that the site's code, in any language, can keep the key that it had.
const { init, getInstance } = window.Pagehand;
window.Pagehand.init = (options) =>
  init({ ...options, apiKey: core.state.tag.key || options?.apiKey });
window.Pagehand.getInstance = (key) => getInstance(core.state.tag.key || key);
window.KookeeChat ??= createKookee(core, window.Pagehand);
window.tai ??= createTeamAI(core, window.Pagehand);
