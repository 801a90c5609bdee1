export type { Edit } from "../workflow/edits.ts";
export { correctWorkflow, createWorkflow, deleteWorkflow, keepWorkflows } from "./corrections.ts";
export type { KeptWorkflow } from "./keeping.ts";
export type { Place } from "./places.ts";
export { type ProjectWorkflows, readWorkflows } from "./read-workflows.ts";
export { saveWorkflows } from "./save-workflows.ts";
