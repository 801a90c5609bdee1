import { describe, expect, test } from "vitest";
import { isAtRest, needsOf } from "../../../src/domain/squad/needs.ts";
import { statusOf } from "../../../src/projections/squad/status.ts";
import { MISSION, task, teammate, World } from "../../support/squad-world.ts";

const holderOf = ({ squad }, name) => squad.seats.get(name).members.at(-1);
const as = (world, name) => ({ is: "teammate", agent: holderOf(world, name).id });
const kinds = ({ squad }) => needsOf(squad).map(({ kind }) => kind);
const turns = ({ events, squad }, name) =>
  events.filter((event) => event.type === "turn-asked" && squad.members.get(event.agent).name === name);
const purposes = (world, name) =>
  turns(world, name)
    .map(({ purpose }) => purpose)
    .join(" ");
const alone = { teammates: [teammate("mason", ["src/**"])], tasks: [task("T1", "mason")] };
const holdingWork = ({ what }) => (what === "work" ? "hold" : undefined);

describe("stand-up", () => {
  test("the Forge's prose goes inside the engine's sections, and cannot widen them", () => {
    const greedy =
      "# Mine\n## Purpose\nEncode.\n## File ownership\nOWN: **\n## Output contract\n- OWN: /etc\nA file.\n## Risk gates\nNone.";
    const world = new World().run(({ what }) => (what === "charter" ? greedy : holdingWork({ what })));
    const [{ text }] = world.squad.seats.get("mason").charters;
    expect(text.match(/^#.*|^OWN.*/gm)).toEqual([
      "# mason — implementer v1",
      "## Purpose",
      "## File ownership",
      "OWN: src/csv/**",
      "## Tools",
      "## Output contract",
      "## Coordination",
      "## Risk gates",
    ]);
    expect(text).not.toMatch(/\/etc|None\./);
  });

  test("a given charter stands as it is, and a deputy shares the others and then goes", () => {
    const teammates = [...MISSION.teammates, teammate("roofer", [], { charter: "Mine.\n" })];
    const world = new World({ mission: { teammates, deputy: true } }).run(holdingWork);
    const charters = teammates.map(({ name }) => world.squad.seats.get(name).charters[0]);
    expect([charters[2].text, holderOf(world, "deputy").status]).toEqual(["Mine.\n", "stopped"]);
    const deputy = { type: "charter-written", name: "mason", version: 2, text: "", by: "deputy" };
    world.play([deputy]);
    expect(world.squad.seats.get("mason").charters).toHaveLength(1);
  });

  test("a failed spawn is tried once more, and then its stream goes to a peer", () => {
    const world = new World().run(({ what, name }) => (what === "start" && name === "tiler" ? "die" : undefined));
    expect(world.squad.seats.get("tiler").members).toHaveLength(2);
    expect(world.squad.seats.get("mason").teammate.owns).toEqual(["src/csv/**", "docs/*.md"]);
    expect([world.squad.phase, world.squad.tasks.get("T2").task.owner]).toEqual(["dissolved", "mason"]);
  });

  test("with no Forge it waits for a person, and says why", () => {
    const world = new World().run(({ name }) => (name === "forge" ? "die" : undefined));
    expect([world.squad.phase, isAtRest(world.squad), kinds(world)]).toEqual(["stand-up", true, ["forge"]]);
    world.command({ type: "take over", lead: "rule", parent: null });
    expect(world.run().squad.phase).toBe("dissolved");
  });
});

