interface Window {
  Pagehand: import("./types/pagehand.js").Chat;
  /** The private bridge for the Python SDK and compat.js. Either language may set its functions. */
  __pagehand: ReturnType<typeof import("./loader/install.js").createBridge> &
    Pick<import("./types/pagehand.js").Options, "onNavigate" | "apiHeaders">;
  /** compat.js defines this global and the next. */
  KookeeChat?: ReturnType<typeof import("./addons/compat/kookee.js").createKookee>;
  tai?: ReturnType<typeof import("./addons/compat/teamai.js").createTeamAI>;
}

declare module "*.css" {
  const text: string;
  export default text;
}

/** Filled in by build.mjs. tooling/runtime.py says what it holds. */
declare const RUNTIME_LAYOUT: {
  version: string;
  python: string;
  sdk: string;
  sdkPath: string;
  parts: { path: string; modules: string[] }[];
  commonParts: number;
  lock: object;
};
/** The paths, below runtime/, of the lasting files that every start of Python fetches. */
declare const RUNTIME_START: string[];

interface Navigator {
  /** Only Chromium has this. */
  connection?: { saveData?: boolean };
}
