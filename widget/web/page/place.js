/**
 * Keeps the chat usable in the page's layout. A modal dialog makes everything outside it inert, so
 * an open chat moves into the dialog, and above it in the top layer, for as long as the dialog
 * shows. An inline chat's container is made tall enough to hold the chat.
 */

// The smallest height, in pixels, that fits the header, the message box and a few lines.
const LEAST_HEIGHT = 200;

/**
 * Starts watching for modal dialogs, and for an inline container that is too small.
 * @param {import("../loader/core.js").Core} core
 * @returns {() => void} A function to call when the chat has opened or a turn has begun.
 */
export function keepUsable(core) {
  const { launcher, state } = core;
  const { box } = launcher;
  const root = /** @type {ShadowRoot} */ (box.getRootNode());
  const { host } = root;
  /**
   * The open modal dialogs, with the topmost last.
   * @type {Element[]}
   */
  let dialogs = [];
  /**
   * Where the chat was before it moved into a dialog. It is set only while the chat is in one.
   * @type {{parent: ParentNode | null, className: string} | undefined}
   */
  let home;
  const changes = new MutationObserver(() => reposition());

  /**
   * Starts tracking any dialogs among these nodes.
   * @param {EventTarget[]} nodes Innermost first.
   */
  function notice(nodes) {
    for (const node of [...nodes].reverse()) {
      if (!(node instanceof HTMLDialogElement) || dialogs.includes(node)) continue;
      const tree = node.getRootNode();
      // Skip the approval dialogs of Pagehand's own add-ons, which the visitor answers at once.
      if (tree instanceof ShadowRoot && tree.host.localName.startsWith("pagehand-")) continue;
      dialogs.push(node);
      for (const each of [tree, document])
        changes.observe(each, { attributeFilter: ["open"], childList: true, subtree: true });
    }
    reposition();
  }

  /** Moves the chat into the topmost modal dialog, or back to its own place if there is none. */
  function reposition() {
    dialogs = dialogs.filter((dialog) => dialog.matches(":modal"));
    const top = dialogs.at(-1);
    if (!top) changes.disconnect();
    if (!state.key || top === host.parentNode) return;
    if (home && !top) lower();
    // An inline chat is part of the page, and stays behind a dialog unless a turn is under way.
    else if (
      top &&
      (home ||
        (box.className === "inline"
          ? core.session.isBusy && !top.contains(host)
          : core.session.read().open))
    )
      lift(top);
  }

  /**
   * Moves the chat into a dialog.
   * @param {Element} dialog
   */
  function lift(dialog) {
    const inline = box.className === "inline";
    home ??= { parent: host.parentNode, className: box.className };
    if (inline) box.className = "";
    // Show the box as a popover, in the top layer. Otherwise a dialog with a transform would become
    // the containing block of the chat's fixed position.
    box.popover = null;
    move(dialog);
    box.popover = "manual";
    host.toggleAttribute("lifted", true);
    box.showPopover();
    if (inline) core.show(true);
  }

  /** Moves the chat back to where it was before any dialog. */
  function lower() {
    const { parent, className = "" } = home ?? {};
    home = undefined;
    box.popover = null;
    box.className = className;
    host.removeAttribute("lifted");
    move(parent?.isConnected ? parent : document.documentElement);
    launcher.mount();
    if (className === "inline") core.show(false);
  }

  /**
   * Moves the chat without reloading its frame, if the browser has `moveBefore`. With `append` the
   * frame reloads, and then picks up its conversation.
   * @param {ParentNode} parent
   */
  function move(parent) {
    const { moveBefore } = /** @type {any} */ (parent);
    if (moveBefore && host.isConnected) moveBefore.call(parent, host, null);
    else parent.append(host);
  }

  // A dialog takes the focus as it opens, and `focusin` is heard even from within a shadow root.
  addEventListener("focusin", (event) => notice(event.composedPath()), true);
  // A window without the focus gets no `focusin`, so listen for `toggle` as well.
  addEventListener("toggle", ({ target }) => notice(target ? [target] : []), true);
  // Many dialogs close on a click outside their own rectangle, so hide the chat's clicks from them.
  for (const type of ["pointerdown", "mousedown", "click"]) {
    box.addEventListener(type, (event) => home && event.stopPropagation());
  }
  core.listeners.add((event) => event === "status" && reposition());

  const sizes = new ResizeObserver(() => {
    const place = host.parentElement;
    if (box.className !== "inline" || !place || !box.offsetWidth) return;
    const needed = Math.max(LEAST_HEIGHT, box.offsetHeight);
    // Resize in a later task, because an observer must not change the size that it is being told
    // of.
    if (place.offsetHeight < needed) setTimeout(() => (place.style.minHeight = `${needed}px`));
  });
  sizes.observe(box);

  return () => {
    if (box.className === "inline" && host.parentElement) sizes.observe(host.parentElement);
    notice([...aroundFocus(), ...[...document.querySelectorAll("dialog[open]")].reverse()]);
  };
}

/** The focused element and its ancestors, through slots and shadow roots, innermost first. */
function aroundFocus() {
  let node = document.activeElement;
  while (node?.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
  const path = [];
  for (
    ;
    node;
    node =
      node.assignedSlot ?? node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode).host
  )
    path.push(node);
  return path;
}
