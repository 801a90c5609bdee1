// A lock or a long fold blocks its thread, and a blocked thread keeps its process from ending. So another process decides.
import { join } from "node:path";
import { type BrakeAttempt, type BrakeVerdict, PidFile } from "@escouade/engine/hook";
import { startDetached } from "./detached.ts";

const DEFAULT_MS = 1000;
/** The part of the deadline that is kept for recording, answering and exiting. */
const MARGIN_MS = 50;
/** The longest delay that a timer can hold. */
const MAX_MS = 2 ** 31 - 1;

/** One deciding process may go on past its deadline, so that the next finds the work done. It holds this file. */
export const lateDeciderIn = (dataFolder: string): PidFile => new PidFile(join(dataFolder, "brake.pid"));

function deadlineMs(): number {
  const asked = Number(process.env.ESCOUADE_BRAKE_MS);
  return asked > 0 ? Math.min(asked, MAX_MS) : DEFAULT_MS;
}

/** The time counts from this process's own start. */
export async function verdictInTime(attempt: BrakeAttempt, dataFolder: string): Promise<BrakeVerdict> {
  const limit = deadlineMs();
  const child = await startDetached("brake-process.cjs", ["ipc"]);
  const { pid } = child;
  if (pid === undefined) return { kind: "undecided", reason: "The process that decides could not be started." };

  let verdict: BrakeVerdict | undefined;
  const hasEnded = await new Promise<boolean>((resolve) => {
    const timer = setTimeout(resolve, Math.max(0, limit - MARGIN_MS - process.uptime() * 1000), false);
    child.once("message", (message: BrakeVerdict) => {
      verdict = message;
      child.send("received");
    });
    // Waiting for the end, while there is time, means that a trip is in the journal when the agent hears of it.
    child.once("exit", () => {
      clearTimeout(timer);
      resolve(true);
    });
    child.send(attempt);
  });
  if (hasEnded) return verdict ?? { kind: "undecided", reason: "The process that decides ended with no answer." };

  child.removeAllListeners("message").channel?.unref();
  if (!verdict && !lateDeciderIn(dataFolder).claim(pid)) child.kill("SIGKILL");
  return (
    verdict ?? {
      kind: "undecided",
      reason: `No decision came within ${limit} ms. The journal may be locked, or there was much new history to read.`,
    }
  );
}
