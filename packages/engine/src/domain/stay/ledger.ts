// Adds up a stay's requests and time, finely enough to be regrouped by day, model, sub-agent, command or turn.
import type { Observed, Tokens } from "../../harness/observation.ts";
import { addGaps, type PriceGap } from "../money/gaps.ts";
import type { Request } from "../money/rates.ts";
import { addTokens, addUnits, NO_TOKENS } from "../money/tokens.ts";
import type { Pricing } from "./estimate.ts";
import { isInside, type Window } from "./window.ts";

/** Every time zone is a whole number of slots from UTC, so a slot lies within one local day. */
export const SLOT_MS = 15 * 60_000;

/** How much of a gap with no record is taken for the agent's own time. The rest is a person's, or unknown. */
export const MAX_SILENCE_MS = 5 * 60_000;

/** The turn, command, sub-agent and branch that some work is charged to. */
export interface WorkLabel {
  /** When the prompt that led to the work was given. */
  readonly turn: number | null;
  /** That turn's index in its track. A sum over the whole session has none. */
  readonly turnIndex?: number | undefined;
  readonly command?: string | undefined;
  readonly subagent?: string | undefined;
  readonly branch?: string | undefined;
}

export interface LedgerEntry extends WorkLabel {
  /** The start of the entry's quarter of an hour. */
  readonly slot: number | null;
  readonly model: string | null;
  requests: number;
  tokens: Tokens;
  costUsd: number;
  /** The part of `costUsd` that is an estimate. */
  estimatedUsd: number;
  unpriced: number;
  /** The requests that are estimated or unpriced. */
  gaps?: readonly PriceGap[] | undefined;
  /** What a plan charged in units of its own, by unit. */
  units?: Readonly<Record<string, number>>;
  /** The entry's part of the stay's active time, in which agents that work at once count once. */
  activeMs: number;
  /** The time that the entry's own agent worked. */
  busyMs: number;
}

/** One of the amounts that a stay adds up, with its exact time, so that any window can be cut from them. */
export interface Item
  extends Partial<Pick<LedgerEntry, "requests" | "tokens" | "costUsd" | "estimatedUsd" | "unpriced" | "activeMs">> {
  readonly at: number | null;
  /** The entry that the amount was added to. Turns and waits are in no entry. */
  readonly entry?: LedgerEntry;
  /** The end of a stretch of work. Its active part is the last `activeMs` of it. */
  readonly until?: number;
  readonly unit?: string;
  readonly units?: number;
  readonly turns?: number;
  readonly waitingMs?: number;
}

export type TimeSpan = readonly [from: number, to: number];

/** One agent's progress through its facts. */
export interface AgentClock {
  /** The latest time seen in the turn under way. Times can step backwards; the clock does not. */
  now: number | null;
  /** The latest sign of work. Tool calls give one, though time is only counted at requests and at a turn's end. */
  activeAt: number | null;
  model: string | null;
  last: { readonly ledger: StayLedger; readonly label: WorkLabel; readonly entry: LedgerEntry } | null;
}

export const newClock = (): AgentClock => ({ now: null, activeAt: null, model: null, last: null });

export class StayLedger {
  readonly entries: LedgerEntry[] = [];
  lastRequestAt = 0;
  readonly #pricing: Pricing;
  readonly #window: Window;
  readonly #intervals: { from: number; to: number; readonly entry: LedgerEntry | null }[] = [];
  readonly #itemise: ((item: Item) => void) | undefined;

  constructor(pricing: Pricing, window: Window, itemise?: (item: Item) => void) {
    this.#itemise = itemise;
    this.#pricing = pricing;
    this.#window = window;
  }

