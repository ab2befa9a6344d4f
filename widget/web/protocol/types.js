/**
 * The types of what the page, the frame and the server send each other. On the server,
 * `core/snapshot.py` writes the Snapshot.
 *
 * @typedef {{label?: string, readOnly?: boolean, confirm?: boolean | string | null,
 *   timeout?: number, examples?: string[], packages?: string[], files?: FileParameter[],
 *   builtIn?: boolean, format?: number, preview?: boolean, target?: string}} ToolOptions
 *   `approval.js` reads `confirm` and `format`. With `preview`, the tool's provider makes a preview
 *   for each card. `target` is explained in `page/forms/targets.js`.
 *
 * @typedef {{name: string, required: boolean}} FileParameter A parameter that the visitor fills
 *   with a file.
 * @typedef {Record<string, {name: string, type: string, data: string}>} Files The files that the
 *   visitor chose, by parameter. `data` is base64.
 * @typedef {{id: string, name: string, type: string, size: number}} Attachment A file for
 *   `run_python`, without its bytes.
 * @typedef {string | number | boolean | null} Cell One value in a table or a chart.
 *
 * @typedef {object} Declaration A tool without its handler.
 * @property {string} name
 * @property {string} description
 * @property {any} parameters
 * @property {ToolOptions} options
 * @property {"python" | "javascript" | "sandbox" | "forms" | "api"} language
 *
 * @typedef {object} Result How a call ended.
 * @property {string} state
 * @property {string} result The JSON that the caller gets.
 * @property {string} [reason] Why the call did not succeed: a key of `errors` in rules.json.
 * @property {string} [notice] An explanation of the failure that the visitor may see.
 * @property {number} [durationMs]
 * @property {string[]} [displays] The kind of each display that the call showed.
 *
 * @typedef {"loading" | "idle" | "thinking" | "answering"} Status
 *
 * @typedef {object} Draft A visitor's message that the server may not have yet.
 * @property {string} id
 * @property {string} text
 * @property {string} [user] The user whom the page had named when the draft was written. Only the
 *   session's copy has this field.
 * @property {string} [tab] The name of the frame that is sending the draft. Only the session's copy
 *   has this field.
 *
 * @typedef {{id?: string, user?: string}} Era The time between two changes of user. See
 *   `loader/era.js`.
 * @typedef {Result & {token?: string}} Kept An undelivered result. `token` names its conversation;
 *   without one, the result belongs to the tab's current conversation.
 *
 * @typedef {object} Saved What a tab keeps in sessionStorage. Visitors' browsers already hold these
 *   field names, so they must not change.
 * @property {string} [token] The secret that gives access to the conversation.
 * @property {string} [id] The conversation's id.
 * @property {string} [user] The user who owns the conversation, if the server has been told.
 * @property {Era} [era] The era in which this record was stored.
 * @property {boolean} [open] Whether the panel is showing.
 * @property {boolean} [attaches] Whether files could be attached in the tab's last page.
 * @property {boolean} [busy] Whether this tab is carrying a turn.
 * @property {Draft[]} [drafts]
 * @property {{from: string, focused: boolean}} [departure] The page's path when the last call
 *   began, and whether the chat had the focus then. See `page/arrival.js`.
 * @property {Record<string, Kept>} [kept] The undelivered results, by call id.
 * @property {Record<string, Selected>} [selected] What went with the latest messages, by their ids.
 * @property {string} [watched] The id of the watch for login changes. When that watch ends, so does
 *   the conversation. See `page/signs.js`.
 * @property {{token?: string, id?: string, sign?: import("../page/signs.js").Sign}} [ended] A
 *   conversation that was ended because the login may have changed. It is listed here until
 *   `page/tidy.js` has deleted its data.
 *
 * @typedef {object} Selected What the visitor had selected in the page, as the model is told it.
 * @property {string} [selectedText]
 * @property {number} [selectedCharactersLeftOut]
 * @property {{value?: string, text: string}[]} [tickedRows]
 * @property {number} [tickedRowsLeftOut]
 *
 * @typedef {Pick<Saved, "token" | "user" | "busy" | "drafts">} SavedConversation
 *
 * @typedef {object} FrameUser What the frame is told of the session's user.
 * @property {string} [identity]
 * @property {boolean} knowsUser False if the browser's login may belong to a user whom the page has
 *   not named.
 * @property {string} [era] The id of the current era.
 *
 * @typedef {object} Approval What a call's approval card says.
 * @property {string} [question]
 * @property {boolean} [preview] Whether the card needs a preview from the page.
 * @property {boolean} [repeat] Whether an earlier call of the tool may have happened.
 * @property {FileParameter[]} [files]
 * @property {Form} [form] Present while the card waits for an answer.
 *
 * @typedef {object} Preview What a card asks and shows for one set of arguments.
 * @property {string} question
 * @property {string} [display] The JSON of one display.
 * @property {boolean} danger
 *
 * @typedef {object} Previewed The answer to a request for a preview. It has one of these fields.
 * @property {Preview} [preview]
 * @property {Result} [refusal] The tool will not take these arguments, and this says why.
 * @property {Problem[]} [problems] The visitor's edit does not fit the tool, so nothing was asked.
 * @property {string} [fault] Why the preview could not be made, for the site's developer.
 *
 * @typedef {object} Problem Why a tool refuses one field of its arguments. It stays in the browser.
 * @property {string} path Such as "lines[0].quantity" or "lines.0.quantity". It is empty for the
 *   arguments as a whole.
 * @property {string} [keyword] The keyword of JSON Schema that the field breaks, if any.
 * @property {string} [message] What the tool's own validator said, if it was that.
 *
 * @typedef {object} Form What a card needs to let the visitor change the arguments.
 * @property {any} parameters
 * @property {string | null} template The tool's question, before the arguments are filled in.
 * @property {string} [label] The tool's label, before the arguments are filled in.
 * @property {string[]} asks The arguments that are missing or in doubt. If there are any, the form
 *   opens at once.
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
 * @property {Form} [answeredForm] The card's form once it no longer waits, for wording the receipt.
 * @property {true} [allowed] Present once the visitor has allowed the call on its card.
 * @property {string | null} error
 * @property {string | null} [reason] Why the call did not succeed, as a key of the rules' errors.
 * @property {string | null} [notice]
 * @property {string[] | null} [displays]
 * @property {number | null} durationMs
 * @property {string} [target] The form that the call is meant for.
 * @property {boolean} [byAgent] Whether the site's own agent runs this call. The frame then learns
 *   only the call's name and state, and its arguments if it has a card.
 *
 * @typedef {object} Message
 * @property {string} id
 * @property {"user" | "assistant"} role
 * @property {string} text
 * @property {CallView[]} [calls]
 * @property {Source[]} [sources]
 * @property {string[]} [choices] What the visitor may say next.
 * @property {Rating | null} [rating]
 * @property {"cut" | "refused" | "filtered" | "interrupted" | null} [ending] Why the model did not
 *   finish the message, if it did not.
 *
 * @typedef {"helpful" | "unhelpful"} Rating
 * @typedef {{id: string, title: string, url: string | null, anchor?: string, signature?: string}}
 *   Source An article that an answer cites.
 *
 * @typedef {object} Snapshot A conversation as the frame sees it.
 * @property {string} id
 * @property {number} version Grows with every change, except a rating or a late result.
 * @property {"closed" | "open" | "stopped" | "failed"} turn
 * @property {string | null} [owner] The tab that carries the turn.
 * @property {Message[]} messages
 * @property {string} [since] If set, `messages` holds only the messages after the visitor's message
 *   with this id. The server uses it to avoid resending the history.
 *
 * @typedef {{strings: Record<string, string>, suggestions: string[] | null}} Wording The chat's
 *   texts in one language.
 *
 * @typedef {object} Hello The page's answer to the frame's greeting.
 * @property {string} tab The name by which the server is to know this frame.
 * @property {FrameUser} user
 * @property {SavedConversation} conversation
 * @property {string[]} returned Unsent messages that go back into the message box.
 * @property {string[]} unfinished The tokens of other conversations that have results to deliver.
 * @property {string} url
 * @property {string} language
 * @property {boolean} inline
 * @property {string} [color]
 * @property {boolean} pythonFailed
 *
 * @typedef {object} Site The site's settings, as the server gives them to the frame.
 * @property {string} key
 * @property {string[]} origins
 * @property {boolean} requireIdentity
 * @property {string[]} imageOrigins
 * @property {boolean} basic Whether the site uses the basic model, and not a language model.
 * @property {boolean} pageContext Whether the model is told which page the visitor is on.
 * @property {string | null} forms The CSS selector of the forms that are tools.
 * @property {boolean} feedback
 * @property {boolean} history
 * @property {boolean} api Whether the site's config lists operations of its API.
 * @property {"auto" | "light" | "dark"} theme
 * @property {Wording} wording
 * @property {Record<string, Wording>} languages The wording in each language, by lower-case
 *   language tag.
 * @property {{maxTools: number, maxResultChars: number, timeout: number}} limits
 */

/**
 * Whether a call has not ended yet.
 * @param {CallView} call
 */
export const isOpen = (call) => ["pending", "awaiting_approval", "claimed"].includes(call.state);
