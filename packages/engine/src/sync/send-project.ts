// Sends what the team's database lacks of one project. The database itself says what it has, so nothing is kept here.
import { Effect } from "effect";
import { Installation } from "../installation/installation.ts";
import { addTo, groupBy } from "../merge/order.ts";
import { postmortemOf } from "../postmortem/postmortem.ts";
import { indexRuns } from "../postmortem/rows.ts";
import { type Archive, EVERYWHERE } from "../replay/archive.ts";
import { familyRevision, foldHistory, type Grounds } from "../replay/history.ts";
import { hearPlans, plansIn } from "../replay/plans.ts";
import { billSquad, hearSquads, runSquadsIn, teamsAmong } from "../replay/squads.ts";
import { traceFamily } from "../replay/traces.ts";
import type { Item } from "../stay/ledger.ts";
import { ALWAYS } from "../stay/window.ts";
import { sessionKey } from "./keys.ts";
import { deliver, type RecordRow, type Rows, type Withdrawal } from "./parcel.ts";
import type { Server } from "./server.ts";
import { type Judged, type Origin, SessionRows } from "./session-rows.ts";
import { teamworkRows } from "./teamwork-rows.ts";
import { ProjectWork } from "./work-rows.ts";

/** A parcel goes once it tells of this many facts. A session is never cut, and each counts for a few at least. */
const [PARCEL_EVENTS, RECORD_EVENTS] = [20_000, 20];

export interface Sent {
  sessions: number;
  squads: number;
  plans: number;
  events: number;
  removed: number;
}

interface Held extends Pick<RecordRow, "key" | "digest" | "person" | "has_excerpts"> {
  readonly holder: string | null;
  /** Null for what is forgotten. */
  readonly weight: RecordRow["weight"] | null;
}

/** The server has the last word. This only spares sending what it would not take. */
function isWanted(own: RecordRow, held: Held | undefined, holder: string): boolean {
  if (!held?.weight) return !held;
  if (held.holder === holder) return held.digest !== own.digest;
  const lead = own.weight[0] - held.weight[0] || own.weight[1] - held.weight[1];
  return lead > 0 || (lead === 0 && held.person === own.person && held.has_excerpts && !own.has_excerpts);
}

/** `grounds` are the project's alone. `sent` is added to as parcels arrive. */
export const sendProject = Effect.fnUntraced(function* (
  server: Server,
  { archive, grounds, revision }: { readonly archive: Archive; readonly grounds: Grounds; readonly revision: string },
  origin: Origin,
  sent: Sent,
) {
  const [{ adapters }, { sender, clone }, { scope }] = [yield* Installation, origin, grounds];
  const { sessions, runs, pieces } = yield* foldHistory(grounds, ALWAYS);
  const { findings, returns, work } = postmortemOf({ sessions, runs, pieces, window: ALWAYS, adapters });
  const judged: Judged = {
    index: indexRuns(runs),
    findings: groupBy(findings, ({ stay }) => stay),
    returns: new Map(returns.map(({ stay, reworkUsd }) => [stay, reworkUsd])),
    work: new ProjectWork(pieces, work, origin),
  };
  const squads = yield* hearSquads(archive, [...(yield* runSquadsIn(archive, scope)), ...teamsAmong(sessions)]);
  const plans = yield* hearPlans(yield* plansIn(archive, scope));
  // A plan's agents can work in several repositories.
  const cast = plans.length > 0 ? (yield* archive.familiesIn(EVERYWHERE)).flat() : sessions;
  const teamwork = [...(yield* Effect.forEach(squads, (one) => billSquad(one, grounds))), ...plans].map((heard) =>
    teamworkRows(heard, origin, cast),
  );

  const entries = grounds.families.flat().filter(({ project }) => scope(project));
  const found = yield* server.all<Held>(
    `SELECT key, holder, digest, weight, person, has_excerpts FROM escouade_data.records WHERE key = ANY ($1)
     UNION ALL SELECT key, NULL, NULL, NULL, NULL, NULL FROM escouade_data.forgotten WHERE key = ANY ($1)`,
    [...entries.map(sessionKey), ...teamwork.map(({ record }) => record.key)],
  );
  const held = new Map(found.map((one) => [one.key, one]));
  const wants = ({ record }: Pick<Rows, "record">): boolean => isWanted(record, held.get(record.key), sender.holder);

  const [rows, withdrawn] = [[] as Rows[], [] as Withdrawal[]];
  let size = 0;
  const flush = Effect.fnUntraced(function* (isLast: boolean) {
    const parcel = { rows: rows.splice(0), withdrawn: withdrawn.splice(0), clone };
    const { taken, removed } = yield* deliver(server, sender, { ...parcel, revision: isLast ? revision : undefined });
    for (const { record, events } of taken) {
      sent[`${record.kind}s`]++;
      sent.events += events;
    }
    sent.removed += removed;
    size = 0;
  });

  const tracks = new Map(sessions.map((session) => [sessionKey(session), session]));
  for (const family of grounds.families) {
    const own = family.flatMap((entry) => {
      if (!scope(entry.project)) return [];
      const key = sessionKey(entry);
      const session = tracks.get(key);
      // Later facts have shown it to be another session's sub-agent.
      if (!session && held.get(key)?.holder === sender.holder) withdrawn.push({ key, isForGood: false });
      const abilities = adapters.find(({ harness }) => harness === entry.harness)?.abilities;
      return session ? new SessionRows(session, origin, judged, abilities, familyRevision(family, grounds)) : [];
    });
    const wanted = own.filter(wants);
    if (wanted.length === 0) continue;
    const items = new Map<string, (readonly [Item, string])[]>();
    for (const trace of yield* traceFamily(family, grounds, (item, stay, id) => addTo(items, id, [item, stay]))) {
      const whole = wanted
        .find(({ record }) => record.id === trace.session)
        ?.with(trace, items.get(trace.session) ?? []);
      if (whole) rows.push(whole);
      size += whole ? Math.max(whole.events, RECORD_EVENTS) : 0;
    }
    if (size >= PARCEL_EVENTS) yield* flush(false);
  }
  rows.push(...teamwork.filter(wants));
  yield* flush(true);
});
