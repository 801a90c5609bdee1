// Opens a squad. Its driver does the rest of the stand-up.

import { join } from "node:path";
import { Clock, Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { isOnDisk, realPath } from "../../base/files/paths.ts";
import { runGitSync } from "../../base/git/run.ts";
import type { Lead, SquadOpening } from "../../domain/squad/events.ts";
import type { Mission } from "../../domain/squad/mission.ts";
import { slugOfMission } from "../../project-files/mission/names.ts";
import { suitabilityOf } from "../../project-files/mission/suitability.ts";
import { lessonsIn } from "../../project-files/registry/lessons.ts";
import { registryOf } from "../../project-files/registry/places.ts";
import { Installation } from "../../store/installation.ts";
import { locate } from "../../store/project/locate.ts";
import { locateContext } from "../../store/project/projects.ts";
import { type Caller, mayDelegate } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { runnableAdapter } from "../agents/spawn.ts";
import { keepApart, squads } from "./squads.ts";

export interface StandUp {
  readonly lead: Lead;
  /** Whether to go on although the work does not call for a squad. */
  readonly force: boolean;
  /** Whether the squad may stand beside a live one. */
  readonly second: boolean;
}

const makeRoom = Effect.fnUntraced(function* (
  live: readonly SquadOpening[],
  mission: Mission,
  slug: string,
  second: boolean,
) {
  for (const opening of live) {
    if (opening.slug === slug)
      return yield* refuse(`The squad ${slug} is already live. \`escouade squad status\` shows where it stands.`);
    if (!second)
      return yield* refuse(
        `The squad ${opening.slug} is live in this project. Dissolve it, or add --second if this one owns other files.`,
      );
  }
  yield* keepApart(
    mission.teammates.flatMap(({ owns }) => owns),
    live,
  );
});

/** The worktree and its branch are left in place at the end, since they hold the squad's work. */
const addWorktree = Effect.fnUntraced(function* (checkout: string, id: string, slug: string) {
  const { dataFolder, host } = yield* Installation;
  const folder = join(realPath(dataFolder), "worktrees", id);
  const args = ["worktree", "add", "--quiet", "-b", `escouade/${slug}-${id.split("_").at(-1)}`, folder];
  yield* Effect.try({
    try: () => runGitSync(checkout, args, { env: host.env }),
    catch: (error) =>
      refuse(
        `Cannot make the squad's worktree, which needs a git repository with a commit: ${reasonOf(error).trim().split("\n").at(-1)}`,
      ),
  });
  return folder;
});

export const standUp = Effect.fnUntraced(function* (
  caller: Caller,
  mission: Mission,
  { lead, force, second }: StandUp,
) {
  yield* mayDelegate(caller);
  if (!isOnDisk(caller.folder)) return yield* refuse(`There is no folder ${caller.folder} for a squad to work in.`);
  const slug = yield* Effect.try({ try: () => slugOfMission(mission.name), catch: (error) => refuse(reasonOf(error)) });
  const suitability = suitabilityOf(mission);
  if ("lacks" in suitability && !force)
    return yield* refuse(
      `The mission does not call for a squad: ${suitability.lacks}. Use one agent, or add --force, which is logged.`,
    );
  const isReviewed =
    mission.exit.some(({ kind }) => kind === "review") || mission.tasks.some(({ review }) => review !== null);
  const staff = [mission.forge, ...mission.teammates, ...(isReviewed ? [mission.reviewer] : [])];
  for (const harness of new Set(staff.map((one) => one.harness))) yield* runnableAdapter(harness);
  const earlier = yield* squads.around(caller);
  yield* makeRoom(
    earlier.flatMap(({ opening, isLive }) => (isLive ? opening : [])),
    mission,
    slug,
    second,
  );

  const { project, checkout: here } = locate(caller.folder, null, yield* locateContext);
  const at = yield* Clock.currentTimeMillis;
  const id = yield* squads.nextId(project, earlier.length);
  const opening: SquadOpening = {
    type: "squad-opened",
    at,
    id,
    slug,
    project,
    checkout: mission.worktree ? yield* addWorktree(here, id, slug) : here,
    registry: registryOf(here, slug),
    mission,
    lead,
    parent: caller.parent,
    suitability: "reason" in suitability ? suitability.reason : null,
    lessons: lessonsIn(here),
    utcOffset: -new Date(at).getTimezoneOffset(),
  };
  return yield* Effect.catchTag(squads.start(opening), "VersionConflict", () =>
    refuse("Another squad was stood up in this project at the same moment. `escouade squad status` shows it."),
  );
});
