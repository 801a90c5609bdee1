// Shares out the elapsed time of some work, so that every instant counts once.
import { groupBy } from "../../base/collections.ts";
import type { Window } from "../../domain/stay/window.ts";
import type { TimeKind, TimeSplit, TimeView } from "../documents/examination.ts";
import { TIME_KINDS } from "../vocabulary.ts";
import { type Activity, type ActivitySpan, isWork, kindOf } from "./lanes.ts";

/** A wait, or all the work between two waits. A turn has few of these, however many calls it makes. */
export interface Stint {
  readonly from: number;
  readonly to: number;
  readonly stay: string;
  readonly turn: string;
  /** A wait's kind, or how the work's milliseconds were shared. */
  readonly was: Activity | Readonly<Partial<Record<TimeKind, number>>>;
}

export type TimePart = Pick<TimeView["parts"][number], "workflow" | "name">;

export function stintsOf(spans: readonly ActivitySpan[], { since, until }: Window): Stint[] {
  const stints: (Stint & { to: number })[] = [];
  let work: Partial<Record<TimeKind, number>> = {};
  for (const [start, end, activity, stay, turn] of spans) {
    const from = Math.max(start, since);
    const to = Math.min(end, until);
    const last = stints.at(-1);
    if (to <= from) continue;
    if (!isWork(activity)) {
      stints.push({ from, to, stay, turn, was: activity });
      continue;
    }
    if (last?.was === work && last.stay === stay && last.turn === turn) last.to = to;
    else stints.push({ from, to, stay, turn, was: (work = {}) });
    work[kindOf(activity)] = (work[kindOf(activity)] ?? 0) + to - from;
  }
  return stints;
}

/** Where sessions overlap, any work outranks any wait. */
const WAITS: readonly Activity[] = ["limit", "person", "idle", "peer", "silent"];
const rankOf = ({ was }: Stint): number => (typeof was === "string" ? WAITS.indexOf(was) : -1);

/** The part of a stint that counts. */
type Cut = readonly [from: number, to: number, of: Stint];

/** Lays the stints end to end, from the first instant to the last. Between two sessions, the work waits for a person. */
function flatten(stints: readonly Stint[]): Cut[] {
  const sorted = stints.toSorted((one, other) => one.from - other.from);
  const cuts: Cut[] = [];
  let open: Stint[] = [];
  let next = 0;
  let now = sorted[0]?.from ?? 0;
  while (next < sorted.length || open.length > 0) {
    for (let stint = sorted[next]; stint && stint.from <= now; stint = sorted[++next]) open.push(stint);
    const to = open.reduce((end, stint) => Math.min(end, stint.to), sorted[next]?.from ?? Number.POSITIVE_INFINITY);
    const between: Stint = { from: now, to, stay: cuts.at(-1)?.[2].stay ?? "", turn: "", was: "idle" };
    const best = open.reduce((one, other) => (rankOf(other) < rankOf(one) ? other : one), open[0] ?? between);
    if (to > now) cuts.push([now, to, best]);
    now = to;
    open = open.filter((stint) => stint.to > to);
  }
  return cuts;
}

function splitOf(cuts: readonly Cut[]): TimeSplit {
  const split = { elapsedMs: 0, model: 0, tools: 0, subagents: 0, person: 0, peer: 0, limit: 0, unknown: 0 };
  for (const [from, to, { was, ...whole }] of cuts) {
    split.elapsedMs += to - from;
    if (typeof was === "string") {
      split[kindOf(was)] += to - from;
      continue;
    }
    // Work that another session overlaps is shared in proportion. Rounding the running sum loses no millisecond.
    const scaled = (ms: number): number => Math.round((ms * (to - from)) / (whole.to - whole.from));
    let sum = 0;
    for (const kind of TIME_KINDS) {
      split[kind] += scaled(sum + (was[kind] ?? 0)) - scaled(sum);
      sum += was[kind] ?? 0;
    }
  }
  return split;
}

export interface Timespan extends Window {
  readonly stints: readonly Stint[];
}

/** The times of several clocks add up. Parts come in the order that they began. */
export function timeOf(clocks: readonly Timespan[], partOf: (stay: string) => TimePart): TimeView | null {
  const cuts = clocks.flatMap(({ stints, since, until }) =>
    flatten(stints)
      .map(([from, to, stint]): Cut => [Math.max(from, since), Math.min(to, until), stint])
      .filter(([from, to]) => from < to),
  );
  const parts = [...groupBy(cuts, ([, , { stay }]) => JSON.stringify(partOf(stay))).values()].map((own) => ({
    ...partOf(own[0]?.[2].stay ?? ""),
    ...splitOf(own),
  }));
  return cuts.length === 0 ? null : { ...splitOf(cuts), parts };
}
