import { describe, expect, test } from "vitest";
import { SHOP } from "../../../../../test/support/workflows.ts";
import { START } from "../../../../adapters-claude/test/transcript.ts";
import { DAY, Home } from "../../../../engine/test/support/home.ts";

const LONE = Object.fromEntries(["lint", "tidy", "push"].map((name) => [`.claude/commands/${name}.md`, "Do it.\n"]));

/** Each text is the prompts of one session, too far from the others to share a run. */
function homeAfter(sessions, files = {}) {
  const home = new Home({ ...SHOP, ...LONE, ...files });
  for (const [index, prompts] of sessions.entries()) {
    home
      .session({ at: START - (index + 1) * 10 * DAY })
      .play(...prompts.split(" ").map((prompt) => prompt.replace("=", " ")))
      .save();
  }
  return home;
}
const FULL = "/scope /design /build /check";
const REDESIGN = "/design /build /check";

test("each transition has the number of times that it was taken", () => {
  const home = homeAfter([`${FULL} /build hello /check`, "/scope /design"]);
  const [{ runs, transitions }] = home.json(["workflows"]).workflows;
  expect([runs, Object.fromEntries(transitions.map(({ from, to, taken }) => [`${from} ${to}`, taken]))]).toEqual([
    2,
    { "scope design": 2, "design build": 1, "build check": 2, "check build": 1 },
  ]);
  expect(home.escouade(["workflows"]).stdout).toContain("to build · at most 2 times · taken 1 time");
});

describe("an undeclared way", () => {
  const common = [`${FULL} ${REDESIGN} ${REDESIGN}`, `${FULL} /build /check ${REDESIGN}`];

  test("is proposed when it is common, and is not applied", () => {
    const home = homeAfter(common);
    expect(home.escouade(["workflows"]).stdout).toMatch(
      /check went back to design 3 times out of 4, in 2 runs[^]*\n {4}escouade workflows link check design\n/,
    );
    const { proposals, workflows } = home.json(["workflows"]);
    expect(proposals).toMatchObject([{ kind: "link", from: "check", to: "design", back: true, taken: 3 }]);
    expect(workflows[0].transitions).toHaveLength(4);
  });

  test("names its workflow where there are several, and the project if that was given", () => {
    const home = homeAfter(common, { ".claude/commands/draft.md": "Next step: `/tidy`.\n" });
    expect(home.json(["workflows", "--project", "../shop"]).proposals[0].command).toBe(
      "escouade workflows link check design --workflow scope --project ../shop",
    );
  });

  test.each([
    ["taken twice", [`${FULL} /design`, `${FULL} /design`]],
    ["taken in one run", [`${FULL} ${REDESIGN} ${REDESIGN} ${REDESIGN}`, FULL]],
    ["rare for its step", Array(3).fill(`${FULL}${" /build /check".repeat(5)} /design`)],
    ["a step typed again", Array(3).fill(`${FULL} /check`)],
    ["the start of the next phase", Array(3).fill("/scope /design=1 /build=1 /check=1 /design=2")],
    ["the start of other work", Array(3).fill(`${FULL} ${FULL}`)],
  ])("is not proposed when it is %s", (_, sessions) => {
    expect(homeAfter(sessions).json(["workflows"]).proposals).toEqual([]);
  });
});

describe("lone commands", () => {
  test("that keep following each other are proposed as one workflow", () => {
    const home = homeAfter(["/tidy thanks /lint /lint /push", "/tidy /lint /push", "hello /tidy /lint /push"]);
    expect(home.json(["workflows"]).proposals).toMatchObject([
      {
        kind: "create",
        ways: [
          { from: "tidy", to: "lint", taken: 3, sessions: 3 },
          { from: "lint", to: "push", taken: 3, sessions: 3 },
        ],
        command: "escouade workflows create tidy,lint,push",
      },
    ]);
  });

  test("that alternate are proposed once", () => {
    const { proposals } = homeAfter(Array(3).fill("/tidy /lint /tidy /lint")).json(["workflows"]);
    expect(proposals.map(({ doors }) => doors)).toEqual([["tidy", "lint"]]);
  });

  test.each([
    ["twice", Array(2).fill("/tidy /lint")],
    ["in one session", ["/tidy /lint /tidy /lint /tidy /lint"]],
    ["with a step between them", Array(3).fill("/tidy /build /lint")],
    ["when one comes after anything", [...Array(3).fill("/tidy /commit"), ...Array(4).fill("hello /commit")]],
    ["when they are the harness's own", Array(3).fill("/model /compact")],
  ])("are not proposed for following each other %s", (_, sessions) => {
    expect(homeAfter(sessions).json(["workflows"]).proposals).toEqual([]);
  });
});

describe("a proposal's command", () => {
  test("declares the way, whose past trips then count", () => {
    const home = homeAfter([`${FULL} ${REDESIGN} ${REDESIGN}`, `${FULL} ${REDESIGN}`]);
    expect(home.escouade(home.json(["workflows"]).proposals[0].args).status).toBe(0);
    expect(home.escouade(["workflows", "max", "check", "build", "5"]).status).toBe(0);
    expect(home.json(["workflows"]).proposals).toEqual([]);
    expect(home.json(["workflows", "explain", "check", "design"]).explanations).toMatchObject([
      { transitions: [{ back: true, taken: 3 }], notes: [expect.stringContaining("not from the text")] },
    ]);
    expect(home.json(["workflows", "explain", "check", "build"]).explanations[0].notes).toEqual([
      "The maximum from check to build comes from a saved file or a correction. The text gives 2.",
    ]);
  });

  test("makes a workflow of lone commands, which is not proposed again once dismissed", () => {
    const home = homeAfter(Array(3).fill("/tidy /lint"));
    expect(home.escouade(home.json(["workflows"]).proposals[0].args).status).toBe(0);
    const { workflows, alone, proposals } = home.json(["workflows"]);
    const made = workflows.find(({ name }) => name !== "scope");
    expect([made.transitions, alone.map(({ name }) => name), proposals]).toMatchObject([
      [{ from: "tidy", to: "lint", taken: 3 }],
      ["commit", "push"],
      [],
    ]);
    expect(home.escouade(["workflows", "dismiss", "--workflow", made.id]).status).toBe(0);
    expect(home.json(["workflows"]).proposals).toEqual([]);
  });
});
