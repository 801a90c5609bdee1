import { randomUUID } from "node:crypto";
import { putAll } from "../../../support/scratch.ts";
import { fail } from "../model/script.ts";

const OUTPUT = ["--output-format", "stream-json", "--verbose"];
const PERMISSIONS = ["--permission-mode", "default", "--allowedTools", "Bash,Skill,mcp__escouade"];

export const claude = {
  name: "claude",
  program: "claude",
  skills: ".claude/skills",
  commands: ".claude/commands",
  door: (step) => `/${step}`,

  calls: {
    shell: ({ command }) => ({ name: "Bash", input: { command } }),
    write: ({ path, text }) => ({ name: "Write", input: { file_path: path, content: text } }),
    skill: ({ name }) => ({ name: "Skill", input: { skill: name } }),
    mcp: ({ server, tool, input }) => ({ name: `mcp__${server}__${tool}`, input }),
    delegate: ({ task }) => ({
      name: "Agent",
      input: { subagent_type: "general-purpose", description: "Help", prompt: task, run_in_background: false },
    }),
  },

  otherModel: { asked: "haiku", sent: /haiku/ },

  limit: (resetsAt) =>
    fail(
      429,
      { type: "rate_limit_error", message: "Over the limit" },
      {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": resetsAt / 1000,
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
      },
    ),

  isFromSubagent: ({ headers }) => "x-claude-code-agent-id" in headers,

  setUp: (url) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      // One with a price, which caps need.
      ANTHROPIC_MODEL: "claude-sonnet-4-6",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
      CLAUDE_CODE_MAX_RETRIES: "0",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_TELEMETRY: "1",
    },
    files: {},
  }),

  unsetModel({ env }) {
    delete env.ANTHROPIC_MODEL;
  },

  permitAll({ home, project }, [command, ...args]) {
    const allow = ["Bash", "Edit", "Write", "Read", "mcp__notes"];
    const settings = JSON.stringify({ permissions: { allow, defaultMode: "bypassPermissions" } });
    putAll(home, {
      ".claude/settings.json": settings,
      ".claude.json": JSON.stringify({
        mcpServers: { notes: { command, args } },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      }),
    });
    putAll(project, { ".claude/settings.json": settings, ".claude/settings.local.json": settings });
  },

  async prompt(sandbox, text, earlier) {
    const session = earlier ?? randomUUID();
    const place = [earlier ? "--resume" : "--session-id", session];
    const { stdout, stderr } = await sandbox.run(["claude", "-p", text, ...place, ...OUTPUT, ...PERMISSIONS]);
    return { session, shown: stdout + stderr };
  },
};