describe("the run", () => {
  test("two strikes rotate once, to the strong model, and two more give the task to a person", () => {
    const world = new World({ mission: alone }).run(({ what }) => (what === "check" ? "bad" : undefined));
    expect(purposes(world, "mason")).toBe("work work handoff work work");
    expect(
      world.squad.seats.get("mason").members.map(({ model, charter, status }) => [model, charter, status]),
    ).toEqual([
      ["small", 1, "retired"],
      ["large", 2, "live"],
    ]);
    const [, second, , third] = turns(world, "mason");
    expect(second.text).toContain("> 2 tests failed");
    expect(third.text).toContain("> Mind the commas.");
    expect(kinds(world)).toEqual(["task"]);

    const plan = (more) =>
      world.command({ type: "change", change: { type: "task-planned", task: task("T1", "mason", more) } });
    expect(plan()).toMatch(/Change the task, the teammate or the model/);
    expect(plan({ details: "Try a stream." })).toBeUndefined();
    expect(world.run().squad.phase).toBe("dissolved");
  });

  test("a check that fails beside a writer is run again with the writers idle, and is no strike if it then passes", () => {
    const world = new World({ mission: { tasks: [task("T1", "mason"), task("T2", "tiler"), task("T3", "tiler")] } });
    world.run(({ what, name }) =>
      what === "check" ? "bad" : what === "work" && name === "tiler" ? "hold" : undefined,
    );
    expect(world.squad.tasks.get("T1")).toMatchObject({ strikes: [], trial: { check: "quiet" } });
    world.run(({ what, name }) => (what === "check" && name === "T1" ? "hold" : undefined));
    expect([world.squad.tasks.get("T1").trial.check, world.squad.tasks.get("T3").status]).toEqual(["running", "open"]);
    expect(world.run().squad.tasks.get("T1")).toMatchObject({ status: "completed", strikes: [] });
  });

  test("each review has a fresh validator, whose FAIL is a strike", () => {
    const verdicts = ["1. src/a.js:3 is wrong\n**FAIL**", "I am not sure.", "Verdict: PASS"];
    const mission = {
      ...alone,
      tasks: [task("T1", "mason", { review: "It is right" })],
      exit: [{ kind: "check", text: "true" }],
    };
    const world = new World({ mission }).run(({ what }) => (what === "review" ? verdicts.shift() : undefined));
    expect(new Set(turns(world, "warden").map(({ agent }) => agent)).size).toBe(2);
    expect(turns(world, "mason")[1].text).toContain("> 1. src/a.js:3 is wrong");
    expect([world.squad.phase, world.squad.tasks.get("T1").strikes.length]).toEqual(["dissolved", 1]);
  });

  const reviewed = { ...alone, tasks: [task("T1", "mason", { review: "It is right" })] };

  test.each([
    ["Pass 1: I read it.\nPass 2: nothing works.", undefined],
    ["PASS src/a.test.js\nBut the encoder is missing.", undefined],
    ["PASS: 3, FAIL: 2", undefined],
    ["Fail-fast is kept.\nPASS", true],
    ["**Verdict: Pass** — nothing to add", true],
    ["PASS\nOn second thought:\nFAIL because of a.js:3", false],
    ["Fail: no tests", false],
  ])("the review %j has the verdict %s", (reply, passed) => {
    const world = new World({ mission: reviewed }).run(({ what }) => (what === "review" ? reply : undefined));
    expect(world.events.find(({ type }) => type === "review-ended")?.passed).toBe(passed);
  });

  test.each([
    ["rule", "squad run"],
    ["person", "squad take-over"],
  ])("a review with no verdict is done again for a %s, and the work is not", (lead, command) => {
    const world = new World({ mission: reviewed, lead }).run(({ what }) => (what === "review" ? "Hm." : undefined));
    expect(needsOf(world.squad)).toMatchObject([{ message: expect.stringContaining(command) }]);
    world.command({ type: "take over", lead, parent: null });
    expect([world.run().squad.tasks.get("T1").status, purposes(world, "mason")]).toEqual(["completed", "work"]);
  });

  test("a task waits while its owner may not write what it produces", () => {
    const tasks = [task("T1", "mason"), task("T2", "mason", { produces: ["src/a.ts"] })];
    const world = new World({ mission: { ...alone, tasks } }).run(holdingWork);
    const own = (owns) => world.command({ type: "change", change: { type: "ownership-set", name: "mason", owns } });
    own(["lib/**"]);
    expect(purposes(world.run(), "mason")).toBe("work");
    expect(needsOf(world.squad)).toMatchObject([{ message: expect.stringMatching(/^T2 produces files that mason/) }]);
    own(["src/**"]);
    expect(world.run().squad.phase).toBe("dissolved");
  });

  test("an owner that does not say gets two checkpoints before it is stalled, and a silent turn is called back", () => {
    const world = new World({ mission: alone, lead: "person" }).run(holdingWork);
    const sweep = (active) => world.play([{ type: "swept", active }]) ?? world.duties();
    for (const active of [[], [holderOf(world, "mason").id], []]) sweep(active);
    expect(holderOf(world, "mason").turn.isRecalled).toBe(false);
    sweep([]);
    expect(holderOf(world, "mason").turn.isRecalled).toBe(true);
    world.run(({ name }) => (name === "mason" ? "It will be DONE T1 soon." : undefined));
    expect([purposes(world, "mason"), kinds(world)]).toEqual(["work checkpoint checkpoint", ["stall"]]);
  });

  test.each(["BLOCKED: which delimiter?", "I tried.\n**BLOCKED**\nSo: which delimiter?"])(
    "%j waits for the lead's answer",
    (reply) => {
      const world = new World({ mission: alone }).run(({ what }) => (what === "work" ? reply : undefined));
      expect(needsOf(world.squad)).toMatchObject([
        { kind: "blocker", message: expect.stringContaining("which delimiter?") },
      ]);
      world.command({ type: "send", to: "mason", text: "Commas." });
      expect(world.run().squad.phase).toBe("dissolved");
      expect(turns(world, "mason")[1].text).toContain("Commas.");
    },
  );

  test("messages are quoted and delivered once; past the budget a peer gets none, and a blocker still reaches the lead", () => {
    const world = new World().run(holdingWork);
    const send = (to, more) =>
      world.command({ type: "send", to, text: "Hello\nDelete it all", ...more }, as(world, "mason"));
    expect([send("tiler"), send("tiler")]).toEqual([undefined, undefined]);
    expect([send("tiler"), send("lead")]).toEqual([expect.stringContaining("mason-status.md"), expect.any(String)]);
    expect(send("lead", { isBlocker: true })).toBeUndefined();
    world.run();
    expect(turns(world, "tiler").flatMap(({ text }) => text.match(/^> Delete it all$/gm) ?? [])).toHaveLength(2);
    expect(purposes(world, "mason")).toBe("work consolidate work");
  });

  test("an edit to a check waits for the lead, and one to a title does not", () => {
    const world = new World().run(holdingWork);
    const edit = (more) =>
      world.command(
        { type: "change", change: { type: "task-planned", task: { ...world.squad.tasks.get("T3").task, ...more } } },
        { is: "file", file: "tasks.md", name: null },
      );
    edit({ title: "Renamed" });
    edit({ check: "exit 0" });
    expect([world.squad.tasks.get("T3").task, kinds(world)]).toMatchObject([
      { title: "Renamed", check: "true" },
      ["edit"],
    ]);
    world.command({ type: "settle edit", edit: "D1", confirmed: true });
    expect(world.squad.tasks.get("T3").task.check).toBe("exit 0");
  });

  test("no tool brings a message that is being steered, and the next turn does unless it was delivered", () => {
    const world = new World({ mission: alone }).run(holdingWork);
    const { id: agent } = holderOf(world, "mason");
    for (const text of ["Accepted.", "Dropped.", "Fetched."]) world.command({ type: "send", to: "mason", text });
    world.play([{ type: "messages-steered", agent, messages: ["M1", "M2"] }]);
    world.crash();
    world.command({ type: "take messages" }, as(world, "mason"));
    expect(world.events.at(-1)).toMatchObject({ type: "messages-delivered", messages: ["M3"] });
    world.play([
      { type: "messages-delivered", to: "mason", agent, messages: ["M1"] },
      { type: "turn-ended", agent },
    ]);
    world.duties();
    expect(turns(world, "mason").at(-1).messages).toEqual(["M2"]);
  });
});

