// The versions of the team's database. Once released, a migration is never edited: a change is one more of them.
import { Effect } from "effect";
import { NEWER_FORMAT } from "./errors.ts";
import { OWNERS } from "./schema/owners.ts";
import { RECEIVE } from "./schema/receive.ts";
import { TABLES } from "./schema/tables.ts";
import { VIEWS } from "./schema/views.ts";
import { WORK } from "./schema/work.ts";
import type { Server } from "./server.ts";

export const MIGRATIONS: readonly string[] = [TABLES + RECEIVE + VIEWS, WORK + OWNERS];

/** The number of migrations that have run. */
export const FORMAT = MIGRATIONS.length;

/** The advisory lock that migrations take: "ESCD" in ASCII. */
const MIGRATION_LOCK = 0x45534344;

/** The database's format, or 0 if nobody has synced to it. A newer format is refused. */
export const formatOf = Effect.fnUntraced(function* (server: Server) {
  const tables = yield* server.all("SELECT FROM pg_tables WHERE schemaname = 'escouade_data' AND tablename = 'state'");
  const [state] =
    tables.length > 0 ? yield* server.all<{ format: number }>("SELECT format FROM escouade_data.state") : [];
  const { format = 0 } = state ?? {};
  return format > FORMAT ? yield* server.refusal(NEWER_FORMAT) : format;
});

/** Of several machines that try at once, one migrates, and the others wait and find it done. */
export const migrate = Effect.fnUntraced(function* (server: Server) {
  if ((yield* formatOf(server)) === FORMAT) return;
  yield* server.all(`
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '20s';
    SET LOCAL search_path = escouade_data;
    SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  const due = MIGRATIONS.slice(yield* formatOf(server));
  yield* server.all(`${due.join("")}; UPDATE state SET format = ${FORMAT}; COMMIT`);
});
