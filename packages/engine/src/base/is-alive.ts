import { readFileSync } from "node:fs";
import { orUndefined } from "./errors.ts";

/** An ended process takes signals until it is reaped, which a container's first process may do late or never. */
const isZombie = (pid: number): boolean =>
  /\) Z [^)]*$/.test(orUndefined(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "");

export const isAlive = (pid: number): boolean => orUndefined(() => process.kill(pid, 0)) === true && !isZombie(pid);
