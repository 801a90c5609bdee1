// Copilot CLI speaks ACP itself.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type LaunchRequest, type Login, type Preparation, type Running, readText } from "@escouade/engine/adapter";
import { configFolder } from "./folders.ts";

/** The file of permissions that the user answered "always" to. */
const APPROVALS = /^permissions-config(?:\.json)?$/;
const MAX_SETTINGS_BYTES = 2 ** 24;
const SERVER_FILE = "escouade-server.json";

/** With every path allowed, Copilot CLI still asks before each write and command, and only once. */
const OPTIONS = ["--no-ask-user", "--allow-all-paths"];

const login: Login = {
  fix: "Run `copilot login`.",
  billing: ({ env }) =>
    env.COPILOT_PROVIDER_BASE_URL
      ? "It is billed by the provider at COPILOT_PROVIDER_BASE_URL."
      : "It uses your Copilot subscription.",
};

/** No option ignores saved approvals, so the agent gets a folder with the user's other settings and sessions. */
function withoutApprovals({ host, scratch }: LaunchRequest): Pick<Preparation, "env" | "files" | "links"> {
  const folder = configFolder(host);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  if (!names.some((name) => APPROVALS.test(name))) return {};
  const isFolder = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory();
  const settings = names.filter(
    (name) => /\.(?:json|md)$/.test(name) && !APPROVALS.test(name) && isFolder(name) === false,
  );
  return {
    env: { COPILOT_HOME: scratch, ESCOUADE_COPILOT_HOME: folder },
    files: Object.fromEntries(settings.map((name) => [name, readText(join(folder, name), MAX_SETTINGS_BYTES)])),
    links: Object.fromEntries([...names.filter(isFolder), "session-state"].map((name) => [name, join(folder, name)])),
  };
}

export const running: Running = {
  command: ["copilot", "--acp"],
  install: "npm install -g @github/copilot",
  login,
  parentMarks: [
    "COPILOT_AGENT_SESSION_ID",
    "COPILOT_CLI",
    "COPILOT_CLI_BINARY_VERSION",
    "COPILOT_CLI_RESOLVED_DIST_DIR",
  ],
  // Copilot CLI never asks before an MCP tool that says that it only reads.
  rules: { write: "prevented", shell: "prevented", mcp: "detected" },
  refusalEndsTurn: true,
  prepare(request) {
    const { host, model, server, scratch } = request;
    const [command, ...args] = server.command;
    // Over ACP, Copilot CLI ignores a server whose name the user has too, so the server goes in a file.
    const servers = { mcpServers: { escouade: { type: "local", command, args, env: server.env, tools: ["*"] } } };
    // With the user's own provider, Copilot CLI lists no models, and only that provider can refuse one.
    const modelArgs = model !== null && host.env.COPILOT_PROVIDER_BASE_URL ? ["--model", model] : undefined;
    const { env, files, links } = withoutApprovals(request);
    return {
      args: [...OPTIONS, "--additional-mcp-config", `@${join(scratch, SERVER_FILE)}`, ...(modelArgs ?? [])],
      env: { ...env, COPILOT_ALLOW_ALL: undefined, COPILOT_ASSISTED_APPROVAL: undefined },
      files: { ...files, [SERVER_FILE]: JSON.stringify(servers) },
      links,
      covers: modelArgs ? ["server", "model"] : ["server"],
    };
  },
};
