// A batch as JSON, in two parts: its tool calls, and all else.
// The commonest observations are rows with no field names, whose times are differences
// and whose repeated texts stand once. Any other is stored as it is.
import type { Observation, Observed } from "../../harness/observation.ts";

export interface PackedBatch {
  readonly story: string;
  readonly tools: string;
}

/** An index into the part's names, or -1 for none. */
type Name = number;
type RequestRow = readonly [0, key: string, dt: number, line: number, agent: Name, model: Name, ...counts: number[]];
type CallRow = readonly [
  1,
  key: string,
  dt: number,
  line: number,
  agent: Name,
  tool: Name,
  fingerprint: Name,
  program: Name,
  ...programs: Name[],
];
/** A call that worked. `back` is how many rows earlier it was made. */
type ResultRow = readonly [2, back: number, dt: number, line: number];
type WriteRow = readonly [3, key: string, dt: number, line: number, agent: Name, path: Name];
type Row = RequestRow | CallRow | ResultRow | WriteRow;

interface Part {
  readonly names: readonly string[];
  readonly rows: readonly (Row | Observation)[];
  /** Only in the tools' part: for each row, how many rows of the story came since the row before. */
  readonly gaps?: readonly number[];
}

/** A result's call is looked for no more than this many rows back. */
const MAX_BACK = 16;

class Packer {
  readonly #names = new Map<string, number>();
  readonly #facts: Observation[] = [];
  readonly #rows: (Row | Observation)[] = [];
  #clock = 0;

  add(fact: Observation): void {
    const { at } = fact;
    const row = at !== null && Number.isSafeInteger(at) ? this.#rowOf(fact, at - this.#clock) : undefined;
    if (row) this.#clock += row[2];
    this.#facts.push(fact);
    this.#rows.push(row ?? fact);
  }

  text(gaps?: readonly number[]): string {
    return JSON.stringify({ names: [...this.#names.keys()], rows: this.#rows, gaps } satisfies Part);
  }

  #rowOf(fact: Observation, dt: number): Row | undefined {
    if (fact.type === "tool-called") {
      const { key, line, agent, tool, fingerprint, program, programs = [] } = fact;
      const names = [this.#name(agent), this.#name(tool), this.#name(fingerprint), this.#name(program)] as const;
      return [1, key, dt, line, ...names, ...programs.map((one) => this.#name(one))];
    }
    if (fact.type === "tool-ended") return this.#resultRow(fact, dt);
    if (fact.type === "file-written" && (fact.phase ?? fact.previousPhase) === undefined) {
      return [3, fact.key, dt, fact.line, this.#name(fact.agent), this.#name(fact.path)];
    }
    if (
      fact.type !== "request-made" ||
      (fact.searches ?? fact.tier ?? fact.region ?? fact.costUsd ?? fact.sums ?? fact.wholeTurn ?? fact.unreadable) !==
        undefined
    )
      return undefined;
    const { key, line, agent, model, tokens, longCacheWrite = -1 } = fact;
    const { input, output, cacheRead, cacheWrite } = tokens;
    const names = [this.#name(agent), this.#name(model)] as const;
    return [0, key, dt, line, ...names, input, output, cacheRead, cacheWrite, longCacheWrite];
  }

  #resultRow({ key, line, agent, outcome, error }: Observed<"tool-ended">, dt: number): ResultRow | undefined {
    if (outcome !== "ok" || error !== undefined) return undefined;
    const { length } = this.#facts;
    for (let back = 1; back <= Math.min(length, MAX_BACK); back++) {
      const call = this.#facts[length - back];
      if (call?.key === key && call.agent === agent) return [2, back, dt, line];
    }
    return undefined;
  }

  #name(text: string | null | undefined): Name {
    if (text === undefined || text === null) return -1;
    return this.#names.get(text) ?? this.#names.set(text, this.#names.size).size - 1;
  }
}

export function pack(observations: readonly Observation[]): PackedBatch {
  const story = new Packer();
  const tools = new Packer();
  const gaps: number[] = [];
  let gap = 0;
  for (const fact of observations) {
    const isTool = fact.type === "tool-called" || fact.type === "tool-ended";
    (isTool ? tools : story).add(fact);
    if (isTool) gaps.push(gap);
    gap = isTool ? 0 : gap + 1;
  }
  return { story: story.text(), tools: tools.text(gaps) };
}

const isRow = (row: Row | Observation): row is Row => Array.isArray(row);

function factsOf({ names, rows }: Part): Observation[] {
  const named = (name: Name): string | undefined => (name < 0 ? undefined : names[name]);
  const facts: Observation[] = [];
  let at = 0;
  for (const row of rows) {
    if (!isRow(row)) {
      facts.push(row);
      continue;
    }
    at += row[2];
    const line = row[3];
    if (row[0] === 0) {
      const tokens = { input: row[6] ?? 0, output: row[7] ?? 0, cacheRead: row[8] ?? 0, cacheWrite: row[9] ?? 0 };
      const longCacheWrite = row[10] === -1 ? undefined : row[10];
      facts.push({
        type: "request-made",
        key: row[1],
        at,
        line,
        agent: named(row[4]),
        model: named(row[5]) ?? null,
        tokens,
        longCacheWrite,
      });
    } else if (row[0] === 1) {
      const tool = named(row[5]) ?? "";
      facts.push({
        type: "tool-called",
        key: row[1],
        at,
        line,
        agent: named(row[4]),
        tool,
        fingerprint: named(row[6]),
        program: named(row[7]),
        programs: row.length > 8 ? row.slice(8).map((name) => names[name as Name] ?? "") : undefined,
      });
    } else if (row[0] === 3) {
      facts.push({ type: "file-written", key: row[1], at, line, agent: named(row[4]), path: named(row[5]) ?? "" });
    } else {
      const call = facts[facts.length - row[1]];
      facts.push({ type: "tool-ended", key: call?.key ?? "", at, line, agent: call?.agent, outcome: "ok" });
    }
  }
  return facts;
}

/** A batch's observations in their order. With null for `tools`, its tool calls are left out. */
export function unpack(story: string, tools: string | null): Observation[] {
  const storyFacts = factsOf(JSON.parse(story) as Part);
  if (tools === null) return storyFacts;
  const part = JSON.parse(tools) as Part;
  let taken = 0;
  const mixed = factsOf(part).flatMap((call, index) => {
    const from = taken;
    taken += part.gaps?.[index] ?? 0;
    return [...storyFacts.slice(from, taken), call];
  });
  return mixed.concat(storyFacts.slice(taken));
}
