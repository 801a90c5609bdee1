// Fetches a few sessions, pieces, runs, squads and plans, and puts them together as their own machine had them.

import { Effect } from "effect";
import { addTo, getOrCreate, groupBy, sortedBy } from "../../base/collections.ts";
import type { FoldedRun, PlacedTrack, RunStay } from "../../domain/run/run.ts";
import type { LedgerEntry } from "../../domain/stay/ledger.ts";
import type { Stay } from "../../domain/stay/stay.ts";
import type { Track } from "../../domain/stay/track.ts";
import type { Piece } from "../../domain/work/fold.ts";
import { WorkflowGraph } from "../../domain/workflow/graph.ts";
import { PLAN_MODE } from "../../domain/workflow/plan-mode.ts";
import { isCut } from "../../history/sessions/fold.ts";
import type { Postmortem } from "../../projections/documents/postmortem.ts";
import { finding } from "../../projections/postmortem/findings.ts";
import type { PostmortemInputs } from "../../projections/postmortem/project-postmortem.ts";
import { PieceIndex } from "../../projections/postmortem/turn-costs.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import { withSquads } from "../../projections/squad/postmortem.ts";
import { type PlanReplay, withPlans } from "../../projections/wave/postmortem.ts";
import { SUMS } from "../database/schema/tables.ts";
import type { Server } from "../database/server.ts";
import type { RecordRow } from "../rows/rows.ts";
import type { SessionBody } from "../rows/session-rows.ts";
import { isOld, type OldBody, withTurns } from "./old-sessions.ts";
import { piecesOf } from "./pieces.ts";
import type { Selection } from "./selection.ts";
import { countIn, type SumRow, sumsOf } from "./sums.ts";

export interface RecordRef {
  readonly kind: RecordRow["kind"] | "run" | "work";
  readonly key: string;
}

interface SharedSession
  extends PlacedTrack,
    Pick<RecordRow, "key" | "person" | "machine">,
    Pick<SessionBody, "hasExcerpts" | "turnPlaces"> {
  /** Whether the session was sent in format 1. */
  readonly isOld: boolean;
}

interface FetchedRecords extends Pick<PostmortemInputs, "adapters" | "window"> {
  /** The sessions that were named, and those of the named pieces, runs, squads and plans. */
  readonly sessions: readonly SharedSession[];
  /** Each run and each piece that any of the sessions worked on, by key. */
  readonly runs: ReadonlyMap<string, FoldedRun>;
  readonly pieces: ReadonlyMap<string, Piece>;
  readonly squads: readonly SquadReplay[];
  readonly plans: readonly PlanReplay[];
  readonly graphs: ReadonlyMap<string, WorkflowGraph>;
}

type StoredRow = Pick<RecordRow, "key" | "kind" | "person" | "machine" | "project"> & {
  body: string;
  is_named: boolean;
};
type Entry = SumRow &
  Pick<LedgerEntry, "turn" | "slot"> & {
    session: string;
    stay: number;
    turn_index: number | null;
    branch: string | null;
  };

/** Outcomes and turn numbers depend on the whole run or piece, so the other sessions of those are fetched too. */
const RECORDS = `
  WITH firsts AS (SELECT coalesce(copy_of, key) FROM records WHERE key = ANY ($1)), named AS (
    SELECT unnest($1::uuid[]) AS key
    UNION SELECT unnest(members) FROM records WHERE key = ANY ($1)
    UNION SELECT key FROM records WHERE key = ANY (ARRAY(TABLE firsts)) OR copy_of = ANY (ARRAY(TABLE firsts))
    UNION SELECT session FROM stays WHERE run = ANY ($1)
    UNION SELECT session FROM parts WHERE piece = ANY ($1)
  ), needed AS (
    SELECT ARRAY(TABLE named) || ARRAY(
      SELECT session FROM stays WHERE run = ANY (ARRAY(SELECT run FROM stays WHERE session = ANY (ARRAY(TABLE named))))
    ) || ARRAY(
      SELECT session FROM parts WHERE piece = ANY (ARRAY(SELECT piece FROM parts WHERE session = ANY (ARRAY(TABLE named))))
    ) AS keys
  )
  SELECT key, kind, person, machine, project, body, key IN (TABLE named) AS is_named
  FROM records JOIN bodies USING (key) WHERE key = ANY ((TABLE needed)::uuid[]) ORDER BY began, key`;

/** Cuts a track to what lies inside the window, as the server has summed it. */
function cut(track: Track, entries: readonly Entry[]): Track {
  const byStay = groupBy(entries, ({ stay }) => stay);
  const entryOf = (row: Entry): LedgerEntry => ({
    ...sumsOf(row),
    turn: row.turn,
    turnIndex: row.turn_index ?? undefined,
    slot: row.slot,
    model: row.model,
    busyMs: row.busy_ms ?? 0,
    command: row.command ?? undefined,
    subagent: row.subagent ?? undefined,
    branch: row.branch ?? undefined,
  });
  const within = (stay: Stay, index: number): Stay => {
    const own = byStay.get(index) ?? [];
    const ledger = own.filter((row) => row.in_ledger).map(entryOf);
    return { ...stay, ledger, turns: countIn(own, "turns"), waitingMs: countIn(own, "waiting_ms") };
  };
  const { stays, remainder } = track;
  return { ...track, stays: stays.map(within), remainder: remainder && within(remainder, stays.length) };
}

