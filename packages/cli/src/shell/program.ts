import { fileURLToPath } from "node:url";
import type { Program } from "@escouade/engine/runtime";
import { bundled } from "./build.ts";

export const thisProgram = (): Program => ({
  node: process.execPath,
  script: fileURLToPath(bundled("../../bin/escouade.cjs")),
  platform: process.platform,
});
