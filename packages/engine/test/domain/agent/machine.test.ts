// The rules alone, so that far more orders of events can be tried than with real processes.
import fc from "fast-check";
import { expect, test } from "vitest";
import { delegationAggregate } from "../../../src/domain/agent/aggregate.ts";
import { Delegation, isSettled } from "../../../src/domain/agent/delegation.ts";
import { intentsOf, needsSupervisor } from "../../../src/domain/agent/intents.ts";
import { spawnedViewsOf } from "../../../src/projections/status/spawned-agent.ts";

const SLOTS = 2;

const opened = (afters, resumes = false) =>
  new Delegation({
    id: "team_1",
    at: 0,
    wake: "hook",
    agents: afters.map((after, rank) => ({ id: `a${rank}`, harness: "h", limits: { usd: null }, resumes, after })),
  });

const STEPS = [
  { type: "session-opened", session: "s", isLoadable: true },
  { type: "session-opened", session: "s", isLoadable: false },
  { type: "prompt-sent" },
  { type: "prompt-sent" },
  { type: "gate-opened", gate: "g" },
  { type: "gate-answered", gate: "g" },
  { type: "usage-limit-hit", resetsAt: null, ranMs: 0 },
  { type: "agent-parked" },
  { type: "resume-asked" },
  { type: "stop-asked", ending: "done" },
  { type: "stop-asked", ending: "failed" },
  { type: "stop-asked", ending: "canceled" },
  { type: "agent-settled", costUsd: null },
  { type: "wake-up-closed", by: "cancel" },
  { type: "wake-up-closed", by: "wait" },
];

/** A supervisor that does at once what is called for, and tells the events that were taken. */
function supervised(delegation, slots = SLOTS) {
  const taken = [];
  const attended = new Set();
  const record = (event) => {
    if (!delegation.takes({ at: 0, ...event })) return false;
    delegation.apply({ at: 0, ...event });
    if (event.type === "agent-settled" || event.type === "agent-parked") attended.delete(event.agent);
    return taken.push(event);
  };
  const act = (now = 0) => {
    for (const move of delegationAggregate.duties(delegation, { at: now })) record(move);
    for (const { kind, agent: { spec: { id: agent } = {} } = {} } of intentsOf([delegation], {
      now,
      slots,
      attended,
    })) {
      if (kind === "launch" && record({ type: "launch-begun", agent, mark: "m" })) attended.add(agent);
      else if (kind === "wake") record({ type: "wake-up-posted" });
      else for (const type of ["agent-interrupted", "agent-settled"]) record({ type, agent, ranMs: 0, costUsd: null });
    }
  };
  return { taken, attended, record, act };
}

test("in any order of events and crashes, each agent settles once, in its turn, and the wake-up is posted once", () => {
  const move = fc.oneof(
    { weight: 8, arbitrary: fc.tuple(fc.constantFrom(...STEPS), fc.nat(3)) },
    { weight: 3, arbitrary: fc.constant("act") },
    fc.constant("crash"),
  );
  const afters = fc.constantFrom([[]], [[], [], [], []], [[], ["a0"], ["a1"]], [["a1", "a2"], [], []]);
  const property = fc.property(afters, fc.array(move, { maxLength: 80, size: "max" }), (order, moves) => {
    const delegation = opened(order);
    const { taken, attended, record, act } = supervised(delegation);
    for (const next of moves) {
      if (next === "act") act();
      else if (next === "crash") attended.clear();
      else record({ ...next[0], agent: `a${next[1] % order.length}` });
    }
    // Every agent that is let run now finishes.
    for (let round = 0; round < 20 && !delegation.isOver; round++) {
      for (const { spec } of delegation.agents) record({ type: "resume-asked", agent: spec.id });
      expect(needsSupervisor(delegation)).toBe(true);
      act();
      for (const agent of attended)
        for (const type of ["stop-asked", "agent-settled"]) record({ type, agent, ending: "done", costUsd: null });
    }

    expect([delegation.isOver, needsSupervisor(delegation)]).toEqual([true, false]);
    const indexOf = (type, agent) => taken.findIndex((event) => event.type === type && event.agent === agent);
    const views = spawnedViewsOf(delegation);
    for (const [rank, { id, status }] of views.entries()) {
      expect(taken.filter(({ type, agent }) => type === "agent-settled" && agent === id)).toHaveLength(1);
      // The first word on how it ends stands. With none, its supervisor died.
      expect(status).toBe(taken[indexOf("stop-asked", id)]?.ending ?? "failed");
      const launch = indexOf("launch-begun", id);
      const early = order[rank].filter((other) => launch >= 0 && indexOf("agent-settled", other) > launch);
      expect(early).toEqual([]);
    }
    const wakes = taken.filter(({ type }) => type.startsWith("wake-up")).map(({ type }) => type.slice(8));
    const isCanceled = views.every(({ status }) => status === "canceled");
    expect(isCanceled ? ["", "closed"] : ["posted", "closed", "posted closed"]).toContain(wakes.join(" "));
  });
  fc.assert(property, { numRuns: fc.readConfigureGlobal().numRuns * 10 });
});

test.each([true, false])("at the end of a usage limit it goes on by itself only if that was asked: %s", (resumes) => {
  const delegation = opened([[]], resumes);
  const { record, act, attended } = supervised(delegation);
  act();
  for (const event of [STEPS[0], STEPS[2], { type: "usage-limit-hit", resetsAt: 100, ranMs: 5 }, STEPS[7]])
    record({ ...event, agent: "a0" });
  expect([spawnedViewsOf(delegation)[0].resetsAt, needsSupervisor(delegation)]).toEqual([100, resumes]);
  for (const now of [99, 99]) act(now);
  expect(attended.size).toBe(0);
  for (const now of [100, 100]) act(now);
  expect(attended.has("a0")).toBe(resumes);
});

test("an agent whose supervisor dies each time is given up", () => {
  const delegation = opened([[]]);
  const { taken, act, attended } = supervised(delegation);
  for (let round = 0; round < 20; round++) {
    act();
    attended.clear();
  }
  expect(taken.filter(({ type }) => type === "launch-begun")).toHaveLength(4);
  expect([delegation.agents.every(isSettled), spawnedViewsOf(delegation)[0].reason]).toEqual([
    true,
    "Its supervisor died 4 times.",
  ]);
});
