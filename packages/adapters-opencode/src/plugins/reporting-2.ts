// The reporting plugin's half for OpenCode 2. It runs in OpenCode's server, once for each folder that is open there.
import { ROOTS_VARIABLE, SESSION_KEY } from "./names.ts";

export const REPORTING_2 = `// The client is told only "500" of an error that a prompt's hook throws, unless the error brings its own response.
async function promptRefusal(message) {
  const error = new Error(message);
  try {
    const [{ Effect }, http] = await Promise.all([import("effect"), import("effect/http")]);
    const response = http.HttpServerResponse.jsonUnsafe({ _tag: "InvalidRequestError", message }, { status: 400 });
    error[http.HttpServerRespondable.symbol] = () => Effect.succeed(response);
  } catch {
    // The prompt is still refused.
  }
  return error;
}

async function setup(ctx) {
  const { directory } = ctx.location;
  const closing = new AbortController();
  // The sessions that have worked in this folder. An event tells only what is new, so each keeps what its earlier ones said.
  const sessions = new Map();

  const rootOf = async (sessionID) => {
    const { parentID } = await ctx.session.get({ sessionID }).catch(() => ({}));
    return parentID ? rootOf(parentID) : sessionID;
  };
  async function enter(id) {
    const root = sessions.get(id)?.root ?? (await rootOf(id));
    if (!sessions.has(id)) sessions.set(id, { root, calls: new Map() });
    return sessions.get(id);
  }
  const payloadOf = (data, root) => ({ version: ctx.app.version, root, directory, data });

  async function ask(name, data, refusal = (message) => new Error(message)) {
    const { refuse, add } = await answerTo(name, payloadOf(data, (await enter(data.sessionID)).root));
    if (typeof refuse === "string") throw await refusal(refuse);
    if (typeof add === "string") await tell(data.sessionID, add, false);
  }
  const tell = (sessionID, text, resume) =>
    ctx.session.synthetic({ sessionID, text, description: "Escouade: agents have finished", resume }).catch(() => {});
  async function wake(sessionID) {
    const text = await listen(sessionID, closing.signal);
    const note = text && (await tell(sessionID, text, true));
    if (note) send("woken", payloadOf({ sessionID, messageID: note.id }, sessionID));
  }

  await ctx.session.hook("prompt", async ({ sessionID, messageID, prompt: { text, skills, files = [] } }) => {
    const { agent } = await ctx.session.get({ sessionID }).catch(() => ({}));
    const hasImage = files.some(({ uri }) => /^data:image\\/|\\.(?:png|jpe?g|gif|webp)$/i.test(uri));
    await ask("prompt", { sessionID, messageID, text, skills, agent, hasImage }, promptRefusal);
  });
  // The rest of its input holds the API key.
  await ctx.session.hook("model.request", async ({ sessionID, kind }) => {
    if (kind !== "title") await ask("model.request", { sessionID });
  });
  await ctx.tool.hook("execute.before", async (call) => {
    await ask("execute.before", call);
    if (call.tool.startsWith("escouade_"))
      call.input = { ...call.input, _meta: { "${SESSION_KEY}": (await enter(call.sessionID)).root } };
  });
  await ctx.shell.hook("create.before", ({ env }) => {
    const subagents = [...sessions].filter(([id, { root }]) => id !== root);
    env.${ROOTS_VARIABLE} = JSON.stringify(Object.fromEntries(subagents.map(([id, { root }]) => [id, root])));
  });
  await ctx.session.hook("experimental.idle", async ({ sessionID }) => {
    if (sessions.get(sessionID)?.root === sessionID) await ask("idle", { sessionID });
  });

  // Gives what to report of an event. Each report costs a process, so most events only add to a later one.
  function reportOf({ type, data, created }, session) {
    const { step, calls } = session;
    const call = calls.get(data.id);
    switch (type) {
      case "session.step.started":
        return void Object.assign(session, { step: { model: data.model, started: data.started ?? created }, reply: "" });
      case "session.text.ended":
        return void (session.reply = data.text);
      case "session.tool.input.started":
        return void calls.set(data.id, { name: data.name });
      case "session.tool.called":
        return call && Object.assign(call, { input: data.input, started: created }).name === "question" ? { ...step, call } : undefined;
      case "session.tool.progress":
        return call && data.metadata?.sessionID ? { ...step, call } : undefined;
      case "session.tool.success":
      case "session.tool.failed":
        calls.delete(data.id);
        return call && { ...step, call };
      case "session.step.ended":
      case "session.step.failed":
        return step;
      case "session.execution.succeeded":
      case "session.execution.failed":
      case "session.execution.interrupted":
        return { reply: session.reply };
      case "session.renamed":
      case "session.deleted":
      case "session.retry.scheduled":
      case "permission.replied":
        return {};
      case "permission.asked":
        return { tool: calls.get(data.source?.id)?.name };
    }
  }
  function hear(event) {
    const { type, id, created, data, location } = event;
    const isIdleHere = location?.directory === directory && (type === "session.renamed" || type === "session.deleted");
    const session = sessions.get(data.sessionID) ?? (isIdleHere ? { root: data.sessionID, calls: new Map() } : undefined);
    const report = session && reportOf(event, session);
    if (!report) return;
    send(type, { ...payloadOf({ ...data, ...report }, session.root), id, created });
    if (!type.startsWith("session.execution.")) return;
    // Events lag behind hooks, so a session that may already be in its next turn is kept.
    session.reply = "";
    if (session.root === data.sessionID) wake(data.sessionID);
    else sessions.delete(data.sessionID);
  }
  (async () => {
    for await (const event of ctx.event.subscribe({ signal: closing.signal })) {
      try {
        hear(event);
      } catch {
        // An event of a shape that this version does not know.
      }
    }
  })().catch(() => {});

  return async () => {
    closing.abort();
    await queue;
  };
}
`;
