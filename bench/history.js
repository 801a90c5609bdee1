// A first and a second read of a large Claude Code history, beside ccusage.
import assert from "node:assert/strict";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { escouade, interleaved, local, median, peakMemory, ratio, timed } from "./measure.js";

export function history({ home, mb, rounds }) {
  const truth = JSON.parse(timed([local("make-history.mjs"), home, "--mb", String(mb)], { home }).stdout);
  const data = join(home, ".escouade");
  const replay = ["replay", "--all", "--json"];

  const checked = (run) => {
    const { totals, sessions } = JSON.parse(run.stdout);
    assert.deepEqual(totals.tokens, truth.tokens);
    assert.deepEqual(
      [sessions.length, totals.requests, sessions.flatMap(({ stays }) => stays).length, totals.returns],
      [truth.sessions, truth.requests, truth.stays, truth.returns],
    );
    return run;
  };
  const times = interleaved(rounds, {
    ccusage() {
      const args = [local("../node_modules/ccusage/src/cli.js"), "claude", "session", "--json", "--offline"];
      const run = timed(args, { home, env: { CLAUDE_CONFIG_DIR: join(home, ".claude") } });
      const { inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens } = JSON.parse(run.stdout).totals;
      assert.deepEqual(
        { input: inputTokens, output: outputTokens, cacheRead: cacheReadTokens, cacheWrite: cacheCreationTokens },
        truth.tokens,
      );
      return run;
    },
    first() {
      rmSync(data, { recursive: true, force: true });
      return checked(escouade(replay, { home }));
    },
    second: () => checked(escouade(replay, { home })),
  });
  rmSync(data, { recursive: true });
  const memory = peakMemory(replay, { home });

  const seconds = (name) => `${(median(times[name]) / 1000).toFixed(2)} s`;
  return {
    title: `Claude Code, ${mb} MB, ${truth.sessions} sessions. Token totals equal ccusage's, which took ${seconds("ccusage")}.`,
    results: [
      { name: `First read (${seconds("first")})`, value: ratio(times.first, times.ccusage), unit: "× ccusage", max: 2 },
      {
        name: `Second read (${seconds("second")})`,
        value: ratio(times.second, times.ccusage),
        unit: "× ccusage",
        max: 0.4,
      },
      { name: "Peak memory", value: memory.mb, unit: " MB" },
      {
        name: "Journal size",
        value: (100 * statSync(join(data, "journal.db")).size) / truth.bytes,
        unit: "% of the transcripts",
      },
    ],
  };
}
