// Tokens without usage records. A stretch of a session runs from a start to a shutdown or a crash. Its requests come
// from the store, then from the shutdown's totals, and failing both from its replies, which have only their output.
import { asCount, asObject, asText, isBilled, type Observation, type Tokens } from "@escouade/engine/adapter";
import { PARTIAL, signatureOf, usageOf } from "../usage.ts";
import type { StoredRequest } from "./session-store.ts";
import { type Event, type ModelTotal, newStretch, remember, type State, type Tally } from "./state.ts";
import { turnOf } from "./turns.ts";
import { spendCredits } from "./units.ts";

/** A request's row is written about when its reply is. */
const ROW_DELAY_MS = 500;
const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const combined = (a: Tokens, b: Tokens, sign: 1 | -1): Tokens => ({
  input: Math.max(0, a.input + sign * b.input),
  output: Math.max(0, a.output + sign * b.output),
  cacheRead: Math.max(0, a.cacheRead + sign * b.cacheRead),
  cacheWrite: Math.max(0, a.cacheWrite + sign * b.cacheWrite),
});

const sumOf = <Item>(items: readonly Item[], count: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + count(item), 0);

const outputOf = (totals: readonly ModelTotal[]): number => sumOf(totals, ({ tokens }) => tokens.output);

function tallyOf({ stretch }: State, model: string, isCompacted = false): Tally {
  const known = stretch.tallies.find((tally) => tally.model === model && tally.isCompacted === isCompacted);
  const tally = known ?? { model, isCompacted, replies: 0, output: 0, rows: 0, stored: NO_TOKENS };
  if (!known) stretch.tallies.push(tally);
  return tally;
}

function reportRow(event: Event, { id, at, agent, model, usage, nanoCredits }: StoredRequest): void {
  const key = `${event.session}:row:${id}:${at}`;
  const isAtWork = turnOf({ ...event, place: { ...event.place, agent: undefined } }) !== undefined;
  // As the agent's own, a request between turns would reopen the turn before.
  const place = { key, at, line: event.place.line, agent: agent ?? (isAtWork ? undefined : key) };
  event.observe({ type: "request-made", ...place, model: model ?? null, ...usage });
  spendCredits(event, nanoCredits, place);
  const tally = tallyOf(event.state, model ?? "");
  tally.rows++;
  tally.stored = combined(tally.stored, usage.tokens, 1);
  remember(event.state.stretch.rows, signatureOf(usage));
}

/** Passes the store's rows up to a time, and reports those that nothing else has. */
function readRows(event: Event, until: number): void {
  const { state } = event;
  // A figure that was reported can grow but not shrink, so rows that come after it would count twice.
  const isWanted = !state.hasUsageRecords && state.stretch.isOpen && !state.stretch.hasGap;
  for (const row of event.rowsUntil(until)) {
    if (row.id <= state.rowId) continue;
    state.rowId = row.id;
    const isCompaction = row.isCompaction || state.compactions.includes(signatureOf(row.usage));
    if (isWanted && !isCompaction) reportRow(event, row);
  }
}

export function countReply(event: Event): void {
  const { data, place, state } = event;
  if (state.hasUsageRecords) return;
  state.stretch.isOpen = true;
  readRows(event, (place.at ?? 0) + ROW_DELAY_MS);
  const output = asCount(data.outputTokens);
  const call = asText(data.apiCallId);
  const isRepeat = (asCount(data.chunkIndex) ?? 0) > 0 && call === state.stretch.call;
  if (output === undefined || isRepeat) return;
  state.stretch.call = call;
  const tally = tallyOf(state, asText(data.model) ?? (state.model === "auto" ? undefined : state.model) ?? "");
  tally.replies++;
  tally.output += output;
}

/** Some versions start their totals again at a compaction, so what came before one is tallied apart. */
export function countCompaction({ state }: Event, usage: ModelTotal | undefined): void {
  for (const { model, replies, output, rows, stored } of state.stretch.tallies.splice(0)) {
    const tally = tallyOf(state, model, true);
    tally.replies += replies;
    tally.output += output;
    tally.rows += rows;
    tally.stored = combined(tally.stored, stored, 1);
  }
  state.stretch.compaction = usage;
}

/** The replies that the store did not have, by model. */
function gapsIn(tallies: readonly Tally[]): ModelTotal[] {
  // A reply may name no model, or spell it otherwise than its row, so rows are set against the replies of any model.
  let spare = sumOf(tallies, ({ output, stored }) => Math.max(0, stored.output - output));
  const gaps = new Map<string, ModelTotal>();
  for (const { model, replies, output, rows, stored } of tallies) {
    const lacking = Math.max(0, output - stored.output);
    const left = Math.max(0, lacking - spare);
    spare -= lacking - left;
    const known = gaps.get(model);
    const tokens = { ...NO_TOKENS, output: left + (known?.tokens.output ?? 0) };
    const requests = Math.max(1, replies - rows) + (known?.requests ?? 0);
    if (left > 0) gaps.set(model, { model, requests, tokens, ...PARTIAL });
  }
  return [...gaps.values()];
}

/** A gap and the total that later fills it have one key, so the total takes its place. */
function sumFact({ session, state, place }: Event, name: string, total: ModelTotal): Observation {
  const { model, requests, ...usage } = total;
  const key = `${session}:total:${name}:${state.stretch.rank}`;
  const sums = Math.max(1, requests);
  return { type: "request-made", ...place, agent: undefined, key, model: model || null, ...usage, sums };
}

