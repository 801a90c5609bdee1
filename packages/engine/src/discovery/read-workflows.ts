// Keeps each project's workflows in the journal, so that old stays keep the version that they began under.
import { Clock, Effect } from "effect";
import type { Problem } from "../adapter/contract.ts";
import type { Event, EventOf } from "../events/event.ts";
import { Installation } from "../installation/installation.ts";
import { Journal } from "../journal/journal.ts";
import { Snapshots } from "../journal/snapshots.ts";
import { isOnDisk, realPath, statOf } from "../project/locate.ts";
import { WorkflowHistory } from "../workflow/history.ts";
import { type Definition, type Definitions, definitionFinder } from "./definitions.ts";
import type { Discovery } from "./discover.ts";

const readingsIn = (events: readonly Event[]): EventOf<"workflows-read">[] =>
  events.filter((event) => event.type === "workflows-read");

/** The parsers are loaded only when a file has changed. */
const discoverOnce = Effect.fnUntraced(function* (project: string, definitions: readonly Definition[]) {
  if (definitions.length === 0) return { workflows: [], problems: [] } satisfies Discovery;
  const snapshots = yield* Snapshots;
  const [name, dependsOn] = [
    `workflows ${project}`,
    definitions.map(({ path, stamp }) => `${path} ${stamp}`).join("\n"),
  ];
  const saved = snapshots.get<Discovery>(name, dependsOn);
  if (saved) return saved;
  const discovery = (yield* Effect.promise(() => import("./discover.ts"))).discover(definitions);
  // A file can become readable without its stamp changing.
  if (discovery.problems.length === 0) snapshots.put(name, dependsOn, discovery);
  return discovery;
});

export interface Whereabouts {
  readonly cwd: string | null;
  readonly checkout: string | null;
}

/** A harness also reads the folder that it starts in. A worktree repeats its repository, unless that has nothing. */
function definitionsFor(
  project: string,
  sessions: readonly Whereabouts[],
  find: ReturnType<typeof definitionFinder>,
): Definitions {
  const own = find(project);
  const isBare = own.definitions.every(({ scope }) => scope === "user");
  const roots = new Set(
    sessions.flatMap(({ cwd, checkout }) => (isBare ? [checkout, cwd] : checkout === project ? [cwd] : [])),
  );
  const all = [
    own,
    ...[...roots]
      .sort()
      .flatMap((root) => (root && root !== project && isOnDisk(root) ? [find(project, realPath(root))] : [])),
  ];
  return {
    definitions: all.flatMap(({ definitions }) => definitions),
    problems: all.flatMap(({ problems }) => problems),
  };
}

export const readWorkflows = Effect.fnUntraced(function* (
  projects: ReadonlyMap<string | null, readonly Whereabouts[]>,
) {
  const { adapters, host } = yield* Installation;
  const journal = yield* Journal;
  const now = yield* Clock.currentTimeMillis;
  const find = definitionFinder(adapters, host);
  const histories = new Map<string, WorkflowHistory>();
  const problems: Problem[] = [];

  for (const [project, sessions] of projects) {
    if (project === null) continue;
    const { definitions, problems: unlisted } = definitionsFor(project, sessions, find);
    const { workflows, problems: unread } = yield* discoverOnce(project, definitions);
    problems.push(...unlisted, ...unread);
    const events = yield* journal.decide(`workflows ${project}`, (past) => {
      const last = readingsIn(past).at(-1);
      if (JSON.stringify(last?.workflows ?? []) === JSON.stringify(workflows)) return [];
      // Files that are out of reach have not changed: what was last read of them still holds.
      if (last && (!isOnDisk(project) || unlisted.length > 0)) return [];
      const used = new Set(workflows.flatMap(({ steps }) => steps.map(({ path }) => path)));
      const changedAt = Math.max(
        0,
        ...definitions.filter(({ shownPath }) => used.has(shownPath)).map(({ path }) => statOf(path)?.mtimeMs ?? 0),
      );
      const since = changedAt > (last?.since ?? 0) && changedAt < now ? Math.ceil(changedAt) : now;
      return [{ type: "workflows-read", project, since, workflows }];
    });
    histories.set(project, new WorkflowHistory(readingsIn(events)));
  }
  return { histories, problems };
});
