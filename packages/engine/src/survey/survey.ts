// A project's workflows, with what its state files say of them.
import { Effect } from "effect";
import { NOTHING_FOUND } from "../discovery/discovery.ts";
import { withLiveState } from "../discovery/live-state.ts";
import { catchUp, listHistory } from "../reading/catch-up.ts";
import { problemWarning } from "../reading/warnings.ts";
import { openArchive } from "../replay/archive.ts";
import { readWorkflows } from "../workflow-files/read-workflows.ts";

export const survey = Effect.fnUntraced(function* (folder: string) {
  yield* catchUp(yield* listHistory);
  const { here, families } = yield* openArchive(folder);
  const sessions = families.flat().filter(({ project }) => project === here);
  const { byProject, problems } = yield* readWorkflows(new Map([[here, sessions]]));
  const { current = [], discovery = NOTHING_FOUND } = byProject.get(here) ?? {};
  return { workflows: withLiveState(current, here), alone: discovery.alone, warnings: problems.map(problemWarning) };
});