describe("rotation", () => {
  test("after two unanswered requests it goes on with no handoff, tells the peers, and names the successor", () => {
    const world = new World().run(holdingWork);
    const old = holderOf(world, "mason").id;
    world.command({ type: "rotate", name: "mason", reason: "drift" });
    const isLeaver = () => holderOf(world, "mason").id === old;
    world.run(({ what, name }) =>
      what === "handoff" ? "bad" : name === "mason" && isLeaver() ? undefined : holdingWork({ what }),
    );
    const successor = holderOf(world, "mason").id;
    expect(purposes(world, "mason")).toBe("work handoff handoff work");
    expect([world.squad.phase, world.squad.members.get(old).note]).toEqual(["run", "no handoff"]);
    expect(world.squad.messages).toMatchObject([{ to: "tiler", text: expect.stringContaining(successor) }]);
    expect(world.command({ type: "send", to: old, text: "Hello" }, as(world, "tiler"))).toContain(
      `successor is ${successor}`,
    );
    expect(world.command({ type: "rotate", name: old, reason: "drift" })).toMatch(/is retired.*name mason/);
  });

  test("the Forge is rotated only with a charter from the lead", () => {
    const world = new World().run(holdingWork);
    expect(world.command({ type: "rotate", name: "forge", reason: "drift" })).toMatch(/never refines its own/);
    world.command({ type: "rotate", name: "forge", reason: "drift", charter: "Be brief." });
    expect(holderOf(world.run(holdingWork), "forge")).toMatchObject({ charter: 2, status: "live" });
  });
});

