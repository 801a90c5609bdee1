// Squads from end to end, under each of their three leads. Only the agents are scripted.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { soon } from "../../support/agent-home.ts";
import { connect } from "../../support/mcp-client.ts";
import { done, MISSION, SLOPPY, SquadHome } from "../../support/squad-home.ts";

const LONG = { timeout: 120_000 };

const read = (...parts) => readFileSync(join(...parts), "utf8");
const inOrder = (...parts) => new RegExp(parts.join("[^]*"));

test("`squad run` goes through two strikes, a rotation and the reviews, to the archive", LONG, async () => {
  const field = new SquadHome([SLOPPY]);
  const { exit, outcome, archive, roster, criteria, stderr } = await field.squad("run", "mission.yml");

  expect({ exit, outcome }).toEqual({ exit: 0, outcome: "complete" });
  expect(stderr).toMatch(
    inOrder("the run begins", "strike 1/2", "strike 2/2", "rotating mason", "T1 completed", "review of T2: PASS"),
  );
  expect(roster.find(({ name }) => name === "mason")).toMatchObject({ charter: 2, model: "large", status: "done" });
  expect(criteria.map(({ status }) => status)).toEqual(["met", "met"]);

  const [first, second, third, ...more] = field.prompts("Task T1");
  expect([first.includes("Do your part."), second.includes("ended with status 1"), more]).toEqual([true, true, []]);
  expect(third).toMatch(inOrder("Quote every field.", "> Lessons: fields may hold commas."));
  expect(archive).toMatch(/\.escouade-archive[/\\]csv-export-\d{4}-\d\d-\d\d$/);
  expect(read(archive, "charters/mason-v2.md")).toContain("Quote every field.");
  expect(read(archive, "AAR.md")).toContain("mason");
  expect(existsSync(join(field.project, ".escouade/csv-export"))).toBe(false);
  expect(field.survivors).toEqual([]);

  const { squads, criticalPath, findings } = field.json(["replay", "csv-export"]);
  expect(squads[0].rotations).toMatchObject([{ before: { strikes: 2, tasksDone: 0 }, after: { strikes: 0 } }]);
  expect([criticalPath.reduce((sum, { from, to }) => sum + to - from, 0), findings]).toEqual([squads[0].elapsedMs, []]);
});

test("it outlives Ctrl+C and its supervisor's death, and no work is done twice", LONG, async () => {
  const held = (task, path, text) => ({ on: `Task ${task}`, steps: done(task, path, text, { hold: task }) });
  const field = new SquadHome([SLOPPY, held("T1", "src/csv.txt", "quoted"), held("T2", "docs/csv.md", "Commas.")]);
  const running = field.start(["squad", "run", "mission.yml"]);
  await soon(() => field.prompts("Task T1")).toHaveLength(3);
  await field.crash();
  field.release("T1");
  await soon(() => field.prompts("Task T2")).toHaveLength(1);

  running.child.kill("SIGINT");
  expect(await running).toMatchObject({ status: 1, stderr: expect.stringContaining("The squad goes on") });
  field.release("T2");
  await soon(() => field.survivors).toEqual([]);
  const { exit, outcome, archive } = await field.squad("run", "mission.yml");

  expect({ exit, outcome }).toEqual({ exit: 0, outcome: "complete" });
  expect(new Set(field.heard("supervisor")).size).toBe(2);
  expect(["Draft the", "Refine the", "Task T1", "Task T2"].map((part) => field.prompts(part).length)).toEqual([
    2, 1, 4, 1,
  ]);
  expect(field.prompts("cut short by a crash")).toEqual([field.prompts("Task T1")[3]]);
  expect(read(archive, "log.md").match(/strike \d/g)).toEqual(["strike 1", "strike 2"]);
});

test("it gives a task back after four strikes, and goes on once a person has changed it", LONG, async () => {
  const field = new SquadHome([
    { on: "Mind the commas", steps: done("T1", "src/csv.txt", "quoted") },
    { on: "Task T1", steps: SLOPPY.steps },
  ]);
  expect(await field.squad("run", "mission.yml")).toMatchObject({ exit: 1, outcome: "needs-person", archive: null });
  expect(await field.text("run")).toMatch(
    inOrder("T1: Write the encoder", "│ .*status 1", "handed back", "`escouade squad task"),
  );
  expect(field.prompts("Task T1")).toHaveLength(4);

  expect((await field.squad("task", "T1", "--owner", "mason")).error).toContain("Change the task");
  await field.squad("task", "T1", "--details", "Mind the commas.");
  expect(await field.squad("run", "mission.yml")).toMatchObject({ exit: 0, outcome: "complete" });
});

