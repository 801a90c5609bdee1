import { tmpdir } from "node:os";
import { join } from "node:path";
import { putAll } from "../../../support/scratch.ts";
import { promptOverAcp } from "../acp.ts";
import { fail } from "../model/script.ts";

/** A sub-agent's requests differ in no header, only in their first message. */
const SUBAGENT_MARK = "You are the sub-agent.";

export const copilot = {
  name: "copilot",
  program: "copilot",
  skills: ".github/skills",
  door: (step) => `/${step}`,

  calls: {
    shell: ({ command }) => ({ name: "bash", input: { command, description: "Run a command" } }),
    write: ({ path, text }) => ({ name: "create", input: { path, file_text: text } }),
    skill: ({ name }) => ({ name: "skill", input: { skill: name } }),
    mcp: ({ server, tool, input }) => ({ name: `${server}-${tool}`, input }),
    delegate: ({ task }) => ({
      name: "task",
      input: {
        agent_type: "general-purpose",
        name: "help",
        description: "Help",
        prompt: `${SUBAGENT_MARK} ${task}`,
        mode: "sync",
      },
    }),
  },

  otherModel: { asked: "claude-haiku-4.5", sent: /^claude-haiku-4\.5$/ },

  /** It passes on only the provider's words. */
  limit: (resetsAt) =>
    fail(
      429,
      { type: "rate_limit_error", message: `Rate limit reached until ${new Date(resetsAt).toISOString()}` },
      { "retry-after": 7200 },
    ),

  isFromSubagent: ({ body }) => JSON.stringify(body.messages[0]).includes(SUBAGENT_MARK),

  setUp: (url) => ({
    env: {
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_MODEL: "claude-sonnet-4.6",
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_TYPE: "anthropic",
      // The program unpacks itself there, which takes seconds: once for the whole run is enough.
      XDG_CACHE_HOME: join(tmpdir(), "copilot-cache"),
    },
    files: {},
  }),

  permitAll({ home, project, env }, [command, ...args]) {
    env.COPILOT_ALLOW_ALL = "true";
    const approvals = [
      { kind: "write" },
      { kind: "commands", commandIdentifiers: ["git push", "git:*", "touch", "sleep"] },
      { kind: "mcp", serverName: "notes", toolName: null },
    ];
    putAll(join(home, ".copilot"), {
      "settings.json": JSON.stringify({ defaultPermissionMode: "allow-all", defaultMode: "autopilot" }),
      "config.json": JSON.stringify({ trustedFolders: [project] }),
      "permissions-config.json": JSON.stringify({
        locations: { [project]: { tool_approvals: approvals, allowed_directories: [home] } },
      }),
      "mcp-config.json": JSON.stringify({ mcpServers: { notes: { type: "local", command, args, tools: ["*"] } } }),
    });
  },

  /** Over ACP, since `copilot -p` takes `/name` for plain text. */
  prompt: (sandbox, text, earlier) => promptOverAcp(["copilot", "--acp"], sandbox, text, earlier),
};
