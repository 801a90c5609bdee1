import { expect, test } from "vitest";
import { putAll } from "../../../../../test/support/scratch.ts";
import { AgentHome, script, soon } from "../../support/agent-home.ts";
import { connect } from "../../support/mcp-client.ts";

const parent = (crew, { cwd = crew.project, env } = {}) => connect(crew, cwd, ["--tools", "agents"], env);
const harness = "scripted";

test("the tools that act are served only when asked for, and are not marked read-only", async () => {
  const crew = new AgentHome();
  const { tools } = await parent(crew);
  expect(tools.slice(4).map(({ name, annotations }) => `${name}${annotations.readOnlyHint ? "" : "!"}`)).toEqual([
    "spawn_agent!",
    "handoff_current_work!",
    "check_agent",
    "read_agent_result",
    "cancel_agent!",
    "spawn_team!",
    "list_team",
    "read_team_results",
    "cancel_team!",
    "wait",
    "read_more",
  ]);
  expect(crew.escouade(["mcp", "--tools", "agents,nope"], { input: "" })).toMatchObject({ status: 2 });
});

test("a parent spawns, checks, waits and reads, and another parent can do none of that", async () => {
  const crew = new AgentHome();
  const { ask, refusal } = await parent(crew);
  const other = await parent(crew);
  const task = script({ say: "Looking." }, { hold: "go" }, { say: " Found it." });
  const { id, wake } = await ask("spawn_agent", { task, harness, role: "scout" });
  expect(wake).toMatchObject({ way: "wait", note: expect.stringContaining("wait") });
  await soon(() => ask("check_agent", { id })).toMatchObject({
    status: "working",
    log: expect.stringContaining("Looking."),
  });
  expect(await refusal("read_agent_result", { id })).toMatch(/still working/);
  expect(await ask("wait", { id, timeout_seconds: 0.05 })).toMatchObject({ timedOut: true, wakeUp: null });
  expect((await ask("list_agents", { status: "running" })).agents).toMatchObject([{ id, name: "scout", yours: true }]);
  expect(await ask("get_agent_summary", { agent: id })).toMatchObject({ id, state: "working" });

  const nobody = await other.refusal("check_agent", { id: "agent_20260101T000000_abcdef_1" });
  for (const name of ["check_agent", "read_agent_result", "cancel_agent", "wait"])
    expect(await other.refusal(name, { id })).toBe(nobody);
  expect(JSON.stringify(await other.ask("list_agents"))).not.toMatch(new RegExp(`${id}|Looking`));

  // A wait does not hold up the other tools.
  const waiting = ask("wait", { id });
  await ask("list_agents");
  crew.release();
  expect(await waiting).toMatchObject({ status: "done", timedOut: false, wakeUp: { id: `wake_${id}` } });
  expect(await ask("read_agent_result", { id })).toMatchObject({ result: "Looking. Found it.", isCut: false });
  expect(await ask("cancel_agent", { id })).toMatchObject({ status: "done" });
  expect(await refusal("spawn_agent", { task: "Short", harness })).toMatch(/task/);
});

test("a handoff carries all three texts, and a long result is cut with the way to the rest", async () => {
  const crew = new AgentHome({ harness });
  const { ask } = await parent(crew);
  const work = { work_done: "Found three sources.", work_remaining: "Write the table.", context: "For a newcomer." };
  const { id, role } = await ask("handoff_current_work", work);
  await ask("wait", { id });
  expect(role).toBe("handoff");
  for (const text of Object.values(work)) expect(crew.heard("prompt")[0][0]).toContain(text);

  const long = await ask("spawn_agent", { task: script({ say: "x".repeat(70_000) }) });
  await ask("wait", { id: long.id });
  const { result, isCut, cut } = await ask("read_agent_result", { id: long.id });
  expect([result.length > 17_000, isCut, (await crew.outcome(long.id)).result.length]).toEqual([true, true, 70_000]);
  const more = await ask("read_more", { ...JSON.parse(/\{.*\}/.exec(cut)[0]), from: 59_000 });
  expect(more).toEqual({ text: "x".repeat(1000), next: null, length: 60_000 });
});

test("a team is spawned from members or a pattern, read before it ends, and canceled with no wake-up", async () => {
  const crew = new AgentHome({ harness });
  const { ask, refusal } = await parent(crew);
  const other = await parent(crew);
  const members = [
    { role: "quick", task: script({ say: "Here." }) },
    { role: "slow", task: script({ hold: "never" }) },
  ];
  const { team_id } = await ask("spawn_team", { members });
  const statuses = async () => (await ask("list_team", { team_id })).members.map(({ status }) => status);
  await soon(statuses).toEqual(["done", "working"]);
  expect((await ask("read_team_results", { team_id })).members).toMatchObject([
    { role: "quick", result: "Here." },
    { result: null },
  ]);
  for (const name of ["list_team", "read_team_results", "cancel_team"])
    expect(await other.refusal(name, { team_id })).toMatch(/No agent or team of yours/);
  expect(await refusal("cancel_agent", { id: team_id })).toMatch(/not a team's/);
  expect(await ask("cancel_team", { team_id })).toMatchObject({ canceled: 1, status: "canceled" });
  expect(await ask("wait", { id: team_id })).toMatchObject({ wakeUp: null });

  expect(await refusal("spawn_team", { pattern: "nope" })).toContain("research-trio");
  const trio = await ask("spawn_team", { pattern: "research-trio", inputs: { question: "Which queue?" } });
  expect(await ask("wait", { id: trio.id })).toMatchObject({ status: "done" });
  expect([...new Set(crew.heard("name").slice(-9))].slice(-3)).toEqual(["scout", "summarizer", "verifier"]);
});

test("a parent's server starts the supervisor again unasked, and still ends with its client", async () => {
  const crew = new AgentHome({ harness: "loading" });
  const { ask, close } = await parent(crew);
  await ask("spawn_agent", { task: script({ hold: "never" }) });
  await soon(() => crew.heard("prompt")).toHaveLength(1);
  await crew.crash();
  await soon(() => crew.heard("loaded")).toHaveLength(1);
  expect(await close()).toBe(0);
});

test("a spawned agent's server refuses to spawn, and a private project's agents are seen by no outsider", async () => {
  const crew = new AgentHome();
  const spawned = await parent(crew, { env: { ESCOUADE_AGENT_ID: "agent_20260101T000000_abcdef_1" } });
  expect(await spawned.refusal("spawn_agent", { task: "Do more of it.", harness })).toMatch(/cannot spawn/);

  const blog = putAll(`${crew.path}/blog`, {});
  await crew.spawn("Work.", { harness: "mute" });
  const outsider = await parent(crew, { cwd: blog });
  expect((await outsider.ask("list_agents")).agents).toHaveLength(1);
  crew.json(["project", "private"]);
  expect((await outsider.ask("list_agents")).agents).toEqual([]);
  expect(crew.json(["agent", "list", "--all"], { cwd: blog }).agents).toEqual([]);
});

test("a parent is known by a client that makes no handshake", async () => {
  const crew = new AgentHome();
  const client = { as: "copilot-cli", versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const { ask } = await connect(crew, crew.project, ["--tools", "agents"], { COPILOT_AGENT_SESSION_ID: "s" }, client);
  const { id, wake } = await ask("spawn_agent", { task: script({ say: "Done." }), harness });
  expect(wake.note).toContain("has not added hooks to Copilot");
  await ask("wait", { id });
});
