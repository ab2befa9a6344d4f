/**
 * What the server says of a conversation. `widget/pagehand_server/core/snapshot.py` writes it.
 *
 * @typedef {object} Call
 * @property {string} id
 * @property {string} name
 * @property {string} label
 * @property {Record<string, unknown>} arguments
 * @property {string} state
 * @property {boolean} readOnly
 * @property {number} timeout In seconds.
 * @property {{question?: string, repeat?: boolean} | null} approval
 * @property {string | null} error
 * @property {number | null} durationMs
 *
 * @typedef {object} Message
 * @property {string} id
 * @property {"user" | "assistant"} role
 * @property {string} text
 * @property {Call[]} [calls]
 * @property {Source[]} [sources]
 *
 * @typedef {{id: string, title: string, url: string | null}} Source
 *
 * @typedef {object} Snapshot
 * @property {string} id
 * @property {number} version Grows with every change.
 * @property {"closed" | "open" | "stopped" | "failed"} turn
 * @property {Message[]} messages
 *
 * @typedef {{strings: Record<string, string>, suggestions: string[] | null}} Wording
 *
 * @typedef {import("../loader/saved.js").Saved & {url: string, color?: string, identity?: string,
 *   language?: string, inline?: boolean}} Hello
 *
 * @typedef {object} Site
 * @property {string} key
 * @property {string[]} origins
 * @property {boolean} basic
 * @property {boolean} pageContext
 * @property {"auto" | "light" | "dark"} theme
 * @property {Wording} wording
 * @property {Record<string, Wording>} languages By lower-case tag.
 * @property {{maxTools: number, maxResultChars: number, timeout: number}} limits
 *
 * @typedef {import("../loader/saved.js").Draft} Draft
 * @typedef {import("../loader/saved.js").Outcome} Outcome
 */

/** @param {Call} call */
export const isOpen = (call) => ["pending", "awaiting_approval", "claimed"].includes(call.state);
