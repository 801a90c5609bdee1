import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { layOut } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { put, putAll } from "../../../../../test/support/scratch.ts";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { BIN, HOUR, Home, MINUTE } from "../../../../engine/test/support/home.ts";
import { shippedWork } from "../../../../engine/test/support/shipped-work.ts";
import { connect } from "../../support/mcp-client.ts";

const lately = (home, options) => home.session({ at: Date.now() - 2 * MINUTE, ...options });
const titled = (session, aiTitle) => session.raw({ type: "ai-title", aiTitle, sessionId: session.id });
const stepsOf = ({ workflows: [{ steps }] }) =>
  Object.fromEntries(steps.map(({ name, agentsHere }) => [name, agentsHere.map(({ id }) => id)]));

test("there are five tools, all marked read-only, with schemas that a later field does not break", async () => {
  const home = new Home();
  const { tools } = await connect(home);
  expect(tools.map(({ name }) => name)).toEqual([
    "get_workflow",
    "list_agents",
    "get_agent_summary",
    "get_postmortem",
    "read_more",
  ]);
  for (const { annotations, inputSchema, outputSchema } of tools) {
    expect(annotations).toMatchObject({ readOnlyHint: true, destructiveHint: false });
    expect([inputSchema.type, outputSchema.type]).toEqual(["object", "object"]);
    expect(JSON.stringify(outputSchema)).not.toContain('"additionalProperties":false');
  }
  expect(existsSync(home.data)).toBe(false);
});

test("get_workflow gives the steps, the returns, the state files and who is where", async () => {
  const home = new Home({ ...SHOP, ".planning/PLAN.md": "- [x] one\n- [ ] two\n" });
  const builder = titled(lately(home), "Gift wrap").play("/scope gift wrap", "/build", "/check").type("/build").save();
  const entered = builder.at;
  const strayed = lately(home, { branch: "other" }).play("/scope export orders", "what time is it").save();
  const { ask } = await connect(home);

  const answer = await ask("get_workflow");
  const [{ steps, transitions, stateFiles }] = answer.workflows;
  expect(answer.project).toBe("shop");
  expect(stepsOf(answer)).toEqual({ scope: [], design: [], build: [builder.id], check: [] });
  expect(steps[2].agentsHere).toEqual([
    { id: builder.id, name: "Gift wrap", state: "working", since: entered, pass: 2 },
  ]);
  expect(transitions).toContainEqual(expect.objectContaining({ from: "check", to: "build", back: true, max: 2 }));
  expect(stateFiles.find(({ path }) => path === ".planning/PLAN.md").says.checked).toEqual({ done: 1, total: 2 });
  expect(answer.agentsElsewhere).toMatchObject([{ id: strayed.id, workflow: "scope", outside: true }]);
  expect(answer.alone.map(({ command }) => command)).toEqual(["/commit"]);
});

test("an agent whose run another session has taken on is in no step", async () => {
  const home = new Home();
  home
    .session({ at: Date.now() - HOUR })
    .play("/scope gift wrap")
    .save();
  const next = lately(home).play("/design").save();
  const answer = await (await connect(home)).ask("get_workflow");
  expect(stepsOf(answer)).toEqual({ scope: [], design: [next.id], build: [], check: [] });
});

test("each answer catches up with the transcripts and the commands first", async () => {
  const home = new Home();
  const { ask } = await connect(home);
  expect((await ask("list_agents")).agents).toEqual([]);
  const session = lately(home).type("/scope").save();
  expect((await ask("list_agents")).agents).toMatchObject([{ status: "running", workflow: { step: "scope" } }]);
  session.reply().play("/design").save();
  expect((await ask("list_agents")).agents).toMatchObject([{ status: "idle", workflow: { step: "design" } }]);

  put(join(home.project, ".claude/commands/ship.md"), "Ship it. If it fails, go back to `/build`.\n");
  put(join(home.project, ".claude/skills/check/SKILL.md"), "Check it.\n\nNext step: `/ship`.\n");
  expect(Object.keys(stepsOf(await ask("get_workflow")))).toContain("ship");
});

