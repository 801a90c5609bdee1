// A session's facts, tool calls included, each with its stay, its price and the place where it was read.

import { listPrice, type PriceList, type Request } from "../../domain/money/rates.ts";
import type { Session } from "../../domain/session/session.ts";
import { pricingOf } from "../../domain/stay/estimate.ts";
import { type Track, type TrackSetting, trackSession } from "../../domain/stay/track.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import type { WorkflowHistory } from "../../domain/workflow/history.ts";
import type { Observation } from "../../harness/observation.ts";
import type { Evidence } from "../documents/finding.ts";

export interface Moment<Fact extends Observation = Observation> {
  readonly fact: Fact;
  /** The id of the fact's stay. Empty for a sum that is in no stay. */
  readonly stay: string;
  /** The id of the turn that pays for the fact. Empty for a sum. */
  readonly turn: string;
  readonly role: string | undefined;
}

export interface Trace {
  readonly harness: string;
  readonly session: string;
  /** The folder that the session started in, with forward slashes. */
  readonly folder: string | null;
  /** Each agent's moments are in that agent's order. */
  readonly moments: readonly Moment[];
  /** Undefined if the request has no price. */
  costOf(request: Request): { readonly usd: number; readonly isEstimate: boolean } | undefined;
  /** Prices a request by the table alone, so it also serves for one that was never made. */
  listPriceOf(request: Request): number | undefined;
  isStateFile(path: string): boolean;
  evidence(fact: Observation, what: string): Evidence;
}

export const isOf =
  <Type extends Observation["type"]>(type: Type) =>
  (moment: Moment): moment is Moment<Extract<Observation, { readonly type: Type }>> =>
    moment.fact.type === type;

/** Uses the same fold that makes the stays, so that a trace and a post-mortem cannot disagree. */
export function traceOf(
  session: Session,
  parent: Session | undefined,
  workflows: WorkflowHistory,
  prices: PriceList,
  itemise?: TrackSetting["itemise"],
): Trace & { readonly track: Track } {
  const moments: { -readonly [Key in keyof Moment]: Moment[Key] }[] = [];
  const turnIndexes: number[] = [];
  const track = trackSession(session, parent, {
    prices,
    window: ALWAYS,
    workflowsOf: () => workflows,
    onFact(fact, stay, { subagent: role, turnIndex = -1 }) {
      moments.push({ fact, stay, turn: "", role });
      turnIndexes.push(turnIndex);
    },
    itemise,
  });
  const { startedAt, endedAt, folder, turns } = track;
  for (const [index, moment] of moments.entries()) moment.turn = turns[turnIndexes[index] ?? -1]?.id ?? "";
  const graphs = [...new Set([...workflows.at(startedAt), ...workflows.at(endedAt)])];
  const priceOf = pricingOf(session, parent, prices);
  return {
    track,
    harness: session.harness,
    session: session.id,
    folder,
    moments,
    costOf(request) {
      const { usd, gap } = priceOf(request);
      return usd === undefined ? undefined : { usd, isEstimate: gap !== undefined };
    },
    listPriceOf: (request) => listPrice(prices, request),
    isStateFile: (path) => graphs.some((graph) => graph.isStateFile(path)),
    evidence: (fact, what) => ({ file: session.sourceOf(fact), line: fact.line, at: fact.at, what }),
  };
}

/** Shows a path as a stay does: relative to the session's folder, if it lies there. */
export function shownPath({ folder }: Trace, path: string): string {
  const plain = path.replaceAll("\\", "/");
  return folder !== null && plain.startsWith(`${folder}/`) ? plain.slice(folder.length + 1) : plain;
}
