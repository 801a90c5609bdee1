// The asking plugin's half for OpenCode 2. Many of its tools never ask, so the plugin asks for each call that may act.
import { ASKING_AGENT, LIMIT_NOTICE, LONGEST_RETRY_MS } from "./names.ts";

export const ASKING_2 = `const HARMLESS = ["read", "glob", "grep", "skill", "todowrite", "webfetch", "websearch", "subagent"];
const ASK = "escouade";
const SERVERS_MS = 10_000;

// A session's rules come after all others. Code Mode would ask in the name of a script, which hides the tool that it
// calls. With Code Mode denied, the model is offered MCP tools one by one.
const RULES = [
  { action: ASK, resource: "*", effect: "ask" },
  ...["execute", "question", "opencode_*"].map((action) => ({ action, resource: "*", effect: "deny" })),
];

async function setup(ctx) {
  // A prompt does not wait for the MCP servers, and its first request would lack Escouade's tools.
  async function serversReady() {
    const deadline = Date.now() + SERVERS_MS;
    while (Date.now() < deadline && !(await ctx.tool.list()).some(({ id }) => id.startsWith("escouade_")))
      await new Promise((resolve) => setTimeout(resolve, 50));
  }
  let ready;

  await ctx.session.hook("prompt", async ({ sessionID }) => {
    const { agent, permissions = [] } = await ctx.session.get({ sessionID });
    if (!permissions.some(({ action }) => action === ASK))
      await ctx.session.update({ sessionID, permissions: [...permissions, ...RULES] });
    // The plugin's agent only proves that it has loaded. The user's usual one does the work, with all that it denies.
    if (agent === "${ASKING_AGENT}") {
      const usual = (await ctx.agent.list()).data.find((one) => one.id !== agent && one.mode !== "subagent" && !one.hidden);
      await ctx.session.switchAgent({ sessionID, agent: usual.id });
    }
    await (ready ??= serversReady());
  });

  await ctx.tool.hook("execute.before", async ({ tool, sessionID, agent, messageID, id }) => {
    if (HARMLESS.includes(tool)) return;
    await ctx.permission.assert({ action: ASK, resources: ["*"], sessionID, agent, source: { type: "tool", messageID, id } });
  });

  // What the user denies never gets here.
  await ctx.permission.hook("evaluate", (evaluation) => {
    evaluation.effect = evaluation.action === ASK ? "ask" : "allow";
  });

  // It would wait out a usage limit, which would pass for silence.
  await ctx.session.hook("retry", (retry) => {
    const wait = retry.error.retryAfterMs ?? retry.decision.delay ?? 0;
    if (wait < ${LONGEST_RETRY_MS}) return;
    retry.decision = { retry: false };
    retry.error.message += " ${LIMIT_NOTICE} " + new Date(Date.now() + wait).toISOString();
  });

  await ctx.agent.transform((agents) => agents.update("${ASKING_AGENT}", (agent) => void (agent.mode = "primary")));
}
`;