/** Reports what is known of a stretch that has had no shutdown, and may yet get one. */
export function reportSoFar(event: Event, until: number): void {
  readRows(event, until);
  for (const gap of gapsIn(event.state.stretch.tallies)) {
    event.observe(sumFact(event, gap.model, gap));
    event.state.stretch.hasGap = true;
  }
}

/** A stretch that is still open at a resumption died with its process. */
export function startStretch(event: Event): void {
  const { place, state } = event;
  reportSoFar({ ...event, place: { ...place, at: state.at } }, place.at ?? 0);
  state.stretch = newStretch(state.stretch.rank + 1);
}

function minus(total: ModelTotal, earlier: readonly ModelTotal[]): ModelTotal {
  return earlier.reduce(
    (left, { requests, tokens }) => ({
      ...left,
      requests: left.requests - requests,
      tokens: combined(left.tokens, tokens, -1),
    }),
    total,
  );
}

const hasFallen = (before: ModelTotal, totals: readonly ModelTotal[]): boolean => {
  const now = totals.find(({ model }) => model === before.model)?.tokens ?? NO_TOKENS;
  return (Object.keys(now) as (keyof Tokens)[]).some((bucket) => now[bucket] < before.tokens[bucket]);
};

/** No field says since when the totals count. The answer is the one that best fits the output of the replies. */
function originOf(
  totals: readonly ModelTotal[],
  { stretch, totals: before }: State,
): "session" | "start" | "compaction" {
  const known = (tallies: readonly Tally[]): number =>
    Math.max(
      sumOf(tallies, ({ output }) => output),
      sumOf(tallies, ({ stored }) => stored.output),
    );
  const misfit = (expected: number): number => Math.abs(outputOf(totals) - expected);
  const all = known(stretch.tallies);
  const ofSession = before.some((total) => hasFallen(total, totals)) ? Infinity : misfit(outputOf(before) + all);
  const recent = known(stretch.tallies.filter(({ isCompacted }) => !isCompacted));
  const ofCompaction = Math.min(misfit(recent), misfit(recent + (stretch.compaction?.tokens.output ?? 0)));
  if (recent < all && ofCompaction < Math.min(ofSession, misfit(all))) return "compaction";
  return misfit(all) < ofSession ? "start" : "session";
}

/** The stretch's own part of each total, without the requests that were reported one by one. */
function unreportedOf(totals: readonly ModelTotal[], state: State): { sums: ModelTotal[]; lost: ModelTotal[] } {
  const { tallies, compaction, isForked } = state.stretch;
  const origin = originOf(totals, state);
  const covered = tallies.filter(({ isCompacted }) => origin !== "compaction" || !isCompacted);
  const holdsCompaction =
    origin === "compaction" &&
    outputOf(totals) === sumOf(covered, ({ output }) => output) + (compaction?.tokens.output ?? 0);
  const counted: ModelTotal[] = [
    ...(origin === "session" ? state.totals : []),
    ...(holdsCompaction && compaction ? [compaction] : []),
    ...covered.map(({ model, rows, stored }) => ({ model, requests: rows, tokens: stored })),
  ];
  const isListed = (name: string): boolean => totals.some(({ model }) => model === name);
  const sums = totals.map((total, index) =>
    minus(
      total,
      counted.filter(({ model }) => model === total.model || (index === 0 && !isListed(model))),
    ),
  );
  const lacksNothing = isForked ? gapsIn(covered).length === 0 : outputOf(counted) >= outputOf(totals);
  const isItemised = lacksNothing && covered.some(({ rows }) => rows > 0);
  return {
    sums: isItemised ? [] : sums.filter(isBilled),
    lost: gapsIn(tallies.filter((tally) => !covered.includes(tally))),
  };
}

function reportTotals(event: Event, totals: readonly ModelTotal[]): void {
  const { state, observe } = event;
  const { sums, lost } = unreportedOf(totals, state);
  const isSummed = (name: string): boolean => sums.some(({ model }) => model === name);
  const strays = gapsIn(state.stretch.tallies).filter(({ model }) => state.stretch.hasGap && !isSummed(model));
  for (const sum of sums) {
    const hasOwnGap = state.stretch.tallies.some(({ model }) => model === sum.model);
    const name = (hasOwnGap ? undefined : strays.shift()?.model) ?? sum.model;
    // A gap that was reported already holds the lost replies, so they cannot be set apart now.
    const index = state.stretch.hasGap ? lost.findIndex(({ model }) => model === name) : -1;
    const [gap] = index < 0 ? [] : lost.splice(index, 1);
    const whole = gap && { ...gap, requests: gap.requests + sum.requests, tokens: combined(sum.tokens, gap.tokens, 1) };
    observe(sumFact(event, name, whole ?? sum));
  }
  for (const gap of lost) observe(sumFact(event, state.stretch.hasGap ? gap.model : `${gap.model}:lost`, gap));
}

/** A shutdown has each model's running total, compaction aside. */
export function endStretch(event: Event): void {
  const { data, place, state } = event;
  const totals = Object.entries(asObject(data.modelMetrics) ?? {}).map(([model, metrics]) => ({
    model,
    requests: asCount(asObject(asObject(metrics)?.requests)?.count) ?? 0,
    ...usageOf(asObject(metrics)?.usage),
  }));
  const until = (place.at ?? 0) + ROW_DELAY_MS;
  if (state.hasUsageRecords || totals.length === 0) reportSoFar(event, until);
  else {
    readRows(event, until);
    reportTotals(event, totals);
    state.totals = totals;
  }
  state.stretch = { ...newStretch(state.stretch.rank + 1), isOpen: false };
}
