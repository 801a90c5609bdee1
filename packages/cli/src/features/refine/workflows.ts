import { loadWorkflowRefiner } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { refine } from "./flow.ts";

export const refineWorkflowsCommand: Handler = async (input) =>
  refine(input, (await loadWorkflowRefiner()).workflowRefiner);
