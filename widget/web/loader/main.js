/** The entry point of pagehand.js, the only file that a page fetches until the chat is needed. */

import { install } from "./install.js";

install();
