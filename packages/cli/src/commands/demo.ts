import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { layOut } from "@escouade/engine/adapter";
import { bundled } from "../build.ts";

/** Lays the bundled recording out as a home folder of its own, so that it is read as any history is. */
export async function withDemoHome<Result>(use: (home: string, project: string) => Promise<Result>): Promise<Result> {
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), "escouade-demo-")));
  try {
    await layOut(fileURLToPath(bundled("../../demo")), home);
    return await use(home, join(home, "shop"));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
