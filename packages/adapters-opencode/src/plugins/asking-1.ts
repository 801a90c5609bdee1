// The asking plugin's half for OpenCode 1. Its agent is a copy of the user's usual one, with tighter rules.
import { ASKING_AGENT, LIMIT_NOTICE, LONGEST_RETRY_MS } from "./names.ts";

export const ASKING_1 = `const READING = ["read", "glob", "grep", "list", "lsp", "skill", "todowrite", "webfetch", "websearch", "external_directory", "task"];

const tableOf = (rules) => (typeof rules === "string" ? { "*": rules } : (rules ?? {}));
const mapValues = (table, change) => Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value, key)]));

/** What is denied stays so. Of the rest, reading is allowed, and acting gets \`action\`. */
function tightened(rules, action) {
  return mapValues(tableOf(rules), (rule, tool) => {
    const tighten = (was) => (was === "deny" ? was : READING.includes(tool) ? "allow" : action);
    // Some tools take no table. With one the settings are invalid, and it falls back on another model.
    return typeof rule === "string" ? tighten(rule) : mapValues(rule, tighten);
  });
}

/** The last rule that matches wins, so the general ones go first. */
function complete(rules, action) {
  const { "*": all = "allow", ...named } = tableOf(rules);
  const reading = (all === "deny" ? [] : READING).map((tool) => {
    const rule = named[tool] ?? "allow";
    return [tool, typeof rule === "string" ? rule : { "*": "allow", ...rule }];
  });
  return tightened({ "*": all, ...named, ...Object.fromEntries(reading) }, action);
}

/** An agent's own rules come after the general ones. */
const together = (general, own) => ({
  ...general,
  ...mapValues(own, (rule, tool) => (typeof rule === "string" ? rule : { ...tableOf(general[tool]), ...rule })),
});

let session;

const server = async ({ client }) => ({
  async "chat.message"({ sessionID }) {
    session ??= sessionID;
  },

  // It waits out a usage limit and tells its client nothing, which would pass for silence.
  async event({ event: { type, properties } }) {
    const status = type === "session.status" ? properties.status : undefined;
    if (status?.type !== "retry" || status.next - Date.now() < ${LONGEST_RETRY_MS}) return;
    const text = "${LIMIT_NOTICE} " + new Date(status.next).toISOString();
    const update = { sessionUpdate: "agent_message_chunk", messageId: "escouade-limit", content: { type: "text", text } };
    process.stdout.write(JSON.stringify({ jsonrpc: "2.0", method: "session/update", params: { sessionId: session, update } }) + "\\n");
    await client.session.abort({ path: { id: session } });
  },

  async config(config) {
    const usual = config.agent?.[config.default_agent ?? "build"] ?? {};
    const rules = together(tableOf(config.permission), tableOf(usual.permission));
    const asking = { ...complete(rules, "ask"), question: "deny", doom_loop: "deny", plan_enter: "deny", plan_exit: "deny" };
    // A sub-agent's request for permission never reaches the client, and the turn hangs. So sub-agents only read.
    config.permission = complete(config.permission, "deny");
    config.agent = mapValues(config.agent ?? {}, (agent) => {
      const narrowed = "*" in tableOf(agent.permission) ? complete : tightened;
      return { ...agent, permission: narrowed(agent.permission, "deny") };
    });
    config.agent.${ASKING_AGENT} = { ...usual, name: "${ASKING_AGENT}", mode: "primary", disable: false, permission: asking };
    config.default_agent = "${ASKING_AGENT}";
  },
});
`;
