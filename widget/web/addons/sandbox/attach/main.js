/**
 * The entry point of sandbox/attach.js: the frame's control for attaching files, fetched once a
 * page offers `run_python`. The bytes stay in the frame, and the sandbox reads them through the
 * page. The server gets only one line of text for each file.
 */

import { element, find } from "../../../frame/view/dom.js";
import { newId } from "../../../protocol/id.js";
import { FILES, FILES_BYTES } from "../limits.js";
import { fileName, namesIn } from "./names.js";
import { onFilesGiven } from "./transfers.js";

/**
 * @typedef {import("../../../protocol/types.js").Attachment & {data: Promise<ArrayBuffer>, sent?:
 *   boolean}} Held An attached file with its bytes. `sent` is true once it has gone with a message.
 * @typedef {object} Frame
 * @property {import("../../../frame/engine/page.js").Page} page
 * @property {typeof import("../../../frame/view/strings.js").strings} strings
 * @property {(text: string) => void} send
 */

const CLIP =
  "M19 11.5l-7.1 7.1a4.6 4.6 0 0 1-6.5-6.5l7.3-7.3a3.1 3.1 0 0 1 4.4 4.4" +
  "l-7.2 7.2a1.6 1.6 0 0 1-2.3-2.3L14 7.7";

/** @type {Attachments | undefined} */
let only;
/**
 * Returns the frame's one attachment control, creating it on first use.
 * @param {Frame} frame
 */
export const attachments = (frame) => (only ??= new Attachments(frame));

/** @type {(text: string, values: Record<string, unknown>) => string} */
const filled = (text, values) =>
  text.replace(/\{(\w+)\}/g, (whole, key) => `${values[key] ?? whole}`);

/** Holds the attached files, and draws the button and the list for them. */
export class Attachments {
  /** @type {Held[]} */
  #files = [];
  /** @type {string[]} The names of the files that the conversation's messages were sent with. */
  #named = [];
  #on = false;
  #problem = "";
  #tray = element("div", { id: "attachments" });
  #control = element("label", { id: "attach" });
  #frame;

  /** @param {Frame} frame */
  constructor(frame) {
    this.#frame = frame;
    const { attach } = frame.strings;
    const input = element("input", {
      type: "file",
      multiple: true,
      ariaLabel: attach,
      title: attach,
    });
    input.onchange = () => {
      this.#take([...(input.files ?? [])]);
      input.value = "";
    };
    onFilesGiven(
      () => this.#on,
      (files) => this.#take(files),
    );
    const icon = /** @type {Element} */ (find("#send svg").cloneNode(true));
    icon.firstElementChild?.setAttribute("d", CLIP);
    this.#control.append(icon, input);
    const form = find("#composer");
    // The panel ignores a submit with no text, but a file alone is a message too.
    form.addEventListener("submit", () => this.#pending.length && frame.send(""));
    const onload = () => {
      form.before(this.#tray);
      form.prepend(this.#control);
    };
    document.head.append(
      element("link", { rel: "stylesheet", href: "sandbox/attach.css", onload, onerror: onload }),
    );
  }

  /** @param {boolean} on Whether the page offers `run_python` now. */
  offer(on) {
    this.#on = on;
    this.#draw();
  }

  /**
   * Follows the conversation, to tell the visitor which of its files this frame does not hold.
   * @param {{role: string, text: string}[]} messages
   */
  follow(messages) {
    const texts = messages.filter(({ role }) => role === "user").map(({ text }) => text);
    const named = namesIn(texts, this.#frame.strings.attached);
    if (named.join("/") === this.#named.join("/")) return;
    this.#named = named;
    this.#draw();
  }

  /**
   * Marks the waiting files as sent, and returns the visitor's message with a line added for each.
   * @param {string} text
   */
  sendWith(text) {
    const going = this.#pending;
    if (!going.length) return text;
    this.#files = this.#files.filter(
      (file) => !file.sent || !going.some(({ name }) => name === file.name),
    );
    for (const file of going) file.sent = true;
    this.#problem = "";
    this.#changed();
    return [text, ...going.map((file) => filled(this.#frame.strings.attached, file))]
      .join("\n")
      .trim();
  }

  clear() {
    this.#files = [];
    this.#named = [];
    this.#problem = "";
    this.#changed();
  }

  /**
   * Returns a range of a sent file. It is in base64, because the port carries only text.
   * @param {{id: string, start: number, end: number}} part
   */
  async read({ id, start, end }) {
    const data = await this.#files.find((file) => file.id === id && file.sent)?.data;
    if (!data) throw new Error("the file is no longer attached");
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([data.slice(start, end)]));
    await new Promise((resolve) => (reader.onloadend = resolve));
    return { data: `${reader.result}`.split("base64,")[1] ?? "" };
  }

  get #pending() {
    return this.#on ? this.#files.filter(({ sent }) => !sent) : [];
  }

  /** @param {File[]} files */
  #take(files) {
    this.#problem = "";
    for (const file of files) this.#add(file);
    this.#draw();
    find("textarea").focus();
  }

  /** @param {File} file */
  #add(file) {
    const { strings } = this.#frame;
    const name = fileName(file.name);
    const others = this.#files.filter((other) => other.name !== name);
    if (
      others.length >= FILES ||
      others.reduce((sum, { size }) => sum + size, file.size) > FILES_BYTES
    ) {
      this.#problem = filled(strings.attach_limit, { name, count: FILES, size: FILES_BYTES / 1e6 });
      return;
    }
    // Read the file now, because on disk it may have changed or gone by the time that code asks for
    // it.
    const held = {
      id: newId(),
      name,
      type: file.type || "application/octet-stream",
      size: file.size,
      data: file.arrayBuffer(),
    };
    held.data.catch(() => this.#remove(held, strings.file_unreadable));
    this.#files = [...this.#files.filter((other) => other.sent || other.name !== name), held];
  }

  /** @type {(file: Held, why?: string) => void} */
  #remove(file, why = "") {
    this.#files = this.#files.filter((other) => other !== file);
    this.#problem = why;
    this.#changed();
  }

  #changed() {
    const files = this.#files
      .filter(({ sent }) => sent)
      .map(({ id, name, type, size }) => ({ id, name, type, size }));
    this.#frame.page.tell("attached", { files });
    this.#draw();
  }

  #draw() {
    const { strings } = this.#frame;
    const chips = this.#pending.map((file) => {
      const onclick = () => {
        this.#remove(file);
        find("textarea").focus();
      };
      const remove = element(
        "button",
        { ariaLabel: filled(strings.attach_remove, file), onclick },
        "×",
      );
      return element("li", {}, element("bdi", {}, file.name), remove);
    });
    const gone = this.#named.filter((name) => !this.#files.some((file) => file.name === name));
    this.#control.hidden = !this.#on;
    this.#tray.hidden = !this.#on || !(this.#files.length || gone.length || this.#problem);
    this.#tray.replaceChildren(
      gone.length
        ? element(
            "p",
            { className: "gone" },
            filled(strings.attach_gone, { name: gone.join(", ") }),
          )
        : "",
      chips.length ? element("ul", {}, ...chips) : "",
      this.#problem && element("p", { role: "alert" }, this.#problem),
      this.#files.length ? element("p", {}, strings.attach_note) : "",
    );
  }
}
