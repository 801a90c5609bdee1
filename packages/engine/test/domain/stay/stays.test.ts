import { describe, expect, test } from "vitest";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { bill, HOUR, replayed } from "../../support/home.ts";

const billOf = async (script, files) => bill(await replayed(script, files));
const background = { background: true };

describe("doors", () => {
  test("the request that invokes a door belongs to the step being left", async () => {
    expect(await billOf((s) => s.type("/design").write(".planning/PLAN.md").skill("build").reply())).toBe(
      "design:2 build:1",
    );
  });

  test("the same door opens no second stay within a turn, but does in the next", async () => {
    expect(await billOf((s) => s.type("/build").skill("build").reply().play("/build"))).toBe("build:2 build:1");
  });

  test("a door that was left can be entered again within the turn", async () => {
    expect(await billOf((s) => s.type("/build").skill("check").skill("build").reply())).toBe("build:1 check:1 build:1");
  });

  test("a plain prompt that leads to a door is not outside", async () => {
    expect(await billOf((s) => s.play("/design").type("go on").skill("build").reply())).toBe("design:2 build:1");
  });

  test("a helper opens no stay unless it is typed", async () => {
    const files = {
      ...SHOP,
      ".claude/commands/design.md": "Use the `sketch` skill. Next step: `/build`.",
      ".claude/skills/sketch/SKILL.md": "Draw it.",
      ".claude/skills/triage/SKILL.md": "Next: /fix.",
      ".claude/skills/fix/SKILL.md": "Fix it.",
    };
    expect(await billOf((s) => s.type("/design").skill("sketch").skill("triage").skill("commit").reply(), files)).toBe(
      "design:4",
    );
    expect(await billOf((s) => s.play("/design", "/sketch", "/triage"), files)).toBe("design:1 sketch:1 triage:1");
  });

  test("a sub-agent's door does not move its parent", async () => {
    expect(
      await billOf((s) =>
        s
          .type("/build")
          .agent("worker", (child) => child.skill("check").reply())
          .reply(),
      ),
    ).toBe("build:4");
  });

  test("a prompt that only starts like a command counts as one if it is a door", async () => {
    const { by, stays } = await replayed((s) => s.user("/tmp is full, why").reply().user("/build").reply());
    expect([by.command.map(({ key }) => key), stays[0].did]).toEqual([[null, "build"], []]);
  });

  test("built-in commands neither open nor close a stay", async () => {
    expect(
      await billOf((s) => s.builtIn("clear").type("/build").reply("Which?").builtIn("model").play("that one")),
    ).toBe("build:2");
  });
});

describe("lesser signals", () => {
  test("move the agent to the only later step that mentions them", async () => {
    expect(await billOf((s) => s.type("/build").agent("reviewer").write(".planning/CHECK.md").reply())).toBe(
      "build:1 check:3",
    );
    expect(await billOf((s) => s.play("/build").type("review it").write(".planning/CHECK.md").reply())).toBe(
      "build:2 check:1",
    );
  });

  test("do not when the step mentions them, when two later steps do, or when only an earlier one does", async () => {
    expect(await billOf((s) => s.type("/design").write(".planning/PLAN.md").reply())).toBe("design:2");
    expect(await billOf((s) => s.type("/scope").write(".planning/PLAN.md").reply())).toBe("scope:2");
    expect(await billOf((s) => s.type("/check").agent("scout").reply())).toBe("check:3");
  });
});

describe("a turn with no door", () => {
  test.each([
    ["signals the step", (s) => s.play("/design").type("more").write(".planning/PLAN.md").reply(), "design:3"],
    [
      "edits a file that the stay edited",
      (s) => s.type("/build").write("a.js").reply().type("more").write("a.js").reply(),
      "build:4",
    ],
    [
      "edits a file that its sub-agent edited",
      (s) =>
        s
          .type("/build")
          .agent("w", (c) => c.write("a.js"))
          .reply()
          .type("more")
          .write("a.js"),
      "build:4",
    ],
    ["follows an interruption", (s) => s.type("/build").ask("Read", {}).interrupt().play("go on"), "build:2"],
    [
      "answers a question that a notice followed",
      (s) => s.type("/build").reply("Shall I?").notice({}).reply().play("yes"),
      "build:3",
    ],
    ["follows a failure", (s) => s.type("/build").fail().play("again"), "build:1"],
    ["answers a question", (s) => s.type("/build").reply("Done.\n\nShall I rename it?").play("yes"), "build:2"],
    [
      "answers a question tool",
      (s) => s.type("/build").ask("AskUserQuestion", {}).error("Closed").reply().play("the first"),
      "build:3",
    ],
  ])("continues the stay if it %s", async (_, script, expected) => {
    expect(await billOf(script)).toBe(expected);
  });

  test.each([
    ["edits another file", (s) => s.type("/build").write("a.js").reply().type("more").write("b.js"), "build:2 -:1"],
    [
      "follows a question that was not the last word",
      (s) => s.type("/build").reply("Why?", { stop: null }).reply().play("hi"),
      "build:2 -:1",
    ],
    [
      "follows a question that was answered",
      (s) => s.type("/build").ask("AskUserQuestion", {}).result().reply().play("hi"),
      "build:2 -:1",
    ],
    ["is a command of no workflow", (s) => s.play("/build", "/commit"), "build:1 -:1"],
  ])("is outside if it %s", async (_, script, expected) => {
    expect(await billOf(script)).toBe(expected);
  });

  test("is outside until the next door, as one stay, whatever it then does", async () => {
    expect(
      await billOf((s) => s.play("/build", "hi").type("more").write(".planning/CHECK.md").reply().play("/check")),
    ).toBe("build:1 -:3 check:1");
  });
});

