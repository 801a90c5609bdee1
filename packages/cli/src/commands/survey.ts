import { onDisk, survey } from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Handler } from "../arguments/command.ts";
import { projectFolder, runEngine } from "./engine.ts";

export const workflowsCommand: Handler = async (input) => {
  const json = await runEngine(survey(projectFolder(input)).pipe(Effect.provide(onDisk)));
  return { json, text: () => [], warnings: json.warnings };
};
