// What each part of a Markdown plan is, going by its heading, at whatever depth.
import { type Fence, type Heading, type Outline, outlineOf, type Row, rowsIn } from "./outline.ts";
import { idOf } from "./written.ts";

const MAX_HEADINGS = 5000;

const TOPICS = {
  suitability: /^suitability\b/i,
  gates: /^quality gates\b/i,
  scaffolds: /^(?:type )?scaffold(?:s|ing| files?)?\s*(?:$|[(:–—-])/i,
  contracts: /^interface contracts?\b/i,
  ownership: /^file ownership\b/i,
  graph: /^dependency graph\b/i,
  structure: /^wave structure\b/i,
  prompts: /^agent prompts\b/i,
  other:
    /^(?:pre-mortem|known issues|wave execution loop|(?:orchestrator )?post-merge checklist|status$|stub report|(?:agent |wave \d+ )?completion reports)/i,
};
type Topic = keyof typeof TOPICS;

const AGENT =
  /^(?:wave\s*(?<wave>\d+(?:\.\d+)?)[\s,:/–—-]*)?agent[\s-]+\[?`?(?<id>\w+(?:[-.]\w+)*)`?\]?(?<rest>(?:[\s:.,(–—-].*)?)$/i;
const REPORT =
  /^(?:completion report[\s:–—-]*agent\s+(\S+)|(?:wave\s*\d+\W*)?agent\s+([\w.-]*\w)\W+completion report\s*(?:\(.*\))?)$/i;

interface Span {
  /** The heading's line, and the first line that is no longer part of it. */
  readonly line: number;
  end: number;
  readonly depth: number;
}

interface AgentSection extends Span {
  readonly id: string;
  readonly role: string;
  readonly wave: number | undefined;
}

export interface Sections extends Outline {
  readonly title: Heading | undefined;
  /** The first line of the first section. */
  readonly start: number;
  readonly topics: ReadonlyMap<Topic, Span>;
  readonly agents: readonly AgentSection[];
  /** By agent id, the fence of its latest report. */
  readonly reports: ReadonlyMap<string, Fence>;
}

export const cellOf = (row: Row, name: RegExp) => [...row.cells].find(([column]) => name.test(column))?.[1];
export const FILE_COLUMN = /^(?:files?|path)\b/;
export const AGENT_COLUMN = /^(?:agent|owner)/;

export const within = <Part extends { line: number }>(parts: readonly Part[], span: Span | undefined): Part[] =>
  span ? parts.filter(({ line }) => line > span.line && line < span.end) : [];

/** The rows that name a file in a section's tables. */
export function rowsOf({ lines, topics }: Sections, topic: Topic): Row[] {
  const span = topics.get(topic);
  return span ? rowsIn(lines, span.line, span.end).filter((row) => cellOf(row, FILE_COLUMN)) : [];
}

const topicOf = (words: string): Topic | undefined =>
  (Object.keys(TOPICS) as Topic[]).find((topic) => TOPICS[topic].test(words));

type Kind = Topic | "agent" | "report" | "prose";

/** Under these, "Agent A" and "Wave 1" head a part of the contracts, of a table or of a checklist. */
const CLOSED: readonly Kind[] = ["suitability", "scaffolds", "contracts", "ownership", "graph", "other"];

/** Takes a plan's headings in order. Each either starts a section or belongs to the one that is open. */
class Cutter {
  readonly topics = new Map<Topic, Span>();
  readonly agents: (AgentSection & { readonly isSummary: boolean })[] = [];
  readonly reports: (Span & { readonly id: string })[] = [];
  readonly #named: ReadonlySet<string | null>;
  readonly #end: number;
  #open: { readonly span: Span; readonly kind: Kind } | undefined;
  #wave: number | undefined;
  #isInStructure = false;

  /** `named` are the agents in the plan's tables. */
  constructor(named: ReadonlySet<string | null>, end: number) {
    this.#named = named;
    this.#end = end;
  }

  take(heading: Heading): void {
    const words = heading.text.replace(/^[^\p{L}\p{N}]+/u, "");
    const { kind = "prose", span } = this.#open ?? {};
    const isDeeper = span !== undefined && heading.depth > span.depth;
    const topic = topicOf(kind === "agent" ? words : words.replace(/^\d+\.\s*/, ""));
    const isNewTopic = topic !== undefined && topic !== "other" && !this.topics.has(topic);
    const reporter = REPORT.exec(words)?.slice(1).find(Boolean);
    const number = /^wave\s*(\d+(?:\.\d+)?)\b/i.exec(words)?.[1];
    if (heading.depth <= (this.topics.get("structure")?.depth ?? 0)) this.#isInStructure = false;

    if (reporter) this.reports.push(this.#begin("report", heading, { id: reporter }));
    else if (isDeeper && CLOSED.includes(kind) && !isNewTopic) return;
    else if (this.#takeAgent(heading, words) || (kind === "agent" && isDeeper)) return;
    else if (topic && (kind !== "agent" || isNewTopic || topic === "other")) {
      const begun = this.#begin(topic, heading, {});
      if (isNewTopic) this.topics.set(topic, begun);
      [this.#wave, this.#isInStructure] = [undefined, topic === "structure"];
    } else if (number) {
      this.#begin("prose", heading, {});
      this.#wave = Number(number);
    } else if (kind !== "agent" && !isDeeper) this.#begin("prose", heading, {});
  }

  #takeAgent(heading: Heading, words: string): boolean {
    const { id = "", rest = "", wave } = AGENT.exec(words)?.groups ?? {};
    if (!/^(?:[A-Z]{1,2}\d*|\d+)$/.test(id) && !this.#named.has(id)) return false;
    const current = this.#open?.kind === "agent" ? this.agents.at(-1) : undefined;
    // A prompt may repeat its agent's name as a title, and speak of another agent under a heading.
    if (current?.id === id && (wave || heading.depth !== current.depth)) return true;
    if (current && current.depth > 1 && heading.depth > current.depth && !wave && this.#hasSeen(id)) return true;
    const role = rest.replace(/^[\s:.,–—-]+/, "");
    const own = { id, role, wave: wave ? Number(wave) : this.#wave, isSummary: this.#isInStructure };
    this.agents.push(this.#begin("agent", heading, own));
    return true;
  }

  #hasSeen(id: string): boolean {
    return this.agents.some((agent) => agent.id === id && !agent.isSummary);
  }

  #begin<Extra>(kind: Kind, { line, depth }: Heading, extra: Extra): Span & Extra {
    if (this.#open) this.#open.span.end = line;
    const span = { line, depth, end: this.#end, ...extra };
    this.#open = { span, kind };
    return span;
  }
}

/** A prompt may end on the form that its agent is to fill in. */
const isReport = ({ body }: Fence): boolean =>
  /^[ {"]*status\b/m.test(body) && !/^ *(?:commit: *[<{]|status:[\w ]*\|)/m.test(body);

export function sectionsOf(text: string): Sections {
  const outline = outlineOf(text);
  const { lines, headings, fences } = outline;
  if (headings.length > MAX_HEADINGS) throw new Error(`A plan holds up to ${MAX_HEADINGS} headings. Split it.`);
  const named = new Set(rowsIn(lines, 0, lines.length).map((row) => idOf(cellOf(row, AGENT_COLUMN)?.text)));
  const cutter = new Cutter(named, lines.length);
  const title = headings[0]?.depth === 1 || /^IMPL\b/.test(headings[0]?.text ?? "") ? headings[0] : undefined;
  const rest = headings.slice(title ? 1 : 0);
  for (const heading of rest) cutter.take(heading);

  const prompted = new Set(cutter.agents.filter(({ isSummary }) => !isSummary).map(({ id }) => id));
  const agents = cutter.agents.filter(({ id, isSummary }) => !(isSummary && prompted.has(id)));
  const reports = cutter.reports.flatMap((span) => {
    const fence = within(fences, span).find(isReport);
    return fence ? [[span.id, fence] as const] : [];
  });
  const start = rest[0]?.line ?? lines.length;
  return { ...outline, title, start, topics: cutter.topics, agents, reports: new Map(reports) };
}
