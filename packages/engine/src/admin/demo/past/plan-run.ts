// Plays the scripted plan through the real machine and duties, with an agenda in place of its driver and of git.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../../base/text/hash.ts";
import { idsFor } from "../../../domain/agent/ids.ts";
import { doDuties, play } from "../../../domain/aggregate.ts";
import { BARE_CLAIM, type Claim } from "../../../domain/plan/report.ts";
import { waveAggregate } from "../../../domain/wave/aggregate.ts";
import { type Job, jobsOf } from "../../../domain/wave/duties.ts";
import type { Move, PlanEvent, PlanOpening } from "../../../domain/wave/events.ts";
import { PLAN } from "../../../domain/wave/kind.ts";
import { placeOf } from "../../../domain/wave/places.ts";
import { openPlanRun } from "../../../domain/wave/plan-run.ts";
import { stateOf } from "../../../domain/wave/progress.ts";
import { nextWave, SCAFFOLDING, type Seat, type WaveMember } from "../../../domain/wave/state.ts";
import { Agenda } from "./agenda.ts";
import { billOf, type Cast, type Performer } from "./cast.ts";
import { planFor, RED, TEST, turnOf } from "./waves.ts";

const TEST_SECONDS = 45;
const COMPLETE: Claim = { ...BARE_CLAIM, verification: "PASS" };

function openingOf(cast: Cast, id: string, at: number, folder: string): PlanOpening {
  const { project, troupes } = cast;
  const plan = planFor(cast);
  const planPath = `docs/IMPL/IMPL-${plan.slug}.yaml`;
  const stem = `escouade/${plan.slug}`;
  return {
    type: PLAN.opening,
    at,
    id,
    project,
    path: join(project, planPath),
    plan,
    repositories: [{ name: "", checkout: project, branch: "main", commit: digest("main"), stem, planPath }],
    folder,
    skipped: [],
    staffing: { harness: troupes[0].harness, model: troupes[0].models.flash, maxUsd: 5 },
    parent: null,
  };
}

/** `folder` gets the worktrees, as far as is needed to tell whose they are. */
export function rehearsePlan(cast: Cast, id: string, start: number, folder: string): PlanEvent[] {
  const opening = openingOf(cast, id, start, folder);
  const run = openPlanRun(opening);
  const agenda = new Agenda(start);
  const events = [opening] as PlanEvent[];
  const performers = new Map<string, Performer>();
  const branches = new Map<string, { commit: string; strays: string[] }>();
  let serial = 0;
  let isDriverBusy = false;
  const newCommit = (): string => digest(`commit ${serial++}`);
  const newId = (): string => idsFor(agenda.now, digest(`agent ${serial++}`).slice(0, 6)).agent(0);

  function enter(...moves: Move[]): void {
    for (const move of moves) {
      const objection = waveAggregate.objection(run, { ...move, at: agenda.now });
      if (objection) throw new Error(`The demo's plan refused ${move.type}: ${objection}`);
      events.push(...play(waveAggregate, run, [move], agenda.now));
    }
  }

  function verified(wave: number): Move[] {
    const { tips, seats } = run;
    if (wave === SCAFFOLDING) return [{ type: "wave-verified", wave, tips }];
    const suspect = seats.get(RED.seat);
    const passed = suspect?.wave !== wave || suspect.reds > 0;
    return [
      { type: "command-ran", kind: "test", command: TEST, passed, ms: TEST_SECONDS * 1000, seat: null },
      passed ? { type: "wave-verified", wave, tips } : { type: "branch-blamed", ...RED, command: TEST, isMerged: true },
    ];
  }

  function onSeat(kind: Job["kind"], seat: Seat): Move {
    const { commit = null, strays = [] } = branches.get(seat.id) ?? {};
    if (kind === "merge") return { type: "branch-merged", seat: seat.id, commit, tip: newCommit() };
    if (kind === "inspect") {
      const files = { filesCreated: seat.planned.files, filesChanged: strays, uncommitted: [], links: [], missing: [] };
      const inspection = { hasWorktree: true, strayedTo: null, commit, ...files };
      return { type: "seat-inspected", seat: seat.id, inspection };
    }
    const { worktree } = placeOf(run, seat);
    mkdirSync(worktree, { recursive: true });
    writeFileSync(join(worktree, ".git"), `gitdir: ${join(cast.project, ".git", "worktrees", seat.id)}\n`);
    return { type: "worktree-made", seat: seat.id, litter: [] };
  }

  function outcomeOf(job: Job): Move[] {
    if ("seat" in job) return [onSeat(job.kind, job.seat)];
    const wave = run.wave ?? SCAFFOLDING;
    if (job.kind === "verify") return verified(wave);
    const { tips, filed, from } = run;
    const outcomes: Record<Exclude<typeof job.kind, "verify">, Move> = {
      write: { type: "plan-written", filed, state: stateOf(run) },
      begin: { type: "wave-begun", wave: nextWave(run)?.number ?? SCAFFOLDING, bases: tips },
      audit: { type: "merge-begun", wave, from },
      clear: { type: "wave-cleared", wave, kept: [] },
      approach: { type: "landing-begun", from: tips },
      "catch up": { type: "landing-verified", tips },
      land: { type: "plan-landed" },
      close: { type: "plan-closed", kept: [] },
    };
    return [outcomes[job.kind]];
  }

  function attend({ id: agent, harness, model, turn, turns, isDismissed }: WaveMember, seat: Seat): void {
    const performer = performers.get(agent) ?? cast.hire(harness, model, placeOf(run, seat).worktree, agenda.now);
    performers.set(agent, performer);
    if (agenda.isNew(`start ${agent}`)) enter({ type: "seat-joined", agent, session: performer.id });
    if (isDismissed && agenda.isNew(`stop ${agent}`))
      agenda.after(1, () =>
        enter({ type: "seat-vacated", agent, cause: "transient", reason: null, costUsd: billOf(performer) }),
      );
    if (!turn || !agenda.isNew(`turn ${turns} of ${agent}`)) return;
    const strays = turnOf(seat, turn.purpose, performer.waitUntil(agenda.now).type(turn.text));
    agenda.at(performer.reply("My part is committed.").at, () => {
      branches.set(seat.id, { commit: newCommit(), strays });
      enter(
        { type: "claim-made", seat: seat.id, by: agent, claim: COMPLETE },
        { type: "seat-answered", agent, flaw: null, trespasses: [] },
      );
    });
  }

  enter({ type: "plan-reviewed", by: "person" });
  agenda.play(() => {
    events.push(...doDuties(waveAggregate, run, { at: agenda.now, newAgentId: newId }));
    for (const member of run.members.values()) attend(member, run.seats.get(member.seat) as Seat);
    const [job] = isDriverBusy ? [] : jobsOf(run);
    if (!job) return;
    isDriverBusy = true;
    agenda.after(job.kind === "verify" && run.wave !== SCAFFOLDING ? TEST_SECONDS : 1, () => {
      isDriverBusy = false;
      enter(...outcomeOf(job));
    });
  });
  if (run.phase !== "complete") throw new Error(`The demo's plan came to rest while ${run.phase}.`);
  return events;
}
