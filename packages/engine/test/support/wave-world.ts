// A plan's run with a model of the world in place of its driver: branches that are lists of files, and agents that do as they are told.
import picomatch from "picomatch";
import { doDuties, execute, fold, play } from "../../src/domain/aggregate.ts";
import { waveAggregateWith } from "../../src/domain/wave/aggregate.ts";
import { jobsOf } from "../../src/domain/wave/duties.ts";
import { INVARIANTS } from "../../src/domain/wave/invariants.ts";
import { progressOf } from "../../src/domain/wave/progress.ts";
import { holderOf, nextWave, SCAFFOLDING, seatsAtWork } from "../../src/domain/wave/state.ts";

export const FILES = ["src/a.ts", "src/b.ts", "docs/c.md", "docs/d.md"];
export const SCAFFOLD = "types/api.ts";
const STAFFING = { harness: "scripted", model: null, maxUsd: null };
const MAX_STEPS = 1500;

const matchers = new Map();
export const owns = (globs, path) =>
  globs.some((glob) => (matchers.get(glob) ?? matchers.set(glob, picomatch(glob)).get(glob))(path));

/** Each wave is a list of globs, one for each of its agents: A1, B1, then A2. */
export const planOf = ({ waves, hasScaffold, retries = [] }) => ({
  title: "Export",
  slug: "export",
  verdict: "SUITABLE",
  testCommand: "test",
  lintCommand: null,
  contracts: [],
  scaffolds: hasScaffold ? [{ file: SCAFFOLD, contents: null, importPath: null, repo: null }] : [],
  qualityGates: [],
  waves: waves.map((globs, index) => ({
    number: index + 1,
    agents: globs.map((glob, place) => ({
      id: `${"ABC"[place]}${index + 1}`,
      task: "Build it.",
      files: [glob],
      dependencies: [],
      role: null,
      repo: null,
      harness: null,
      model: null,
    })),
  })),
  retries,
  workshop: { setup: null, copy: [], lockfiles: {}, repos: {}, checkMinutes: null },
});

export const claimOf = (more) => ({
  status: "complete",
  failureType: null,
  deviations: [],
  outOfScope: [],
  testsAdded: [],
  verification: "PASS",
  notes: null,
  ...more,
});

const failing = (failureType) => () => claimOf({ status: "partial", failureType });

/** What an agent does to its branch once it has committed its own file. It gives its claim, or null for none. */
export const CONDUCT = {
  good: () => claimOf(),
  forgets: () => null,
  "leaves work": (branch) => void (branch.uncommitted = branch.files),
  "does nothing": (branch) => void Object.assign(branch, { commit: null, files: [] }),
  strays: (branch) => void (branch.files = FILES),
  "changes branch": (branch) => void (branch.strayedTo = "main"),
  "deletes its worktree": (branch) => void (branch.hasWorktree = false),
  deviates: ({ commit }, affects) => claimOf({ deviations: [{ description: commit, needsAction: true, affects }] }),
  ...Object.fromEntries(
    ["transient", "fixable", "timeout", "needs_replan", "escalate"].map((type) => [type, failing(type)]),
  ),
};

export class World {
  at = Date.UTC(2026, 2, 2);
  serial = 0;
  branches = new Map();
  /** The reports in the plan's file. */
  file = new Map();
  /** Each event, with the plan's file and its seat's branch as they then were. */
  history = [];

  constructor(plan, invariants = INVARIANTS) {
    const repository = { name: "", checkout: "/shop", branch: "main", commit: "c0", stem: "e", planPath: "plan.yaml" };
    const places = { project: "/shop", path: "/shop/plan.yaml", folder: "/trees", repositories: [repository] };
    const rest = { skipped: [], staffing: STAFFING, parent: null };
    this.opening = { type: "plan-opened", at: this.at, id: "plan", plan, ...places, ...rest };
    this.aggregate = waveAggregateWith(invariants);
    this.run = this.aggregate.open(this.opening);
  }

  get live() {
    return [...this.run.members.values()].filter(({ isGone }) => !isGone);
  }

  newId = (prefix = "agent") => `${prefix}${++this.serial}`;

  branchOf(seat) {
    const empty = { commit: null, files: [], uncommitted: [], strayedTo: null, hasWorktree: true };
    return this.branches.get(seat) ?? this.branches.set(seat, empty).get(seat);
  }

