import { readFileSync } from "node:fs";
import type { HookAdapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import { callsLauncher, launcherIn } from "../../store/harness-setup/launcher.ts";

/** Whether `install` has given a harness its hooks. This only scans the text: a hook has no time to load a parser. */
export function hasOwnHooks({ setup }: HookAdapter, host: Host, dataFolder: string): boolean {
  const hooks = setup?.additions(host, launcherIn(dataFolder)).find(({ kind }) => kind !== "server");
  try {
    return hooks !== undefined && callsLauncher(readFileSync(hooks.path, "utf8"));
  } catch {
    return false;
  }
}
