// A squad with a model of the world in place of its driver: agents that answer as they are told, and checks that only pass or fail.

import { doDuties, execute, fold, play } from "../../src/domain/aggregate.ts";
import { squadAggregateWith } from "../../src/domain/squad/aggregate.ts";
import { movesAfter } from "../../src/domain/squad/replies.ts";
import { RULES } from "../../src/domain/squad/rules.ts";
import { isServing } from "../../src/domain/squad/state.ts";

export const teammate = (name, owns = [], more) => ({
  name,
  archetype: "implementer",
  guide: "Build it.",
  owns,
  shell: true,
  harness: "scripted",
  tier: "flash",
  models: { flash: "small", strong: "large" },
  charter: null,
  ...more,
});

export const task = (id, owner, more) => ({
  id,
  title: `Do ${id}`,
  details: null,
  owner,
  produces: [],
  check: "true",
  review: null,
  after: [],
  ...more,
});

export const MISSION = {
  name: "export",
  objective: "Orders can be exported.",
  exit: [
    { kind: "check", text: "true" },
    { kind: "review", text: "It is tidy" },
  ],
  budget: { usd: 10, messages: 2 },
  allow: [],
  gates: [],
  humanGates: [],
  teammates: [teammate("mason", ["src/csv/**"]), teammate("tiler", ["docs/*.md"])],
  tasks: [
    task("T1", "mason"),
    task("T2", "tiler", { review: "It reads well" }),
    task("T3", "mason", { after: ["T2"] }),
  ],
  forge: teammate("forge", [], { archetype: "forge", tier: "strong" }),
  deputy: false,
  reviewer: teammate("warden", [], { archetype: "validator", tier: "strong" }),
  worktree: false,
  sweepMs: 120_000,
  checkMs: 60_000,
};

const GOOD_REPLIES = {
  charter: () => "## Purpose\nBuild it well.",
  handoff: () => "## Lessons\nMind the commas.",
  review: () => "PASS",
};

export class World {
  at = Date.UTC(2026, 2, 2, 23, 50);

  constructor({ mission, lead = "rule", rules } = {}) {
    const places = { project: "/shop", checkout: "/shop", registry: "/shop/.escouade/export" };
    const rest = { lead, parent: null, suitability: "a generator and a verifier", lessons: "", utcOffset: 0 };
    this.aggregate = squadAggregateWith(rules ?? RULES);
    this.events = [
      {
        type: "squad-opened",
        at: this.at,
        id: "squad_1",
        slug: "export",
        ...places,
        mission: { ...MISSION, ...mission },
        ...rest,
      },
    ];
    this.crash();
  }

  /** All that survives is the journal. */
  crash() {
    this.squad = fold(this.aggregate, JSON.parse(JSON.stringify(this.events)));
  }

  play(moves) {
    this.events.push(...play(this.aggregate, this.squad, moves, (this.at += 1000)));
  }

  /** Gives the refusal, if there is one. */
  command(command, actor = { is: "person" }) {
    const { events = [], refusal } = execute(this.aggregate, this.squad, command, actor, (this.at += 1000));
    this.events.push(...events);
    return refusal;
  }

  duties() {
    this.events.push(...doDuties(this.aggregate, this.squad, { at: (this.at += 1000) }));
  }

  /** Each intent that has no outcome, with the ways to give it one. */
  pending() {
    const { members, tasks, criteria, dissolution, archive } = this.squad;
    const agents = [...members.values()].flatMap((member) => {
      const { id: agent, name, status, turn, isGone } = member;
      const die = () => this.play([{ type: "agent-gone", agent, reason: "It died." }]);
      const say = (reply) => this.play(movesAfter(this.squad, member, reply));
      if (!isServing(member)) return isGone ? [] : { name, what: "stop", good: die, bad: die, die };
      if (status === "starting")
        return {
          name,
          what: "start",
          good: () => this.play([{ type: "agent-joined", agent, session: agent }]),
          bad: die,
          die,
        };
      if (!turn) return [];
      const good = () => say(GOOD_REPLIES[turn.purpose]?.() ?? `DONE ${turn.subject}`);
      return {
        name,
        what: turn.purpose,
        text: turn.text,
        good,
        bad: () => say(turn.purpose === "review" ? "FAIL" : ""),
        say,
        die,
      };
    });
    const checks = [...tasks, ...criteria.map((one) => [one.id, one])].flatMap(([subject, { trial }]) => {
      const end = (passed) => () =>
        this.play([{ type: "check-ended", subject, passed, output: passed ? "" : "2 tests failed" }]);
      return trial?.check === "running" && !dissolution
        ? { name: subject, what: "check", good: end(true), bad: end(false), die: end(false) }
        : [];
    });
    // A driver tries this at every tick, ready or not.
    const next = () =>
      this.play([archive ? { type: "squad-archived" } : { type: "archive-begun", path: "/shop/archive" }]);
    return [
      ...agents,
      ...checks,
      ...(this.squad.phase === "dissolve" ? [{ what: "archive", good: next, bad: next, die: next }] : []),
    ];
  }

  /** Gives each intent the outcome that `choose` gives it, or a good one, until none is left or `choose` holds them all. */
  run(choose = () => {}) {
    for (let round = 0; round < 2000; round++) {
      this.duties();
      const acted = this.pending().some((intent) => {
        const choice = choose(intent) ?? "good";
        if (choice !== "hold") (intent[choice] ?? (() => intent.say(choice)))();
        return choice !== "hold";
      });
      if (!acted) return this;
    }
    throw new Error("The squad never comes to rest.");
  }
}
