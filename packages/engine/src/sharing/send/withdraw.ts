// Takes out of the team's database what this person has forgotten, or made private.

import { Effect } from "effect";
import { orchestratedIn } from "../../history/orchestrated/squads.ts";
import { withoutLegNumber } from "../../history/sessions/moved-sessions.ts";
import { EVERYWHERE, openSessionIndex, type Scope, type SessionIndex } from "../../history/sessions/session-index.ts";
import { Installation } from "../../store/installation.ts";
import { markOf } from "../../store/journal/forgotten.ts";
import { Journal } from "../../store/journal/journal.ts";
import { privacyOf } from "../../store/project/privacy.ts";
import type { Server } from "../database/server.ts";
import { openOutgoing } from "../redact/outgoing.ts";
import { sessionKey, teamworkKey } from "../rows/keys.ts";
import type { RecordRow, Sender } from "../rows/rows.ts";
import { deliver, type Withdrawal } from "./deliver.ts";

const AT_ONCE = 1000;

export const cloneOf = (project: string | null): string => (project === null ? "" : markOf("project", project));

type StoredRecord = Pick<RecordRow, "key" | "kind" | "id" | "harness" | "clone" | "began" | "members"> & {
  /** The key by which this machine knows the record. */
  readonly subject: string;
  readonly isOwn: boolean;
};

const keysIn = Effect.fnUntraced(function* (index: SessionIndex, scope: Scope) {
  const sessions = (yield* index.familiesIn(scope)).flat().filter(({ project }) => scope(project));
  const orchestrated = yield* orchestratedIn(index, scope);
  return new Set([...sessions.map(sessionKey), ...orchestrated.map(({ id }) => teamworkKey(id))]);
});

/**
 * What the journal merely lacks stays, since the database may be its last copy. The list comes from the server,
 * so that nothing of a private project is named to it. `unknown` is the id of one more to forget, which the journal
 * lacks. Returns how many records went.
 */
export const withdraw = Effect.fnUntraced(function* (server: Server, sender: Sender, unknown?: string) {
  const { home } = (yield* Installation).host;
  const forgotten = yield* (yield* Journal).forgotten();
  const { roots } = yield* privacyOf();
  if (forgotten.isEmpty && roots.length === 0 && unknown === undefined) return 0;
  const { index, mayLeave } = yield* openOutgoing(home);
  const whole = yield* openSessionIndex(home, "everything");
  const known = yield* keysIn(whole, EVERYWHERE);
  const shared = yield* keysIn(index, mayLeave);
  const hidden = new Set(
    [...index.privacy.roots, ...whole.folders.flatMap(({ project }) => project ?? [])]
      .filter((project) => !index.sees(project))
      .map(cloneOf),
  );

  const stored = yield* server.all<StoredRecord>(
    `SELECT key, coalesce(copy_of, key) AS subject, kind, id, harness, clone, began, members, holder = $1 AS "isOwn"
     FROM escouade_data.records
     WHERE holder = $1 OR person = $2 AND (id = $3 OR escouade_data.may_change(holder))`,
    sender.holder,
    sender.person,
    unknown,
  );
  const withdrawn = stored.flatMap(({ key, subject, kind, id, harness, clone, began, isOwn }): Withdrawal | [] => {
    if (shared.has(subject)) return [];
    const forgottenAt = isOwn ? forgotten.timeOfMark(clone) : undefined;
    // A leg goes with its session: it has no mark of its own, and no entry once the session's start is private.
    const session = kind === "session" ? { harness: harness ?? "", id: withoutLegNumber(id) } : undefined;
    const isKeptBack = session !== undefined && known.has(sessionKey(session)) && !shared.has(sessionKey(session));
    const isForGood =
      id === unknown ||
      (session !== undefined && (session.id === unknown || forgotten.has("session", session.harness, session.id))) ||
      (forgottenAt !== undefined && !known.has(subject) && (began ?? 0) <= forgottenAt);
    return isForGood || isKeptBack || known.has(subject) || (isOwn && hidden.has(clone)) ? { key, isForGood } : [];
  });
  const keys = new Set(withdrawn.map(({ key }) => key));
  // What is left of a harness's own team is sent again.
  for (const { key, harness, members } of stored)
    if (harness !== null && !keys.has(key) && members?.some((one) => keys.has(one)))
      withdrawn.unshift({ key, isForGood: false });

  let removed = 0;
  while (withdrawn.length > 0)
    removed += (yield* deliver(server, sender, { withdrawn: withdrawn.splice(0, AT_ONCE) })).removed;
  return removed;
});
