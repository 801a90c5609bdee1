// A run as commands and tools give it. Programs rely on these names: add, never change.

import { Schema } from "effect";
import { maskTexts } from "../../base/text/texts.ts";
import { markOf } from "../../domain/money/gaps.ts";
import { ESTIMATE_MARK, MaybeNumber, MaybeText, Texts } from "../../domain/schemas.ts";
import { placeOf } from "../../domain/wave/places.ts";
import type { PlanRun } from "../../domain/wave/plan-run.ts";
import {
  holderOf,
  isSettled,
  SCAFFOLDING,
  type Seat,
  seatsAtWork,
  staffingOf,
  type WaveState,
  wavesOf,
} from "../../domain/wave/state.ts";
import { waysOn } from "../../domain/wave/words.ts";
import { roundUsd } from "../postmortem/spend.ts";

const LATEST = 20;

export const Need = Schema.Struct({ kind: Schema.String, agent: MaybeText, reason: Schema.String, fix: Schema.String });
export type Need = typeof Need.Type;

const WaveAgent = Schema.Struct({
  id: Schema.String,
  role: MaybeText,
  status: Schema.Literals(["planned", "starting", "working", "waiting", "held", "reported", "merged"]),
  harness: Schema.String,
  model: MaybeText,
  /** The latest agent that held the seat, for `escouade agent check`. */
  agent: MaybeText,
  files: Texts,
  branch: Schema.String,
  worktree: Schema.String,
  commit: MaybeText,
  turns: Schema.Natural,
  /** The cost of the seat's agents that have ended. */
  costUsd: MaybeNumber,
  ...ESTIMATE_MARK,
});

export const PlanStatus = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  title: Schema.String,
  path: Schema.String,
  phase: Schema.String,
  /** Null while the run goes on by itself. */
  outcome: Schema.NullOr(Schema.Literals(["complete", "blocked", "abandoned"])),
  waves: Schema.Array(
    Schema.Struct({
      /** Null for the scaffolds. */
      number: MaybeNumber,
      status: Schema.Literals(["planned", "running", "merged"]),
      agents: Schema.Array(WaveAgent),
    }),
  ),
  needs: Schema.Array(Need),
  landed: Schema.Array(Schema.Struct({ checkout: Schema.String, branch: Schema.String, commit: Schema.String })),
  /** Worktrees and branches that were left because they hold work. */
  kept: Texts,
  warnings: Texts,
  costUsd: MaybeNumber,
  ...ESTIMATE_MARK,
  startedAt: Schema.Finite,
  lastAt: Schema.Finite,
  log: Schema.Array(Schema.Struct({ at: Schema.Finite, seat: MaybeText, text: Schema.String })),
});
export type PlanStatus = typeof PlanStatus.Type;

export function needsOf(run: WaveState): Need[] {
  const ofSeats = seatsAtWork(run).flatMap((seat): Need[] => {
    const { id: agent, hold } = seat;
    const pause = holderOf(seat)?.pause;
    if (hold) return [{ ...hold, agent }];
    if (!pause) return [];
    const fix =
      pause.kind === "gate"
        ? `Answer with \`escouade wave approve ${pause.gate ? `${agent} ${pause.gate}` : agent}\` or \`escouade wave deny ${agent}\`.`
        : `Once it is over, ${waysOn.goOn}. Or move the work with \`escouade wave replace ${agent} --harness H\`.`;
    return [{ kind: pause.kind, agent, reason: `It waits for a ${pause.kind}: ${pause.what}`, fix }];
  });
  return [...(run.stop ? [{ ...run.stop, agent: null }] : []), ...ofSeats];
}

export function outcomeOf(run: PlanRun): PlanStatus["outcome"] {
  if (run.phase === "complete" || run.phase === "abandoned") return run.phase;
  const seats = seatsAtWork(run);
  const waits = (seat: Seat): boolean => !!holderOf(seat)?.pause;
  const isAtRest = seats.some(waits) && seats.every((seat) => waits(seat) || seat.hold || isSettled(run, seat));
  return run.blockedAt !== null || isAtRest ? "blocked" : null;
}

function standingOf(run: WaveState, seat: Seat): (typeof WaveAgent.Type)["status"] {
  if (run.verified.has(seat.wave)) return "merged";
  if (seat.wave !== run.wave) return "planned";
  if (seat.hold) return "held";
  if (isSettled(run, seat)) return "reported";
  const holder = holderOf(seat);
  return holder?.pause ? "waiting" : holder?.session ? "working" : "starting";
}

function costOf(members: readonly { readonly costUsd: number | null }[]): number | null {
  const known = members.flatMap(({ costUsd }) => costUsd ?? []);
  return known.length === 0 ? null : roundUsd(known.reduce((sum, usd) => sum + usd, 0));
}

function agentOf(run: WaveState, seat: Seat): typeof WaveAgent.Type {
  const { id, planned, member, report } = seat;
  const { branch, worktree } = placeOf(run, seat);
  const { harness, model } = holderOf(seat) ?? staffingOf(run, seat);
  const members = [...run.members.values()].filter((one) => one.seat === id);
  return {
    id,
    role: planned.role,
    status: standingOf(run, seat),
    harness,
    model,
    agent: member?.id ?? null,
    files: planned.files,
    branch,
    worktree,
    commit: report?.commit ?? null,
    turns: members.reduce((sum, { turns }) => sum + turns, 0),
    costUsd: costOf(members),
    ...markOf(...members),
  };
}

export function planStatusOf(run: PlanRun): PlanStatus {
  const { phase } = run;
  const { opening, plan, log } = run;
  const landed = run.landedAt === null ? [] : opening.repositories;
  return maskTexts<PlanStatus>({
    id: opening.id,
    name: plan.slug,
    title: plan.title,
    path: opening.path,
    phase,
    outcome: outcomeOf(run),
    waves: wavesOf(plan).map(({ number }) => ({
      number: number === SCAFFOLDING ? null : number,
      status: run.verified.has(number) ? "merged" : number === run.wave ? "running" : "planned",
      agents: [...run.seats.values()].flatMap((seat) => (seat.wave === number ? agentOf(run, seat) : [])),
    })),
    needs: run.isOver ? [] : needsOf(run),
    landed: landed.map(({ name, checkout, branch }) => ({ checkout, branch, commit: run.tips[name] ?? "" })),
    kept: run.kept,
    warnings: run.warnings,
    costUsd: costOf([...run.members.values()]),
    ...markOf(...run.members.values()),
    startedAt: opening.at,
    lastAt: log.at(-1)?.at ?? opening.at,
    log: log.slice(-LATEST),
  });
}
