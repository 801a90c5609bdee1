// Sends what the team's database lacks of one project. The database itself says what it has, so nothing is kept here.

import { Effect } from "effect";
import { addTo, groupBy } from "../../base/collections.ts";
import type { Session } from "../../domain/session/session.ts";
import type { Item } from "../../domain/stay/ledger.ts";
import { ALWAYS } from "../../domain/stay/window.ts";
import { plansIn, replayPlans } from "../../history/orchestrated/plans.ts";
import { billSquads, replaySquads, squadsIn } from "../../history/orchestrated/squads.ts";
import { type FoldInputs, familyRevision, foldHistory } from "../../history/sessions/fold.ts";
import { EVERYWHERE, type SessionIndex } from "../../history/sessions/session-index.ts";
import { traceFamily } from "../../history/sessions/traces.ts";
import { postmortemOf } from "../../projections/postmortem/postmortem.ts";
import { indexRuns } from "../../projections/postmortem/rows.ts";
import { Installation } from "../../store/installation.ts";
import type { Server } from "../database/server.ts";
import { sessionKey } from "../rows/keys.ts";
import type { RowOrigin, Rows } from "../rows/rows.ts";
import { type ProjectVerdicts, SessionRows } from "../rows/session-rows.ts";
import { teamworkRows } from "../rows/teamwork-rows.ts";
import { ProjectWork } from "../rows/work-rows.ts";
import { deliver, type Withdrawal } from "./deliver.ts";
import { marksOf } from "./marks.ts";
import { narrowed, sharesOf, stateOf, storedRecordsOf } from "./shares.ts";

/** A batch is sent once it holds this many facts. A session is never split, and counts as `RECORD_EVENTS` at least. */
const BATCH_EVENTS = 20_000;
const RECORD_EVENTS = 20;

export interface SyncCounts {
  sessions: number;
  squads: number;
  plans: number;
  events: number;
  removed: number;
}

/**
 * `inputs` hold only this project, and `sent` is added to as batches arrive. The clone is then known by one of
 * `revisions`: the second if what it has to send also depends on what other machines have sent.
 */
export const sendProject = Effect.fnUntraced(function* (
  server: Server,
  sessionIndex: SessionIndex,
  whole: FoldInputs,
  revisions: readonly [alone: string, shared: string],
  origin: RowOrigin,
  sent: SyncCounts,
) {
  const { adapters } = yield* Installation;
  const { sender, clone } = origin;
  const { scope } = whole;
  const history = yield* foldHistory(whole, ALWAYS);
  const squads = yield* replaySquads(sessionIndex, yield* squadsIn(sessionIndex, scope, history.sessions));
  const plans = yield* replayPlans(yield* plansIn(sessionIndex, scope));
  // A plan's agents can work in several repositories.
  const candidates = plans.length > 0 ? (yield* sessionIndex.familiesIn(EVERYWHERE)).flat() : history.sessions;
  const teamwork = [...(yield* billSquads(squads, whole)), ...plans].map((replay) =>
    teamworkRows(replay, origin, candidates),
  );

  const keys = [...whole.families.flat().map(sessionKey), ...teamwork.map(({ record }) => record.key)];
  const records = yield* storedRecordsOf(server, sender, keys);
  const wants = ({ record }: Pick<Rows, "record">): boolean => records.wants(record);
  const shares = yield* sharesOf(server, sender, whole.families, new Set(history.sessions.map(sessionKey)), records);
  const inputs = narrowed(whole, shares) ?? whole;
  const { sessions, runs, pieces } = inputs === whole ? history : yield* foldHistory(inputs, ALWAYS);
  let isAlone = inputs === whole && shares.size === sessions.length;
  const { findings, returns, work } = postmortemOf({ sessions, runs, pieces, window: ALWAYS, adapters });
  const verdicts: ProjectVerdicts = {
    index: indexRuns(runs),
    findings: groupBy(findings, ({ stay }) => stay),
    returns: new Map(returns.map(({ stay, reworkUsd }) => [stay, reworkUsd])),
    work: new ProjectWork(pieces, work, origin),
  };

  const rows = [] as Rows[];
  const withdrawn = [] as Withdrawal[];
  let size = 0;
  const flush = Effect.fnUntraced(function* (isLast: boolean) {
    const batch = { rows: rows.splice(0), withdrawn: withdrawn.splice(0), clone };
    const revision = isLast ? revisions[isAlone ? 0 : 1] : undefined;
    const { taken, removed } = yield* deliver(server, sender, { ...batch, revision });
    for (const { record, events } of taken) {
      sent[`${record.kind}s`]++;
      sent.events += events;
    }
    sent.removed += removed;
    size = 0;
  });

  const tracks = new Map(sessions.map((session) => [sessionKey(session), session]));
  for (const [index, family] of inputs.families.entries()) {
    const state = stateOf(whole.families[index] ?? family);
    const own = family.flatMap((entry) => {
      if (!scope(entry.project)) return [];
      const key = sessionKey(entry);
      const session = tracks.get(key);
      const share = shares.get(key);
      // A session with no track has turned out to be another session's sub-agent, so its record is withdrawn.
      for (const stored of session ? [] : records.of(key))
        if (stored.holder === sender.holder) withdrawn.push({ key: stored.key, isForGood: false });
      if (!session || !share) return [];
      const abilities = adapters.find(({ harness }) => harness === entry.harness)?.abilities;
      const wholeAt = share.elsewhere.size === 0 ? state : null;
      const version = { key: share.key, revision: familyRevision(family, inputs), wholeAt };
      const one = new SessionRows(session, origin, verdicts, abilities, version);
      isAlone &&= wants(one) || records.own(key) !== undefined;
      return one;
    });
    const wanted = own.filter(wants);
    if (wanted.length === 0) continue;
    const items = new Map<string, (readonly [Item, string])[]>();
    const marks = new Map<string, string[]>();
    const narrow = (session: Session): Session => {
      const share = inputs.narrow?.(session) ?? session;
      marks.set(share.id, marksOf(share));
      return share;
    };
    for (const trace of yield* traceFamily(family, { ...inputs, narrow }, (item, stay, id) =>
      addTo(items, id, [item, stay]),
    )) {
      const one = wanted.find(({ record }) => record.id === trace.session)?.with(trace, items.get(trace.session) ?? []);
      if (!one) continue;
      rows.push({ ...one, marks: marks.get(trace.session) ?? [] });
      size += Math.max(one.events, RECORD_EVENTS);
    }
    if (size >= BATCH_EVENTS) yield* flush(false);
  }
  rows.push(...teamwork.filter(wants));
  yield* flush(true);
});
