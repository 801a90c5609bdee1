// The memory that one very large transcript takes to read.
import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { local, peakMemory, timed } from "./measure.js";

const SESSION = "00000000-0000-4000-8000-000000000000";

/** Joins a whole history into one session's file. */
function joinTranscripts(projects) {
  const files = readdirSync(projects, { recursive: true }).filter((file) => file.endsWith(".jsonl"));
  for (const file of files) {
    const text = readFileSync(join(projects, file), "latin1").replace(
      /"sessionId":"[\w-]{36}"/g,
      `"sessionId":"${SESSION}"`,
    );
    appendFileSync(join(projects, `${SESSION}.jsonl`), text, "latin1");
    rmSync(join(projects, file));
  }
}

export function largeTranscript({ home, mb }) {
  const truth = JSON.parse(timed([local("make-history.mjs"), home, "--mb", String(2 * mb)], { home }).stdout);
  joinTranscripts(join(home, ".claude", "projects"));
  const run = peakMemory(["replay", "--all", "--json"], { home });
  assert.deepEqual(JSON.parse(run.stdout).totals.tokens, truth.tokens);
  return {
    title: `One transcript of ${2 * mb} MB, with ${truth.requests} requests.`,
    results: [{ name: "Peak memory", value: run.mb, unit: " MB", max: 300 }],
  };
}
