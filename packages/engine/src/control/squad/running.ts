// Leading by rule. A run goes on when its command is gone, so it may end with nobody to tell. A mark remembers that,
// or the same command given again would pay for the whole mission a second time.

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Effect } from "effect";
import { writeAtomically } from "../../base/files/atomic-write.ts";
import type { Mission } from "../../domain/squad/mission.ts";
import { Installation } from "../../store/installation.ts";
import { type Caller, mayDelegate } from "../agents/caller.ts";
import { checked } from "../agents/setting.ts";
import type { SquadStream } from "./squads.ts";
import { squads } from "./squads.ts";
import { follow, type Patience, takeOver } from "./verbs.ts";

const markOf = (dataFolder: string, id: string): string => join(dataFolder, "unreported", id);

/** The mission's last run, if no command saw it complete. */
export const unreportedRun = Effect.fnUntraced(function* (caller: Caller, mission: Mission) {
  const { dataFolder } = yield* Installation;
  const last = (yield* squads.around(caller)).findLast(({ opening }) => isDeepStrictEqual(opening.mission, mission));
  if (!last || !existsSync(markOf(dataFolder, last.opening.id))) return undefined;
  const stream = yield* squads.read(last.opening.id);
  return stream.state.dissolution?.aborted ? undefined : stream;
});

/** Returns when the squad is dissolved or needs a person. */
export const runByRule = Effect.fnUntraced(function* (
  caller: Caller,
  stream: SquadStream,
  isNew: boolean,
  patience: Patience,
) {
  yield* mayDelegate(caller);
  const mark = markOf((yield* Installation).dataFolder, stream.state.opening.id);
  yield* checked(() => writeAtomically(mark, ""));
  if (!isNew && stream.state.dissolution === null) yield* takeOver(caller, stream, "rule");
  yield* follow(stream, patience, () => false);
  rmSync(mark, { force: true });
});
