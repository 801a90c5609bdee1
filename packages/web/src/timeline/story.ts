// A subject's page arranged by time, so that any instant or stretch of it is found by bisection.
import {
  attemptsOf,
  CAUSE_NAMES,
  dotted,
  groupBy,
  hasInferredCause,
  type Lane,
  type Mark,
  type Postmortem,
  returnLabel,
  type StayView,
  type SubjectPage,
  stepLabel,
  TIME_KINDS,
  type TimeKind,
} from "@escouade/engine/core";
import { harnessNames } from "../boot.ts";
import { sentenceCase, shortName } from "../words.ts";

type Span = Lane["spans"][number];

interface Row {
  readonly label: string;
  readonly about: string;
  readonly isSubagent: boolean;
  readonly spans: readonly Span[];
}

/** A stay, a round of a piece of work, or where there are no steps a link of the critical path. */
export interface Band {
  readonly from: number;
  readonly to: number;
  readonly label: string;
  readonly about: string;
  readonly tone: "plain" | "outside" | "rework" | "over";
}

interface Entry extends Mark {
  readonly isFinding?: boolean;
}

export interface Story {
  readonly from: number;
  readonly to: number;
  readonly rows: readonly Row[];
  readonly kinds: readonly TimeKind[];
  readonly bandName: string;
  /** The bands are in order, and cut so that none overlaps the next. */
  readonly bands: readonly Band[];
  /** Running totals. */
  readonly spend: readonly (readonly [at: number, usd: number, reworkUsd: number])[];
  readonly log: readonly Entry[];
}

