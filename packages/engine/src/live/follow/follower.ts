// Keeps the journal up to date with the harnesses' files, and holds in memory all that a look at the agents needs.

import { basename, dirname } from "node:path";
import { Clock, Effect } from "effect";
import { MemoryCache } from "../../base/cache.ts";
import { statOf } from "../../base/files/paths.ts";
import { DelegationCache } from "../../control/agents/delegations.ts";
import { revive } from "../../control/agents/find.ts";
import type { Delegation } from "../../domain/agent/delegation.ts";
import type { Machines } from "../../domain/run/run.ts";
import { Catalog } from "../../domain/session/catalog.ts";
import { extendCatalog, type IndexedSession } from "../../history/sessions/session-index.ts";
import { configPath } from "../../store/config/config.ts";
import { catchUp, listers } from "../../store/ingest/catch-up.ts";
import { Feed, type RelistPolicy } from "../../store/ingest/feed.ts";
import { mayHavePrivate, redactedWarning } from "../../store/ingest/redacted-warnings.ts";
import { problemWarning } from "../../store/ingest/warnings.ts";
import { Installation } from "../../store/installation.ts";
import type { Audience } from "../../store/project/privacy.ts";
import { RECENT_MS } from "./candidates.ts";
import { type FollowedProject, readFollowedProject } from "./followed-project.ts";
import { type SessionPlacer, sessionPlacer, type VisibleSessions } from "./visible-sessions.ts";

/** Folders move and prices change without notice, so sessions are placed again this often. */
const PLACING_MS = 300_000;
const SWEEP_MS = 60_000;
const MAX_PROJECT_FOLDERS = 64;

interface FollowOptions {
  readonly folder: string;
  readonly audience: Audience;
  readonly patience: RelistPolicy;
  /** How long a reading of a project's workflows is trusted, by whether any of its agents is active. */
  trust(isBusy: boolean): number;
  /** Whether to keep the projects' workflow files up to date. */
  readonly saves?: boolean;
}

export const follow = Effect.fnUntraced(function* (options: FollowOptions) {
  const { folder, audience, patience, trust, saves = false } = options;
  const feeds = (yield* listers).map(({ list }) => new Feed(list));
  const settingsFile = yield* configPath;
  const catalog = new Catalog();
  const cache = new MemoryCache();
  const projects = new Map<string, FollowedProject>();
  const delegations = new DelegationCache();
  const { dataFolder } = yield* Installation;
  const machines: Machines = new Map();
  let placer: { at: number; stamp: string; place: SessionPlacer } | undefined;
  let last: { families: unknown; visible: VisibleSessions } | undefined;
  let sweptAt = 0;
  let warningOf = problemWarning;

  /** Reads what is new. */
  const look = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis;
    yield* delegations.sync;
    delegations.drop(
      (delegation) =>
        delegation.isOver && delegation.agents.every(({ state }) => now - (state.context.since ?? 0) > RECENT_MS),
    );
    yield* revive(delegations.streams);
    const changes = feeds.map((feed) => ({ feed, listing: feed.changes(now, patience) }));
    const listings = changes.map(({ listing }) => listing).filter(({ sources }) => sources.length > 0);
    const problems = listings.length > 0 ? yield* catchUp(listings) : [];
    for (const { feed, listing } of changes) feed.settle(listing, problems, now);

    catalog.noteTime(now);
    const families = yield* extendCatalog(catalog);
    const { size, ctimeMs } = statOf(settingsFile) ?? {};
    const stamp = `${size} ${ctimeMs}`;
    if (placer?.stamp !== stamp || Math.abs(now - placer.at) > PLACING_MS) placer = undefined;
    let visible = placer && (last?.families === families ? last.visible : placer.place(families));
    if (!visible) {
      const place = yield* sessionPlacer(folder, audience, families);
      visible = place(families) as VisibleSessions;
      projects.clear();
      const hides = audience !== "everything" && (yield* mayHavePrivate);
      warningOf = hides ? (problem) => redactedWarning(problem, feeds) : problemWarning;
      placer = { at: now, stamp, place };
    }
    last = { families, visible };
    if (Math.abs(now - sweptAt) > SWEEP_MS) {
      cache.sweep();
      sweptAt = now;
    }
    return visible;
  });

  /** A project's workflows, read again if a change was noticed or the last reading is older than `maxAge`. */
  const project = Effect.fnUntraced(function* ({ index, byProject }: VisibleSessions, path: string, maxAge: number) {
    const now = yield* Clock.currentTimeMillis;
    const known = projects.get(path);
    if (known && Math.abs(now - known.readAt) < maxAge) return known;
    const sessions = new Map<string | null, IndexedSession>();
    for (const { members } of byProject.get(path) ?? [])
      for (const member of members) if (member.project === path) sessions.set(member.cwd, member);
    const read = yield* readFollowedProject(path, [...sessions.values()], { privacy: index.privacy, saves, now });
    projects.set(path, read);
    return read;
  });

  return {
    audience,
    trust,
    look,
    project,
    cache,
    delegations: (): Delegation[] => delegations.streams.map(({ state: delegation }) => delegation),
    machines,
    /** Notes that a path has changed, and returns whether that is worth a look. */
    notice(path: string): boolean {
      // What a supervisor records shows in no transcript.
      if (dirname(path) === dataFolder) return basename(path).startsWith("journal.");
      const outdated = [...projects].filter(([, { folders }]) => folders.has(dirname(path)) || folders.has(path));
      for (const [name] of outdated) projects.delete(name);
      return feeds.filter((feed) => feed.notice(path)).length + outdated.length > 0;
    },
    /** A bounded set of folders, in which most changes will show. */
    folders: (): string[] => [
      dataFolder,
      ...feeds.flatMap((feed) => feed.folders),
      ...[...projects.values()]
        .flatMap(({ folders }) => Array.from(folders, (path, rank) => ({ path, rank })))
        .sort((a, b) => a.rank - b.rank)
        .slice(0, MAX_PROJECT_FOLDERS)
        .map(({ path }) => path),
    ],
    warnings: (): string[] => feeds.flatMap((feed) => feed.problems.map(warningOf)),
  };
});

export type Follower = Effect.Success<ReturnType<typeof follow>>;