describe("sub-agents", () => {
  test("and the notice of their end belong to the stay that launched them, even once it is left", async () => {
    const session = await replayed((s) => {
      s.type("/scope")
        .agent("scout", (child) => child.wait(HOUR).reply(), background)
        .reply();
      return s
        .type("/design")
        .write("a.js")
        .reply()
        .wait(HOUR)
        .notice()
        .write(".planning/CHECK.md")
        .reply()
        .type("more")
        .write("a.js");
    });
    expect(bill(session)).toBe("scope:5 design:3");
  });

  test("are found at any depth, and listed once per launch", async () => {
    const { stays } = await replayed((s) =>
      s
        .type("/build")
        .agent("worker", (child) => child.agent("finder").reply())
        .agent("worker"),
    );
    expect(stays).toMatchObject([{ requests: 6, subagents: ["worker", "finder", "worker"] }]);
  });

  test.each([
    ["Agent", "resume"],
    ["SendMessage", "to"],
  ])("work for whichever stay woke them with %s", async (tool, field) => {
    const session = await replayed((s) => {
      s.type("/design")
        .agent("worker")
        .reply()
        .type("/build")
        .ask(tool, { subagent_type: "worker", [field]: s.launched.agentId });
      s.result(tool === "Agent" ? { agentId: s.launched.agentId } : { success: true });
      s.children[0]
        .wait(s.at - s.children[0].at)
        .user("Go on.")
        .reply()
        .reply();
      return s;
    });
    expect([bill(session), session.stays[1].subagents]).toEqual(["design:3 build:3", ["worker"]]);
  });

  test("of a Workflow call are tied to it by their folder", async () => {
    const session = await replayed((s) => {
      s.type("/design").ask("Workflow", {}).result({ runId: "wf_1" }).reply().play("/build");
      s.child({ folder: "workflows/wf_1" }).user("Task").reply();
      return s;
    });
    expect([bill(session), session.stays[0].subagents]).toEqual(["design:3 build:1", ["sub-agent"]]);
  });

  test("that are teammates are tied by name, and so are their messages", async () => {
    const session = await replayed((s) => {
      s.type("/design")
        .ask("Agent", { name: "ada", subagent_type: "mason" })
        .result({ status: "teammate_spawned" })
        .reply()
        .play("/build");
      s.child({ meta: { agentType: "ada", customAgentType: "mason", taskKind: "in_process_teammate" } })
        .user("Task")
        .reply();
      return s.user('<teammate-message teammate_id="ada">Done</teammate-message>').reply();
    });
    expect([bill(session), session.stays[0].subagents, session.turns]).toEqual(["design:4 build:1", ["mason"], 2]);
  });

  test("of a forked skill, which no call launched, go by their time", async () => {
    const session = await replayed((s) => {
      s.play("/design").user("/build");
      s.child({ meta: { agentType: "general-purpose" } })
        .user("Body")
        .reply();
      return s.wait(5000).play("/check");
    });
    expect([bill(session), session.stays[1].subagents]).toEqual(["design:1 build:1 check:1", ["general-purpose"]]);
  });

  test("the notice of a background command also goes back to its stay", async () => {
    const script = (s) =>
      s
        .type("/build")
        .ask("Bash", { command: "x", run_in_background: true })
        .result()
        .reply()
        .play("/check")
        .notice({ call: s.call })
        .reply();
    expect(await billOf(script)).toBe("build:3 check:1");
  });
});

describe("a stay", () => {
  test("is active during its turns, and counts a sub-agent at the same time once", async () => {
    const { stays, by } = await replayed((s) => {
      s.type("/build")
        .agent("worker", (child) => child.wait(9000).reply(), background)
        .reply("Shall I?");
      return s.wait(HOUR).play("yes");
    });
    // The parent works from 0 to 3 s, its sub-agent from 2 to 12 s, and the second turn lasts 1 s.
    expect(stays).toMatchObject([{ activeMs: 13_000, elapsedMs: HOUR + 5000, turns: 2 }]);
    expect(by.subagent.map(({ key, activeMs }) => [key, activeMs])).toEqual([
      [null, 4000],
      ["worker", 10_000],
    ]);
  });

  test("loses no time to a clock that steps back", async () => {
    expect((await replayed((s) => s.type("/build").wait(9000).write("a.js").wait(-6000).reply())).activeMs).toBe(
      10_000,
    );
  });

  test("says what it did and how it ended", async () => {
    const { stays } = await replayed((s) => {
      s.type("/scope").agent("scout").write("notes/a.md").skill("commit").reply();
      return s
        .type("/design")
        .fail()
        .type("/design")
        .interrupt()
        .play("/build", "hi", "/check")
        .type("/build")
        .ask("Read", {});
    });
    expect(stays[0].did).toEqual(["agent:scout", "file:notes/a.md", "skill:commit"]);
    expect(stays.map(({ outcome }) => outcome)).toEqual([
      "done",
      "failed",
      "stopped",
      "left",
      "done",
      "back",
      "running",
    ]);
  });
});
