export type { Edit } from "../../domain/workflow/edits.ts";
export { readWorkflows } from "./read-workflows.ts";
export { saveWorkflows } from "./save-workflows.ts";
