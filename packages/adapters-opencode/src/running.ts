// OpenCode speaks ACP itself.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Running, resetTimeIn } from "@escouade/engine/adapter";
import { ASKING_AGENT, ASKING_PLUGIN, LIMIT_NOTICE } from "./asking-plugin.ts";
import { parseJsonc } from "./config/config.ts";
import { LISTENS_VARIABLE, SESSION_VARIABLE } from "./plugin.ts";

const PLUGIN_FILE = "escouade-asks.mjs";

export const running: Running = {
  command: ["opencode", "acp"],
  install: "npm install -g opencode-ai",
  login: {
    fix: "Run `opencode auth login`.",
    billing: () => "It is billed by its model's provider, to the key or login that `opencode auth list` shows.",
  },
  parentMarks: ["AGENT", "OPENCODE", "OPENCODE_CLIENT", "OPENCODE_PID", SESSION_VARIABLE, LISTENS_VARIABLE],
  rules: { write: "prevented", shell: "prevented", mcp: "prevented" },
  refusalEndsTurn: true,
  // OpenCode adds `$schema` to settings that have none.
  rewrites: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
  usageLimitIn({ reply }, now) {
    const notice = new RegExp(`${LIMIT_NOTICE} \\S+$`).exec(reply.trimEnd());
    return notice ? { resetsAt: resetTimeIn(notice[0], now) } : undefined;
  },
  prepare({ host, scratch }) {
    const config = parseJsonc(host.env.OPENCODE_CONFIG_CONTENT ?? "{}");
    const plugin = [
      ...(Array.isArray(config?.plugin) ? config.plugin : []),
      pathToFileURL(join(scratch, PLUGIN_FILE)).href,
    ];
    return {
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, plugin }), OPENCODE_PURE: undefined },
      files: { [PLUGIN_FILE]: ASKING_PLUGIN },
      mode: ASKING_AGENT,
    };
  },
};
