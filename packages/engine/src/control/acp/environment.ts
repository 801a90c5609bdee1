// The variables that an agent starts with.
import type { Adapter } from "../../harness/kit/contract.ts";
import type { Host } from "../../harness/kit/host.ts";
import type { Running } from "../../harness/kit/running.ts";

/** The machine as the harness will see it. */
export const hostOf = (running: Running, host: Host): Host => ({ ...host, env: { ...host.env, ...running.env } });

/** The spawner may be an agent in any harness, and a child that saw its marks would pass for a part of it. */
export function withoutParent(adapters: readonly Adapter[], host: Host): Host {
  const marks = new Set(adapters.flatMap(({ running }) => running?.parentMarks ?? []));
  return { ...host, env: Object.fromEntries(Object.entries(host.env).filter(([name]) => !marks.has(name))) };
}
