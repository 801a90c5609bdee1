// Pieces of work and their rework in a team's history.
import { join } from "node:path";
import { joinWork, markWork, onDisk, splitWork } from "@escouade/engine/runtime";
import { Effect } from "effect";
import { expect, test } from "vitest";
import { SHOP } from "../../../../test/support/workflows.ts";
import { START } from "../../../adapters-claude/test/transcript.ts";
import { DAY, HOUR, Home } from "../../../engine/test/support/home.ts";
import { machine, nearly, placeless, useCluster } from "./team.ts";

const cluster = useCluster();
const EXCERPTS = "sharing: { excerpts: true }";
const found = (text, ...words) => words.filter((word) => text.includes(word));
const shell = (session, command, content = "ok") => session.ask("Bash", { command }).result({}, { content });
const namesIn = async (home) => (await home.everyone()).work.map(({ name }) => name);

async function expectSame(home, ...args) {
  const told = ({ work, causes, totals, turns, steps }) =>
    placeless({ work: work.map((piece) => ({ ...piece, lastEdit: null })), causes, totals, turns, steps });
  const [own, shared] = await Promise.all([home.alone("--turns", ...args), home.everyone("--turns", ...args)]);
  expect(told(shared)).toEqual(nearly(told(own)));
  return shared;
}

function giftCards(home) {
  const first = home.session({ branch: "gift" }).type("add gift cards").write("gift.js");
  return shell(first, "git commit -m 'Sell gift cards'").reply().save();
}

const reviewed = (home) =>
  home
    .session({ branch: "gift", at: START + HOUR })
    .type("address the review")
    .write("gift.js")
    .reply();

test("a session is sent again when a later one, or a correction, changes its piece", async () => {
  const home = machine(cluster.database(), "one", "desk", new Home({}));
  home.configure(EXCERPTS);
  giftCards(home);
  home
    .session({ branch: "other", at: START + 9 * HOUR })
    .type("add a footer")
    .write("footer.js")
    .reply()
    .save();
  await home.sync();
  shell(reviewed(home), "git push").reply().save();
  expect(await home.sync()).toMatchObject({ sessions: 2 });
  const { work, causes } = await expectSame(home);
  const [{ id }, other] = work;
  expect([work[0], causes]).toMatchObject([
    { name: "Sell gift cards", delivered: "pushed" },
    [{ cause: "review", rounds: 1 }],
  ]);
  expect(placeless(await home.everyone("sell gift"))).toEqual(nearly(placeless(await home.alone(id))));
  const csv = (await home.start(["replay", "--everyone", id, "--csv"])).stdout;
  expect(csv).toContain(`${id},Sell gift cards,${causes[0].costUsd},review`);
  expect(await home.everyone()).not.toHaveProperty("turns");

  const corrected = async (correct, ...args) => {
    await home.run(Effect.provide(correct(home.project, ...args), onDisk));
    await home.sync();
    return expectSame(home);
  };
  expect((await corrected(markWork, id, [2], "check")).causes).toMatchObject([{ cause: "check", rounds: 1 }]);
  expect((await corrected(splitWork, id, 2)).everyone.pieces).toBe(3);
  expect((await corrected(joinWork, id, other.id)).everyone.pieces).toBe(2);
  expect(await home.sync()).toMatchObject({ sessions: 0 });
});

