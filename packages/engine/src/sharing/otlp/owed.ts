// A sent span cannot change, but usage can: a reply grows, or a transcript details what a stream had summed.

import { groupBy } from "../../base/collections.ts";
import { addTokens, NO_TOKENS, tokenCount } from "../../domain/money/tokens.ts";
import type { Tokens } from "../../harness/observation.ts";
import type { OutgoingSpan, Receipts } from "./receipts.ts";
import { idOf, type TraceSpan } from "./spans.ts";

const combine = (a: Tokens, b: Tokens, pick: (one: number, other: number) => number): Tokens => ({
  input: pick(a.input, b.input),
  output: pick(a.output, b.output),
  cacheRead: pick(a.cacheRead, b.cacheRead),
  cacheWrite: pick(a.cacheWrite, b.cacheWrite),
});

const sum = (all: readonly Tokens[]): Tokens => all.reduce(addTokens, NO_TOKENS);
const less = (a: Tokens, b: Tokens): Tokens => combine(a, b, (one, other) => Math.max(0, one - other));

/** What the collector lacks of some sessions' spans. Once it has that, its token totals equal ours. */
export function owed(spans: readonly TraceSpan[], receipts: Pick<Receipts, "has" | "usageOf">): OutgoingSpan[] {
  const usages = spans.flatMap(({ usage }) => usage ?? []);
  const requests = spans.flatMap(({ id, usage }) => (usage ? id : []));
  const sent = receipts.usageOf([...new Set(usages.map(({ session }) => session))], requests);
  const byRequest = groupBy(sent, ({ request }) => request);
  let room = less(sum(usages.map(({ tokens }) => tokens)), sum(sent));

  return spans.flatMap((span): OutgoingSpan[] => {
    const { id, usage } = span;
    const isSent = receipts.has(span.id);
    if (!usage) return isSent ? [] : [span];
    const earlier = byRequest.get(id) ?? [];
    const tokens = combine(less(usage.tokens, sum(earlier)), room, Math.min);
    if (isSent && tokenCount(tokens) === 0) return [];
    room = less(room, tokens);
    const share = tokenCount(usage.tokens) === 0 ? 1 : tokenCount(tokens) / tokenCount(usage.tokens);
    const outgoing = { ...span, usage: { ...usage, tokens, usd: usage.usd && usage.usd * share } };
    if (!isSent) return [outgoing];
    const attributes = { ...span.attributes, "escouade.requests": 0 };
    return [{ ...outgoing, id: idOf(id, earlier.length), continues: id, from: span.to, attributes }];
  });
}
