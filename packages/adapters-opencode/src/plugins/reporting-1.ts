// The reporting plugin's half for OpenCode 1.
import { LISTENS_VARIABLE, SESSION_KEY, SESSION_VARIABLE } from "./names.ts";

export const REPORTING_1 = `// \`opencode run\` has no screen, and exits as soon as the turn ends.
const isHeadless = process.argv.includes("run");
process.env.${LISTENS_VARIABLE} = isHeadless ? "0" : "1";

// Each event costs a process, so those that say nothing new are left out.
const WANTED = {
  "session.created": () => true,
  "session.updated": ({ info }) => isNew(info.id, info.title),
  "session.status": ({ status }) => status.type === "retry",
  "session.deleted": () => true,
  "command.executed": () => true,
  "permission.asked": () => true,
  "permission.replied": () => true,
  "message.updated": ({ info }) => info.role === "assistant" && isNew(info.id, info),
  "message.part.updated": ({ part }) =>
    part.type === "tool"
      ? part.state.status !== "pending" && isNew(part.id, [part.state.status, part.state.metadata?.sessionId])
      : part.type === "text" && part.time?.end !== undefined,
};

const latest = new Map();
function isNew(id, state) {
  const text = JSON.stringify(state);
  if (latest.get(id) === text) return false;
  if (latest.size > 1000) latest.clear();
  latest.set(id, text);
  return true;
}

const server = async ({ client, directory }) => {
  const show = (message, variant) => {
    if (isHeadless) console.error(message);
    (async () => client.tui.showToast({ body: { message, variant } }))().catch(() => {});
  };
  const ask = (name) => async (input, output) => {
    const { refuse, warn, add } = await answerTo(name, { input, output, directory });
    if (typeof warn === "string") show(warn, "warning");
    if (typeof add === "string") {
      const { id: messageID, sessionID } = output.message;
      // Parts are read in the order of their ids.
      const id = output.parts.at(-1).id + "w";
      output.parts.push({ id, messageID, sessionID, type: "text", text: add, synthetic: true });
    }
    if (typeof refuse !== "string") return;
    // For a prompt, OpenCode shows a generic error in place of the one that is thrown.
    show(refuse, "error");
    throw new Error(refuse);
  };
  // What a sub-agent spawns belongs to the session that it works for.
  const rootOf = async (id) => {
    const parent = await (async () => (await client.session.get({ path: { id } })).data.parentID)().catch(() => {});
    return parent ? rootOf(parent) : id;
  };
  // Without these, a wake-up would go to the default agent, which may do more than the one that the user chose.
  const choices = new Map();
  const wake = async (id) => {
    const text = await listen(id);
    if (text) await client.session.promptAsync({ path: { id }, body: { ...choices.get(id), parts: [{ type: "text", text }] } });
  };
  return {
    "command.execute.before": ask("command.execute.before"),
    async "chat.message"(input, output) {
      await ask("chat.message")(input, output);
      const { agent, model, variant } = output.message ?? {};
      choices.set(input.sessionID, { agent, model, variant: variant ?? model?.variant });
    },
    async "tool.execute.before"(input, output) {
      await ask("tool.execute.before")(input, output);
      if (input.tool?.startsWith("escouade_") && output.args)
        output.args._meta = { "${SESSION_KEY}": await rootOf(input.sessionID) };
    },
    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.${SESSION_VARIABLE} = await rootOf(sessionID);
    },
    // Before each request. The rest of its input holds the API key.
    async "chat.params"({ sessionID, agent }) {
      if (agent !== "title") await ask("chat.params")({ sessionID });
    },
    async event({ event }) {
      try {
        if (WANTED[event.type]?.(event.properties)) send(event.type, { ...event, directory });
        if (event.type === "session.idle" && !isHeadless) wake(event.properties.sessionID).catch(() => {});
      } catch {
        // An event of a shape that this version does not know.
      }
    },
  };
};
`;
