// Removes a session, an agent or a project from the data folder, for good.
import { existsSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { Clock, Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { namesIn } from "../../base/files/private-files.ts";
import { refuse } from "../../control/agents/delegation-error.ts";
import { mailboxOf } from "../../control/wake-ups/mailbox.ts";
import { streamOf } from "../../domain/agent/ids.ts";
import { lapsePathOf } from "../../live/brake-state/lapse.ts";
import { workflowFoldersOf } from "../../project-files/workflows/places.ts";
import { blankInSpool } from "../../store/ingest/blank-spool.ts";
import { journalIn, onDisk, snapshotsIn } from "../../store/installation/stores.ts";
import { Installation } from "../../store/installation.ts";
import { Journal } from "../../store/journal/journal.ts";
import { SnapshotStore } from "../../store/journal/snapshots.ts";
import { deleteRows } from "./rows.ts";
import { findToDelete, type ToDelete } from "./to-delete.ts";

/** The folders that have an entry for each agent, team or squad, named after it. */
const BY_ID = ["agents", "launches", "teams", "registries", "unreported"];

/** An id may have come from an import, so it only ever picks among the names that are there. */
function entriesOf(folder: string, ids: ReadonlySet<string>): string[] {
  return namesIn(folder).flatMap((name) => (ids.has(name.replace(/\..*/, "")) ? join(folder, name) : []));
}

const delegatedIn = (wakeUpFile: string): string => wakeUpFile.replace(/^wake_|\..*/g, "");

const backupsIn = (dataFolder: string): string[] =>
  namesIn(dataFolder).flatMap((name) => (name.startsWith("journal.db.format-") ? join(dataFolder, name) : []));

function deleteFiles(dataFolder: string, { project, sessions, driven, delegations, agents }: ToDelete): void {
  const ids = new Set([...Object.values(driven).flat(), ...agents, ...delegations.map(({ id }) => id)]);
  const mailboxes = namesIn(join(dataFolder, "mail")).map((name) => join(dataFolder, "mail", name));
  const streams = new Set([...ids].flatMap((id) => streamOf(id) ?? []));
  const paths = [
    ...backupsIn(dataFolder),
    ...BY_ID.flatMap((name) => entriesOf(join(dataFolder, name), ids)),
    // A team's wake-up quotes the task of each of its members.
    ...mailboxes.flatMap((mailbox) =>
      namesIn(mailbox).flatMap((name) => (streams.has(streamOf(delegatedIn(name)) ?? "") ? join(mailbox, name) : [])),
    ),
    ...sessions
      .map(({ harness, id }) => mailboxOf(dataFolder, { harness, session: id }))
      .filter((path) => dirname(path) === join(dataFolder, "mail")),
    ...(project === null
      ? []
      : [dirname(workflowFoldersOf(project, dataFolder).machine), lapsePathOf(dataFolder, project)]),
  ];
  for (const path of paths) rmSync(path, { recursive: true, force: true });

  for (const spool of namesIn(join(dataFolder, "spool"))) {
    const own = new Set(sessions.flatMap(({ harness, id }) => (harness === spool.replace(/\..*/, "") ? id : [])));
    const folder = join(dataFolder, "spool", spool);
    for (const name of own.size > 0 ? namesIn(folder) : [])
      if (name.endsWith(".jsonl")) blankInSpool(join(folder, name), (id) => own.has(id));
  }
  const log = join(dataFolder, "supervisor.log");
  const said = existsSync(log) ? readFileSync(log, "utf8") : "";
  if (
    [...ids, ...sessions.map(({ id }) => id), ...(project === null ? [] : [project])].some((word) =>
      said.includes(word),
    )
  )
    truncateSync(log);
}

/** What would go, and what would stay. */
export const preview = Effect.fnUntraced(function* (folder: string, session: string | undefined) {
  const { dataFolder } = yield* Installation;
  const toDelete = yield* Effect.provide(findToDelete(folder, session), onDisk);
  const worktrees = entriesOf(join(dataFolder, "worktrees"), new Set(toDelete.driven.plan));
  const kept = [
    ...toDelete.kept,
    ...worktrees.map((path) => `${path} stays, since it may hold work that was never merged.`),
  ];
  return { ...toDelete, kept, backups: backupsIn(dataFolder) };
});

/** The files go first: if it is cut short, the journal still has what a second try needs. */
export const forget = Effect.fnUntraced(function* (folder: string, session: string | undefined) {
  const { dataFolder, build } = yield* Installation;
  const toDelete = yield* preview(folder, session);
  const now = yield* Clock.currentTimeMillis;
  const eraseSnapshots = Effect.sync(() => {
    const store = new SnapshotStore(snapshotsIn(dataFolder), build);
    store.erase();
    store.close();
  });
  yield* Effect.try({
    try: () => deleteFiles(dataFolder, toDelete),
    catch: (error) =>
      refuse(`Cannot remove its files from ${dataFolder}: ${reasonOf(error)}. Mend that, and forget it again.`),
  });
  yield* eraseSnapshots;
  const isPurged = yield* Effect.gen(function* () {
    const journal = yield* Journal;
    yield* journal.withTables((database, newId) => deleteRows(database, newId, toDelete, now));
    return yield* Effect.orElseSucceed(
      journal.withTables((database) => database.purge()),
      () => false,
    );
  }).pipe(Effect.provide(Journal.layer(journalIn(dataFolder))));
  // Another process may have saved a snapshot meanwhile.
  yield* eraseSnapshots;
  const lingering =
    "It is forgotten, but the journal was busy or the disk is full, so its bytes may stay in the journal's log until every Escouade process has ended.";
  return { ...toDelete, warnings: isPurged ? [] : [lingering] };
});
