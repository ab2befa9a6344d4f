/** The types of react.js. Keep pagehand.d.ts in the same folder. */

import type { ReactElement } from "react";
import type { Options } from "./pagehand.js";

export interface Props extends Pick<Options, "tools" | "builtInTools" | "onNavigate"> {
  /** `apiKey` is the site's key in pagehand.toml. A script tag's `data-key` wins over it. */
  clientOptions?: { apiKey?: string };
}

/** Adds the chat to the page while it is mounted. It renders nothing in its own place. */
export const PagehandWidget: (props: Props) => ReactElement;

/** The same under a hosted product's name, where a tool with no `confirm` does not ask. */
export const KookeeChatWidget: (props: Props) => ReactElement;
