/**
 * The frame's requests to the server. Every request is safe to repeat, so one that gets no answer
 * is retried.
 */

import { userOf } from "../../protocol/identity.js";
import { parseExact } from "../../protocol/json.js";

/**
 * @typedef {{tab: string, token?: string, identity?: string}} Credentials
 * @typedef {Credentials & {path: string, body?: string}} ApiRequest A request without a body is a
 *   GET.
 * @typedef {(request: ApiRequest, signal: AbortSignal) => Promise<Response>} Transport
 *
 * @typedef {object} Client What the requests need from their conversation.
 * @property {() => Credentials} credentials Returns the current credentials.
 * @property {(refused: string | undefined, signal?: AbortSignal) => Promise<unknown>} renew Asks
 *   the page to replace an identity token that the server refused.
 * @property {(reconnecting: boolean) => void} onConnection Told whether a request is being retried.
 */

const ATTEMPTS = 20;
const LONGEST_PAUSE_MS = 4000;
// A connection can die without any error, as when a phone changes networks, so requests time out.
const ANSWER_WAIT_MS = 30000;
// The server writes a heartbeat to a run's open stream every 8 s. A stream that is silent for this
// long has missed several, and counts as cut.
const SILENCE_MS = 35000;

/** The server refused a request, or could not be reached. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} [message] An explanation for the site's developer, not for the visitor.
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * Whether a new identity token could cure the error with this code.
 * @type {(code: string | undefined) => boolean}
 */
export const wantsIdentity = (code) => code === "bad_identity" || code === "no_identity";

/** A run's stream sent nothing for `SILENCE_MS`. */
class Silence extends Error {}

/** Makes one conversation's requests, with retries. */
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
   * Makes one AG-UI run. If the stream ends early, the run is posted again, and its events start
   * again from RUN_STARTED.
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
   * Makes a request, and resolves to its parsed answer. Without a body, the request is a GET.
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
    // A proxy sends these statuses while the server restarts. A plain Error gets the request
    // retried.
    if ([502, 503, 504].includes(response.status)) throw new Error(`HTTP ${response.status}`);
    const { code, error } = await response.json().catch(() => ({}));
    throw new Refusal(code ?? "server", error ?? `The server answered ${response.status}.`);
  }

  /**
   * Makes an attempt, and repeats it once with a renewed identity token if the server refuses the
   * token. Repeating is safe, because the server does nothing for a request that it refuses so.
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
   * Repeats an attempt, with growing pauses, until the server answers or `ATTEMPTS` are used up.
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
          // Each retry of a silent run may cost a request to the model, so it uses up half the
          // attempts.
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
 * Resolves after `ms`, or as soon as the signal is aborted.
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
 * Yields the events of a run's stream. The server writes each event as one `data:` line.
 * @param {Response} response
 * @param {() => void} heard Called whenever any bytes arrive, including a heartbeat.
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
