import { bsd } from "./bsd.ts";
import { coalesce } from "./coalesce.ts";
import { linux } from "./linux.ts";
import type { ProcessTable } from "./system.ts";
import { windows } from "./windows.ts";

const REST_MS = 15;

const system = process.platform === "linux" ? linux : process.platform === "win32" ? windows : bsd;

/** Trees that end at once share each list of processes. */
export const processTable: ProcessTable = { ...system, list: coalesce(system.list, REST_MS) };
