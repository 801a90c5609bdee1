// Codex speaks ACP through a bridge, which brings a Codex of its own.
import { dirname, join } from "node:path";
import {
  asObject,
  asText,
  type Host,
  type JsonObject,
  type Login,
  type ReadSettings,
  type Running,
} from "@escouade/engine/adapter";
import { codexHome } from "./folders.ts";
import { configOf } from "./setup.ts";

/** The bridge's strictest mode: a patch asks, and a command asks unless it only reads, in Codex's sandbox. */
const MODE = "read-only";

const login: Login = {
  fix: "Run `codex login`.",
  billing(host, read) {
    const config = read(configOf(host));
    const provider = host.env.MODEL_PROVIDER || asText(config.model_provider);
    if (provider && provider !== "openai") return `It is billed by your provider "${provider}".`;
    const auth = read({ path: join(codexHome(host), "auth.json"), format: "json" });
    if (auth.tokens && auth.auth_mode !== "apikey") return "It uses your ChatGPT subscription.";
    if (auth.OPENAI_API_KEY) return "It is billed to the API key that `codex login` stored.";
    const isElsewhere = (config.cli_auth_credentials_store ?? "file") !== "file" || host.env.CODEX_ACCESS_TOKEN;
    return isElsewhere || Object.keys(auth).length > 0 ? "It is billed as `codex login status` says." : undefined;
  },
};

/** The user's configuration, and that of each folder from the checkout up. */
function configsAround(host: Host, cwd: string, read: ReadSettings): JsonObject[] {
  const folders = [cwd];
  for (let folder = cwd; dirname(folder) !== folder; folder = dirname(folder)) folders.push(dirname(folder));
  const files = folders.map((folder) => ({ path: join(folder, ".codex", "config.toml"), format: "toml" }) as const);
  return [configOf(host), ...files].map(read);
}

/** Makes each server and tool ask. No setting covers all servers, and a tool's setting wins over its server's. */
function askingServers(configs: readonly JsonObject[]): JsonObject {
  const servers: Record<string, { default_tools_approval_mode: string; tools: Record<string, JsonObject> }> = {};
  for (const [name, server] of configs.flatMap(({ mcp_servers }) => Object.entries(asObject(mcp_servers) ?? {}))) {
    servers[name] ??= { default_tools_approval_mode: "prompt", tools: {} };
    for (const tool of Object.keys(asObject(asObject(server)?.tools) ?? {}))
      servers[name].tools[tool] = { approval_mode: "prompt" };
  }
  return servers;
}

export const running: Running = {
  command: ["codex-acp"],
  install: "npm install -g @agentclientprotocol/codex-acp",
  login,
  parentMarks: [
    "CODEX_CI",
    "CODEX_PERMISSION_PROFILE",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "CODEX_TOOL_CALL_ID",
    "CODEX_VERSION",
  ],
  // A command that one of the user's `.rules` allows runs outside the sandbox, unasked. No setting turns those off.
  rules: { write: "prevented", shell: "detected", mcp: "prevented" },
  refusalEndsTurn: true,
  steers: true,
  prepare: ({ host, cwd }, read) => ({
    env: {
      INITIAL_AGENT_MODE: MODE,
      NO_BROWSER: "1",
      // Without this, the bridge keeps the `escouade` server of the user's configuration, which is a lead's.
      DISABLE_MCP_CONFIG_FILTERING: "true",
      CODEX_CONFIG: JSON.stringify({
        mcp_servers: askingServers(configsAround(host, cwd, read)),
        // These features bring servers that no configuration lists.
        features: { apps: false, plugins: false },
      }),
    },
    mode: MODE,
  }),
};
