/** Stands the chat beside the page, for `data-dock`, and lets the visitor change its width. */

import { language } from "../loader/labels.js";
import { USUAL_WIDTH } from "../loader/room.js";
import css from "./dock.css";

// These widths are in pixels. `loader/room.js` also holds the chat to half of the window.
const LEAST_WIDTH = 320;
const KEY_STEP = 20;
/**
 * The handle's name, in each language of the launcher. All but the English are model-translated.
 * @type {Record<string, string>}
 */
const LABELS = {
  en: "Chat width",
  es: "Ancho del chat",
  fr: "Largeur du chat",
  de: "Breite des Chats",
  ja: "チャットの幅",
  ar: "عرض الدردشة",
};

/**
 * Docks the chat, and adds the handle that resizes it.
 * @param {import("../loader/core.js").Core} core
 * @param {ReturnType<typeof import("../loader/room.js").createRoom>} room
 */
export function dock(core, { size }) {
  const { box, style } = core.launcher;
  const handle = document.createElement("span");
  Object.assign(handle, {
    role: "separator",
    tabIndex: 0,
    ariaLabel: LABELS[language()] ?? LABELS.en,
    ariaOrientation: "vertical",
    ariaValueMin: LEAST_WIDTH,
  });
  style(css);
  box.toggleAttribute("data-dock", true);
  box.append(handle);

  const mostWidth = () => Math.floor(innerWidth / 2);
  const presentWidth = () => box.querySelector("iframe")?.offsetWidth ?? 0;
  /** @param {number} width */
  const describe = (width) =>
    Object.assign(handle, { ariaValueNow: width, ariaValueMax: mostWidth() });

  /** @param {number} wanted */
  function resize(wanted) {
    const width = Math.round(Math.max(LEAST_WIDTH, Math.min(wanted, mostWidth())));
    size.write({ width });
    core.makeRoom();
    describe(width);
  }

  /** Which way along the x axis makes the chat wider. */
  const wider = () => (box.className === "left" ? 1 : -1);
  handle.onpointerdown = ({ pointerId, clientX: from }) => {
    const width = presentWidth();
    handle.setPointerCapture(pointerId);
    box.toggleAttribute("data-resizing", true);
    handle.onpointermove = ({ clientX }) => resize(width + (clientX - from) * wider());
  };
  handle.onlostpointercapture = () => {
    handle.onpointermove = null;
    box.removeAttribute("data-resizing");
  };
  handle.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    resize(presentWidth() + direction * wider() * KEY_STEP);
  };
  describe(Math.min(size.read().width ?? USUAL_WIDTH, mostWidth()));
}
