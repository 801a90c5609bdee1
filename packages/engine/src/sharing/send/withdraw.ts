// Takes out of the team's database what this person has forgotten, or made private.

import { Effect } from "effect";
import { openOutgoing } from "../../history/replay/outgoing.ts";
import { orchestratedIn } from "../../history/replay/squads.ts";
import { EVERYWHERE, openSessionIndex, type Scope, type SessionIndex } from "../../history/sessions/session-index.ts";
import { Installation } from "../../store/installation.ts";
import { markOf } from "../../store/journal/forgotten.ts";
import { Journal } from "../../store/journal/journal.ts";
import { privacyOf } from "../../store/project/privacy.ts";
import { sessionKey } from "./keys.ts";
import { deliver, type RecordRow, type Withdrawal } from "./parcel.ts";
import type { Sender } from "./sender.ts";
import type { Server } from "./server.ts";
import { teamworkKey } from "./teamwork-rows.ts";

const AT_ONCE = 1000;

export const cloneOf = (project: string | null): string => (project === null ? "" : markOf("project", project));

type Held = Pick<RecordRow, "key" | "kind" | "id" | "harness" | "clone" | "began" | "members"> & {
  /** The key by which this machine knows the record. */
  readonly subject: string;
  readonly isOwn: boolean;
};

const keysIn = Effect.fnUntraced(function* (archive: SessionIndex, scope: Scope) {
  const sessions = (yield* archive.familiesIn(scope)).flat().filter(({ project }) => scope(project));
  const led = yield* orchestratedIn(archive, scope);
  return new Set([...sessions.map(sessionKey), ...led.map(({ id }) => teamworkKey(id))]);
});

/**
 * What the journal merely lacks stays, since the database may be its last copy. The list comes from the server,
 * so that nothing of a private project is named to it. `unknown` is the id of one more to forget, which the journal
 * lacks. Gives how many records went.
 */
export const withdraw = Effect.fnUntraced(function* (server: Server, sender: Sender, unknown?: string) {
  const { home } = (yield* Installation).host;
  const forgotten = yield* (yield* Journal).forgotten();
  const { roots } = yield* privacyOf();
  if (forgotten.isEmpty && roots.length === 0 && unknown === undefined) return 0;
  const { archive, mayLeave } = yield* openOutgoing(home);
  const whole = yield* openSessionIndex(home, "everything");
  const known = yield* keysIn(whole, EVERYWHERE);
  const shared = yield* keysIn(archive, mayLeave);
  const hidden = new Set(
    [...archive.privacy.roots, ...whole.folders.flatMap(({ project }) => project ?? [])]
      .filter((project) => !archive.sees(project))
      .map(cloneOf),
  );

  const held = yield* server.all<Held>(
    `SELECT key, coalesce(copy_of, key) AS subject, kind, id, harness, clone, began, members, holder = $1 AS "isOwn"
     FROM escouade_data.records
     WHERE holder = $1 OR person = $2 AND (id = $3 OR escouade_data.may_change(holder))`,
    sender.holder,
    sender.person,
    unknown,
  );
  const withdrawn = held.flatMap(({ key, subject, kind, id, harness, clone, began, isOwn }): Withdrawal | [] => {
    if (shared.has(subject)) return [];
    const forgottenAt = isOwn ? forgotten.timeOfMark(clone) : undefined;
    const isForGood =
      id === unknown ||
      (kind === "session" && forgotten.has("session", harness ?? "", id)) ||
      (forgottenAt !== undefined && !known.has(subject) && (began ?? 0) <= forgottenAt);
    return isForGood || known.has(subject) || (isOwn && hidden.has(clone)) ? { key, isForGood } : [];
  });
  const keys = new Set(withdrawn.map(({ key }) => key));
  // What is left of a harness's own team is sent again.
  for (const { key, harness, members } of held)
    if (harness !== null && !keys.has(key) && members?.some((one) => keys.has(one)))
      withdrawn.unshift({ key, isForGood: false });

  let removed = 0;
  while (withdrawn.length > 0)
    removed += (yield* deliver(server, sender, { withdrawn: withdrawn.splice(0, AT_ONCE) })).removed;
  return removed;
});
