import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { bundled } from "../build.ts";

/** The home folder that the recording names. */
const RECORDED_HOME = "/home/dev";

/** Lays the bundled recording out as a home folder of its own, so that it is read as any history is. */
export async function withDemoHome<Result>(use: (home: string, project: string) => Promise<Result>): Promise<Result> {
  const recording = fileURLToPath(bundled("../../demo/home"));
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), "escouade-demo-")));
  try {
    const inJson = JSON.stringify(home).slice(1, -1);
    for (const entry of readdirSync(recording, { recursive: true, withFileTypes: true })) {
      if (!entry.isFile()) continue;
      const from = join(entry.parentPath, entry.name);
      const to = join(home, relative(recording, from));
      mkdirSync(dirname(to), { recursive: true });
      writeFileSync(
        to,
        readFileSync(from, "utf8").replaceAll(RECORDED_HOME, () => inJson),
      );
    }
    return await use(home, join(home, "shop"));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
