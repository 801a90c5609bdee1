// I1 to I6, over random plans, agents, leads, failures and crashes. docs/internals/reliability.md lists them.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { INVARIANTS } from "../../../src/domain/wave/invariants.ts";
import { SCAFFOLDING, seatsAtWork } from "../../../src/domain/wave/state.ts";
import { CONDUCT, claimOf, FILES, owns, planOf, SCAFFOLD, World } from "../../support/wave-world.ts";

const APART = fc.constantFrom(["src/**"], ["src/*.ts", "docs/**"], ["src/a.ts", "**/b.ts", "**/*.md"]);
const ANY = fc.array(fc.constantFrom("src/**", "**/*.md", ...FILES), { minLength: 2, maxLength: 3 });
const globs = fc.oneof({ arbitrary: APART, weight: 4 }, { arbitrary: ANY, weight: 1 });
const plans = fc.record({
  waves: fc.array(globs, { minLength: 1, maxLength: 3 }),
  hasScaffold: fc.boolean(),
  retries: fc.constantFrom([], [], [{ type: "transient", times: 0 }], [{ type: "escalate", times: 3 }]),
});

const how = fc.constantFrom(...Object.keys(CONDUCT), "dies", "trespasses", "red", "red", "breaks");
const lead = fc.constantFrom({ is: "person" }, { is: "lead" });
const pick = (list, index) => list[index % list.length];

/** A model's command: what it does to the world, and how it reads in a counterexample. */
const step = (label, arbitraries, act) =>
  fc.tuple(...arbitraries).map((args) => ({
    act: (world) => act(world, ...args),
    toString: () => `${label}(${JSON.stringify(args).slice(1, -1)})`,
  }));

/** Mostly one of the wave that is under way. */
const seatStep = (label, arbitraries, act) =>
  step(label, [fc.nat(11), ...arbitraries], (world, index, ...args) => {
    const near = index < 9 ? seatsAtWork(world.run) : [];
    act(world, pick(near.length > 0 ? near : [...world.run.seats.values()], index), ...args);
  });

const outcome = step("outcome", [fc.nat(5), fc.oneof(fc.constant("good"), how)], (world, index, way) =>
  pick(world.pending(), index)?.(way),
);
const advance = step("advance", [fc.nat(8)], (world, steps) => world.advance("good", steps));
const persist = step("persist", [how, fc.nat(40)], (world, way, steps) => world.advance(way, steps));
const outOfOrder = seatStep(
  "out of order",
  [fc.constantFrom("begin", "audit", "merge", "verify", "clear", "approach", "catch up", "land", "close")],
  (world, seat, kind) => world.play(world.outcomeOf({ kind, seat })),
);

const begin = step("begin", [fc.constantFrom(SCAFFOLDING, 1, 2, 3)], (world, wave) =>
  world.play({ type: "wave-begun", wave, bases: world.run.tips }),
);