/** Findings that were sent in format 1 lack some fields. */
const withWholeFindings = <Body extends SquadReplay | PlanReplay>({ body }: { readonly body: Body }): Body => ({
  ...body,
  findings: body.findings.map(finding),
});

export const fetchRecords = Effect.fnUntraced(function* (
  server: Server,
  selection: Selection,
  named: readonly RecordRef[],
) {
  const stored = yield* server.all<StoredRow>(
    RECORDS,
    named.map(({ key }) => key),
  );
  const bodiesOf = <Body>(kind: StoredRow["kind"]) =>
    stored.filter((row) => row.kind === kind).map((row) => ({ ...row, body: JSON.parse(row.body) as Body }));
  const all = bodiesOf<SessionBody | OldBody>("session");
  const edges = all
    .filter(({ is_named, body }) => is_named && isCut(selection.window, body.track))
    .map(({ key }) => key);
  const entries = yield* server.all<Entry>(
    `SELECT * FROM (
       SELECT session, stay, label, turn, turn_index, branch, slot, ${SUMS} FROM (${selection.amounts("session = ANY ($1)")}) own
       GROUP BY session, stay, label, turn, turn_index, branch, slot
     ) entries JOIN labels USING (label) ORDER BY slot, turn, turn_index`,
    edges,
  );

  const bySession = groupBy(entries, ({ session }) => session);
  const sessions = [] as SharedSession[];
  const everyOne = [] as SharedSession[];
  const graphs = new Map<string, WorkflowGraph>();
  const placed = new Map<string, (RunStay & { id: string; rank: number })[]>();
  for (const { key, person, machine, project, body, is_named } of all) {
    const track = edges.includes(key) ? cut(body.track, bySession.get(key) ?? []) : body.track;
    const session: SharedSession = {
      ...(isOld(body) ? withTurns(track, body.track) : track),
      key,
      person,
      machine,
      project,
      checkout: null,
      hasExcerpts: body.hasExcerpts,
      turnPlaces: body.turnPlaces ?? [],
      isOld: isOld(body),
    };
    everyOne.push(session);
    if (is_named) sessions.push(session);
    for (const [version, workflow] of Object.entries(body.workflows))
      getOrCreate(graphs, version, () =>
        workflow.id === PLAN_MODE.workflow.id ? PLAN_MODE : new WorkflowGraph(workflow),
      );
    session.stays.forEach((stay, index) => {
      const place = body.places[index];
      const graph = graphs.get(stay.version ?? "");
      const step = graph?.step(stay.step);
      if (!place || !graph || !step) return;
      const [run, id, rank, passage] = place;
      addTo(placed, run, { id, rank, session, stay, graph, step, passage });
    });
  }
  const pieces = yield* piecesOf(server, everyOne);
  const index = new PieceIndex([...pieces.values()]);
  const runOf = (own: readonly (RunStay & { id: string; rank: number })[]): FoldedRun => {
    const stays = sortedBy(own, ({ rank }) => [rank]);
    const [first] = stays;
    return { id: first?.id ?? "", stays, pieceName: first && index.pieceOf(first.session, first.stay)?.name };
  };
  const fetched: FetchedRecords = {
    sessions,
    runs: new Map(Array.from(placed, ([key, own]) => [key, runOf(own)])),
    pieces,
    squads: bodiesOf<SquadReplay>("squad").map(withWholeFindings),
    plans: bodiesOf<PlanReplay>("plan").map(withWholeFindings),
    graphs,
    window: selection.window,
    adapters: all.flatMap(({ body: { track, abilities } }) => (abilities ? { harness: track.harness, abilities } : [])),
  };
  return fetched;
});

export const questionOf = (fetched: FetchedRecords): PostmortemInputs => ({
  ...fetched,
  runs: [...fetched.runs.values()],
  pieces: [...fetched.pieces.values()],
});

/** Adds the squads and the plans, and says whose each session is. */
export function completed(postmortem: Postmortem, { sessions, squads, plans, window }: FetchedRecords): Postmortem {
  const byId = new Map(sessions.map((session) => [`${session.harness} ${session.id}`, session]));
  // A session that went on from two machines is listed once for each.
  const byStay = new Map(sessions.flatMap((session) => session.stays.map(({ id }) => [id, session] as const)));
  const named = postmortem.sessions.map((view) => {
    const { person = "", machine = "" } =
      byStay.get(view.stays[0]?.id ?? "") ?? byId.get(`${view.harness} ${view.id}`) ?? {};
    return { ...view, person, machine };
  });
  // With no excerpt to name them, runs would all be called after their workflow.
  const branches = new Map(
    sessions.flatMap(({ hasExcerpts, stays }) =>
      hasExcerpts ? [] : stays.map(({ id, branch }) => [id, branch] as const),
    ),
  );
  const runs = postmortem.runs.map((run) => {
    const branch = branches.get(run.id);
    return branch ? { ...run, name: `${run.workflow} on ${branch}` } : run;
  });
  return withPlans(withSquads({ ...postmortem, sessions: named, runs }, squads, window), plans, window);
}