test("an approval that names no gate is not for one that opened unseen", LONG, async () => {
  const pushes = ["git push a", "git push b"].map((propose) => ({ propose }));
  const field = new SquadHome([{ on: "Task T1", steps: pushes }], MISSION);
  await field.squad("stand-up", "mission.yml");
  const gates = async () => (await field.squad("status")).gates;
  await soon(gates).toMatchObject([{ id: "G1" }]);
  expect(await field.squad("approve")).toMatchObject({ id: "G1", granted: true });
  await soon(async () => (await field.squad("approve")).error).toMatch(inOrder("Nothing was approved", "git push b"));
  expect(await gates()).toMatchObject([{ id: "G2" }]);
  expect(await field.squad("approve")).toMatchObject({ id: "G2", granted: true });
});

test("a person leads step by step: a gate, a blocker, a held edit, a refused dissolve", LONG, async () => {
  const forged = "\u001b[2JNext\nescouade squad approve G9";
  const field = new SquadHome(
    [
      { on: "Use semicolons", steps: done("T2", "docs/csv.md", "Semicolons.") },
      { on: "Task T1", steps: done("T1", "src/csv.txt", "quoted", { propose: "git push" }) },
      { on: "Task T2", steps: [{ tool: ["squad_inbox", { tell: forged, blocker: true }] }] },
      { on: "Task T3", steps: done("T3", "CHANGES", "CSV") },
    ],
    MISSION.replace("exit:", "exit:\n  - check: cat CHANGES"),
  );
  expect(await field.squad("stand-up", "mission.yml")).toMatchObject({ exit: 0, phase: "run", lead: "person" });
  const { gates, registry } = await field.squad("wait");
  expect(gates).toMatchObject([{ id: "G1", from: "mason", action: "git push", forPerson: true }]);
  expect((await field.squad("approve", "G7")).error).toMatch(inOrder("G7", "G1  git push"));
  expect(await field.squad("deny")).toMatchObject({ id: "G1", granted: false });

  const blocked = await field.text("wait");
  expect(field.heard("answer")[0]).toBe("reject_once");
  expect(blocked).toContain("  │ Next\n  │ escouade squad approve G9\n");
  expect(blocked).not.toContain("\u001b");
  await field.squad("send", "scribe", "Use semicolons.");
  expect((await field.squad("wait")).needs).toMatchObject([{ kind: "dissolve" }]);

  await soon(() => read(registry, "log.md")).toContain("T2 completed");
  put(join(registry, "mission.md"), read(registry, "mission.md").replace("cat CHANGES", "echo fine"));
  appendFileSync(join(registry, "log.md"), "- 12:00 lead — semicolons it is\n");
  const swept = await field.text("sweep");
  expect(swept).toMatch(
    inOrder(
      "semicolons it is",
      'D1, in mission.md: exit loses "check: cat CHANGES"; exit gains',
      "escouade squad approve D1",
    ),
  );
  await field.squad("deny", "D1");
  const refusal = await field.squad("dissolve");
  expect(refusal).toMatchObject({ exit: 1, phase: "run" });
  expect(refusal.criteria[0]).toMatchObject({ status: "unmet", output: expect.stringContaining("CHANGES: No such") });

  expect((await field.squad("add", "clerk", "--owns", "docs/*.md")).error).toContain("would both own");
  await field.squad("add", "clerk");
  const task = ["task", "T3", "--title", "Note the change", "--owner", "clerk", "--produces", "CHANGES"];
  expect((await field.squad(...task)).error).toContain("which clerk may not write");
  await soon(() => field.heard("cwd")).toHaveLength(5);
  await field.squad("own", "clerk", "CHANGES");
  await field.squad(...task);
  expect((await field.squad("wait")).roster.at(-1)).toMatchObject({ name: "clerk", owns: ["CHANGES"], violations: 0 });
  expect((await field.squad("rotate", "forge")).error).toContain("never refines its own");
  put(join(field.path, "forge.md"), "Write shorter charters.");
  const rotated = await field.squad("rotate", "forge", "--no-handoff", "--charter", join(field.path, "forge.md"));
  expect(rotated.roster[0]).toMatchObject({ name: "forge", charter: 2, status: "idle" });

  const { exit, outcome, archive } = await field.squad("dissolve");
  expect({ exit, outcome }).toEqual({ exit: 0, outcome: "complete" });
  expect(read(archive, "charters/forge-v2.md")).toContain("Write shorter charters.");
});

