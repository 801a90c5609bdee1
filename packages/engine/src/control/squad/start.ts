// From a mission's file to its squad.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Effect } from "effect";
import { isOnDisk } from "../../base/files/paths.ts";
import type { SquadState } from "../../domain/squad/state.ts";
import { slugOfMission } from "../../project-files/mission/names.ts";
import { registryWarnings } from "../../project-files/registry/places.ts";
import { Installation } from "../../store/installation.ts";
import { harnessTermsOf } from "../acp/terms.ts";
import type { Caller } from "../agents/caller.ts";
import { refuse } from "../agents/delegation-error.ts";
import { checked, settingOf } from "../agents/setting.ts";
import { caveatsOf } from "../agents/spawn.ts";
import { unreportedRun } from "./running.ts";
import { squads } from "./squads.ts";
import { type StandUp, standUp } from "./stand-up.ts";

interface Fielding extends StandUp {
  /** The harness to use if the mission names none. */
  readonly harness?: string | undefined;
}

/** Warns of what the squad's harnesses cannot prevent or show. */
const caveatsFor = Effect.fnUntraced(function* ({ seats, terms }: SquadState) {
  const { adapters, host } = yield* Installation;
  const used = new Set(Array.from(seats.values(), ({ teammate }) => teammate.harness));
  return adapters
    .filter(({ harness }) => used.has(harness))
    .flatMap((adapter) => caveatsOf(adapter, harnessTermsOf(adapter, host), terms.budget.usd !== null));
});

/** For a lead by rule, a squad that the mission has already stood up is given in place of a new one. */
export const field = Effect.fnUntraced(function* (caller: Caller, path: string, fielding: Fielding) {
  const { readMission } = yield* Effect.promise(() => import("../../project-files/mission/read.ts"));
  const setting = yield* settingOf(caller);
  const mission = yield* checked(() => readMission(path, { ...setting, harness: fielding.harness ?? setting.harness }));
  const slug = slugOfMission(mission.name);
  const live = (yield* squads.around(caller)).find(({ opening, isLive }) => isLive && opening.slug === slug);
  const earlier =
    fielding.lead === "rule" ? yield* live ? squads.open(live.opening.id) : unreportedRun(caller, mission) : undefined;
  if (!earlier) {
    const stream = yield* standUp(caller, mission, fielding);
    const warnings = [...(yield* caveatsFor(stream.state)), ...registryWarnings(setting.checkout)];
    return { stream, isNew: true, warnings };
  }
  const changed = `${path} has changed since the stand-up, and the squad keeps its own mission. Change that with \`escouade squad task\`, \`own\` or \`budget\`, or start afresh after \`escouade squad dissolve --abort\`.`;
  return {
    stream: earlier,
    isNew: false,
    warnings: isDeepStrictEqual(mission, earlier.state.opening.mission) ? [] : [changed],
  };
});

/** Gives the file's path. */
export const writeMission = Effect.fnUntraced(function* (caller: Caller, name: string) {
  const { missionToStartFrom } = yield* Effect.promise(() => import("../../project-files/mission/template.ts"));
  const setting = yield* settingOf(caller);
  const path = join(caller.folder, `${yield* checked(() => slugOfMission(name))}.yml`);
  if (!isOnDisk(caller.folder)) return yield* refuse(`There is no folder ${caller.folder} to write a mission in.`);
  if (existsSync(path)) return yield* refuse(`${path} already exists. Edit it, or give another name.`);
  yield* checked(() => writeFileSync(path, missionToStartFrom(name, setting), { flag: "wx" }));
  return path;
});
