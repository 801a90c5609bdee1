// Loaded before the measured program, to report its peak memory as it ends.
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

if (isMainThread) process.on("exit", () => writeSync(2, `peak ${process.resourceUsage().maxRSS * 1024}\n`));
