// Splits a Markdown plan into sections by the words of its headings, at whatever depth.
import { type Fence, type Heading, type Outline, outlineOf, rowsIn, type TableRow } from "./outline.ts";
import { idOf } from "./raw-plan.ts";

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
  /** `line` is the heading's line, and `end` is the first line after the section. */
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
  /** The fence of each agent's latest report, by agent id. */
  readonly reports: ReadonlyMap<string, Fence>;
}

export const cellOf = (row: TableRow, name: RegExp) => [...row.cells].find(([column]) => name.test(column))?.[1];
export const FILE_COLUMN = /^(?:files?|path)\b/;
export const AGENT_COLUMN = /^(?:agent|owner)/;

export const within = <Part extends { line: number }>(parts: readonly Part[], span: Span | undefined): Part[] =>
  span ? parts.filter(({ line }) => line > span.line && line < span.end) : [];

/** The rows of a section's tables that have a given column. */
export function rowsOf({ lines, topics }: Sections, topic: Topic, column = FILE_COLUMN): TableRow[] {
  const span = topics.get(topic);
  return span ? rowsIn(lines, span.line, span.end).filter((row) => cellOf(row, column)) : [];
}

const topicOf = (words: string): Topic | undefined =>
  (Object.keys(TOPICS) as Topic[]).find((topic) => TOPICS[topic].test(words));

type Kind = Topic | "agent" | "report" | "prose";

/** Inside these sections, a heading such as "Agent A" or "Wave 1" starts no new section. */
const CLOSED: readonly Kind[] = ["suitability", "scaffolds", "contracts", "ownership", "graph", "other"];

/** Each heading either starts a section or belongs to the open one. `named` are the agents in the plan's tables. */
function splitAt(headings: readonly Heading[], named: ReadonlySet<string | null>, end: number) {
  const topics = new Map<Topic, Span>();
  const agents: (AgentSection & { readonly isSummary: boolean })[] = [];
  const reports: (Span & { readonly id: string })[] = [];
  let open: { readonly span: Span; readonly kind: Kind } | undefined;
  let openWave: number | undefined;
  let isInStructure = false;

  function begin<Extra>(kind: Kind, { line, depth }: Heading, extra: Extra): Span & Extra {
    if (open) open.span.end = line;
    const span = { line, depth, end, ...extra };
    open = { span, kind };
    return span;
  }

  function takeAgent(heading: Heading, words: string): boolean {
    const { id = "", rest = "", wave } = AGENT.exec(words)?.groups ?? {};
    if (!/^(?:[A-Z]{1,2}\d*|\d+)$/.test(id) && !named.has(id)) return false;
    const current = open?.kind === "agent" ? agents.at(-1) : undefined;
    // A prompt may repeat its agent's name as a title, and speak of another agent under a heading.
    if (current?.id === id && (wave || heading.depth !== current.depth)) return true;
    const isInPrompt = current && current.depth > 1 && heading.depth > current.depth && !wave;
    if (isInPrompt && agents.some((agent) => agent.id === id && !agent.isSummary)) return true;
    const role = rest.replace(/^[\s:.,–—-]+/, "");
    agents.push(begin("agent", heading, { id, role, wave: wave ? Number(wave) : openWave, isSummary: isInStructure }));
    return true;
  }

  for (const heading of headings) {
    const words = heading.text.replace(/^[^\p{L}\p{N}]+/u, "");
    const { kind = "prose", span } = open ?? {};
    const isDeeper = span !== undefined && heading.depth > span.depth;
    const topic = topicOf(kind === "agent" ? words : words.replace(/^\d+\.\s*/, ""));
    const isNewTopic = topic !== undefined && topic !== "other" && !topics.has(topic);
    const reporter = REPORT.exec(words)?.slice(1).find(Boolean);
    const number = /^wave\s*(\d+(?:\.\d+)?)\b/i.exec(words)?.[1];
    if (heading.depth <= (topics.get("structure")?.depth ?? 0)) isInStructure = false;

    if (reporter) reports.push(begin("report", heading, { id: reporter }));
    else if (isDeeper && CLOSED.includes(kind) && !isNewTopic) continue;
    else if (takeAgent(heading, words) || (kind === "agent" && isDeeper)) continue;
    else if (topic && (kind !== "agent" || isNewTopic || topic === "other")) {
      const begun = begin(topic, heading, {});
      if (isNewTopic) topics.set(topic, begun);
      openWave = undefined;
      isInStructure = topic === "structure";
    } else if (number) {
      begin("prose", heading, {});
      openWave = Number(number);
    } else if (kind !== "agent" && !isDeeper) begin("prose", heading, {});
  }
  return { topics, agents, reports };
}

/** Tells a report from the blank form that a prompt may end on. */
const isReport = ({ body }: Fence): boolean =>
  /^[ {"]*status\b/m.test(body) && !/^ *(?:commit: *[<{]|status:[\w ]*\|)/m.test(body);

export function sectionsOf(text: string): Sections {
  const outline = outlineOf(text);
  const { lines, headings, fences } = outline;
  if (headings.length > MAX_HEADINGS) throw new Error(`A plan holds up to ${MAX_HEADINGS} headings. Split it.`);
  const named = new Set(rowsIn(lines, 0, lines.length).map((row) => idOf(cellOf(row, AGENT_COLUMN)?.text)));
  const title = headings[0]?.depth === 1 || /^IMPL\b/.test(headings[0]?.text ?? "") ? headings[0] : undefined;
  const rest = headings.slice(title ? 1 : 0);
  const parts = splitAt(rest, named, lines.length);

  const prompted = new Set(parts.agents.filter(({ isSummary }) => !isSummary).map(({ id }) => id));
  const agents = parts.agents.filter(({ id, isSummary }) => !(isSummary && prompted.has(id)));
  const reports = parts.reports.flatMap((span) => {
    const fence = within(fences, span).find(isReport);
    return fence ? [[span.id, fence] as const] : [];
  });
  const start = rest[0]?.line ?? lines.length;
  return { ...outline, title, start, topics: parts.topics, agents, reports: new Map(reports) };
}