test("list_agents gives every project's, oldest first, and filters by project and by status", async () => {
  const home = new Home();
  const blog = putAll(join(home.path, "blog"), {});
  const asking = lately(home).type("/scope").reply("Which one?").save();
  const failed = lately(home, { cwd: blog, at: Date.now() - 3 * MINUTE })
    .type("hello")
    .fail()
    .save();
  const { ask, refusal } = await connect(home);
  const ids = async (input) => (await ask("list_agents", input)).agents.map(({ id }) => id);

  const { agents } = await ask("list_agents");
  expect(agents).toMatchObject([
    { id: failed.id, project: "blog", status: "error", state: "failed", engine: "claude", workflow: null },
    { id: asking.id, project: "shop", status: "waiting", waiting: true, waitingFor: "question", cost: 0.00183 },
  ]);
  for (const project of ["blog", blog, agents[0].projectId]) expect(await ids({ project })).toEqual([failed.id]);
  for (const status of ["error", "failed"]) expect(await ids({ status })).toEqual([failed.id]);
  expect(await refusal("list_agents", { project: "nowhere" })).toMatch(/no such project/);
  expect(await refusal("list_agents", { status: "asleep" })).toMatch(/status/);
});

test("get_agent_summary gives the latest stays that fit, oldest first", async () => {
  const home = new Home();
  const session = titled(home.session(), "Long haul").type("/scope").write("a.js").reply().play("/design");
  for (let round = 0; round < 60; round++) session.play("/build", "/check");
  session.save();
  // It is found by its id however many newer agents there are.
  for (let other = 1; other <= 25; other++)
    home
      .session({ id: `other-${other}`, at: START + other * HOUR })
      .play("hello")
      .save();
  const { ask, refusal } = await connect(home);

  const { name, touchedFiles, workflow, cost, cut } = await ask("get_agent_summary", { agent: session.id });
  expect([name, touchedFiles, workflow.cost]).toEqual(["Long haul", ["a.js"], cost]);
  const latest = Array.from({ length: 100 }, (_, index) => index + 23);
  expect(workflow.history.map(({ n }) => n)).toEqual(latest.slice(-Math.max(50, workflow.history.length)));
  expect(cut).toContain("cut short: workflow.");
  expect(workflow.history.slice(-3)).toMatchObject([
    { step: "check", pass: 59, outcome: "back", backTo: "build", reason: expect.stringContaining("FAIL") },
    { step: "build", pass: 60, outcome: "done", backTo: null, cost: 0.00183, ms: 1000 },
    { step: "check", pass: 60, door: "check" },
  ]);
  expect(await refusal("get_agent_summary", { agent: "nobody" })).toMatch(/no such agent/);
  expect(await refusal("get_agent_summary", { agent: "other-" })).toMatch(/Several agents match/);
  expect(await refusal("get_agent_summary", {})).toMatch(/agent/);
});

test("get_postmortem has the figures of `replay`, for a project, a run or a window", async () => {
  const home = new Home();
  const session = home.session().play("/scope", "/design");
  for (let round = 0; round < 4; round++) session.play("/build", "/check");
  session.save();
  const { ask, refusal } = await connect(home);
  const answer = await ask("get_postmortem");
  const whole = home.json(["replay"]);

  expect(whole.totals).toMatchObject(answer.totals);
  expect(answer.totals).toMatchObject({ returns: 3, costUsd: 0.0183 });
  expect(whole).toMatchObject({ findings: answer.findings, time: answer.time });
  expect(answer.findings).toHaveLength(1);
  expect((await ask("get_postmortem", { target: whole.runs[0].id })).returns).toEqual(whole.returns);
  expect((await ask("get_postmortem", { since: "1h" })).totals.requests).toBe(0);
  expect((await ask("get_postmortem", { by: "day" })).groups).toMatchObject([{ key: "2026-03-02", requests: 10 }]);
  expect(await refusal("get_postmortem", { since: "soon" })).toMatch(/is not a time/);
  // A target is never a file.
  expect(await refusal("get_postmortem", { target: session.path })).toMatch(/No single piece of work, run or session/);
});

