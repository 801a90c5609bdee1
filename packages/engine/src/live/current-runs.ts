// The runs that some sessions of a project are in. Of the rest of its history, only the turns are folded again.
import { Effect } from "effect";
import { digest } from "../excerpt/hash.ts";
import { Snapshots } from "../journal/snapshots.ts";
import { placedTracksOf, type Rules } from "../replay/history.ts";
import type { Pin } from "../run/fold.ts";
import type { Machines, PlacedTrack } from "../run/run.ts";
import { pinsOf, sessionsNeeded, settledStays, signatureOf } from "../run/settled.ts";
import { ALWAYS } from "../stay/window.ts";
import { Draft } from "../work/fold.ts";
import { type WorkSession, workSessionOf } from "../work/turn.ts";
import { type Kin, revisionOfAll } from "./kin.ts";
import type { Memo } from "./memo.ts";

const HOUR = 3_600_000;
/** Facts come a little late, so the last hour is not settled. */
const MARGIN_MS = HOUR;
/** After this, what has happened since is worth settling too. */
const LIFE_MS = 24 * HOUR;

interface Settlement {
  readonly at: number;
  /** The families that may go on, each with its signature. */
  readonly watched: readonly (readonly [key: string, signature: string])[];
  /** The revision of all the others, which must not change. */
  readonly rest: number;
  readonly kept: readonly string[];
  readonly pins: readonly Pin[];
  /** The sessions of the families that are not kept. Any of their turns may show which piece a new one serves. */
  readonly past: readonly WorkSession[];
  /** Which pieces the settled stays serve. What comes later can change that, and the pins with it. */
  readonly pieces: string;
}

export interface Question {
  readonly project: string | null;
  /** Its scope is that project. */
  readonly rules: Rules;
  readonly families: readonly Kin[];
  readonly asked: ReadonlySet<Kin>;
  readonly now: number;
  /** Has the sessions be folded as they would be after some attempt. */
  readonly suppose?: (sessions: readonly PlacedTrack[]) => readonly PlacedTrack[];
}

const restOf = (all: readonly Kin[], watched: readonly Kin[]): number =>
  (revisionOfAll(all) - revisionOfAll(watched) + 2 ** 52) % 2 ** 52;

/** The sessions that the present depends on, and their runs. */
export const currentRuns = Effect.fnUntraced(function* (question: Question, memo: Memo, machines: Machines) {
  const { project, rules, families, asked, now, suppose = (own) => own } = question;
  const { corrections, prices } = rules;
  const snapshots = yield* Snapshots;
  const workflows = rules.workflowsOf(project);
  const tracksOf = (family: Kin) =>
    memo.get(
      `tracks ${project} ${family.key}`,
      `${family.revision} ${workflows.revision} ${prices.revision}`,
      placedTracksOf(family.members, rules, ALWAYS),
    );

  const holds = Effect.fnUntraced(function* ({ at, watched, rest }: Settlement) {
    const signatures = new Map(watched);
    const live = families.filter((one) => asked.has(one) || one.lastAt >= at || signatures.has(one.key));
    if (now - at > LIFE_MS || restOf(families, live) !== rest) return false;
    for (const family of live) {
      if (signatureOf(yield* tracksOf(family), at) !== (signatures.get(family.key) ?? "")) return false;
      signatures.delete(family.key);
    }
    return signatures.size === 0;
  });

  const foldUnder = Effect.fnUntraced(function* ({ at, past, pins, pieces, ...settlement }: Settlement) {
    const kept = new Set(settlement.kept);
    const known: PlacedTrack[] = [];
    for (const family of families)
      if (asked.has(family) || family.lastAt >= at || kept.has(family.key)) known.push(...(yield* tracksOf(family)));
    const sessions = suppose(known);
    const present = new Set(known.map(({ harness, id }) => `${harness} ${id}`));
    const others = past.filter(({ harness, id }) => !present.has(`${harness} ${id}`));
    const draft = new Draft([...others, ...sessions], { workflows, corrections });
    return piecesBefore(draft, at) === pieces ? { sessions, runs: draft.runsOf(sessions, machines, pins) } : undefined;
  });

  const [name, dependsOn] = [`settled runs ${project}`, JSON.stringify([workflows.revision, corrections])];
  const known = snapshots.get<Settlement>(name, dependsOn);
  const current = known && (yield* holds(known)) ? yield* foldUnder(known) : undefined;
  if (current) return current;
  const settlement = yield* settle(question, machines);
  snapshots.put(name, dependsOn, settlement);
  const settled = yield* foldUnder(settlement);
  if (settled) return settled;
  // The attempt itself would change which pieces the past served.
  const sessions = suppose((yield* Effect.forEach(families, tracksOf)).flat());
  return { sessions, runs: new Draft(sessions, { workflows, corrections }).runsOf(sessions, machines) };
});

function piecesBefore(draft: Draft, at: number): string {
  const settled = draft.sessions.flatMap(({ stays }) => settledStays(stays, at));
  return digest(
    settled
      .map(({ id }) => `${id} ${draft.pieceOfStay(id)}`)
      .sort()
      .join(),
  );
}

const settle = Effect.fnUntraced(function* ({ project, rules, families, asked, now }: Question, machines: Machines) {
  const { corrections } = rules;
  const at = now - MARGIN_MS;
  const tracks = new Map<Kin, PlacedTrack[]>();
  for (const family of families) {
    // Runs do not depend on what was spent, which is most of a track.
    const slim = (yield* placedTracksOf(family.members, rules, ALWAYS)).map((track) => ({
      ...track,
      stays: track.stays.map((stay) => ({ ...stay, ledger: [], did: [] })),
    }));
    tracks.set(family, slim);
  }
  const of = (some: readonly Kin[]): PlacedTrack[] => some.flatMap((family) => tracks.get(family) ?? []);
  const all = of(families);
  const draft = new Draft(all, { workflows: rules.workflowsOf(project), corrections });
  const runs = draft.runsOf(all, machines);
  const watched = families.filter((family) => asked.has(family) || family.lastAt >= at);
  const needed = sessionsNeeded(
    runs,
    new Set(of(watched)),
    corrections.filter((one) => one.type === "run-corrected"),
    at,
  );
  const kept = families.filter((family) => of([family]).some((session) => needed.has(session)));
  const isKept = new Set(of(kept));
  const settlement: Settlement = {
    at,
    watched: watched.map((family) => [family.key, signatureOf(of([family]), at)]),
    rest: restOf(families, watched),
    kept: kept.map(({ key }) => key),
    pins: pinsOf(runs, isKept, at),
    past: all.filter((session) => !isKept.has(session)).map(workSessionOf),
    pieces: piecesBefore(draft, at),
  };
  return settlement;
});
