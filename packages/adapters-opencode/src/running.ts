// OpenCode speaks ACP itself.
import { pathToFileURL } from "node:url";
import { type Running, resetTimeIn } from "@escouade/engine/adapter";
import { parseJsonc } from "./config/config.ts";
import { ASKING_PLUGIN } from "./plugins/asking.ts";
import {
  ASKING_AGENT,
  LIMIT_NOTICE,
  LISTENS_VARIABLE,
  OWN_SESSION_VARIABLE,
  ROOTS_VARIABLE,
  SESSION_VARIABLE,
} from "./plugins/names.ts";

export const running: Running = {
  command: ["opencode", "acp"],
  install: "npm install -g @opencode/cli",
  login: {
    fix: "Run `opencode auth login`.",
    billing: () => "It is billed by its model's provider, to the key or login that `opencode auth list` shows.",
  },
  parentMarks: [
    "AGENT",
    "OPENCODE",
    "OPENCODE_CLIENT",
    "OPENCODE_PID",
    OWN_SESSION_VARIABLE,
    ROOTS_VARIABLE,
    SESSION_VARIABLE,
    LISTENS_VARIABLE,
  ],
  rules: { write: "prevented", shell: "prevented", mcp: "prevented" },
  refusalEndsTurn: true,
  // OpenCode adds `$schema` to settings that have none.
  rewrites: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
  // On a busy machine, OpenCode 2 gives up waiting for its plugins, which go on loading.
  isStarting: ({ errorName }) => errorName === "ServiceUnavailableError" || errorName === "CatalogNotReady",
  usageLimitIn({ error, reply }, now) {
    const notice = new RegExp(`${LIMIT_NOTICE} [\\w:.-]+${error === undefined ? "$" : ""}`).exec(
      error ?? reply.trimEnd(),
    );
    return notice ? { resetsAt: resetTimeIn(notice[0], now) } : undefined;
  },
  prepare({ host, scratch }) {
    const config = parseJsonc(host.env.OPENCODE_CONFIG_CONTENT ?? "{}");
    // Both versions read `plugin`, and only OpenCode 2 knows `plugins`. It takes a folder, never a file.
    const key = config?.plugins === undefined ? "plugin" : "plugins";
    const others = config?.[key];
    const plugins = [...(Array.isArray(others) ? others : []), pathToFileURL(scratch).href];
    return {
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, [key]: plugins }), OPENCODE_PURE: undefined },
      files: { "index.js": ASKING_PLUGIN },
      mode: ASKING_AGENT,
    };
  },
};
