// A session's facts as the team's database keeps them: counted once, redacted, and each with its stay and its price.

import { listPrice, type PriceList } from "../../domain/money/rates.ts";
import type { Observation } from "../../harness/observation.ts";
import { isOf, type Trace } from "../../projections/postmortem/trace.ts";
import { type PackedBatch, pack, unpack } from "../../store/journal/packing.ts";
import type { Redactor } from "../redact/redactor.ts";

/** Consecutive facts with the same stay, role, source and turn. Format 1 gave no turn. */
type Stretch = [count: number, stay: string, role: string | null, source: string, turn?: string];

/** A change to this type, or to the journal's packing, is a new format of the database. */
interface SharedFacts extends PackedBatch {
  readonly stretches: readonly Stretch[];
  /** The cost of each request, in order. */
  readonly costs: readonly (readonly [usd: number, isEstimate: 0 | 1] | null)[];
  readonly stateFiles: readonly string[];
}

export function packFacts(trace: Trace, redactor: Redactor): string {
  const stretches: Stretch[] = [];
  for (const { fact, stay, turn, role = null } of trace.moments) {
    const last = stretches.at(-1);
    const { file } = trace.evidence(fact, "");
    if (last?.[1] === stay && last[2] === role && last[3] === file && last[4] === turn) last[0]++;
    else stretches.push([1, stay, role, file, turn]);
  }
  const written = new Set(trace.moments.filter(isOf("file-written")).map(({ fact }) => fact.path));
  const shared: SharedFacts = {
    ...pack(trace.moments.map(({ fact }) => redactor.fact(fact))),
    stretches: stretches.map(([count, stay, role, file, turn = ""]) => [
      count,
      stay,
      role,
      redactor.source(file),
      turn,
    ]),
    costs: trace.moments.filter(isOf("request-made")).map(({ fact }) => {
      const cost = trace.costOf(fact);
      return cost ? [cost.usd, cost.isEstimate ? 1 : 0] : null;
    }),
    stateFiles: [...written].map((path) => redactor.path(path)).filter((path) => trace.isStateFile(path)),
  };
  return JSON.stringify(shared);
}

/** `prices` are used only to say what a request would have cost. Real costs come with the facts. */
export function unpackFacts(text: string, of: Pick<Trace, "harness" | "session" | "folder">, prices: PriceList): Trace {
  const { story, tools, stretches, costs, stateFiles } = JSON.parse(text) as SharedFacts;
  const facts = unpack(story, tools);
  const sources = new Map<Observation, string>();
  let taken = 0;
  const moments = stretches.flatMap(([count, stay, role, source, turn = ""]) =>
    facts.slice(taken, (taken += count)).map((fact) => {
      sources.set(fact, source);
      return { fact, stay, turn, role: role ?? undefined };
    }),
  );
  const paid = new Map<unknown, SharedFacts["costs"][number] | undefined>(
    facts.filter(({ type }) => type === "request-made").map((fact, index) => [fact, costs[index]]),
  );
  return {
    ...of,
    moments,
    costOf(request) {
      const cost = paid.get(request);
      return cost ? { usd: cost[0], isEstimate: cost[1] === 1 } : undefined;
    },
    listPriceOf: (request) => listPrice(prices, request),
    isStateFile: (path) => stateFiles.includes(path),
    evidence: (fact, what) => ({ file: sources.get(fact) ?? "", line: fact.line, at: fact.at, what }),
  };
}
