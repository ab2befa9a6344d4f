/** The frame's requests to the server. Each can be repeated safely, so each is retried. */

import { userOf } from "../../protocol/identity.js";
import { parseExact } from "../../protocol/json.js";

/**
 * @typedef {{tab: string, token?: string, identity?: string}} Credentials
 * @typedef {Credentials & {path: string, body?: string}} ApiRequest One with no body is a GET.
 * @typedef {(request: ApiRequest, signal: AbortSignal) => Promise<Response>} Transport
 *
 * @typedef {object} Client
 * @property {() => Credentials} credentials As they are now.
 * @property {(refused: string | undefined, signal?: AbortSignal) => Promise<unknown>} renew Has the
 *   page replace the identity token.
 * @property {(reconnecting: boolean) => void} onConnection
 */

const ATTEMPTS = 20;
const LONGEST_PAUSE_MS = 4000;
// A connection can die without a word, as when a phone changes networks.
const ANSWER_WAIT_MS = 30000;
// The server sends a heartbeat every 8 s for as long as a run lasts.
const SILENCE_MS = 35000;

/** The server said no, or could not be reached. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} [message] For the site's developer.
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @type {(code: string | undefined) => boolean} Whether another identity token would mend it. */
export const wantsIdentity = (code) => code === "bad_identity" || code === "no_identity";

class Silence extends Error {}

export class Server {
  #transport;
  #client;

  /**
   * @param {Transport} transport
   * @param {Client} client
   */
  constructor(transport, client) {
    this.#transport = transport;
    this.#client = client;
  }

  /**
   * One AG-UI run. A stream that ends early starts again from RUN_STARTED.
   * @param {object} input
   * @param {(event: any) => void} onEvent
   * @param {AbortSignal} signal
   */
  run(input, onEvent, signal) {
    return this.#persist(signal, async () => {
      const silence = new AbortController();
      /** @type {ReturnType<typeof setTimeout> | undefined} */
      let timer;
      const heard = () => {
        clearTimeout(timer);
        timer = setTimeout(() => silence.abort(new Silence("The stream fell silent.")), SILENCE_MS);
      };
      try {
        heard();
        const response = await this.#fetch(
          "runs",
          input,
          AbortSignal.any([signal, silence.signal]),
        );
        for await (const event of events(response, heard)) {
          this.#client.onConnection(false);
          if (event.type === "RUN_ERROR") throw new Refusal(event.code, event.message);
          onEvent(event);
          if (event.type === "RUN_FINISHED") return;
        }
      } catch (error) {
        throw silence.signal.reason ?? error;
      } finally {
        clearTimeout(timer);
      }
      throw new Error("The stream ended early.");
    });
  }

  /**
   * @param {string} path
   * @param {object | undefined} body
   * @param {AbortSignal} [signal]
   */
  json(path, body, signal) {
    return this.#persist(signal, async () => {
      const limits = [AbortSignal.timeout(ANSWER_WAIT_MS), ...(signal ? [signal] : [])];
      return parseExact(await (await this.#fetch(path, body, AbortSignal.any(limits))).text());
    });
  }

  /**
   * @param {string} path
   * @param {object | undefined} body
   * @param {AbortSignal} signal
   */
  async #fetch(path, body, signal) {
    const request = { ...this.#client.credentials(), path, body: JSON.stringify(body) };
    const response = await this.#transport(request, signal);
    if (response.ok) return response;
    // These come from a proxy while the server restarts.
    if ([502, 503, 504].includes(response.status)) throw new Error(`HTTP ${response.status}`);
    const { code, error } = await response.json().catch(() => ({}));
    throw new Refusal(code ?? "server", error ?? `The server answered ${response.status}.`);
  }

  /**
   * The server does nothing for a request whose identity it turns down, so it can go again, once.
   * @template T
   * @param {AbortSignal | undefined} signal
   * @param {() => Promise<T>} attempt
   */
  async #signedIn(signal, attempt) {
    const sent = this.#client.credentials().identity;
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Refusal && wantsIdentity(error.code))) throw error;
      await this.#client.renew(sent, signal);
      const { identity } = this.#client.credentials();
      if (identity === sent || (sent && userOf(identity) !== userOf(sent))) throw error;
      return attempt();
    }
  }

  /**
   * @template T
   * @param {AbortSignal | undefined} signal
   * @param {() => Promise<T>} attempt
   * @returns {Promise<T>}
   */
  async #persist(signal, attempt) {
    try {
      for (let failures = 0; ; failures++) {
        try {
          return await this.#signedIn(signal, attempt);
        } catch (error) {
          if (error instanceof Refusal || signal?.aborted) throw error;
          // Each such attempt may cost a request to the model, so there are few.
          if (error instanceof Silence) failures += ATTEMPTS / 2 - 1;
          if (failures >= ATTEMPTS) throw new Refusal("offline", String(error));
          this.#client.onConnection(true);
          await pause(Math.min(250 * 2 ** failures, LONGEST_PAUSE_MS), signal);
        }
      }
    } finally {
      this.#client.onConnection(false);
    }
  }
}

/**
 * @param {number} ms
 * @param {AbortSignal} [signal]
 */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", resolve, { once: true });
  });
}

/**
 * The server writes each event as one `data:` line.
 * @param {Response} response
 * @param {() => void} heard Called for anything that arrives.
 */
async function* events(response, heard) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; (chunk = (await reader?.read())?.value) !== undefined;) {
    heard();
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield parseExact(line.slice(5));
  }
}
