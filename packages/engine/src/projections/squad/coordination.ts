// How much of a squad's bill went to coordination: each request counts with the turn in which it was made.

import { sortedBy } from "../../base/collections.ts";
import type { Purpose } from "../../domain/squad/events.ts";
import type { Evidence, Finding } from "../documents/finding.ts";
import type { CoordinationView, SquadView } from "../documents/squad.ts";
import { finding } from "../postmortem/findings.ts";
import { roundUsd } from "../postmortem/spend.ts";
import { isOf, type Trace } from "../postmortem/trace.ts";

/** Coordination is pointed out once it is half of the bill, and real money. */
const HEAVY_SHARE = 0.5;
const HEAVY_USD = 1;

const REMEDIES = {
  charter: "Write the charters in the mission, or give a small job to one agent and no squad.",
  messages: "Put what teammates share in a file, and lower `budget.messages` in the mission.",
  checkpoint: "Cut the tasks smaller, so that each ends within one turn.",
  consolidate: "Split the files so that teammates need each other less.",
  handoff: "Start the teammates that were rotated on the stronger model.",
} satisfies Partial<Record<Purpose, string>>;

const isCoordination = (purpose: string): purpose is keyof typeof REMEDIES => Object.hasOwn(REMEDIES, purpose);

export interface AskedTurn {
  readonly purpose: Purpose;
  readonly at: number;
  /** The turn's position in the squad's stream. */
  readonly line: number;
  isAnswered: boolean;
}

export interface SquadTurns {
  readonly stream: string;
  readonly byAgent: Readonly<Record<string, readonly AskedTurn[]>>;
}

export interface Bill {
  readonly coordination: CoordinationView | null;
  readonly findings: readonly Finding[];
}

type Charge = readonly [turn: AskedTurn, usd: number];

/** Undefined if the agent's cost is unknown, or cannot be shared out among its turns. */
function chargesOf(turns: readonly AskedTurn[], traces: readonly Trace[], measured: number | null) {
  const [first] = turns;
  if (!first) return [];
  const isOfOneKind = turns.every(({ purpose }) => purpose === first.purpose);
  const requests = traces.flatMap((trace) =>
    trace.moments.filter(isOf("request-made")).map(({ fact }) => ({ fact, usd: trace.costOf(fact)?.usd })),
  );
  const charges = requests.flatMap(({ fact: { at, sums }, usd }): Charge[] =>
    usd === undefined || (!isOfOneKind && (at === null || sums !== undefined))
      ? []
      : [[turns.findLast((turn) => turn.at < (at ?? 0)) ?? first, usd]],
  );
  if (charges.length > 0 && charges.length === requests.length) return charges;
  if (isOfOneKind && measured !== null) return [[first, measured] as Charge];
  return requests.length === 0 && !measured && !turns.some(({ isAnswered }) => isAnswered) ? [] : undefined;
}

const sumOf = (charges: readonly Charge[]): number => roundUsd(charges.reduce((sum, [, usd]) => sum + usd, 0));

export function billOf(view: SquadView, { stream, byAgent }: SquadTurns, traces: readonly Trace[]): Bill {
  const known = view.roster.map(({ id, sessions, costUsd }) => {
    const own = traces.filter(({ session }) => sessions.includes(session));
    return chargesOf(byAgent[id ?? ""] ?? [], own, costUsd);
  });
  const charges = known.flatMap((own) => own ?? []);
  if (known.includes(undefined) || sumOf(charges) === 0) return { coordination: null, findings: [] };
  const usdFor = (purpose: Purpose): number => sumOf(charges.filter(([turn]) => turn.purpose === purpose));
  const purposes = [...new Set(charges.map(([{ purpose }]) => purpose))];
  const byPurpose = Object.fromEntries(purposes.map((purpose) => [purpose, usdFor(purpose)]));
  const costUsd = sumOf(charges.filter(([{ purpose }]) => isCoordination(purpose)));
  const coordination = { costUsd, share: Math.round((1e4 * costUsd) / sumOf(charges)) / 1e4, byPurpose };

  const [chief] = sortedBy(purposes.filter(isCoordination), (purpose) => [-usdFor(purpose)]);
  // Every squad begins with charters, so one that is still at work is not judged.
  if (!chief || view.outcome === null || coordination.share < HEAVY_SHARE || costUsd < HEAVY_USD)
    return { coordination, findings: [] };
  const turns = new Set(charges.flatMap(([turn]) => (turn.purpose === chief ? turn : [])));
  const evidence = sortedBy(turns, ({ line }) => [line]).map(
    ({ line, at }): Evidence => ({ file: stream, line, at, what: `A ${chief} turn was asked for.` }),
  );
  const message = `Coordination was ${Math.round(100 * coordination.share)}% of the bill of ${view.name}, most of all its ${chief} turns.`;
  const heavy = { message, action: REMEDIES[chief], evidence, costUsd, squad: view.id };
  return { coordination, findings: [finding({ kind: "coordination-heavy", ...heavy })] };
}