test("a piece's name is an excerpt, and its tickets, documents and folders stay at home", async () => {
  const database = cluster.database();
  const home = machine(database, "one", "desk", new Home({}));
  const started = (hour, branch) => home.session({ at: START + hour * 9 * HOUR, branch });
  giftCards(home);
  started(1, "ticket").type("do MERGER-12").write("a.js").reply().save();
  started(2, "plan").type("carry out docs/plans/takeover-bid.md").write("b.js").reply().save();
  const opened = started(3, "main").type("add a header").write("c.js");
  shell(opened, "gh pr create --title 'Rename the firm'", "https://git.example.test/a/b/pull/7").reply().save();
  const away = started(4, "main").play("look around");
  Object.assign(away, { cwd: join(home.path, "acme-firm") })
    .type("draft it")
    .write("contract.js")
    .reply()
    .save();
  started(5, "far").type(`carry out ${home.path}/plans/far-scheme.md`).write("d.js").reply().save();
  const words = [
    "Sell gift",
    "MERGER-12",
    "takeover-bid",
    "Rename the firm",
    "docs/plans",
    "acme-firm",
    "contract",
    "far-scheme",
  ];

  await home.sync();
  const nameless = expect.stringMatching(/^[\da-f]{10} on main$/);
  expect(await namesIn(home)).toEqual(["gift", "ticket", "plan", "PR 7", nameless, "far"]);
  expect(found(database.dump(), ...words)).toEqual([]);

  home.configure(EXCERPTS);
  await home.sync();
  expect(found(database.dump(), ...words)).toEqual(words.slice(0, 4));
  expect((await home.everyone()).work.flatMap(({ tickets }) => tickets)).toEqual([]);

  home.configure("");
  await home.sync();
  expect(found(database.dump(), ...words)).toEqual([]);
});

test("a session that is forgotten takes with it the name that it gave to its piece", async () => {
  const database = cluster.database();
  const home = machine(database, "one", "desk", new Home({}));
  home.configure(EXCERPTS);
  const { id } = giftCards(home);
  reviewed(home).save();
  await home.sync();
  expect(await namesIn(home)).toEqual(["Sell gift cards"]);
  await home.ok(["forget", id, "--yes"]);
  expect(found(database.dump(), "Sell gift")).toEqual([]);
  await home.sync();
  expect((await expectSame(home)).totals.reworkUsd).toBe(0);
});

test("plan mode's steps, and a sub-agent that left no usage, are the same for the team", async () => {
  const home = machine(cluster.database(), "one", "desk", new Home({}));
  home.configure(EXCERPTS);
  const session = home.session().type("plan gift cards").ask("EnterPlanMode", {}).result();
  session.ask("ExitPlanMode", { plan: "# Gift cards" }).result({ plan: "# Gift cards" });
  session.ask("Agent", { subagent_type: "scout", prompt: "Look" }).result({ status: "completed", agentId: "a1" });
  session.write("gift.js").reply().save();
  await home.sync();
  const { steps, totals, runs } = await expectSame(home);
  expect([steps.map(({ step }) => step), totals.unmeteredStays]).toEqual([["planning", "building"], 1]);
  expect(placeless(await home.everyone(runs[0].id))).toEqual(nearly(placeless(await home.alone(runs[0].id))));
});

test("without excerpts, the team's findings are still one to a cause, and accuse nobody falsely", async () => {
  const optional = {
    ".claude/commands/patch.md": "Make the change.\n\nIf it changed a screen, run `/redraw`.\n",
    ".claude/commands/redraw.md": "Update the drawings. Next step: `/probe`.\n",
    ".claude/commands/probe.md": "Look into a bug.\n",
  };
  const home = machine(cluster.database(), "one", "desk", new Home({ ...SHOP, ...optional }));
  const started = (day) => home.session({ at: START + day * DAY, branch: `day-${day}` });
  for (const day of [0, 1]) started(day).play("/scope", "/build").save();
  started(2).play("/patch the button", "/probe").save();
  started(4).play("/scope", "/build docs/plan.md").save();
  const polling = started(3).type("wait for CI");
  for (let count = 0; count < 3; count++) polling.ask("Bash", { command: "gh pr checks 7" }).error("Exit code 8");
  polling.reply().save();
  await home.sync();
  expect((await home.everyone()).findings).toMatchObject([
    { kind: "step-skipped", message: expect.stringContaining("without design. So did 1 other run.") },
  ]);
  expect((await home.everyone(polling.id)).findings).toEqual([]);
});