  charge(request: Request, label: WorkLabel, clock: AgentClock): void {
    const { at, tokens } = request;
    const count = request.sums || 1;
    clock.model = request.model;
    this.tick(at, label, clock);
    if (at !== null && at > this.lastRequestAt && request.sums === undefined) this.lastRequestAt = at;
    if (!isInside(this.#window, at)) return;
    const entry = this.#entry(at, label, clock);
    const { usd: cost, gap } = this.#pricing(request);
    const costUsd = cost ?? 0;
    const unpriced = cost === undefined ? count : 0;
    const estimatedUsd = gap ? costUsd : 0;
    if (gap) entry.gaps = addGaps(entry.gaps ?? [], [gap]);
    entry.requests += count;
    entry.tokens = addTokens(entry.tokens, tokens);
    entry.costUsd += costUsd;
    entry.unpriced += unpriced;
    entry.estimatedUsd += estimatedUsd;
    this.#itemise?.({ at, entry, requests: count, tokens, costUsd, unpriced, estimatedUsd });
  }

  chargeUnits({ at, unit, amount }: Observed<"units-spent">, label: WorkLabel, clock: AgentClock): void {
    if (!isInside(this.#window, at)) return;
    const entry = this.#entry(at, label, clock);
    entry.units = addUnits(entry.units ?? {}, { [unit]: amount });
    this.#itemise?.({ at, entry, unit, units: amount });
  }

  /** Shares out the time, and returns when anyone was at work, whatever the window. */
  close(): TimeSpan[] {
    const spans: [number, number][] = [];
    const clip = (time: number): number => Math.min(Math.max(time, this.#window.since), this.#window.until);
    for (const { from, to, entry } of this.#intervals.sort((a, b) => a.from - b.from)) {
      const last = spans.at(-1);
      if (entry) {
        const activeMs = Math.max(0, clip(to) - clip(Math.max(from, last?.[1] ?? from)));
        entry.busyMs += clip(to) - clip(from);
        entry.activeMs += activeMs;
        this.#itemise?.({ at: from, until: to, entry, activeMs });
      }
      if (last && from <= last[1]) last[1] = Math.max(last[1], to);
      else spans.push([from, to]);
    }
    return spans;
  }

  /** Notes a sign of work, and leaves out the silence before it. `ranMs` is how long something is known to have run. */
  noteActivity(at: number | null, label: WorkLabel, clock: AgentClock, ranMs = 0): void {
    if (at === null || clock.now === null) return;
    const last = Math.max(clock.now, clock.activeAt ?? 0);
    const resumedAt = at - Math.max(MAX_SILENCE_MS, ranMs);
    if (resumedAt > last) {
      this.#count(last, label, clock);
      clock.now = resumedAt;
    }
    clock.activeAt = Math.max(last, at);
  }

  /** Counts the time up to an instant at which the agent was at work. */
  tick(at: number | null, label: WorkLabel, clock: AgentClock): void {
    this.noteActivity(at, label, clock);
    this.#count(at, label, clock);
  }

  #count(at: number | null, label: WorkLabel, clock: AgentClock): void {
    const from = clock.now ?? at;
    if (at === null || from === null) return;
    clock.now = Math.max(from, at);
    if (at <= from) return;
    const { since, until } = this.#window;
    const entry = at > since && from < until ? this.#entry(Math.min(at, until - 1), label, clock) : null;
    const last = this.#intervals.at(-1);
    if (last?.entry === entry && last.to === from) last.to = at;
    else this.#intervals.push({ from, to: at, entry });
  }

  #entry(at: number | null, label: WorkLabel, clock: AgentClock): LedgerEntry {
    const slot = at === null ? null : at - (at % SLOT_MS);
    const { last, model } = clock;
    if (last?.ledger === this && last.label === label && last.entry.slot === slot && last.entry.model === model)
      return last.entry;
    const { turn, turnIndex, command, subagent, branch } = label;
    const entry: LedgerEntry = {
      turn,
      turnIndex,
      command,
      subagent,
      branch,
      slot,
      model,
      requests: 0,
      tokens: NO_TOKENS,
      costUsd: 0,
      estimatedUsd: 0,
      unpriced: 0,
      activeMs: 0,
      busyMs: 0,
    };
    this.entries.push(entry);
    clock.last = { ledger: this, label, entry };
    return entry;
  }
}