const STEPS = [
  ...[outcome, advance, persist, outOfOrder].flatMap((often) => [often, often]),
  step("crash", [], (world) => world.crash()),
  step("go on", [], (world) => world.mend()),
  step("revise", [fc.nat(3), globs, fc.boolean(), fc.boolean()], (world, index, wave, flips, isReviewed) => {
    const { waves, scaffolds, retries } = world.run.plan;
    const all = waves.map(({ agents }) => agents.map(({ files }) => files[0]));
    const hasScaffold = scaffolds.length > 0 !== (flips && index === 3);
    const plan = planOf({ waves: all.toSpliced(index, 1, wave), hasScaffold, retries });
    if (isReviewed) world.goOn(plan);
    else world.play({ type: "plan-revised", plan });
  }),
  step("abandon", [fc.nat(4)], (world, odds) => odds === 4 && world.command({ type: "abandon", discards: false })),
  seatStep("direct", [lead, fc.constantFrom("redirect", "replace", "send")], (world, { id }, actor, type) =>
    world.command({ type, seat: id, text: "Look." }, actor),
  ),
  step("accept", [lead], (world, actor) => {
    for (const { id } of seatsAtWork(world.run)) world.command({ type: "accept", seat: id }, actor);
  }),
  seatStep(
    "as an agent",
    [fc.constantFrom("send", "report", "deviate", "take notes", "accept"), fc.nat(2), fc.boolean()],
    (world, seat, type, peer, isLead) => {
      const to = pick(seatsAtWork(world.run), peer)?.id ?? "";
      const deviation = { description: "It takes a list.", needsAction: true, affects: [to] };
      const actor = isLead && type === "report" ? { is: "lead" } : world.agentOf(seat);
      world.command({ type, seat: to, text: "Look.", claim: claimOf(), deviation }, actor);
    },
  ),
  // A driver that is confused proposes what no duty and no job would.
  seatStep("claim for", [fc.nat()], (world, { id }, index) =>
    world.play({
      type: "claim-made",
      seat: id,
      by: pick(["lead", ...world.run.members.keys()], index),
      claim: claimOf(),
    }),
  ),
  seatStep(
    "file unjudged",
    [fc.boolean(), fc.constantFrom("good", "strays", "leaves work")],
    (world, seat, looks, way) => {
      const { id, member } = seat;
      if (member?.turn) world.turn(member, way);
      const { commit, files } = world.branchOf(id);
      const report = { ...claimOf(), repo: null, branch: id, commit, filesChanged: [], filesCreated: files };
      const look = looks ? [world.outcomeOf({ kind: "inspect", seat })] : [];
      world.play(...look, { type: "report-filed", seat: id, report });
    },
  ),
  seatStep("fill", [], (world, { id }) =>
    world.play({ type: "seat-filled", seat: id, agent: world.newId(), harness: "scripted", model: null }),
  ),
  begin,
  step("merge in spite of a stop", [], (world) => {
    for (let count = 0; count < 20 && !world.run.stop; count++) world.advance("good", 1);
    world.play(world.outcomeOf({ kind: "audit" }));
    world.goOn();
  }),
  seatStep("jump the queue", [fc.constantFrom("merge", "verify", "approach")], (world, seat, kind) => {
    const phase = kind === "approach" ? "between" : "merging";
    for (let count = 0; count < 20 && world.run.phase !== phase; count++) world.advance("good", 1);
    world.play(world.outcomeOf({ kind, seat }));
  }),
];

const agentsIn = ({ waves, scaffolds }, wave) =>
  wave === SCAFFOLDING
    ? scaffolds.map(() => ({ id: "scaffold", files: [SCAFFOLD] }))
    : (waves.find(({ number }) => number === wave)?.agents ?? []);

/** Each event with what came before it, told from the events alone, so that no property leans on the state. */
function* momentsOf({ opening, history }) {
  const past = { plan: opening.plan, wave: null, isReviewed: false, isBlocked: false };
  const verified = new Set();
  const accepted = new Set();
  const inTurn = new Set();
  const live = new Map();
  const reports = new Map();
  const merged = new Map();
  for (const moment of history) {
    const { event } = moment;
    const agents = agentsIn(past.plan, past.wave);
    yield { ...moment, ...past, agents, verified, accepted, inTurn, live, reports, merged };
    const { type, seat, agent } = event;
    if (type === "plan-revised") Object.assign(past, { plan: event.plan, isReviewed: false });
    if (type === "plan-reviewed") past.isReviewed = true;
    if (type === "plan-blocked" || type === "plan-resumed") past.isBlocked = type === "plan-blocked";
    if (type === "wave-begun" || type === "wave-cleared") past.wave = type === "wave-begun" ? event.wave : null;
    if (type === "wave-verified") verified.add(event.wave);
    if (type === "seat-excused") accepted.add(seat);
    if (type === "seat-filled") live.set(agent, seat);
    if (type === "seat-vacated") live.delete(agent);
    if (type === "seat-prompted") inTurn.add(agent);
    if (type === "seat-answered" || type === "seat-vacated") inTurn.delete(agent);
    if (type === "report-filed") reports.set(seat, event.report);
    if (type === "merge-begun") merged.clear();
    if (type === "branch-merged") merged.set(seat, moment.branch.files);
  }
}

