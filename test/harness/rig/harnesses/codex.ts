import { EventEmitter, once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { putAll } from "../../../support/scratch.ts";
import { connect } from "../json-rpc.ts";
import { fail } from "../model/script.ts";

const SKILLS = ".agents/skills";

/** Its models are in "code mode": their one tool runs JavaScript that calls the others. */
const exec = (input) => ({ name: "exec", input });
const ESCALATED = { sandbox_permissions: "require_escalated", justification: "It needs more than the sandbox gives." };
const shell = ({ command, changes }) =>
  exec(`text((await tools.exec_command(${JSON.stringify({ cmd: command, ...(changes && ESCALATED) })})).output)`);
const collaboration = (name, input) => ({ namespace: "collaboration", name, input });

const config = (url, project) => `model = "gpt-5.6-sol"
model_provider = "scripted"
check_for_update_on_startup = false
approval_policy = "never"
allow_login_shell = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false

[features]
apps = false
plugins = false
daemon_auto_start = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`;

async function appServer(sandbox, handlers) {
  const server = connect(sandbox.start(["codex", "app-server"]), handlers);
  await server.request("initialize", { clientInfo: { name: "escouade-tests", version: "1" } });
  return server;
}

export const codex = {
  name: "codex",
  program: "codex",
  skills: SKILLS,
  door: (step) => `$${step}`,

  calls: {
    shell,
    write: ({ path, text }) =>
      exec(
        `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch`)}))`,
      ),
    // It has no tool for skills: the agent reads the file.
    skill: ({ name }) => shell({ command: `cat ${SKILLS}/${name}/SKILL.md` }),
    mcp: ({ server, tool, input }) =>
      exec(`text((await tools.mcp__${server}__${tool}(${JSON.stringify(input)})).content[0].text)`),
    delegate: ({ task }) => [
      collaboration("spawn_agent", { agent_type: "worker", task_name: "help", message: task }),
      collaboration("wait_agent", {}),
    ],
  },

  otherModel: { asked: "gpt-5.6-terra", sent: /^gpt-5\.6-terra$/ },

  limit: (resetsAt) => fail(429, { type: "usage_limit_reached", plan_type: "plus", resets_at: resetsAt / 1000 }),

  isFromSubagent: ({ headers }) => JSON.parse(headers["x-codex-turn-metadata"]).agent_name !== "/root",

  setUp: (url, project) => ({
    env: { SCRIPTED_KEY: "dummy" },
    files: { ".codex/config.toml": config(url, project) },
  }),

  unsetModel({ home }) {
    const path = join(home, ".codex/config.toml");
    writeFileSync(path, readFileSync(path, "utf8").replace(/^model = .*\n/m, ""));
  },

  permitAll({ home, project }, [command, ...args]) {
    const path = join(home, ".codex/config.toml");
    const all = 'sandbox_mode = "danger-full-access"\n';
    const server = `[mcp_servers.notes]
command = ${JSON.stringify(command)}
args = ${JSON.stringify(args)}
default_tools_approval_mode = "approve"
tools.erase.approval_mode = "approve"
`;
    writeFileSync(path, `${all}${readFileSync(path, "utf8")}\n${server}`);
    putAll(project, { ".codex/config.toml": `${all}approval_policy = "never"\n` });
  },

  /** Stores what the user's agreeing to trust new hooks would. */
  async trustHooks(sandbox) {
    const server = await appServer(sandbox);
    const { data } = await server.request("hooks/list", { cwds: [sandbox.project] });
    const value = Object.fromEntries(data[0].hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
    await server.request("config/batchWrite", { edits: [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }] });
    await server.close();
  },

  /** Through its app server, since `codex exec` does not say why a hook refused a prompt. */
  async prompt(sandbox, text, earlier) {
    const notices = [];
    const turns = new EventEmitter();
    const server = await appServer(sandbox, {
      "hook/completed": ({ run }) => void notices.push(`hook ${run.status}`, ...run.entries.map((entry) => entry.text)),
      "turn/completed": ({ threadId }) => void turns.emit(threadId),
    });
    const { thread } = await (earlier
      ? server.request("thread/resume", { threadId: earlier })
      : server.request("thread/start", { cwd: sandbox.project }));
    // A sub-agent's turn ends too, in a thread of its own.
    const turnEnd = once(turns, thread.id);
    await server.request("turn/start", { threadId: thread.id, input: [{ type: "text", text }] });
    await Promise.race([turnEnd, server.ended]);
    const { stderr } = await server.close();
    return { session: thread.id, shown: [...notices, stderr].join("\n") };
  },
};
