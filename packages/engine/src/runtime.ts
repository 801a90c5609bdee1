// The engine with its I/O: the journal, files and threads.

export { filesUnder } from "./admin/conformance/sample.ts";
export * from "./admin/demo/past/index.ts";
export { setDemoStage } from "./admin/demo/stage.ts";
export type { CheckVerdict } from "./admin/doctor/check.ts";
export { type Diagnosis, examine } from "./admin/doctor/examine.ts";
export * from "./admin/forget/index.ts";
export * from "./admin/verify/index.ts";
export { replaceFile, writeAtomically } from "./base/files/atomic-write.ts";
export { realPath, statOf } from "./base/files/paths.ts";
export { decodeText, readText } from "./base/files/read-text.ts";
export { spawnProgram } from "./base/process/spawn.ts";
export * from "./control/agents/index.ts";
export { plannerOutcomeInWords } from "./control/planner/outcome.ts";
export { awaitPlanner, type Planning, startPlanner } from "./control/planner/planner.ts";
export * from "./control/refine/index.ts";
export * from "./control/squad/index.ts";
export { supervise } from "./control/supervisor/supervisor.ts";
export { checkReport } from "./control/team-reports/check.ts";
export * from "./control/wave/index.ts";
export { BRAKES, type Brake, type Brakes, CAPS } from "./domain/brake/brakes.ts";
export type { WorkflowEdit } from "./domain/workflow/edits.ts";
export { entrySteps } from "./domain/workflow/graph.ts";
export { joinRuns, joinWork, markWork, splitRun, splitWork } from "./history/corrections/corrections.ts";
export { setPrivate } from "./history/privacy/set-private.ts";
export { type Replay, replay } from "./history/replay/replay.ts";
export type { ReplayRequest } from "./history/replay/request.ts";
export { TargetError } from "./history/replay/target.ts";
export { replayTranscript } from "./history/replay/transcript.ts";
export type { Counts } from "./history/transfer/lines.ts";
export {
  correctWorkflow,
  createWorkflow,
  deleteWorkflow,
  keepWorkflows,
} from "./history/workflow-usage/corrections.ts";
export { explain, explainableNames, type StepExplanation } from "./history/workflow-usage/explain.ts";
export { sideSteps } from "./history/workflow-usage/step-names.ts";
export { type Survey, survey } from "./history/workflow-usage/survey.ts";
export type { CountedTransition, CountedWorkflow } from "./history/workflow-usage/ways-taken.ts";
export { type BrakeTrip } from "./live/brake-state/trips.ts";
export { decide, prepareDecisions } from "./live/brakes/decide.ts";
export { type BrakeStatus, brakeStatus, liftBrakes, setBrakes, turnOffBrakes } from "./live/brakes/panel.ts";
export type { FollowedAgent } from "./live/follow/agents.ts";
export { openQuestions, type Questions, workflowIdFrom } from "./live/follow/questions.ts";
export { type BoardRequest, type Look, lookOnce, watch } from "./live/follow/watch.ts";
export { openUiBackend, type UiBackend } from "./live/ui/backend.ts";
export { NotFound } from "./live/ui/page-reader.ts";
export type { Evidence } from "./project-files/discovery/discovery.ts";
export type { LiveStateFile } from "./project-files/discovery/live-state.ts";
export { checkPlan, type PlanCheck } from "./project-files/plan/check.ts";
export { checkoutOf } from "./project-files/plan/read.ts";
export { readWorkflows } from "./project-files/workflows/read-workflows.ts";
export { saveWorkflows } from "./project-files/workflows/save-workflows.ts";
export { projectIdOf } from "./projections/status/project-id.ts";
export { pathRemover, withoutPaths } from "./projections/ui/pathless.ts";
export { isSharing, syncUrlOf } from "./sharing/database/url.ts";
export type { FileChange } from "./store/harness-setup/change.ts";
export { hasSetup, isPresent, type SetupAdapter } from "./store/harness-setup/harnesses.ts";
export type { Program } from "./store/harness-setup/launcher.ts";
export { applySetup, changesIn, planSetup, type SetupPlan, type SetupRequest } from "./store/harness-setup/plan.ts";
export { TOOL_CHOICES } from "./store/harness-setup/server-tools.ts";
export { catchUp, listHistory } from "./store/ingest/catch-up.ts";
export { pruneSpool } from "./store/ingest/prune-spool.ts";
export { serveReadings } from "./store/ingest/reader.ts";
export { dataFolderOf } from "./store/installation/data-folder.ts";
export { importAdapter } from "./store/installation/import-adapter.ts";
export { withOutsideAdapters } from "./store/installation/outside-adapters.ts";
export { inMemory, onDisk } from "./store/installation/stores.ts";
export { Installation, type ReadProgress } from "./store/installation.ts";
export { updatePriceTable } from "./store/prices/prices.ts";
export type { Audience } from "./store/project/privacy.ts";

// Only the commands that need them pay for loading the export's schemas, discovery's parsers,
// OpenTelemetry and PostgreSQL's driver.
export const loadExporter = () => import("./history/transfer/export.ts");
export const loadImporter = () => import("./history/transfer/import.ts");
export const loadExportContents = () => import("./history/transfer/export-contents.ts");
export const loadWorkflowRefiner = () => import("./control/refine/workflows/refiner.ts");
export const loadOtlp = () => import("./sharing/otlp/export.ts");
export const loadSync = () => import("./sharing/send/sync.ts");
export const loadEveryone = async () => ({
  ...(await import("./sharing/query/replay.ts")),
  ...(await import("./sharing/query/ui-backend.ts")),
});