const isShared = (agents) => FILES.some((path) => agents.filter(({ files }) => owns(files, path)).length > 1);
const unverified = ({ plan, verified }) => plan.waves.filter(({ number }) => !verified.has(number));
const lacksScaffolds = ({ plan, verified }) => plan.scaffolds.length > 0 && !verified.has(SCAFFOLDING);

/** By its name: the guard, the type of event that could break it, and whether such an event does. */
const PROPERTIES = {
  "no file has two owners in a wave": ["I1", "wave-begun", ({ plan, event }) => isShared(agentsIn(plan, event.wave))],
  "a wave is reassigned only while it is blocked": [
    "I1",
    "plan-revised",
    ({ event, wave, agents, isBlocked }) => {
      const after = agentsIn(event.plan, wave);
      return !isDeepStrictEqual(after, agents) && (!isBlocked || isShared(after));
    },
  ],
  "a seat has one agent at a time": ["I1", "seat-filled", ({ event, live }) => [...live.values()].includes(event.seat)],
  "a complete report has only its own files, or a person's leave": [
    "I1",
    "report-filed",
    ({ event: { seat, report }, branch, agents, accepted }) => {
      const { files = [] } = agents.find(({ id }) => id === seat) ?? {};
      return report.status === "complete" && !accepted.has(seat) && branch.files.some((path) => !owns(files, path));
    },
  ],
  "no two merged branches change one file": [
    "I1",
    "branch-merged",
    ({ event, branch, merged }) =>
      [...merged].some(([seat, files]) => seat !== event.seat && files.some((path) => branch.files.includes(path))),
  ],
  "no wave begins unreviewed, or before the scaffolds": [
    "I2",
    "wave-begun",
    (now) => !now.isReviewed || (now.event.wave !== SCAFFOLDING && lacksScaffolds(now)),
  ],
  "waves begin in order, each once": [
    "I3",
    "wave-begun",
    (now) => (now.event.wave === SCAFFOLDING ? !lacksScaffolds(now) : unverified(now)[0]?.number !== now.event.wave),
  ],
  "no agent starts outside its wave": [
    "I3",
    "seat-filled",
    ({ event, agents }) => !agents.some(({ id }) => id === event.seat),
  ],
  "a wave is verified only with all of its branches": [
    "I3",
    "wave-verified",
    ({ agents, merged }) => agents.some(({ id }) => !merged.has(id)),
  ],
  "no branch is merged twice, or outside its wave": [
    "I3",
    "branch-merged",
    ({ event, agents, merged }) => merged.has(event.seat) || !agents.some(({ id }) => id === event.seat),
  ],
  "nothing lands before every wave is verified": [
    "I3",
    "plan-landed",
    (now) => unverified(now).length > 0 || lacksScaffolds(now),
  ],
  "the plan holds every report before a merge": [
    "I4",
    "merge-begun",
    ({ agents, file, reports, wave, inTurn }) =>
      inTurn.size > 0 ||
      agents.some(
        ({ id }) =>
          reports.get(id)?.status !== "complete" ||
          (wave !== SCAFFOLDING && !isDeepStrictEqual(file.get(id), reports.get(id))),
      ),
  ],
  "work is committed before it is reported": [
    "I5",
    "report-filed",
    ({ event: { seat, report }, branch: { commit, uncommitted }, accepted }) =>
      report.status === "complete" &&
      (uncommitted.length > 0 || report.commit !== commit || (!commit && seat !== "scaffold" && !accepted.has(seat))),
  ],
  "only a seat's own agent reports, in its turn": [
    "I6",
    "claim-made",
    ({ event: { by, seat }, live, inTurn }) => live.get(by) !== seat || !inTurn.has(by),
  ],
  "only a person accepts a branch as it stands": ["I6", "seat-excused", ({ event }) => event.by !== "person"],
};

const breachOf = (properties) => (world) => {
  for (const now of momentsOf(world))
    for (const [name, [, type, isBroken]] of properties)
      if (now.event.type === type && isBroken(now)) return { name, event: now.event };
  return undefined;
};

const RETRIES = { transient: 2, fixable: 1, timeout: 1, needs_replan: 0, escalate: 0, crash: 20 };

