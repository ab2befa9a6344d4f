/** compat.js: pagehand.js, and the globals that code written for Kookee or TeamAI expects. */

import { install } from "../../loader/install.js";
import { succeed } from "../../loader/succeed.js";
import { createKookee } from "./kookee.js";
import { createTeamAI } from "./teamai.js";

succeed(/** @type {HTMLScriptElement} */ (document.currentScript));
const core = install();
window.KookeeChat ??= createKookee(core, window.Pagehand);
window.tai ??= createTeamAI(core, window.Pagehand);
