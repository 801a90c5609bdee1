// Where to kill a process, and the environment that has it done.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { scratch } from "../../../../test/support/scratch.ts";
import { BIN } from "../../../engine/test/support/home.ts";

export const IS_LONG = Boolean(process.env.LONG);

/** With no `at`, it only lists the write points. */
export function killer(aim = {}) {
  const folder = scratch();
  const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : undefined);
  return {
    env: {
      NODE_OPTIONS: `--require ${JSON.stringify(join(BIN, "../../test/support/killer.cjs"))}`,
      KILLER: JSON.stringify({ folder, ...aim }),
    },
    points: () => read("points").trimEnd().split("\n"),
    killedAt: () => read("killed"),
  };
}

export const eachPoint = (points) => points.map((_, index) => ({ at: index + 1 }));

/** Up to 20 ms after some write point, from the tests' seed. Ten times as many in a long run. */
export function randomMoments(points, count) {
  const moment = fc.record({
    at: fc.integer({ min: 1, max: points.length }),
    delayMs: fc.integer({ min: 0, max: 2000 }).map((hundredths) => hundredths / 100),
  });
  return fc.sample(fc.noBias(moment), count * (IS_LONG ? 10 : 1));
}
