// An ACP agent whose task is its script: a JSON list of steps. It writes what it hears to $HOME/heard.jsonl.
// In a squad the engine writes the prompts, so its scripts come from $HOME/cues.json.
import { spawn, spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const has = (flag) => process.argv.includes(`--${flag}`);
const home = (...parts) => join(process.env.HOME, ...parts);
const { ESCOUADE_AGENT_ID: agent, ESCOUADE_AGENT_NAME: name } = process.env;
const hear = (entry) => appendFileSync(home("heard.jsonl"), `${JSON.stringify({ agent, name, ...entry })}\n`);
const write = (text) => new Promise((resolve) => process.stdout.write(text, resolve));
const send = (message) => write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

const answers = new Map();
let sessionId = "";
let serial = 0;
let isCancelled = false;
let isDeaf = false;
let model = "small";
let server = undefined;

function ask(method, params) {
  const id = serial++;
  void send({ id, method, params: { sessionId, ...params } });
  return new Promise((resolve) => answers.set(id, resolve));
}

const update = (sessionUpdate, rest) =>
  send({ method: "session/update", params: { sessionId, update: { sessionUpdate, ...rest } } });
const say = (text) => update("agent_message_chunk", { content: { type: "text", text } });

async function call(toolCall, act) {
  const toolCallId = randomUUID();
  await update("tool_call", { toolCallId, status: "pending", ...toolCall });
  const options = (toolCall.offers ?? ["allow_always", "allow_once", "reject_always", "reject_once"]).map((kind) => ({
    kind,
    optionId: kind,
    name: kind,
  }));
  const { outcome } = toolCall.unasked
    ? { outcome: { optionId: "allow_once" } }
    : (await ask("session/request_permission", { toolCall: { toolCallId }, options })).result;
  hear({ answer: outcome.optionId ?? outcome.outcome });
  if (outcome.optionId === "allow_once") act();
  await update("tool_call_update", { toolCallId, status: outcome.optionId === "allow_once" ? "completed" : "failed" });
}

async function until(holds) {
  while (!holds() && !(isCancelled && !isDeaf)) await sleep(10);
}

/** Calls a tool of the MCP server that its session was given. */
async function useTool([tool, input = {}]) {
  const env = Object.fromEntries(server.env.map((variable) => [variable.name, variable.value]));
  const child = spawn(server.command, server.args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const request = async (id, method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    return JSON.parse((await lines.next()).value).result;
  };
  await request(1, "initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name, version: "1" },
  });
  const { structuredContent, content } = await request(2, "tools/call", { name: tool, arguments: input });
  child.stdin.end();
  hear({ tool: structuredContent ?? content[0].text });
}

const STEPS = {
  say,
  message: ([messageId, text]) => update("agent_message_chunk", { messageId, content: { type: "text", text } }),
  tool: useTool,
  sleep: (ms) => sleep(ms),
  /** Waits for a file in the home folder. */
  hold: (file) => until(() => existsSync(home(file))),
  chatter: async () => {
    while (!isCancelled)
      await Promise.all([update("agent_thought_chunk", { content: { type: "text", text: "." } }), sleep(20)]);
  },
  write: ([path, text], { unasked, offers }) =>
    call({ title: "Write", kind: "edit", locations: [{ path }], unasked, offers }, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }),
  fs: async ([path, content]) => hear({ fs: await ask("fs/write_text_file", { path, content }) }),
  async read(path) {
    const { result, error } = await ask("fs/read_text_file", { path });
    await say(result?.content ?? `Error ${error.code}`);
  },
  /** It only asks. `shell` also runs what it is allowed. */
  propose: (command, { unasked }) =>
    call({ title: command, kind: "execute", rawInput: { command }, unasked }, () => {}),
  shell: (command) =>
    call({ title: command, kind: "execute", rawInput: { command } }, () => spawnSync("sh", ["-c", command])),
  run([program, ...args]) {
    const { status, stdout, stderr } = spawnSync(program, args, { encoding: "utf8" });
    hear({ ran: { status, stdout, stderr } });
  },
  cost: (amount) => update("usage_update", { used: 1, size: 100, cost: { amount, currency: "USD" } }),
  append: ([path, text]) => appendFileSync(path, text),
  junk: (text) => write(text),
  async flood(text) {
    for (;;) await (text === "junk" ? write("junk ".repeat(2 ** 18)) : say("flood ".repeat(2 ** 17)));
  },
  exit(code) {
    process.stderr.write("Error: out of luck\n", () => process.exit(code));
    return new Promise(() => {});
  },
  /** From here on it ignores a cancel, the end of its input and the signal to terminate. */
  deaf() {
    isDeaf = true;
    process.on("SIGTERM", () => {});
    setInterval(() => {}, 1000);
  },
  child(kind) {
    const script = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 120000)";
    const child = spawn(process.execPath, ["-e", script], { detached: kind === "detached", stdio: "inherit" });
    hear({ pid: child.pid });
  },
};

