import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Writes a scripted history into a temporary home folder. Its journal is there too, so read it with `runOnDisk`. */
export async function withDemoHome<Result>(use: (home: string, project: string) => Promise<Result>): Promise<Result> {
  const { layOutHistory } = await import("./history.ts");
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), "escouade-demo-")));
  try {
    return await use(home, await layOutHistory(home, Date.now()));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
