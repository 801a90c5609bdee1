// The engine with its I/O: the journal, files and threads.

export { filesUnder } from "./admin/conformance/sample.ts";
export * from "./admin/demo/past/index.ts";
export { setDemoStage } from "./admin/demo/stage.ts";
export * from "./admin/doctor/index.ts";
export * from "./admin/forget/index.ts";
export * from "./admin/verify/index.ts";
export { replaceFile, writeAtomically } from "./base/files/atomic-write.ts";
export { realPath, statOf } from "./base/files/paths.ts";
export { decodeText } from "./base/files/read-text.ts";
export * from "./control/agents/index.ts";
export { draftedInWords } from "./control/planner/outcome.ts";
export { awaitPlanner, type Planning, startPlanner } from "./control/planner/planner.ts";
export * from "./control/squad/index.ts";
export { supervise } from "./control/supervisor/supervisor.ts";
export { checkReport } from "./control/team-reports/check.ts";
export * from "./control/wave/index.ts";
export type { Edit } from "./domain/workflow/edits.ts";
export { setPrivate } from "./history/privacy/set-private.ts";
export type { ReplayRequest } from "./history/replay/context.ts";
export { joinRuns, joinWork, markWork, splitRun, splitWork } from "./history/replay/corrections.ts";
export { type Replay, replay } from "./history/replay/replay.ts";
export { TargetError } from "./history/replay/target.ts";
export { replayTranscript } from "./history/replay/transcript.ts";
export * from "./history/transfer/index.ts";
export {
  correctWorkflow,
  createWorkflow,
  deleteWorkflow,
  keepWorkflows,
} from "./history/workflow-usage/corrections.ts";
export * from "./history/workflow-usage/index.ts";
export * from "./live/brakes/index.ts";
export * from "./live/follow/index.ts";
export * from "./live/ui/index.ts";
export { checkPlan, type PlanCheck } from "./project-files/plan/check.ts";
export { checkoutOf } from "./project-files/plan/read.ts";
export { readWorkflows } from "./project-files/workflows/read-workflows.ts";
export { saveWorkflows } from "./project-files/workflows/save-workflows.ts";
export * from "./sharing/otlp/index.ts";
export * from "./sharing/query/index.ts";
export * from "./sharing/send/index.ts";
export * from "./store/harness-setup/index.ts";
export { catchUp, listHistory } from "./store/ingest/catch-up.ts";
export { pruneSpool } from "./store/ingest/prune-spool.ts";
export { serveReadings } from "./store/ingest/reader.ts";
export { recordHook } from "./store/ingest/spool.ts";
export { dataFolderOf } from "./store/installation/data-folder.ts";
export { importAdapter } from "./store/installation/import-adapter.ts";
export { withOutsideAdapters } from "./store/installation/outside-adapters.ts";
export { inMemory, onDisk } from "./store/installation/stores.ts";
export { Installation, type Progress } from "./store/installation.ts";
export { updatePriceTable } from "./store/prices/prices.ts";
export type { Audience } from "./store/project/privacy.ts";
