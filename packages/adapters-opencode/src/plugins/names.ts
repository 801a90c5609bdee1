// The names and limits that the plugins share with the rest of the adapter.

/** Where the reporting plugin names the session: for a shell command, and in the `_meta` of a call to Escouade's tools. */
export const SESSION_VARIABLE = "ESCOUADE_OPENCODE_SESSION";
export const SESSION_KEY = "escouade/opencode-session";

/** OpenCode 2 names a shell command's session itself, but that may be a sub-agent's. The plugin lists whom each works for. */
export const OWN_SESSION_VARIABLE = "OPENCODE_SESSION_ID";
export const ROOTS_VARIABLE = "ESCOUADE_OPENCODE_ROOTS";

/** It is `0` where nothing will listen for a wake-up. */
export const LISTENS_VARIABLE = "ESCOUADE_OPENCODE_LISTENS";

/** The agent that the asking plugin adds. If that did not load, no session can be put in this mode, and none starts. */
export const ASKING_AGENT = "escouade";

/** What the asking plugin says before it ends a turn, with a time after it. */
export const LIMIT_NOTICE = "Escouade: the provider takes no request until";

/** A shorter wait is a passing fault, which OpenCode retries by itself. */
export const LONGEST_RETRY_MS = 60_000;
