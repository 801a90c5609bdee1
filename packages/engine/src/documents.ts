// The documents as Schemas, for the tools that pick from them. This loads Effect: `core.ts` has the types alone.

export { StateFile, Step, Workflow } from "./domain/workflow/schema.ts";
export { AgentView, Position, StateProgress } from "./projections/documents/board.ts";
export { TimeSplit } from "./projections/documents/examination.ts";
export * from "./projections/documents/fields.ts";
export { Finding } from "./projections/documents/finding.ts";
export { PageAction } from "./projections/documents/page-action.ts";
export * from "./projections/documents/postmortem.ts";
export * from "./projections/documents/spawned.ts";
export { Status } from "./projections/documents/status.ts";
export { Totals } from "./projections/documents/totals.ts";
export { CauseView, Round, WorkView } from "./projections/documents/work.ts";
