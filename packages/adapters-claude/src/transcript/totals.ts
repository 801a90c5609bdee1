// `cost-state` is a running total for each model. It goes on across a resume, unless the harness has lost it.
import { asAmount, asCount, asObject, type JsonObject } from "@escouade/engine/adapter";
import type { Line, Total } from "./state.ts";

const NOTHING: Total = { costUsd: 0, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const plus = (a: Total, b: Total = NOTHING): Total => ({
  costUsd: a.costUsd + b.costUsd,
  input: a.input + b.input,
  output: a.output + b.output,
  cacheRead: a.cacheRead + b.cacheRead,
  cacheWrite: a.cacheWrite + b.cacheWrite,
});

const hasFallen = (before: Total, now: Total = NOTHING): boolean =>
  (["costUsd", "input", "output", "cacheRead", "cacheWrite"] as const).some((field) => now[field] < before[field]);

function totalsIn(record: JsonObject): [model: string, total: Total][] {
  return Object.entries(asObject(record.modelUsage) ?? {}).flatMap(([model, value]): [string, Total][] => {
    const usage = asObject(value);
    const costUsd = asAmount(usage?.costUSD);
    if (!usage || costUsd === undefined || model === "") return [];
    const total = {
      costUsd,
      input: asCount(usage.inputTokens) ?? 0,
      output: asCount(usage.outputTokens) ?? 0,
      cacheRead: asCount(usage.cacheReadInputTokens) ?? 0,
      cacheWrite: asCount(usage.cacheCreationInputTokens) ?? 0,
    };
    return [[model, total]];
  });
}

/** Reports what the session has cost in all, with what the total had reached each time that it started again. */
export function readCostState(record: JsonObject, line: Line): void {
  const { state, session } = line;
  const written = new Map(totalsIn(record));
  // The harness prices an unknown model as if it were another, so its total would be wrong.
  if (record.hasUnknownModelCost === true || written.size === 0) return;
  const earlier = new Map(state.earlierTotals);
  if (state.totals.some(([model, total]) => hasFallen(total, written.get(model))))
    for (const [model, total] of state.totals) earlier.set(model, plus(total, earlier.get(model)));
  state.totals = [...written];
  state.earlierTotals = [...earlier];
  for (const [model, total] of written) {
    const { costUsd, ...tokens } = plus(total, earlier.get(model));
    const key = `${session}:${model}:${costUsd}`;
    line.observe({ type: "cost-totalled", key, at: state.at, line: line.line, costUsd, model, tokens });
  }
}
