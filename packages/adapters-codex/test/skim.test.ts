import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { findFiles, followJsonl } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { put, scratch } from "../../../test/support/scratch.ts";
import { rolloutFormat } from "../src/rollout/format.ts";
import { bare } from "./rollout.ts";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const rolloutsIn = (folder) => findFiles(folder, (name) => /^rollout-.*\.jsonl$/.test(name)).sources;

/** Checks that both ways give the same facts, losses and position. Returns how many bytes were skimmed. */
function compare(path) {
  const format = rolloutFormat(path, { home: scratch(), env: {} });
  let skimmed = 0;
  const skim = (bytes, start, end, state) => {
    const record = format.skim(bytes, start, end, state);
    if (record !== undefined) skimmed += end - start;
    return record;
  };
  expect([...followJsonl(path, null, { ...format, skim })]).toEqual([
    ...followJsonl(path, null, { ...format, skim: undefined }),
  ]);
  return skimmed;
}

test("skimming equals parsing on the recordings", () => {
  const rollouts = rolloutsIn(here("fixtures"));
  expect(rollouts).toHaveLength(9);
  for (const { path } of rollouts) expect(compare(path)).toBeGreaterThan(0);
});

test("skimming equals parsing on the benchmark's history, and covers most of it", () => {
  const home = scratch();
  const truth = JSON.parse(
    execFileSync(process.execPath, [here("../../../bench/make-codex-history.mjs"), home, "--mb", "1"], { env: {} }),
  );
  expect(rolloutsIn(home).reduce((sum, { path }) => sum + compare(path), 0)).toBeGreaterThan(truth.bytes * 0.7);
});

test("skimming equals parsing on text that looks like records, and after a crash", () => {
  const decoy = '{"timestamp":"x","status":"completed",} <skill> \\';
  const rollout = bare().start().says(decoy);
  for (const status of ["completed", "failed", "declined"]) {
    rollout.call("exec", decoy).request();
    rollout.item("CommandExecution", { command: ["sh", "-c", decoy], status, aggregated_output: decoy });
    rollout.output([{ type: "input_text", text: `Script ${status}\n` }]);
  }
  rollout.call("exec", "tools.exec_command({cmd: 'cat s/build/SKILL.md'})").output("Script completed\n");
  for (const code of ["0", "01", "2"]) rollout.call("exec_command", { cmd: "ls" }).output(`Exit code: ${code}\n`);
  rollout.add("world_state", { full: "CRASH" }).request().end();
  expect(compare(put(rollout.path, rollout.text().replace(/CRASH.*\n/, "")))).toBeGreaterThan(0);
});