  #keep(events) {
    for (const event of events)
      this.history.push({ event, file: this.file, branch: event.seat && { ...this.branchOf(event.seat) } });
  }

  #record(events) {
    this.#keep(events);
    this.#keep(doDuties(this.aggregate, this.run, { at: this.at++, newAgentId: this.newId }));
  }

  play(...moves) {
    this.#record(play(this.aggregate, this.run, moves, this.at));
  }

  command(command, actor = { is: "person" }) {
    this.#record(execute(this.aggregate, this.run, command, actor, this.at).events ?? []);
  }

  goOn(plan = this.run.plan) {
    this.command({ type: "go on", plan, staffing: STAFFING });
  }

  refolded(isKept = () => true) {
    const kept = this.history.map(({ event }) => event).filter(isKept);
    return fold(this.aggregate, [this.opening, ...JSON.parse(JSON.stringify(kept))]);
  }

  crash() {
    this.run = this.refolded();
    this.play(...this.live.map((member) => this.#vacated(member, "crash")));
  }

  #vacated({ id }, cause) {
    return { type: "seat-vacated", agent: id, cause, reason: null, costUsd: null };
  }

  /** Changes its branch, and gives the moves that end its turn. */
  turn(member, how) {
    const { id: agent, seat: id, isDismissed } = member;
    const seat = this.run.seats.get(id);
    if (isDismissed || !seat || how === "dies") return [this.#vacated(member, "transient")];
    const files = [...FILES, SCAFFOLD].filter((path) => owns(seat.planned.files, path));
    const branch = Object.assign(this.branchOf(id), { commit: this.newId("c"), files, uncommitted: [] });
    const said = (CONDUCT[how] ?? CONDUCT.good)(branch, [...this.run.seats.keys()]);
    return [
      ...(said === null ? [] : [{ type: "claim-made", seat: id, by: agent, claim: said ?? claimOf() }]),
      { type: "seat-answered", agent, flaw: null, trespasses: how === "trespasses" ? ["/shop/a"] : [] },
    ];
  }

  /** What a driver finds when it does a job, whether or not that job is due. */
  outcomeOf({ kind, seat }, how) {
    const { run } = this;
    const { wave, tips } = run;
    const branch = seat && this.branchOf(seat.id);
    if (how === "breaks")
      return { type: "plan-stopped", kind: kind === "write" ? "plan-file" : "git", reason: "", fix: "" };
    const suspects = seatsAtWork(run);
    if (how === "red" && (kind === "verify" || kind === "audit") && wave !== SCAFFOLDING) {
      const { id } = suspects[this.serial % suspects.length] ?? { id: "" };
      return { type: "branch-blamed", seat: id, command: "test", output: "Red.", isMerged: kind === "verify" };
    }
    switch (kind) {
      case "write":
        this.file = progressOf(run).reports;
        return { type: "plan-written", filed: run.filed, state: progressOf(run).state };
      case "begin":
        return { type: "wave-begun", wave: nextWave(run)?.number ?? 0, bases: tips };
      case "worktree":
        Object.assign(branch, { hasWorktree: true, uncommitted: [] });
        return { type: "worktree-made", seat: seat.id, litter: [] };
      case "inspect": {
        const { files: filesCreated, ...rest } = branch;
        const inspection = { ...rest, filesCreated, filesChanged: [], links: [], missing: [] };
        return { type: "seat-inspected", seat: seat.id, inspection };
      }
      case "audit":
        return { type: "merge-begun", wave, from: run.from };
      case "merge":
        return { type: "branch-merged", seat: seat.id, commit: branch.commit, tip: this.newId("m") };
      case "verify":
        return { type: "wave-verified", wave, tips };
      case "clear":
        return { type: "wave-cleared", wave, kept: [] };
      case "approach":
        return { type: "landing-begun", from: tips };
      case "catch up":
        return { type: "landing-verified", tips };
      case "land":
        // The user's branch has moved again.
        return how === "red" ? { type: "landing-begun", from: tips } : { type: "plan-landed" };
      default:
        return { type: "plan-closed", kept: [] };
    }
  }

  #job(job, how) {
    const move = this.outcomeOf(job, how);
    const reason = this.aggregate.objection(this.run, { ...move, at: this.at });
    return reason ? { type: "plan-stopped", kind: "refused", reason, fix: "" } : move;
  }

  /** All that is under way. Each ends when it is called, in the way that it is told. */
  pending() {
    const busy = this.run.isOver ? [] : this.live.filter(({ turn, isDismissed }) => turn || isDismissed);
    return [
      ...jobsOf(this.run).map((job) => (how) => this.play(this.#job(job, how))),
      ...busy.map((member) => (how) => this.play(...this.turn(member, how))),
    ];
  }

  /** Returns false if there is still something to do after so many steps. */
  advance(how, steps = MAX_STEPS) {
    for (let count = 0; count < steps; count++) {
      const [next] = this.pending();
      if (!next) return true;
      next(how);
    }
    return false;
  }

  /** A person does what the stop asks for, and runs the plan again. */
  mend() {
    const { stop, plan, verified } = this.run;
    for (const branch of this.branches.values()) branch.strayedTo = null;
    if (stop?.kind === "conflict")
      for (const { id } of seatsAtWork(this.run)) this.command({ type: "redirect", seat: id, text: "Give way." });
    const apart = ({ number, agents }) => ({
      number,
      agents: verified.has(number) ? agents : agents.map((agent, index) => ({ ...agent, files: [FILES[index]] })),
    });
    this.goOn(/would both own/.test(stop?.reason) ? { ...plan, waves: plan.waves.map(apart) } : plan);
  }

  agentOf(seat) {
    return { is: "agent", agent: holderOf(seat)?.id ?? seat.member?.id };
  }
}