/** The steps of the first cue that fits its name, its model and the prompt. */
function cuedBy(text) {
  const cues = existsSync(home("cues.json")) ? JSON.parse(readFileSync(home("cues.json"), "utf8")) : [];
  const fits = (cue) => (cue.name ?? name) === name && (cue.model ?? model) === model && text.includes(cue.on);
  return cues.find(fits)?.steps;
}

/** A session remembers its next step, so that a later prompt goes on from there. */
async function prompt({ prompt: blocks }) {
  const [{ text: task }] = blocks;
  const file = home(`session-${sessionId}.json`);
  hear({
    prompt: blocks.map(({ text }) => (text.length > 10_000 ? createHash("sha256").update(text).digest("hex") : text)),
  });
  const own = join(process.env.ESCOUADE_HOME, "agents", agent);
  const fresh = () => (task.startsWith("[") ? JSON.parse(task.replaceAll("$OWN", own)) : [{ say: "Done." }]);
  const steps = cuedBy(task) ?? (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : fresh());
  isCancelled = false;
  for (let step = steps[0]; step && !(isCancelled && !isDeaf); step = steps[0]) {
    writeFileSync(file, JSON.stringify("error" in step || "stop" in step ? steps.slice(1) : steps));
    if (step.error) throw new Error(step.error);
    if ("stop" in step) return step.stop && { stopReason: step.stop };
    const [[kind, argument]] = Object.entries(step);
    await STEPS[kind](argument, step);
    steps.shift();
  }
  const usage = { inputTokens: 10, outputTokens: 5, totalTokens: 15 };
  return { stopReason: isCancelled ? "cancelled" : "end_turn", usage };
}

const models = (currentValue) => [
  {
    id: "model",
    name: "Model",
    category: "model",
    type: "select",
    currentValue,
    options: ["small", "large"].map((value) => ({ value, name: value })),
  },
];

const METHODS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: has("loads") } }),
  "session/new"({ cwd, mcpServers }) {
    sessionId = has("named") ? name : randomUUID();
    [server] = mcpServers;
    hear({ cwd, mcpServers, greeting: process.env.GREETING });
    return { sessionId, configOptions: models("small") };
  },
  async "session/load"(params) {
    ({ sessionId } = params);
    hear({ loaded: sessionId });
    if (existsSync(home(`session-${sessionId}.json`)))
      await update("user_message_chunk", { content: { type: "text", text: "Earlier." } });
    return { configOptions: models("small") };
  },
  "session/set_config_option"({ value }) {
    model = value;
    hear({ model });
    return { configOptions: models(value) };
  },
  "session/set_mode": () => ({}),
  "session/prompt": prompt,
  "session/cancel"() {
    isCancelled = true;
    hear({ cancelled: true });
  },
};

hear({ pid: process.pid, supervisor: process.ppid });
process.stdout.on("error", () => {});
createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params, ...answer } = JSON.parse(line);
    if (has("mute")) return;
    if (method === undefined) return answers.get(id)?.(answer);
    try {
      const result = await METHODS[method](params);
      if (id !== undefined) await send({ id, result });
    } catch ({ message }) {
      await send({ id, error: { code: -32603, message } });
    }
  })
  .on("close", () => isDeaf || process.exit(0));