test("get_postmortem gives the pieces of work with their rounds, and takes one as its target", async () => {
  const { ask } = await connect(shippedWork().home);
  const { work, causes } = await ask("get_postmortem");
  expect(work).toMatchObject([
    { name: "gift cards", delivered: "merged", pullRequests: [204], firstTryUsd: 12, reworkUsd: 12 },
    { name: "fix/totals", delivered: null, rounds: [] },
  ]);
  expect(work[0].rounds[0]).toEqual({ cause: "review", signal: "review-read", costUsd: 6, turns: [3] });
  expect(causes.map(({ cause }) => cause)).toEqual(["review", "check", "correction"]);
  expect(await ask("get_postmortem", { target: work[0].id })).toMatchObject({
    work: [work[0]],
    totals: { costUsd: 24 },
  });
});

test("answers are bounded, and say what they leave out", async () => {
  const commands = Array.from({ length: 400 }, (_, n) => [
    `.claude/commands/lone-${n}.md`,
    `${"Tidy up. ".repeat(20)}\n`,
  ]);
  const home = new Home({ ...SHOP, ...Object.fromEntries(commands) });
  for (let n = 0; n < 130; n++)
    home
      .session({ at: Date.now() - 10 * HOUR + n * MINUTE })
      .play("/scope", "/design", "/build", "/check")
      .save();
  const { ask, refusal } = await connect(home);
  const agents = await ask("list_agents");
  const postmortem = await ask("get_postmortem");
  const workflow = await ask("get_workflow");

  expect(agents.agents.length + agents.omitted).toBe(130);
  expect(postmortem.sessions.length + postmortem.omitted.sessions).toBe(130);
  expect(postmortem.work.length + postmortem.omitted.work).toBe(130);
  expect(postmortem.totals.requests).toBe(520);
  expect([workflow.workflows.length, workflow.alone.length + workflow.omitted.alone]).toEqual([1, 401]);
  expect(workflow.cut).toContain('read_more, as in {"answer":3,"field":"alone"}');
  expect((await ask("read_more", { answer: 3, field: "alone" })).text).toMatch(/^\[\{"name":/);
  expect(await refusal("list_agents", { status: "語".repeat(50_000) })).toContain("status");
});

test("no answer holds a prompt, a reply, a tool's output or a file, and none writes in the project", async () => {
  const home = new Home({
    ...SHOP,
    ".planning/PLAN.md": "- [ ] CANARY in the plan\n",
    ".escouade/workflows/.keep": "",
  });
  const session = lately(home).type("/scope CANARY in the arguments").write("a.js", "CANARY in a file");
  session.reply("CANARY in a reply").type("/design CANARY again").ask("Bash", { command: "echo CANARY" });
  session.error("CANARY in an error").ask("Bash", { command: "CANARY --now" }).save();
  lately(home, { branch: "other" }).play("/scope CANARY of another kind").save();
  const { call } = await connect(home);

  const answers = await Promise.all([
    call("get_workflow"),
    call("list_agents"),
    call("get_agent_summary", { agent: session.id }),
    call("get_postmortem"),
    call("get_postmortem", { target: session.id }),
    call("get_postmortem", { target: "canary" }),
  ]);
  expect(answers.map(({ isError = false }) => isError)).toEqual([false, false, false, false, false, true]);
  expect(JSON.stringify(answers)).not.toMatch(/canary/i);
  expect(readdirSync(join(home.project, ".escouade/workflows"))).toEqual([".keep"]);
});

test("a title that may be the first prompt is shown to a person, and to no agent", async () => {
  const home = new Home({});
  await layOut(join(BIN, "../../packages/adapters-copilot/test/fixtures/shop"), home.path);
  const [{ id, name }] = home.json(["agents"]).agents;
  expect(name).toMatch(/^\/scope add/);
  expect((await (await connect(home)).ask("list_agents")).agents).toMatchObject([{ id, name: id }]);
});

test("a mistake in the settings is an error until it is mended, and the server goes on", async () => {
  const home = new Home();
  home.configure("private: 3\n");
  const { ask, refusal } = await connect(home);
  expect(await refusal("list_agents")).toMatch(/config\.yml, line 1/);
  home.configure("private: []\n");
  expect(await ask("list_agents")).toEqual({ agents: [], omitted: 0 });
});

test("the server ends when its client does, and writes nothing of its own", () => {
  expect(new Home().escouade(["mcp", "--json"], { input: "" })).toMatchObject({ status: 0, stdout: "" });
});
