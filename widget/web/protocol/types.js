/**
 * What the page, the frame and the server say to each other. `core/snapshot.py` writes a Snapshot.
 *
 * @typedef {{label?: string, readOnly?: boolean, confirm?: boolean | string | null,
 *   timeout?: number, examples?: string[], packages?: string[], files?: FileParameter[],
 *   builtIn?: boolean, format?: number}} ToolOptions `approval.js` reads `confirm` and `format`.
 *
 * @typedef {{name: string, required: boolean}} FileParameter
 * @typedef {Record<string, {name: string, type: string, data: string}>} Files By parameter; `data` is base64.
 * @typedef {{id: string, name: string, type: string, size: number}} Attachment A file for `run_python`, without its bytes.
 * @typedef {string | number | boolean | null} Cell Of a table or a chart.
 *
 * @typedef {object} Declaration A tool without its handler.
 * @property {string} name
 * @property {string} description
 * @property {any} parameters
 * @property {ToolOptions} options
 * @property {"python" | "javascript" | "sandbox"} language
 *
 * @typedef {object} Result
 * @property {string} state
 * @property {string} result The JSON that the caller gets.
 * @property {string} [reason] Why it did not succeed: one of the errors in rules.json.
 * @property {string} [notice] What a visitor may be told of that.
 * @property {number} [durationMs]
 * @property {string[]} [displays] The kind of each that the call showed.
 *
 * @typedef {"loading" | "idle" | "thinking" | "answering"} Status
 *
 * @typedef {object} Draft A visitor's message that the server may not have yet.
 * @property {string} id
 * @property {string} text
 * @property {string} [user] In the session: whom the page had named when it was written.
 * @property {string} [tab] In the session: the frame that is sending it.
 *
 * @typedef {{id?: string, user?: string}} Era The time between two changes of user: `loader/era.js`.
 * @typedef {Result & {token?: string}} Kept A result, and its conversation if not the tab's own.
 *
 * @typedef {object} Saved What a tab stores. These names are a released format.
 * @property {string} [token] Opens the conversation.
 * @property {string} [id] The conversation's.
 * @property {string} [user] Whose conversation it is, if the server has been told.
 * @property {Era} [era] When it was stored.
 * @property {boolean} [open] Whether the panel is showing.
 * @property {boolean} [busy] Whether this tab is carrying a turn.
 * @property {Draft[]} [drafts]
 * @property {{from: string, focused: boolean}} [departure] How things stood when the last call began.
 * @property {Record<string, Kept>} [kept] The undelivered results, by call.
 * @property {string} [watched] The id of the watch that the conversation ends with: `page/signs.js`.
 * @property {{token?: string, id?: string, sign?: import("../page/signs.js").Sign}} [ended] A
 *   conversation that a sign has ended, until `page/tidy.js` has removed what is left of it.
 *
 * @typedef {Pick<Saved, "token" | "user" | "busy" | "drafts">} SavedConversation
 *
 * @typedef {object} FrameUser What the frame is told of the session's user.
 * @property {string} [identity]
 * @property {boolean} knowsUser As in `loader/session.js`.
 * @property {string} [era] Its id.
 *
 * @typedef {object} Approval What a card says.
 * @property {string} [question]
 * @property {boolean} [repeat] Whether an earlier call of the tool may have happened.
 * @property {FileParameter[]} [files]
 * @property {Form} [form] While the card waits.
 *
 * @typedef {object} Form What a card needs to let the visitor change the arguments.
 * @property {any} parameters
 * @property {string | null} template The tool's question.
 * @property {string[]} asks Arguments that are missing or in doubt. With any, it opens at once.
 *
 * @typedef {object} CallView A call as the frame sees it.
 * @property {string} id
 * @property {string} name
 * @property {string} label
 * @property {Record<string, unknown>} arguments
 * @property {string} state
 * @property {boolean} readOnly
 * @property {number} timeout In seconds.
 * @property {Approval | null} approval
 * @property {string | null} error
 * @property {string | null} [notice]
 * @property {string[] | null} [displays]
 * @property {number | null} durationMs
 * @property {boolean} [byAgent] The site's agent runs it, and only its name and state are told.
 *
 * @typedef {object} Message
 * @property {string} id
 * @property {"user" | "assistant"} role
 * @property {string} text
 * @property {CallView[]} [calls]
 * @property {Source[]} [sources]
 * @property {string[]} [choices] What the visitor may say next.
 * @property {Rating | null} [rating]
 * @property {"cut" | "refused" | "filtered" | "interrupted" | null} [ending] If the model did not finish.
 *
 * @typedef {"helpful" | "unhelpful"} Rating
 * @typedef {{id: string, title: string, url: string | null, anchor?: string, signature?: string}} Source
 *
 * @typedef {object} Snapshot
 * @property {string} id
 * @property {number} version Grows with every change.
 * @property {"closed" | "open" | "stopped" | "failed"} turn
 * @property {string | null} [owner] The tab that carries the turn.
 * @property {Message[]} messages
 * @property {string} [since] On the wire: the visitor's message that `messages` follow, if they are not all.
 *
 * @typedef {{strings: Record<string, string>, suggestions: string[] | null}} Wording
 *
 * @typedef {object} Hello The page's answer to the frame's greeting.
 * @property {string} tab The name by which the server is to know this frame.
 * @property {FrameUser} user
 * @property {SavedConversation} conversation
 * @property {string[]} returned Messages that go back to the message box, unsent.
 * @property {string[]} unfinished The tokens of other conversations that have results to deliver.
 * @property {string} url
 * @property {string} language
 * @property {boolean} inline
 * @property {string} [color]
 * @property {boolean} pythonFailed
 *
 * @typedef {object} Site
 * @property {string} key
 * @property {string[]} origins
 * @property {boolean} requireIdentity
 * @property {string[]} imageOrigins
 * @property {boolean} basic
 * @property {boolean} pageContext
 * @property {boolean} feedback
 * @property {boolean} history
 * @property {"auto" | "light" | "dark"} theme
 * @property {Wording} wording
 * @property {Record<string, Wording>} languages By lower-case tag.
 * @property {{maxTools: number, maxResultChars: number, timeout: number}} limits
 */

/** @param {CallView} call */
export const isOpen = (call) => ["pending", "awaiting_approval", "claimed"].includes(call.state);
