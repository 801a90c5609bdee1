import { join, resolve } from "node:path";
import type { Host } from "../../harness/kit/host.ts";

export function dataFolderOf({ env, home }: Host): string {
  return env.ESCOUADE_HOME ? resolve(env.ESCOUADE_HOME) : join(home, ".escouade");
}
