// npm run bench [-- [CASE…] [--mb 500] [--rounds 5]]. Exits 1 if a total is wrong or a target is missed.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { agents } from "./agents.js";
import { discovery } from "./discovery.js";
import { codex, opencode } from "./harnesses.js";
import { history, scale } from "./history.js";
import { brake, brakeAndRuns, hook } from "./hook.js";
import { largeTranscript } from "./large-transcript.js";
import { live } from "./live.js";
import { page } from "./page.js";
import { squad } from "./squad.js";
import { everyone, sync } from "./team.js";
import { waves } from "./waves.js";

const CASES = {
  history,
  scale,
  "large-transcript": largeTranscript,
  codex,
  opencode,
  discovery,
  hook,
  brake,
  "brake-runs": brakeAndRuns,
  live,
  page,
  agents,
  squad,
  waves,
  sync,
  everyone,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { mb: { type: "string", default: "500" }, rounds: { type: "string", default: "5" } },
});
const unknown = positionals.find((name) => !(name in CASES));
if (unknown) throw new Error(`There is no case "${unknown}". Choose among ${Object.keys(CASES).join(", ")}.`);

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, median of ${values.rounds} rounds.`);
for (const name of positionals.length > 0 ? positionals : Object.keys(CASES)) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "escouade-bench-")));
  try {
    const { title, results } = await CASES[name]({ home, mb: Number(values.mb), rounds: Number(values.rounds) });
    console.log(`\n${title}`);
    for (const { name: what, value, unit, min, max } of results) {
      const isMissed = value > max || value < min;
      const target = max === undefined ? min && `at least ${min}` : `at most ${max}`;
      const figure = `${value.toFixed(value < 10 ? 2 : 0)}${unit}`;
      console.log(
        `  ${what.padEnd(36)}${figure.padEnd(28)}${target ? `${target}: ${isMissed ? "MISSED" : "met"}` : ""}`.trimEnd(),
      );
      if (isMissed) process.exitCode = 1;
    }
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
