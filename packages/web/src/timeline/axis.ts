// The time axis. A run can be an hour of work in a week of waiting, so the long waits are folded.
import type { TimeKind } from "@escouade/engine/core";
import { scaleLinear } from "d3-scale";
import { countUpTo, type Story } from "./story.ts";

type Stretch = readonly [from: number, to: number];

export interface Axis {
  /** An instant's place on the axis, from 0 to 1. */
  readonly placeOf: (at: number) => number;
  readonly instantAt: (place: number) => number;
  readonly folds: readonly Stretch[];
  /** What the whole width stands for, outside the folds. */
  readonly lengthMs: number;
}

const SECOND = 1000;
const MINUTE = 60_000;
const HOUR = 3_600_000;
/** The room that one fold takes, and that all take together, as shares of the working time. */
const FOLD_SHARE = { each: 0.045, all: 0.25 };
const TICK_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12, 24].map((count) => count * HOUR),
];

export const isWait = (kind: TimeKind): boolean => kind === "person" || kind === "peer" || kind === "limit";

const lengthOf = (stretches: readonly Stretch[]): number => stretches.reduce((sum, [from, to]) => sum + to - from, 0);

/** The stretches in which nobody worked and nothing happened, where they would crowd out the rest. */
export function longWaitsOf({ rows, log, from, to }: Story): Stretch[] {
  const busy: Stretch[] = [
    ...rows.flatMap(({ spans }) =>
      spans.filter((span) => !isWait(span[2])).map(([start, end]): Stretch => [start, end]),
    ),
    ...log.filter(({ at }) => at > from && at < to).map(({ at }): Stretch => [at, at]),
    [to, to],
  ];
  const gaps: Stretch[] = [];
  let reached = from;
  for (const [start, end] of busy.sort(([one], [other]) => one - other)) {
    if (start > reached) gaps.push([reached, start]);
    reached = Math.max(reached, end);
  }
  const least = Math.max(MINUTE, Math.min(5 * MINUTE, (to - from - lengthOf(gaps)) / 10));
  return gaps.filter(([start, end]) => end - start > least);
}

export function axisOf({ from, to }: Story, folds: readonly Stretch[]): Axis {
  const workMs = to - from - lengthOf(folds);
  const foldMs = Math.max(1, workMs * Math.min(FOLD_SHARE.each, FOLD_SHARE.all / folds.length));
  const lengthMs = workMs + foldMs * folds.length;
  const instants = [from];
  const places = [0];
  const reach = (at: number, ms: number): void => {
    if (ms === 0) return;
    places.push((places.at(-1) ?? 0) + ms / lengthMs);
    instants.push(at);
  };
  for (const [start, end] of folds) {
    reach(start, start - (instants.at(-1) ?? from));
    reach(end, foldMs);
  }
  reach(to, to - (instants.at(-1) ?? from));
  const scale = scaleLinear(instants, places).clamp(true);
  return { placeOf: scale, instantAt: (place) => Math.round(scale.invert(place)), folds, lengthMs };
}

/** Round instants between two places, none in a fold, and at least `gap` apart. */
export function ticksOf({ placeOf, instantAt, folds, lengthMs }: Axis, [left, right]: Stretch, gap: number) {
  const stepMs = TICK_STEPS.find((ms) => ms >= gap * lengthMs) ?? 24 * HOUR;
  const ticks: number[] = [];
  const end = instantAt(right);
  for (let at = instantAt(left); ; ) {
    const zoneMs = new Date(at).getTimezoneOffset() * MINUTE;
    const tick = Math.ceil((at - zoneMs) / stepMs) * stepMs + zoneMs;
    const fold = folds[countUpTo(folds, ([start]) => start, tick) - 1];
    // Work starts again at the end of a fold, which is worth a tick of its own.
    const kept = fold && tick < fold[1] ? fold[1] : tick;
    if (kept > end) return { ticks, hasSeconds: stepMs < MINUTE };
    ticks.push(kept);
    at = Math.max(kept + 1, instantAt(placeOf(kept) + gap * 0.99));
  }
}
