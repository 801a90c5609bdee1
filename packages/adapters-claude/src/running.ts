// Claude Code speaks ACP through a bridge, which brings a Claude Code of its own.
import { type Running, resetTimeIn } from "@escouade/engine/adapter";
import { hasUnapprovedKey, login } from "./login.ts";

/** An `ask` rule wins over every `allow` rule and every mode, in sub-agents too, and leaves `deny` rules in force. */
const ASK = ["Edit", "Write", "NotebookEdit", "Bash", "PowerShell", "Monitor", "mcp__*"];

/** A subscription's limits, as in "You've hit your session limit". */
const LIMIT = /You've (?:hit|reached) your [^.·]*limit|out of (?:extra )?usage/;

const OPTIONS = {
  settings: { permissions: { ask: ASK }, sandbox: { autoAllowBashIfSandboxed: false } },
  allowDangerouslySkipPermissions: false,
  // These tools would move the agent out of its checkout or its mode, or give it work after it has settled.
  disallowedTools: ["EnterWorktree", "EnterPlanMode", "CronCreate", "ScheduleWakeup", "RemoteTrigger"],
  // Each suggestion sends the whole context again, and is in no transcript.
  promptSuggestions: false,
};

export const running: Running = {
  command: ["claude-agent-acp"],
  install: "npm install -g @agentclientprotocol/claude-agent-acp",
  oldestNode: 22,
  login,
  parentMarks: [
    "AI_AGENT",
    "CLAUDECODE",
    "CLAUDE_AGENT_SDK_VERSION",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_EXECPATH",
    "CLAUDE_CODE_MESSAGING_SOCKET",
    "CLAUDE_CODE_MESSAGING_TOKEN",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_EFFORT",
    "CLAUDE_ENV_FILE",
    "CLAUDE_PID",
    "CLAUDE_PROJECT_DIR",
  ],
  rules: { write: "prevented", shell: "prevented", mcp: "prevented" },
  steers: true,
  usageLimitIn: ({ error = "" }, now) => (LIMIT.test(error) ? { resetsAt: resetTimeIn(error, now) } : undefined),
  prepare: ({ host }, read) => ({
    env: hasUnapprovedKey(host, read) ? { ANTHROPIC_API_KEY: undefined } : {},
    meta: { claudeCode: { options: OPTIONS } },
    mode: "default",
  }),
};
