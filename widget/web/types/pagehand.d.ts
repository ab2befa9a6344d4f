/** The types of `window.Pagehand`, which pagehand.js defines. */

declare global {
  var Pagehand: Chat;
}

/** The page's chat. Every method works before the chat has loaded. */
export interface Chat {
  /** What the chat is doing. It is "idle" while a card waits for the visitor. */
  readonly status: Status;
  /** Sets up the chat. A second call adds to the first. */
  init(options?: Options): Chat;
  /** Returns the options that hold now, other than `tools` and `apiHeaders`. */
  getOptions(): Omit<Options, "tools" | "apiHeaders">;
  /** Returns the page's chat. A page has only one, so a different key throws. */
  getInstance(key?: string): Chat;
  /** Offers a tool, replacing any of that name. Throws a TypeError if a field is wrong. */
  registerTool<Arguments = any>(tool: Tool<Arguments>): void;
  /** Withdraws a tool, and returns whether there was one of that name. */
  unregisterTool(name: string): boolean;
  /** Returns the JavaScript tools, as `registerTool` accepts them. */
  getRegisteredTools(): Tool[];
  /** Opens the chat and asks as the visitor. During an answer it is "busy", and sends nothing. */
  sendMessage(text: string): "sent" | "busy";
  /** Returns the conversation so far. It is empty before the event "ready". */
  getMessages(): Message[];
  /** Calls `callback` at each such event. Returns a function that ends the subscription. */
  on<Name extends keyof Events>(event: Name, callback: (payload: Events[Name]) => void): () => void;
  /**
   * Replaces what the model is told besides the page. It takes anything with a JSON form, or a
   * function, sync or async, that is called for each message and returns such a value.
   */
  setContext(context: unknown): void;
  /**
   * Names the signed-in user, with a token from `sign_identity`. Null is a sign-out. A function is
   * called now, and again whenever its token has expired.
   */
  identify(token: string | null | (() => string | null | Promise<string | null>)): void;
  /** Forgets the conversation, the identity and the context, as at a sign-out. */
  reset(): void;
  /** Shows the chat. */
  open(): void;
  /** Hides the chat. */
  close(): void;
  /** Removes the launcher and the frame. The tools and the conversation stay for the next `init`. */
  destroy(): void;
  /** Makes a table for `call.show`. A row is an object or a Map. `link` names its address. */
  Table(rows: Iterable<object>, options?: { title?: string; link?: string }): Display;
  /** Makes a chart for `call.show`. A row is an object or a Map. */
  Chart(rows: Iterable<object>, options: ChartOptions): Display;
  /** Makes cards for `call.show`, such as one for each product. */
  Cards(items: Iterable<Card | ReadonlyMap<string, unknown>>): Display;
  /** Makes a download for `call.show`. `type` is its media type. */
  File(
    name: string,
    data: string | ArrayBuffer | ArrayBufferView,
    options?: { type?: string },
  ): Display;
}

export interface Options {
  /** The site's key in pagehand.toml, if the script tag has no `data-key`. */
  apiKey?: string;
  tools?: Tool[];
  /** `catalog` is on by default, and the others are off. */
  builtInTools?: { catalog?: boolean; navigate?: boolean; analysis?: boolean };
  /** A single-page app's router, which `navigate` calls instead of loading a page. Null removes it. */
  onNavigate?: ((path: string) => unknown) | null;
  /** Whether what a handler throws stays in the page, instead of going to the model. */
  maskErrors?: boolean;
  /** Gives headers, such as a bearer token, for each request of an operation of the site's API. */
  apiHeaders?: () => Record<string, string> | Promise<Record<string, string>>;
}

/** A function that the assistant may call. It needs `handler` or `execute`, which mean the same. */
export type Tool<Arguments = any> = ToolFields<Arguments> &
  (
    | { handler: Handler<Arguments>; execute?: Handler<Arguments> }
    | { handler?: Handler<Arguments>; execute: Handler<Arguments> }
  );

/** Returns the result for the model, or a promise of it. `{error: "…"}` is a failure. */
export type Handler<Arguments = any> = (args: Arguments, call: Call) => unknown;

/**
 * Makes a card's preview. It may run many times, so it must change nothing. To fail the call
 * without a card, throw an error whose `name` is "ToolError".
 */
export type Previewer<Arguments = any> = (
  args: Arguments,
  call: Pick<Call, "id" | "signal">,
) => string | Confirm | Promise<string | Confirm>;

/** A preview of one call, for the visitor to judge. It never leaves the browser. */
export interface Confirm {
  /** What the card asks. */
  question: string;
  /** One display for the card. */
  show?: Display | null;
  /** Marks the card, and leaves it out of "Allow all". */
  danger?: boolean;
}

export interface ToolFields<Arguments = any> {
  /** Up to 64 letters, digits and underscores, not starting with a digit. */
  name: string;
  /** What the tool does, and when the model should use it. */
  description: string;
  /** A JSON Schema of type "object". Leave it out for no arguments. */
  parameters?: object;
  /** What the visitor sees while the tool runs, such as "Reading order {id}". */
  label?: string;
  /** Another name for `label`. */
  displayName?: string;
  /** The tool changes nothing, so it runs without approval, beside others, and may be retried. */
  readOnly?: boolean;
  /** Another name for `readOnly`. */
  read_only?: boolean;
  /**
   * The card's question, such as "Cancel order {id}?", or a function that makes its preview. A
   * write asks unless this is false.
   */
  confirm?: boolean | string | Previewer<Arguments> | null;
  /** Seconds that the handler may take. */
  timeout?: number;
  /** Questions that the tool answers, which guide the `basic` model. */
  examples?: string[];
}

/** One call of a tool, as its handler sees it. */
export interface Call {
  /** It stays the same on a retry, so it serves as an idempotency key. */
  readonly id: string;
  /** Aborts when time runs out or the visitor presses Stop. */
  readonly signal: AbortSignal;
  /** Tells the visitor what the tool is doing. */
  progress(text: string): void;
  /** Shows the visitor a table, a chart, cards or a file. The model learns only its kind. */
  show(display: Display): void;
}

/** What `Pagehand.Table` and its like return. Its fields are not for a site's own use. */
export interface Display {
  readonly display: string;
  readonly args: unknown[];
}

export interface ChartOptions {
  /** The column along the horizontal axis. */
  x: string;
  /** The column of numbers to draw, or several. */
  y: string | string[];
  /** For rows in long form, the column whose values each get a series. */
  series?: string;
  /** Whether to pile the bars or lines on top of each other. */
  stacked?: boolean;
  /** By default, "bar". */
  kind?: "bar" | "line" | "scatter";
  title?: string;
}

export interface Card {
  title: string;
  text?: string | null;
  url?: string | null;
  /** It loads only from the site's `origins` and `image_origins`. */
  image?: string | null;
}

export type Status = "loading" | "idle" | "thinking" | "answering";

export interface Message {
  id: string;
  role: "user" | "assistant";
  text: string;
}

/** What the callback of each event gets. */
export interface Events {
  ready: undefined;
  status: Status;
  message: Message;
  call: {
    id: string;
    name: string;
    arguments: Record<string, unknown>;
    /** First "running", if this page runs the call. Then how it ended, such as "succeeded". */
    state: string;
    result?: unknown;
    durationMs?: number | null;
  };
  error: { code: string; message: string };
}
