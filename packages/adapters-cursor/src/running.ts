// Cursor's CLI speaks ACP itself. All here is from its documentation and others' reports: it needs an account to run.
import type { Running } from "@escouade/engine/adapter";

export const running: Running = {
  // `agent` is its newer name, which other programs have too. Without `--trust` it may wait for an answer.
  command: ["cursor-agent", "--trust", "acp"],
  install: "curl https://cursor.com/install -fsS | bash",
  login: {
    fix: "Run `cursor-agent login`, or set CURSOR_API_KEY.",
    billing: ({ env }) =>
      env.CURSOR_API_KEY ? "It is billed to the account of CURSOR_API_KEY." : "It uses your Cursor subscription.",
  },
  parentMarks: ["CURSOR_AGENT", "CURSOR_CONVERSATION_ID", "CURSOR_PROJECT_DIR", "CURSOR_TRACE_ID"],
  // Cursor never asks before an edit, nor before a command or tool that the user's settings allow.
  rules: { write: "detected", shell: "detected", mcp: "detected" },
};
