/**
 * How the page and its chat frame come to share a private port.
 *
 * Any window can post to either of them, so each side checks both who sent a message and from
 * which origin, and names the one origin that may receive its own.
 *
 * 1. The frame posts HELLO to its parent, if the parent's origin is one of the site's.
 * 2. The page answers WELCOME, and transfers a port.
 * 3. Everything else travels on ports.
 */

const HELLO = "pagehand:hello";
const WELCOME = "pagehand:welcome";

/**
 * The page's side of the handshake. The page answers every greeting, since the frame may reload.
 * @param {() => Window | null | undefined} frame
 * @param {string} origin The assistant's origin.
 * @param {(port: MessagePort) => void} onPort
 */
export function welcomeFrame(frame, origin, onPort) {
  addEventListener("message", (event) => {
    const source = frame();
    if (!source || event.source !== source || event.origin !== origin) return;
    if (event.data !== HELLO) return;
    const { port1, port2 } = new MessageChannel();
    source.postMessage(WELCOME, origin, [port2]);
    onPort(port1);
  });
}

/**
 * The frame's side of the handshake. Resolves to the port that the page sends.
 * @param {string} origin The page's origin.
 * @returns {Promise<MessagePort>}
 */
export function greetPage(origin) {
  return new Promise((resolve) => {
    addEventListener("message", (event) => {
      const [port] = event.ports;
      if (event.source === parent && event.origin === origin && event.data === WELCOME && port) {
        resolve(port);
      }
    });
    parent.postMessage(HELLO, origin);
  });
}
