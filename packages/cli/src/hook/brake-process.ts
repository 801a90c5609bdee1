// Decides on one attempt, for the hook that started it.

import { reasonOf } from "@escouade/engine/adapter";
import type { BrakeAttempt, BrakeVerdict } from "@escouade/engine/hook";
import { dataFolderOf, decide } from "@escouade/engine/runtime";
import { thisHost } from "../shell/host.ts";
import { runOnDisk } from "../shell/on-disk.ts";
import { lateDeciderIn } from "./deadline.ts";

/** Gives false if the hook has stopped waiting. */
function announce(verdict: BrakeVerdict): Promise<boolean> {
  return new Promise((resolve) => {
    process.once("message", () => resolve(true)).once("disconnect", () => resolve(false));
    process.send?.(verdict, undefined, undefined, (error: Error | null) => error && resolve(false));
  });
}

process.once("message", async (attempt: BrakeAttempt) => {
  try {
    await runOnDisk(decide(attempt, announce));
  } catch (error) {
    await announce({ kind: "undecided", reason: reasonOf(error) });
  }
  lateDeciderIn(dataFolderOf(thisHost())).release(process.pid);
  process.exit();
});
