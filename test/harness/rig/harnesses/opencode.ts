import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { putAll } from "../../../support/scratch.ts";
import { fail } from "../model/script.ts";

const config = (url) => ({
  autoupdate: false,
  share: "disabled",
  // `run` has nobody to ask.
  permission: { external_directory: "allow" },
  enabled_providers: ["anthropic"],
  model: "anthropic/claude-sonnet-5-5",
  provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "dummy" } } },
});

export const opencode = {
  name: "opencode",
  program: "opencode",
  skills: ".opencode/skills",
  commands: ".opencode/commands",
  door: (step) => `/${step}`,

  calls: {
    shell: ({ command }) => ({ name: "bash", input: { command, description: "Run a command" } }),
    write: ({ path, text }) => ({ name: "write", input: { filePath: path, content: text } }),
    skill: ({ name }) => ({ name: "skill", input: { name } }),
    mcp: ({ server, tool, input }) => ({ name: `${server}_${tool}`, input }),
    delegate: ({ task }) => ({ name: "task", input: { subagent_type: "general", description: "Help", prompt: task } }),
  },

  otherModel: { asked: "anthropic/claude-haiku-4-5", sent: /^claude-haiku-4-5$/ },

  limit: (resetsAt) =>
    fail(
      429,
      { type: "rate_limit_error", message: "Over the limit" },
      { "retry-after": new Date(resetsAt).toUTCString() },
    ),

  isFromSubagent: ({ headers }) => "x-opencode-parent-session-id" in headers,

  setUp: (url) => ({
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      // It tries to install its plugin kit at each start.
      npm_config_offline: "true",
    },
    files: { ".config/opencode/opencode.json": `${JSON.stringify(config(url), null, 2)}\n` },
  }),

  unsetModel({ home }) {
    const path = join(home, ".config/opencode/opencode.json");
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), model: undefined }));
  },

  permitAll({ home, project }, command) {
    const path = join(home, ".config/opencode/opencode.json");
    const permission = { bash: { "git *": "allow", "*": "allow" }, edit: "allow", "*": "allow" };
    const all = { permission, agent: { build: { permission }, general: { permission } } };
    const mcp = { notes: { type: "local", command } };
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...all, mcp }));
    putAll(project, { "opencode.json": JSON.stringify(all) });
  },

  async prompt(sandbox, text, earlier) {
    // A run that exits while it tries to install its plugin kit leaves a lock that holds up the next for a minute.
    rmSync(join(sandbox.home, ".local/state/opencode/locks"), { recursive: true, force: true });
    // `run` takes `/name` for plain text.
    const message = text.startsWith("/") ? ["--command", ...text.slice(1).split(" ")] : [text];
    const resume = earlier ? ["--session", earlier] : [];
    const { stdout, stderr } = await sandbox.run(["opencode", "run", "--format", "json", ...resume, ...message]);
    return { session: earlier ?? /"sessionID":"(\w+)"/.exec(stdout)?.[1], shown: stdout + stderr };
  },
};
