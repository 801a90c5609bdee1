// A project's workflows, with what its state files and its history say of them.

import { join } from "node:path";
import { Effect } from "effect";
import { ALWAYS } from "../../domain/stay/window.ts";
import type { Workflow } from "../../domain/workflow/schema.ts";
import { definitionFolders } from "../../harness/kit/definition-folders.ts";
import type { Discovery, LoneCommand } from "../../project-files/discovery/discovery.ts";
import { withLiveState } from "../../project-files/discovery/live-state.ts";
import { unsaved } from "../../project-files/workflows/merge.ts";
import { workflowFoldersOf } from "../../project-files/workflows/places.ts";
import { type ProjectWorkflows, readWorkflows } from "../../project-files/workflows/read-workflows.ts";
import { saveWorkflows } from "../../project-files/workflows/save-workflows.ts";
import { catchUpAll } from "../../store/ingest/redacted-warnings.ts";
import { problemWarning } from "../../store/ingest/warnings.ts";
import { Installation } from "../../store/installation.ts";
import { familiesByProject, foldHistory, foldInputsOf } from "../sessions/fold.ts";
import { openSessionIndex, type SessionIndex, scopeAround } from "../sessions/session-index.ts";
import { mineHistory } from "./mine.ts";
import { type ChainProposal, proposeChains } from "./proposed-chains.ts";
import { saveMined } from "./save-mined.ts";
import { stepsCalled } from "./step-names.ts";
import type { Succession } from "./successions.ts";
import { type CountedWorkflow, countWays, runsOf, type WayProposal } from "./ways-taken.ts";
import { votesIn, withMined } from "./with-mined.ts";

export interface Survey {
  readonly project: string;
  readonly workflows: readonly CountedWorkflow[];
  /** The ids of those that history has made or changed, in ways that no file keeps yet. */
  readonly mined: readonly string[];
  /** What history is clear about, with its votes. */
  readonly successions: readonly Succession[];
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

const askHistory = Effect.fnUntraced(function* (index: SessionIndex, reading: ProjectWorkflows) {
  const inputs = yield* foldInputsOf(index, scopeAround(index.here));
  const votes = yield* votesIn(inputs, index.here, familiesByProject(inputs).get(index.here) ?? [], reading);
  return { inputs, votes, mined: mineHistory(reading, votes.clear) };
});

/**
 * As `readOwnWorkflows`, with those that only history shows, so that a person can correct or dismiss one. Folding
 * history is slow, so it is asked only if `wanted` can be no other workflow.
 */
export const readShownWorkflows = Effect.fnUntraced(function* (index: SessionIndex, wanted: string | undefined) {
  const own = yield* readOwnWorkflows(index);
  const isWanted = ({ id, name }: Workflow): boolean => wanted === undefined || [id, name].includes(wanted);
  if (own.reading.current.some(isWanted)) return own;
  yield* catchUpAll;
  const { found } = (yield* askHistory(yield* openSessionIndex(index.here), own.reading)).mined;
  const reading: ProjectWorkflows = {
    ...own.reading,
    current: [...own.reading.current, ...found],
    merged: [...own.reading.merged, ...found.map((workflow) => unsaved(workflow, own.places))],
  };
  return { ...own, reading };
});

const keepMined = Effect.fnUntraced(function* (index: SessionIndex) {
  const { places, reading } = yield* readOwnWorkflows(index);
  return yield* saveMined(places, (yield* askHistory(index, reading)).mined);
});

const NOT_SAVED = { written: [], warnings: [] };

/** `start` creates the folder of workflow files, `refresh` updates it if it exists, and `none` writes nothing. */
export const survey = Effect.fnUntraced(function* (folder: string, saving: "start" | "refresh" | "none") {
  const { adapters, host, warnings: atStart = [] } = yield* Installation;
  const unread = yield* catchUpAll;
  const index = yield* openSessionIndex(folder);
  const kept = saving === "start" ? yield* keepMined(index) : NOT_SAVED;
  const { project, reading, warnings: unreadable } = yield* readOwnWorkflows(index);
  const { dismissed, discovery } = reading;
  const saved = saving === "none" ? NOT_SAVED : yield* saveWorkflows(project, reading, { start: saving === "start" });

  const { inputs, votes, mined } = yield* askHistory(index, reading);
  const history = yield* foldHistory(yield* withMined(inputs), ALWAYS);
  const { found } = mined;
  const shown = [...mined.witnessed, ...found];
  const counted = withLiveState(shown, project, index.privacy.apartFrom(project)).map((workflow) =>
    countWays(workflow, runsOf(workflow, history.runs, project)),
  );
  const minedIds = [...mined.amendments.map((one) => one.kept.workflow), ...found].map(({ id }) => id);
  const alone = reading.alone.filter(({ name }) =>
    shown.every((workflow) => !minedIds.includes(workflow.id) || stepsCalled(workflow, name).length === 0),
  );
  const folders = adapters.flatMap((adapter) => definitionFolders(adapter, host, project));
  const warnings = [...atStart, ...unreadable, ...unread, ...kept.warnings, ...saved.warnings, ...inputs.warnings];
  const result: Survey = {
    project,
    workflows: counted.map(({ workflow }) => workflow),
    mined: minedIds,
    successions: votes.clear,
    dismissed,
    alone,
    proposals: [...counted.flatMap(({ proposals }) => proposals), ...proposeChains(alone, votes)],
    discovery,
    written: [...new Set([...kept.written, ...saved.written])],
    places: [...new Set([...folders.map(({ path }) => path), join(project, ".agents"), join(host.home, ".agents")])],
    labels: new Map(adapters.map(({ harness, label }) => [harness, label])),
    warnings: [...new Set(warnings)],
  };
  return result;
});
