// Groups the ledger's entries by model, day, turn and the like.

import { getOrCreate, groupBy, sortedBy } from "../../base/collections.ts";
import { addGaps, type PriceGap } from "../../domain/money/gaps.ts";
import { modelFamily } from "../../domain/money/model-name.ts";
import type { LedgerEntry } from "../../domain/stay/ledger.ts";
import type { Group, Grouping, TurnView } from "../documents/postmortem.ts";
import { sumBy } from "./amounts.ts";
import type { StayRow } from "./rows.ts";
import { costliestFirst, type Sums, spendOfSums, Tally } from "./spend.ts";
import type { PieceIndex } from "./turn-costs.ts";

export const TURNS_SHOWN = 10;

export function localDay(time: number): string {
  const offset = new Date(time).getTimezoneOffset() * 60_000;
  return new Date(time - offset).toISOString().slice(0, 10);
}

function keyReader(grouping: Grouping, pieces: PieceIndex): (entry: LedgerEntry, row: StayRow) => string | null {
  const families = new Map<string, string>();
  const readers: Record<Grouping, (entry: LedgerEntry, row: StayRow) => string | null> = {
    session: (_, { session }) => session.id,
    harness: (_, { session }) => session.harness,
    project: (_, { session }) => session.project,
    day: ({ slot }) => (slot === null ? null : localDay(slot)),
    branch: ({ branch }, { session }) => branch ?? session.branch,
    model: ({ model }) => (model === null ? null : getOrCreate(families, model, () => modelFamily(model))),
    subagent: ({ subagent }) => subagent ?? null,
    command: ({ command }) => command ?? null,
    work: (entry, { session }) => pieces.pieceOf(session, entry)?.id ?? null,
  };
  return readers[grouping];
}

export type GroupSums = readonly [key: string | null, sums: Sums];

export function sumsBy(rows: readonly StayRow[], grouping: Grouping, pieces: PieceIndex): GroupSums[] {
  const keyOf = keyReader(grouping, pieces);
  // Models and sub-agents work at once, and each is shown with all its own time.
  const time = grouping === "model" || grouping === "subagent" ? "busyMs" : "activeMs";
  const tallies = new Map<string | null, Tally>();
  for (const row of rows) {
    for (const entry of row.ledger) {
      const tally = getOrCreate(tallies, keyOf(entry, row), () => new Tally());
      // Time with no request behind it was not free: its usage is in a sum for the session, or nowhere.
      tally.add([entry], entry.requests > 0 ? row.shown : { cost: false, time: row.shown.time }, time);
    }
  }
  return Array.from(tallies, ([key, tally]) => [key, tally.sums()]);
}

/** Days come in their order, and anything else costliest first. */
export function groupsOf(all: readonly GroupSums[], grouping: Grouping): Group[] {
  const groups = Array.from(
    groupBy(all, ([key]) => key),
    ([key, own]) => ({ key, ...spendOfSums(own.map(([, sums]) => sums)) }),
  ).sort((a, b) => ((a.key ?? "") < (b.key ?? "") ? -1 : 1));
  if (grouping === "day") return groups;
  return groups
    .filter(({ key, requests }) => grouping !== "model" || key !== null || requests > 0)
    .sort(costliestFirst);
}

/** The gaps in sums by model. A team's sums say only how many requests are unpriced, since others priced them. */
export function gapsOf(byModel: readonly GroupSums[]): PriceGap[] {
  const gaps = byModel.flatMap(([model, { gaps: own, unpriced: requests }]): readonly PriceGap[] => {
    return own ?? (requests > 0 ? [{ model, key: null, basis: "none", relative: null, requests }] : []);
  });
  return sortedBy(addGaps([], gaps), ({ requests, model, key, basis }) => [-requests, model ?? "", key ?? "", basis]);
}

export function costliestTurns(rows: readonly StayRow[]): TurnView[] {
  const turns = [...groupBy(rows, ({ session }) => session)].flatMap(([{ id }, own]) => {
    const ledger = own.flatMap((row) => row.ledger);
    const byTurn = [...groupBy(ledger, ({ turn }) => turn)];
    return byTurn.map(([startedAt, entries]) => ({ id, startedAt, entries, costUsd: sumBy(entries, "costUsd") }));
  });
  return turns
    .filter(({ costUsd, startedAt }) => costUsd > 0 && startedAt !== null)
    .sort((a, b) => b.costUsd - a.costUsd)
    .slice(0, TURNS_SHOWN)
    .map(({ id, startedAt, entries }) => ({
      session: id,
      startedAt,
      command: entries.find(({ command }) => command !== undefined)?.command ?? null,
      ...new Tally().add(entries, { cost: true, time: true }).spend(),
    }));
}
