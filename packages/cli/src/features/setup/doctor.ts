import { examine } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { thisHost } from "../../shell/host.ts";
import { thisProgram } from "../../shell/program.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import { doctorView } from "./doctor-view.ts";

export const doctorCommand: Handler = async (input) => {
  const diagnosis = await runEngine(examine(projectFolder(input), thisProgram()));
  return {
    json: diagnosis,
    text: () => doctorView(diagnosis, thisHost().home, screenOf(process.stdout, process.env)),
    failed: diagnosis.findings.some(({ status }) => status === "error"),
  };
};
