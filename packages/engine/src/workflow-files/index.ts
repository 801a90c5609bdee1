export { readWorkflows } from "./read-workflows.ts";