/** The counts begin again when a lead steps in, and that of send-backs also with a complete report. */
function pastItsBound(world) {
  const counts = new Map();
  for (const { event, plan } of momentsOf(world)) {
    const { type, seat, cause } = event;
    if (type === "plan-revised") counts.clear();
    if (/^seat-(?:redirected|replaced|excused)$/.test(type)) counts.delete(seat);
    const own = counts.get(seat) ?? counts.set(seat, {}).get(seat);
    if (event.report?.status === "complete") own["seat-sent-back"] = 0;
    const retries = plan.retries.find((one) => one.type === cause)?.times ?? RETRIES[cause];
    const bound = { "seat-sent-back": 2, "branch-blamed": 3, "seat-retried": retries }[type];
    own[cause ?? type] = (own[cause ?? type] ?? 0) + 1;
    if (own[cause ?? type] > bound) return event;
  }
  return undefined;
}

function booksDiffer(world, isKept) {
  const again = world.refolded(isKept);
  const plain = (run) => ({ ...run, snapshot: run.snapshot.value });
  return !isDeepStrictEqual(plain(again), plain(world.run)) && "another fold";
}

/** From here on the agents behave, and a person does what each stop asks. */
function neverEnds(world) {
  for (let goes = 0; goes < 8; goes++) {
    if (!world.advance("good")) return "endless work";
    if (world.run.isOver) {
      const isAbandoned = world.history.some(({ event }) => event.type === "plan-abandoned");
      return (world.live.length > 0 || world.run.phase !== (isAbandoned ? "abandoned" : "complete")) && "a bad end";
    }
    world.mend();
  }
  return "endless stops";
}

const sitsIdle = (world) => !world.run.isOver && world.run.blockedAt === null && world.pending().length === 0;

function search(breach, numRuns, invariants) {
  const steps = fc.array(fc.oneof(...STEPS), { maxLength: 40, size: "max" });
  const property = fc.property(
    plans,
    fc.nat(9),
    fc.option(begin, { freq: 2 }),
    steps,
    (plan, warmUp, first, commands) => {
      const world = new World(planOf(plan), invariants);
      if (warmUp > 0) world.goOn();
      else world.play();
      first?.act(world);
      world.advance("good", warmUp);
      for (const { act } of commands) {
        act(world);
        if (!invariants && sitsIdle(world)) throw new Error(`It sits idle while ${world.run.phase}`);
      }
      const found = breach(world);
      if (found) throw new Error(`Broken by ${JSON.stringify(found)}`);
    },
  );
  return fc.check(property, { numRuns, endOnFailure: invariants !== undefined });
}

const RUNS = fc.readConfigureGlobal().numRuns * 2;

test("every run ends, with every invariant and bound kept, and folds again to the same state", () => {
  const all = [neverEnds, breachOf(Object.entries(PROPERTIES)), pastItsBound, booksDiffer];
  const result = search((world) => all.reduce((found, breach) => found || breach(world), undefined), RUNS);
  expect(result.failed && `${result.errorInstance}\n${fc.defaultReportMessage(result)}`).toBe(false);
});

test.each([...Object.keys(CONDUCT), "dies", "trespasses"])("a run comes to rest if every turn is: %s", (way) => {
  const world = new World(planOf({ waves: [["src/a.ts", "docs/**"]] }));
  world.goOn();
  expect(world.advance(way)).toBe(true);
  expect(world.run.phase).toBe(way === "good" || way === "deviates" ? "complete" : "executing");
  expect([sitsIdle(world), world.live, pastItsBound(world)]).toEqual([false, [], undefined]);
});

describe("without its guard", () => {
  test.each(Object.entries(PROPERTIES))("this fails: %s", (name, property) => {
    const { [property[0]]: _removed, ...rest } = INVARIANTS;
    const breach = breachOf([[name, property]]);
    const afterwards = (world) => world.advance("good", 60) !== undefined && breach(world);
    expect(search(afterwards, 3000, rest).errorInstance?.message).toMatch(/^Broken by/);
  });

  test("the state differs if the journal forgets an event", () => {
    const forgetful = (world) => booksDiffer(world, ({ type }) => type !== "seat-sent-back");
    expect(search(forgetful, 3000, INVARIANTS).errorInstance?.message).toMatch(/^Broken by/);
  });
});