/** How many of some items, which are in order, come at or before an instant. */
export function countUpTo<Item>(items: readonly Item[], timeOf: (item: Item) => number, at: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (timeOf(items[middle] as Item) <= at) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function spanAt(spans: readonly Span[], at: number): Span | undefined {
  const span = spans[countUpTo(spans, ([from]) => from, at) - 1];
  return span && at < span[1] ? span : undefined;
}

export const bandAt = ({ bands }: Story, at: number): Band | undefined =>
  bands[countUpTo(bands, ({ from }) => from, at) - 1];

export const spendAt = ({ spend }: Story, at: number): Story["spend"][number] =>
  spend[countUpTo(spend, ([time]) => time, at) - 1] ?? [at, 0, 0];

export const staysOf = ({ sessions }: Postmortem): StayView[] =>
  sessions.flatMap(({ stays }) => stays).sort((one, other) => (one.startedAt ?? 0) - (other.startedAt ?? 0));

const startOf = ({ spans }: Lane): number => spans[0]?.[0] ?? 0;

/** Sub-agents of one role share a row as long as they take turns. */
function subagentRows(lanes: readonly Lane[]): Row[] {
  const inOrder = lanes.toSorted((one, other) => startOf(one) - startOf(other));
  return [...groupBy(inOrder, ({ role }) => role ?? "sub-agent")].flatMap(([label, own]) => {
    const rows: { spans: Span[]; count: number }[] = [];
    for (const lane of own) {
      const free = rows.find(({ spans }) => (spans.at(-1)?.[1] ?? 0) <= startOf(lane));
      const row = free ?? { spans: [], count: 0 };
      if (!free) rows.push(row);
      for (const span of lane.spans) row.spans.push(span);
      row.count++;
    }
    return rows.map(({ spans, count }) => ({ label, about: count > 1 ? `×${count}` : "", isSubagent: true, spans }));
  });
}

function rowsOf({ lanes }: SubjectPage): Row[] {
  const helpers = groupBy(
    lanes.filter(({ parent, spans }) => parent !== null && spans.length > 0),
    ({ session }) => session,
  );
  const agents = lanes.filter(({ parent }) => parent === null);
  const isMixed = new Set(agents.map(({ harness }) => harness)).size > 1;
  return agents.flatMap(({ label, harness, spans, session }) => [
    { label: shortName(label), about: isMixed ? harnessNames([harness]) : "", isSubagent: false, spans },
    ...subagentRows(helpers.get(session) ?? []),
  ]);
}

function stayBands(stays: readonly StayView[]): Band[] {
  return stays.flatMap((stay, index) => {
    const { startedAt: from, endedAt, overMax, rework, step, reason } = stay;
    if (from === null) return [];
    // Work is at a step until it enters the next, the wait between them included.
    const to = stays[index + 1]?.startedAt ?? endedAt ?? from;
    const tone = overMax ? "over" : rework ? "rework" : step === null ? "outside" : "plain";
    return { from, to, label: stepLabel(stay), about: dotted(returnLabel(stay) || (rework && "rework"), reason), tone };
  });
}

/** A band for each stretch of turns in one round, or in the first try. */
function roundBands({ work: [piece], turns = [] }: Postmortem): Band[] {
  const attempts = piece ? attemptsOf(piece, turns) : [];
  const attemptOf = new Map(
    attempts.flatMap((one) => one.turns.map((number) => [number as number | null, one] as const)),
  );
  const starts = turns.flatMap(({ at, number }, index) => {
    const attempt = attemptOf.get(number);
    return at !== null && attempt && attempt !== attemptOf.get(turns[index - 1]?.number ?? null) ? { at, attempt } : [];
  });
  return starts.map(({ at, attempt: { name, round } }, index) => ({
    from: at,
    to: starts[index + 1]?.at ?? piece?.endedAt ?? at,
    label: round ? CAUSE_NAMES[round.cause].one : name,
    about: round?.evidence.what ?? "",
    tone: round ? "rework" : "plain",
  }));
}

function spendOf({ lanes, postmortem }: SubjectPage, stays: readonly StayView[]): Story["spend"] {
  const turns = groupBy(postmortem.turns ?? [], ({ session }) => session);
  const isInferred = (session: string, at: number): boolean => {
    const own = turns.get(session) ?? [];
    return (own[countUpTo(own, (turn) => turn.at ?? 0, at - 1) - 1]?.cause ?? "return") !== "return";
  };
  const rework = new Set(stays.filter((stay) => stay.rework).map(({ id }) => id));
  let usd = 0;
  let reworkUsd = 0;
  return lanes
    .flatMap(({ session, spend, spans }) =>
      spend.map(([at, amount]) => {
        // A request is dated by its answer, so it belongs to the span that it ends.
        const span = spans[Math.max(0, countUpTo(spans, ([from]) => from, at - 1) - 1)];
        return { at, amount, isRework: rework.has(span?.[3] ?? "") || isInferred(session, at) };
      }),
    )
    .sort((one, other) => one.at - other.at)
    .map(({ at, amount, isRework }) => [at, (usd += amount), (reworkUsd += isRework ? amount : 0)]);
}

function logOf({ marks, postmortem, lanes }: SubjectPage, steps: readonly Band[]): Entry[] {
  const launches = lanes.filter(({ parent, spans }) => parent !== null && spans.length > 0);
  return [
    ...marks,
    ...steps.map(({ from, label, about }) => ({ at: from, who: label, text: about || "entered" })),
    ...launches.map((lane) => ({ at: startOf(lane), who: lane.role, text: "launched" })),
    ...postmortem.findings.flatMap(({ kind, message, evidence }) => {
      const at = evidence.findLast((line) => line.at !== null)?.at ?? null;
      return at === null ? [] : { at, who: sentenceCase(kind), text: message, isFinding: true };
    }),
  ].sort((one, other) => one.at - other.at);
}

/** Null if nothing on the page has a time. */
export function storyOf(page: SubjectPage): Story | null {
  const { postmortem, lanes, marks } = page;
  if (lanes.length === 0 && marks.length === 0) return null;
  const stays = staysOf(postmortem);
  const hasSteps = stays.some(({ step }) => step !== null);
  const isInRounds = page.subject.kind === "work" && (!hasSteps || hasInferredCause(postmortem.causes));
  const steps = isInRounds ? roundBands(postmortem) : hasSteps ? stayBands(stays) : [];
  const path = (postmortem.criticalPath ?? []).map(
    ({ from, to, who, what }): Band => ({
      from,
      to,
      label: who,
      about: what,
      tone: who === "person" || who === "engine" ? "outside" : "plain",
    }),
  );
  const rows = rowsOf(page);
  const bands = steps.length > 0 ? steps : path;
  const spend = spendOf(page, stays);
  const times = [
    ...rows.flatMap(({ spans }) => [spans[0]?.[0], spans.at(-1)?.[1]]),
    ...[bands[0]?.from, bands.at(-1)?.to, spend[0]?.[0], spend.at(-1)?.[0]].filter(Boolean),
    ...marks.map(({ at }) => at),
  ]
    .filter((time) => time !== undefined)
    .sort((one, other) => one - other);
  const from = times[0];
  const to = times.at(-1);
  if (from === undefined || to === undefined || from === to) return null;
  const kinds = TIME_KINDS.filter((kind) => rows.some(({ spans }) => spans.some((span) => span[2] === kind)));
  return {
    from,
    to,
    rows,
    kinds,
    bandName: isInRounds ? "Round" : steps.length > 0 ? "Step" : "Critical path",
    bands,
    spend,
    log: logOf(page, steps),
  };
}
