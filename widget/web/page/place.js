/**
 * Keeps the chat usable where it stands. A modal dialog makes all outside it inert, so an open chat
 * goes inside the dialog for as long as that shows, and above it in the top layer.
 */

// The header, the message box and a few lines between them.
const LEAST_HEIGHT = 200;

/**
 * @param {import("../loader/core.js").Core} core
 * @returns {() => void} To call when the chat has opened, or its turn has begun.
 */
export function keepUsable(core) {
  const { launcher, state } = core;
  const { box } = launcher;
  const root = /** @type {ShadowRoot} */ (box.getRootNode());
  const { host } = root;
  /** @type {Element[]} The topmost is the last. */
  let dialogs = [];
  /** @type {{parent: ParentNode | null, className: string} | undefined} Where the chat came from. */
  let home;
  const changes = new MutationObserver(() => reposition());

  /** @param {EventTarget[]} nodes Innermost first. */
  function notice(nodes) {
    for (const node of [...nodes].reverse()) {
      if (!(node instanceof HTMLDialogElement) || dialogs.includes(node)) continue;
      const tree = node.getRootNode();
      // An add-on's question is answered at once.
      if (tree instanceof ShadowRoot && tree.host.localName.startsWith("pagehand-")) continue;
      dialogs.push(node);
      for (const each of [tree, document])
        changes.observe(each, { attributeFilter: ["open"], childList: true, subtree: true });
    }
    reposition();
  }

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

  /** @param {Element} dialog */
  function lift(dialog) {
    const inline = box.className === "inline";
    home ??= { parent: host.parentNode, className: box.className };
    if (inline) box.className = "";
    // Outside the top layer, a dialog's transform would become the frame of what is fixed.
    box.popover = null;
    move(dialog);
    box.popover = "manual";
    host.toggleAttribute("lifted", true);
    box.showPopover();
    if (inline) core.show(true);
  }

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

  /** @param {ParentNode} parent `append` reloads the frame, which then picks up its conversation. */
  function move(parent) {
    const { moveBefore } = /** @type {any} */ (parent);
    if (moveBefore && host.isConnected) moveBefore.call(parent, host, null);
    else parent.append(host);
  }

  // A dialog takes the focus as it opens, and that is heard even from within a shadow root.
  addEventListener("focusin", (event) => notice(event.composedPath()), true);
  // Not so in a window that lacks the focus.
  addEventListener("toggle", ({ target }) => notice(target ? [target] : []), true);
  // Many dialogs close on a click that falls outside their own rectangle.
  for (const type of ["pointerdown", "mousedown", "click"]) {
    box.addEventListener(type, (event) => home && event.stopPropagation());
  }
  core.listeners.add((event) => event === "status" && reposition());

  const sizes = new ResizeObserver(() => {
    const place = host.parentElement;
    if (box.className !== "inline" || !place || !box.offsetWidth) return;
    const needed = Math.max(LEAST_HEIGHT, box.offsetHeight);
    // Later, since an observer must not change the size that it is being told of.
    if (place.offsetHeight < needed) setTimeout(() => (place.style.minHeight = `${needed}px`));
  });
  sizes.observe(box);

  return () => {
    if (box.className === "inline" && host.parentElement) sizes.observe(host.parentElement);
    notice([...aroundFocus(), ...[...document.querySelectorAll("dialog[open]")].reverse()]);
  };
}

/** The focused element and those that it shows within, innermost first. */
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
