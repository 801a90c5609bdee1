// The squads whose registries a folder holds: from the journal if Escouade ran them, and otherwise from the files.
import { Effect } from "effect";
import { reasonOf } from "../../base/errors.ts";
import { realPath } from "../../base/files/paths.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import { locate } from "../../store/project/locate.ts";
import { locateContext } from "../../store/project/projects.ts";
import { registriesAt, replayRegistryFolder } from "../observed-squad/registry/folder.ts";
import { replaySquads, runSquadsIn } from "../orchestrated/squads.ts";
import { EVERYWHERE, type SessionIndex } from "../sessions/session-index.ts";
import { TargetError } from "./target.ts";

export const squadsInFolder = Effect.fnUntraced(function* (index: SessionIndex, given: string) {
  const around = yield* locateContext;
  const unreadable = (error: unknown) => new TargetError({ message: `Cannot read ${given}: ${reasonOf(error)}.` });
  const isSeen = (folder: string): boolean => {
    const { checkout, project } = locate(folder, null, around);
    return index.sees(folder, checkout, project);
  };
  if (!isSeen(realPath(given)))
    return yield* new TargetError({ message: `${given} is in a private project. Add --private to see it.` });
  const found = yield* Effect.try({ try: () => registriesAt(realPath(given)), catch: unreadable });
  const folders = [...new Set(found.map(realPath))].filter(isSeen);
  const run = folders.length === 0 ? [] : yield* replaySquads(index, yield* runSquadsIn(index, EVERYWHERE));
  const replayOf = (folder: string): SquadReplay =>
    run.findLast(({ view }) => view.folder !== null && realPath(view.folder) === folder) ??
    replayRegistryFolder(
      folder,
      locate(folder.replace(/[\\/]\.escouade(?:-archive)?(?:[\\/].*)?$/, "") || folder, null, around).project,
    );
  return yield* Effect.try({ try: () => folders.map(replayOf), catch: unreadable });
});