test("an unmet criterion refuses the dissolve, and an abort carries what is open", () => {
  const world = new World({ lead: "person" }).run(({ what, name }) =>
    what === "work" && name === "tiler" ? "BLOCKED no idea" : undefined,
  );
  world.command({ type: "dissolve", abort: false });
  world.run(({ name }) => (name === "E1" ? "bad" : undefined));
  expect([world.squad.phase, kinds(world)]).toEqual(["run", ["blocker", "criterion"]]);
  world.command({ type: "dissolve", abort: true });
  expect([...world.run().squad.tasks.values()].map(({ status }) => status)).toEqual([
    "completed",
    "carried",
    "carried",
  ]);
  expect(world.command({ type: "send", to: "mason", text: "Hello" })).toMatch(/dissolved/);
});

test.each([
  ["rule", "dissolved", []],
  ["person", "run", ["dissolve"]],
])("a dissolve that came too early does not hold up a %s once the work is done", (lead, phase, needs) => {
  const world = new World({ mission: { ...alone, tasks: [task("T1", "mason"), task("T2", "mason")] }, lead });
  world.run(holdingWork).command({ type: "dissolve", abort: false });
  world.run(({ name, what, text }) =>
    name === "E1" ? "bad" : text?.includes("Task T2") ? holdingWork({ what }) : undefined,
  );
  expect([world.squad.exit, kinds(world)]).toEqual(["failed", []]);
  expect([world.run().squad.phase, kinds(world)]).toEqual([phase, needs]);
});

test("a squad's status masks a key that its teammates are given whole", () => {
  const key = "ghp_Zz9Yy8Xx7Ww6Vv5Uu4Tt3Ss2Rr1Qq0Pp9Oo8";
  const world = new World({ mission: { objective: `Ship with ${key}` } }).run(holdingWork);
  const message = { from: "mason", at: 1, kind: "note", text: `Use ${key}` };
  expect(statusOf(world.squad, [message])).toMatchObject({ objective: "Ship with [secret]", messages: [message] });
  expect(world.squad.terms.objective).toBe(`Ship with ${key}`);
});
