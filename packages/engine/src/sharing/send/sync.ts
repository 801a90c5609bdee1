// Brings the team's database up to date with this machine. Nothing that the server says is stored or acted on here.

import { Clock, Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { isOnDisk } from "../../base/files/paths.ts";
import { orchestratedIn } from "../../history/orchestrated/squads.ts";
import { type FoldInputs, familiesByProject, foldInputsOf, revisionOf } from "../../history/sessions/fold.ts";
import { type Family, scopeAround } from "../../history/sessions/session-index.ts";
import { longDuration } from "../../projections/postmortem/amounts.ts";
import { loadConfig } from "../../store/config/config.ts";
import { catchUpAll } from "../../store/ingest/redacted-warnings.ts";
import { Installation } from "../../store/installation.ts";
import { takeLock } from "../../store/journal/lock.ts";
import { SyncError } from "../database/errors.ts";
import { FORMAT, formatOf, migrate } from "../database/format.ts";
import { identifyProject, type ProjectIdentity } from "../database/project-identity.ts";
import { connect, type Server } from "../database/server.ts";
import { NOTHING_SENT, openOutgoing } from "../redact/outgoing.ts";
import { keyOf } from "../rows/keys.ts";
import { asJsonb } from "./deliver.ts";
import { type SyncCounts, sendProject } from "./send-project.ts";
import { thisSender } from "./sender.ts";
import { cloneOf, withdraw } from "./withdraw.ts";

const WAIT_MS = 120_000;
const MAX_SKEW_MS = 120_000;
const RETRIES = 5;

interface SyncResult extends Readonly<SyncCounts> {
  readonly database: string;
  readonly person: string;
  readonly machine: string;
  readonly excerpts: boolean;
  readonly warnings: readonly string[];
}

interface Clone extends ProjectIdentity {
  readonly clone: string;
  readonly revision: string | null;
}

/** Takes the sync's lock. Two syncs at once could each undo the other's newer facts, or a `forget`. */
const takeTurn = Effect.gen(function* () {
  const { dataFolder } = yield* Installation;
  const deadline = performance.now() + WAIT_MS;
  const attempt = Effect.try({
    try: () => takeLock(dataFolder, "sync"),
    catch: (error) => new SyncError({ message: `Cannot write in ${dataFolder}: ${reasonOf(error)}.` }),
  });
  while (!(yield* Effect.acquireRelease(attempt, (release) => Effect.sync(() => release?.()))))
    if (performance.now() > deadline)
      return yield* new SyncError({ message: "Another sync is running on this machine. Try again once it has ended." });
});

const clockWarnings = Effect.fnUntraced(function* (server: Server) {
  const [row] = yield* server.all<{ now: number }>("SELECT extract(epoch FROM now())::float8 * 1000 AS now");
  const skew = (yield* Clock.currentTimeMillis) - (row?.now ?? 0);
  const words = `This machine's clock is ${longDuration(Math.abs(skew))} ${skew > 0 ? "ahead of" : "behind"} the server's. Nothing is lost, but its work shows at the times that it gives.`;
  return Math.abs(skew) > MAX_SKEW_MS ? [words] : [];
});

/** With a folder, only the project around it is sent. */
export const sync = Effect.fnUntraced(function* (folder: string | undefined) {
  const { host, build, adapters } = yield* Installation;
  // History is read first, so that it is saved even while the server is away.
  const unread = yield* catchUpAll;
  yield* takeTurn;
  const server = yield* connect;
  const sender = yield* thisSender;
  yield* migrate(server);
  const sent: SyncCounts = { sessions: 0, squads: 0, plans: 0, events: 0, removed: yield* withdraw(server, sender) };

  const { index, mayLeave } = yield* openOutgoing(folder ?? host.home);
  const all = yield* foldInputsOf(index, folder === undefined ? mayLeave : scopeAround(index.here));
  const orchestrated = yield* orchestratedIn(index, all.scope);
  const byProject = new Map<string | null, Family[]>(orchestrated.map(({ project }) => [project, []]));
  for (const [project, families] of familiesByProject(all)) byProject.set(project, families);

  const clones = yield* server.all<Clone>("SELECT * FROM escouade_data.clones WHERE holder = $1", sender.holder);
  const [state] = yield* server.all<{ revision: string }>("SELECT revision FROM escouade_data.state");
  const common = [build, sender, (yield* loadConfig).private, adapters.map(({ abilities }) => abilities)];
  for (const [path, families] of byProject) {
    const clone = cloneOf(path);
    const before = clones.find((one) => one.clone === clone);
    // A folder that has gone can no longer say what it was a clone of.
    const { identity, project: name } =
      path === null ? { identity: "", project: "" } : before && !isOnDisk(path) ? before : yield* identifyProject(path);
    const inputs: FoldInputs = { ...all, families, scope: (project) => project === path };
    const revision = keyOf(
      common,
      identity,
      revisionOf(inputs),
      orchestrated.filter(({ project }) => project === path),
    );
    const revisions = [revision, keyOf(revision, state?.revision)] as const;
    if (revisions.includes(before?.revision ?? "")) continue;
    const [enrolled] = yield* server.all<Pick<Clone, "project">>(
      "SELECT escouade_data.enrol($1, jsonb_populate_record(NULL::escouade_data.clones, $2)) AS project",
      FORMAT,
      asJsonb({ holder: sender.holder, clone, identity, project: name }),
    );
    const origin = { sender, privacy: index.privacy, clone, project: enrolled?.project || null };
    yield* Effect.retry(sendProject(server, index, inputs, revisions, origin, sent), {
      times: RETRIES,
      while: (error) => error instanceof SyncError && error.kind === "overtaken",
    });
  }

  const { person, machine, excerpts } = sender;
  const isPrivate = folder !== undefined && index.realm !== null;
  const warnings = [
    ...(isPrivate ? [NOTHING_SENT] : []),
    ...unread,
    ...(isPrivate ? index.privacy.warnings : index.warnings),
    ...all.warnings,
    ...(yield* clockWarnings(server)),
  ];
  const synced: SyncResult = { database: server.name, person, machine, excerpts, ...sent, warnings };
  return synced;
}, Effect.scoped);

/** Removes what was forgotten or made private, and sends nothing. */
export const takeBack = Effect.fnUntraced(function* (unknown: string | undefined) {
  yield* takeTurn;
  const server = yield* connect;
  if ((yield* formatOf(server)) === 0) return { database: server.name, removed: 0 };
  yield* migrate(server);
  return { database: server.name, removed: yield* withdraw(server, yield* thisSender, unknown) };
}, Effect.scoped);
