import type { ChildProcess } from "node:child_process";
import { fileURLToPath } from "node:url";
import { bundled } from "../shell/build.ts";

/** The child shares no stream with the hook, or the harness would wait for it too. */
export async function startDetached(module: string, channel: readonly "ipc"[] = []): Promise<ChildProcess> {
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [fileURLToPath(bundled(module))], {
    detached: true,
    stdio: ["ignore", "ignore", "ignore", ...channel],
    windowsHide: true,
  });
  // A child that could not start has no `pid`, which is how callers know.
  child.on("error", () => {}).unref();
  return child;
}
