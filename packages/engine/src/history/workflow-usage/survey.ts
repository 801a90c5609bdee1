// A project's workflows, with what its state files and its history say of them.

import { join } from "node:path";
import { Effect } from "effect";
import { ALWAYS } from "../../domain/stay/window.ts";
import type { Workflow } from "../../domain/workflow/schema.ts";
import { definitionFolders } from "../../harness/kit/definition-folders.ts";
import type { Discovery, LoneCommand } from "../../project-files/discovery/discovery.ts";
import { withLiveState } from "../../project-files/discovery/live-state.ts";
import { workflowFoldersOf } from "../../project-files/workflows/places.ts";
import { type ProjectWorkflows, readWorkflows } from "../../project-files/workflows/read-workflows.ts";
import { saveWorkflows } from "../../project-files/workflows/save-workflows.ts";
import { catchUpAll } from "../../store/ingest/redacted-warnings.ts";
import { problemWarning } from "../../store/ingest/warnings.ts";
import { Installation } from "../../store/installation.ts";
import { foldHistory, foldInputsOf } from "../sessions/fold.ts";
import { openSessionIndex, type SessionIndex, scopeAround } from "../sessions/session-index.ts";
import { type ChainProposal, proposeChains } from "./lone-chains.ts";
import { stepsCalled } from "./step-names.ts";
import { type CountedWorkflow, countWays, runsOf, type WayProposal } from "./ways-taken.ts";

export interface Survey {
  readonly project: string;
  readonly workflows: readonly CountedWorkflow[];
  readonly dismissed: readonly Workflow[];
  readonly alone: readonly LoneCommand[];
  readonly proposals: readonly (WayProposal | ChainProposal)[];
  /** What the text says, before any saved file or correction. */
  readonly discovery: Discovery;
  /** The workflow files that were written. */
  readonly written: readonly string[];
  /** The folders where definitions are looked for. */
  readonly places: readonly string[];
  readonly labels: ReadonlyMap<string, string>;
  readonly warnings: readonly string[];
}

/** The workflows of the project that the asker is in. */
export const readOwnWorkflows = Effect.fnUntraced(function* (index: SessionIndex) {
  const project = index.here;
  const families = yield* index.familiesIn(scopeAround(project));
  const sessions = families.flat().filter((session) => session.project === project);
  const { byProject, problems } = yield* readWorkflows(new Map([[project, sessions]]));
  const places = workflowFoldersOf(project, (yield* Installation).dataFolder);
  return {
    project,
    places,
    reading: byProject.get(project) as ProjectWorkflows,
    warnings: problems.map(problemWarning),
  };
});

/** `start` creates the folder of workflow files, `refresh` updates it if it exists, and `none` writes nothing. */
export const survey = Effect.fnUntraced(function* (folder: string, saving: "start" | "refresh" | "none") {
  const { adapters, host, warnings: atStart = [] } = yield* Installation;
  const unread = yield* catchUpAll;
  const index = yield* openSessionIndex(folder);
  const { project, reading, warnings: unreadable } = yield* readOwnWorkflows(index);
  const { current, dismissed, alone, discovery } = reading;
  const saved =
    saving === "none"
      ? { written: [], warnings: [] }
      : yield* saveWorkflows(project, reading, { start: saving === "start" });

  const inputs = yield* foldInputsOf(index, scopeAround(project));
  const history = yield* foldHistory(inputs, ALWAYS);
  const counted = withLiveState(current, project, index.privacy.apartFrom(project)).map((workflow) =>
    countWays(workflow, runsOf(workflow, history.runs, project)),
  );
  // What a person has said is no workflow is not proposed again.
  const candidates = alone.filter(({ name }) =>
    dismissed.every((workflow) => stepsCalled(workflow, name).length === 0),
  );
  const folders = adapters.flatMap((adapter) => definitionFolders(adapter, host, project));
  const warnings = [...atStart, ...unreadable, ...unread, ...saved.warnings, ...inputs.warnings];
  const result: Survey = {
    project,
    workflows: counted.map(({ workflow }) => workflow),
    dismissed,
    alone,
    proposals: [...counted.flatMap(({ proposals }) => proposals), ...proposeChains(candidates, history.sessions)],
    discovery,
    written: saved.written,
    places: [...new Set([...folders.map(({ path }) => path), join(project, ".agents"), join(host.home, ".agents")])],
    labels: new Map(adapters.map(({ harness, label }) => [harness, label])),
    warnings: [...new Set(warnings)],
  };
  return result;
});
