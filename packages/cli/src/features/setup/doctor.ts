import { examine } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { thisHost } from "../../shell/host.ts";
import { thisProgram } from "../../shell/program.ts";
import { doctorView } from "./doctor-view.ts";

export const doctorCommand: Handler = async (input) => {
  const diagnosis = await runEngine(examine(projectFolder(input), thisProgram()));
  return {
    json: diagnosis,
    text: (screen) => doctorView(diagnosis, thisHost().home, screen),
    failed: diagnosis.findings.some(({ status }) => status === "error"),
  };
};