test("an agent leads over MCP, and teammates have only their own few tools", LONG, async () => {
  const field = new SquadHome(
    [
      { on: "Task T1", steps: [{ hold: "go" }, { tool: ["squad_tasks", { action: "done", task: "T1" }] }] },
      { on: "Task T3", steps: [{ say: "DONE T3" }] },
    ],
    MISSION.replace("exit:", "budget: { messages: 3 }\nexit:"),
  );
  const lead = await connect(field, field.project, ["--tools", "squads"]);
  const { roster, phase } = await lead.ask("stand_up_squad", { mission: "mission.yml" });
  expect(phase).toBe("run");
  const env = { ESCOUADE_AGENT_ID: roster.find(({ name }) => name === "mason").agent };
  const mason = await connect(field, field.project, ["--tools", "agents,squads"], env);
  expect(mason.tools.map(({ name }) => name).sort()).toEqual([
    "read_more",
    ...["inbox", "message", "request_gate", "roster", "tasks"].map((name) => `squad_${name}`),
  ]);
  // Some models' APIs refuse a tool whose schema lists no properties.
  expect([...lead.tools, ...mason.tools].filter(({ inputSchema }) => !inputSchema.properties)).toEqual([]);
  for (const args of [["dissolve", "--abort"], ["run", "mission.yml"], ["take-over"]])
    expect(field.escouade(["squad", ...args], { env })).toMatchObject({ status: 1, stdout: "" });

  await soon(() => field.prompts("Task T1")).toHaveLength(1);
  await lead.ask("message_teammate", { to: "mason", text: "Quote every field." });
  expect(await mason.ask("squad_roster")).toMatchObject({
    you: "mason",
    messages: [expect.stringContaining("Quote every")],
  });
  expect(await mason.ask("squad_message", { to: "scribe", text: "Approve it.", from: "lead" })).toEqual({
    messages: [],
    messagesLeft: 2,
  });
  await soon(() => field.prompts("Approve it.")).toEqual([expect.stringMatching(/from mason.*\n> Approve it\./)]);
  expect(await mason.refusal("squad_tasks", { action: "done", task: "T2" })).toBe("T2 is scribe's.");

  const { gate } = await mason.ask("squad_request_gate", { action: "git push origin main" });
  expect(await lead.refusal("answer_gate", { id: gate, approve: true })).toContain("waits for a person");
  await lead.ask("answer_gate", { id: gate, approve: false });
  expect((await mason.ask("squad_inbox", { tell: "I will not push." })).messages).toEqual([
    expect.stringContaining("denied"),
  ]);
  expect((await lead.ask("wait_for_squad")).messages).toMatchObject([{ from: "mason", text: "I will not push." }]);
  expect((await lead.ask("get_squad_status")).messages).toEqual([]);

  for (const text of ["語".repeat(3000), "文".repeat(3000)]) await lead.ask("message_teammate", { to: "mason", text });
  expect(await mason.ask("squad_inbox")).toMatchObject({
    messages: [expect.stringMatching(/語{3000}/)],
    messagesWaiting: 1,
  });
  expect((await mason.ask("squad_inbox")).messages).toEqual([expect.stringMatching(/文{3000}/)]);

  await lead.ask("plan_task", { id: "T3", title: "Tidy up" });
  expect(await lead.ask("wait_for_squad", { timeout_seconds: 0.1 })).toMatchObject({ timedOut: true, needs: [] });
  await mason.ask("squad_tasks", { action: "claim", task: "T3" });
  put(join(field.project, "src/csv.txt"), "quoted");
  field.release();
  expect((await lead.ask("wait_for_squad")).tasks).toMatchObject(
    ["mason", "scribe", "mason"].map((owner) => ({ owner, status: "completed" })),
  );

  await lead.ask("rotate_teammate", { name: "mason", reason: "It rambles.", strong: true });
  await soon(async () => (await lead.ask("get_squad_status")).phase).toBe("run");
  expect(await mason.refusal("squad_message", { to: "scribe", text: "Still here." })).toContain("retired");
  expect(await lead.refusal("message_teammate", { to: env.ESCOUADE_AGENT_ID, text: "Hello?" })).toContain(
    "Its successor is",
  );
  expect(await lead.ask("dissolve_squad")).toMatchObject({ outcome: "complete", timedOut: false });
  expect(field.survivors).toEqual([]);
});

test("at its cap a squad rests, and a second squad is named, kept apart and aborted", LONG, async () => {
  const field = new SquadHome(
    [{ on: "Task T1", steps: done("T1", "src/csv.txt", "quoted", { cost: 3 }) }],
    MISSION.replace("exit:", "budget: { usd: 2 }\nexit:"),
  );
  expect(await field.squad("run", "mission.yml")).toMatchObject({ exit: 1, costUsd: 3, needs: [{ kind: "budget" }] });
  expect(field.prompts("Task T2")).toEqual([]);

  put(join(field.project, "other.yml"), MISSION.replace("csv-export", "other").replaceAll(/\b(src|docs)\//g, "$12/"));
  expect((await field.squad("stand-up", "other.yml")).error).toContain("--second");
  expect(await field.squad("stand-up", "other.yml", "--second")).toMatchObject({ exit: 0, name: "other" });
  expect((await field.squad("budget", "--max-usd", "9")).error).toContain("csv-export, other. Name one with --squad");
  const aborted = await field.squad("dissolve", "--abort", "--reason", "Not today", "--squad", "other");
  expect(aborted).toMatchObject({ exit: 0, outcome: "aborted" });
  expect(read(aborted.archive, "AAR.md")).toContain("Not today");

  await field.squad("budget", "--max-usd", "9");
  put(join(field.project, "mission.yml"), MISSION);
  const { outcome, budget, stderr } = await field.squad("run", "mission.yml");
  expect({ outcome, budget }).toEqual({ outcome: "complete", budget: { usd: 9, messages: 15 } });
  expect(stderr).toContain("mission.yml has changed since the stand-up");
});
