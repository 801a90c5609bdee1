// What the page can do, done to real agents and files.
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { Home } from "../../../../engine/test/support/home.ts";
import { AgentHome, script, soon } from "../../support/agent-home.ts";
import { served } from "../../support/served-ui.ts";

const MISSION = `
name: release
objective: The release is out.
harness: loading
exit:
  - check: "true"
gates:
  - person: git push
teammates:
  - name: mason
    archetype: implementer
    owns: [src/**]
    tasks:
      - { id: T1, title: Push it, produces: [src/a.txt], check: "true" }
  - name: scribe
    archetype: implementer
    owns: [docs/**]
    tasks:
      - { id: T2, title: Announce it, produces: [docs/a.md], check: "true", after: [T1] }
`;

test("it approves, denies and cancels an agent that it may show", async () => {
  const crew = new AgentHome();
  const commands = ["git push", "git commit -m x", "npm publish"];
  const agent = await crew.spawn(script(...commands.map((propose) => ({ propose }))), { shell: true });
  const { get, act } = await served(crew);
  const waitsAt = (id) =>
    soon(async () => (await get("board")).agents).toMatchObject([
      { id: agent, needsPerson: true, spawned: { gates: [{ id }] } },
    ]);
  const answer = (gate, granted) => act({ type: "answer gate", agent, gate, granted });

  await waitsAt("g1");
  expect((await answer("g1", true)).message).toMatch(/^Approved: .*git push/);
  await waitsAt("g2");
  expect(await answer("g1", true)).toMatchObject({ status: 409, error: expect.stringContaining('no gate "g1"') });
  expect((await answer("g2", false)).message).toMatch(/^Denied: .*git commit/);
  await waitsAt("g3");

  crew.escouade(["project", "private"]);
  const outsider = await served(crew, ["--port", "0", "--project", crew.path]);
  expect(await outsider.act({ type: "cancel agent", agent })).toMatchObject({ status: 404 });
  expect((await act({ type: "cancel agent", agent })).message).toBe("1 agent canceled.");
  expect(await crew.check(agent)).toMatchObject({ status: "canceled", reason: "A person canceled it." });
  expect(crew.heard("answer")).toEqual(["allow_once", "reject_once", "cancelled"]);
});

test("it shows a squad with its papers, and answers its gate from another folder", async () => {
  const crew = new AgentHome();
  const cues = [
    { name: "forge", on: "Draft the charter", steps: [{ say: "## Purpose\nShip it." }] },
    { on: "Task T1", steps: [{ propose: "git push" }, { write: ["src/a.txt", "a"] }, { say: "DONE T1" }] },
    { on: "Task T2", steps: [{ write: ["docs/a.md", "a"] }, { say: "DONE T2" }] },
  ];
  put(join(crew.path, "cues.json"), JSON.stringify(cues));
  put(join(crew.project, "mission.yml"), MISSION);
  crew.git("init", "--quiet");
  expect(crew.json(["squad", "stand-up", "mission.yml", "--force"])).toMatchObject({ phase: "run" });
  const { get, act } = await served(crew, ["--port", "0", "--project", crew.path]);
  const waiting = async () => (await get("board")).agents.find(({ needsPerson }) => needsPerson);
  await soon(waiting).toMatchObject({ name: "mason" });
  const { subject: squad, projectId } = await waiting();
  const gates = async () => (await get(`subject?id=${squad}`)).postmortem.squads[0].gates;
  await soon(gates).toMatchObject([{ id: "G1", status: "open" }]);

  expect((await act({ type: "answer squad's gate", squad, gate: "G1", granted: true })).message).toBe(
    "Approved: git push",
  );
  await soon(() => crew.heard("answer")[0]).toBe("allow_once");
  expect(await gates()).toMatchObject([{ status: "approved", by: "person" }]);
  const { lanes, marks, papers } = await get(`subject?id=${squad}`);
  expect(lanes.map(({ label }) => label)).toContain("mason");
  expect(marks.map(({ text }) => text).join("\n")).toContain("git push");
  expect(papers).toMatchObject([{ objective: "The release is out." }]);
  expect((await get(`project?id=${projectId}`)).work).toMatchObject([{ kind: "squad", id: squad, name: "release" }]);
  await crew.start(["squad", "dissolve", "--abort"]);
}, 120_000);

test("it corrects a workflow, for the page and the commands alike", async () => {
  const home = new Home();
  home.session().play("/scope", "/design", "/build", "/check", "/build").save();
  const { get, act } = await served(home);
  const { here: project } = await get("overview");
  const shown = async () => (await get(`project?id=${project}`)).workflows[0];
  const { id: workflow } = (await shown()).workflow;
  const correct = (edit) => act({ type: "correct workflow", project, workflow, ...edit });

  const name = "</script>make";
  for (const edit of [
    { edit: "max", from: "check", to: "build", max: 0 },
    { edit: "link", from: "check", to: "scope" },
    { edit: "rename", step: "build", name },
    { edit: "remove", step: "design" },
  ])
    expect(await correct(edit)).toMatchObject({ status: 200, message: "The workflow is corrected." });
  expect(await correct({ edit: "rename", step: "check", name: "a\nb" })).toMatchObject({ status: 400 });
  expect(await correct({ edit: "remove", step: "ship" })).toMatchObject({ error: expect.stringContaining("ship") });

  const { steps, ways } = await shown();
  expect(steps.map(({ step, stays }) => `${step}:${stays}`)).toEqual(["scope:1", `${name}:2`, "check:1"]);
  expect(ways.filter(({ back }) => back)).toMatchObject([
    { to: name, max: 0, taken: 1, most: 1 },
    { to: "scope", declared: true, taken: 0 },
  ]);
  expect(home.json(["replay"]).findings).toMatchObject([{ kind: "return-over-max" }]);
});
