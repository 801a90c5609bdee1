// What the other harnesses cost: Codex's speed beside Claude Code's, and an OpenCode database that has not changed.
import assert from "node:assert/strict";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { escouade, interleaved, local, median, ratio, timed } from "./measure.js";

const REPLAY = ["replay", "--all", "--json"];

function generate(script, home, ...args) {
  mkdirSync(home);
  return JSON.parse(timed([local(script), home, ...args], { home }).stdout);
}

export function codex({ home, mb, rounds }) {
  const histories = [
    ["make-history.mjs", "claude"],
    ["make-codex-history.mjs", "codex"],
  ].map(([script, name]) => ({
    name,
    place: { home: join(home, name) },
    truth: generate(script, join(home, name), "--mb", String(mb)),
  }));
  const firstRead =
    ({ place, truth }) =>
    () => {
      rmSync(join(place.home, ".escouade"), { recursive: true, force: true });
      const run = escouade(REPLAY, place);
      assert.deepEqual(JSON.parse(run.stdout).totals.tokens, truth.tokens);
      return { ms: run.ms / truth.bytes };
    };
  const times = interleaved(rounds, Object.fromEntries(histories.map((history) => [history.name, firstRead(history)])));
  const speed = (name) => `${Math.round(1e-3 / median(times[name]))} MB/s`;
  return {
    title: `Codex, ${mb} MB, beside as much of Claude Code's, which is read at ${speed("claude")}.`,
    results: [
      {
        name: `First read (${speed("codex")})`,
        value: ratio(times.claude, times.codex),
        unit: "× Claude Code's speed",
        min: 0.5,
      },
    ],
  };
}

export function opencode({ home, rounds }) {
  const [large, none] = ["large", "none"].map((name) => ({ home: join(home, name) }));
  const truth = generate("make-opencode-history.mjs", large.home, "--sessions", "10000");
  assert.deepEqual(JSON.parse(escouade(REPLAY, large).stdout).totals.tokens, truth.tokens);

  // Both homes have the same small project, and one also has the database's sessions, in other projects.
  const project = join(home, "claude", "shop-01");
  generate("make-history.mjs", join(home, "claude"), "--mb", "2", "--projects", "1");
  mkdirSync(none.home);
  renameSync(join(home, "claude", ".claude"), join(home, ".claude"));
  const replay = (place) => () =>
    escouade(["replay", "--json"], { ...place, cwd: project, env: { CLAUDE_CONFIG_DIR: join(home, ".claude") } });
  const times = interleaved(3 * rounds, { none: replay(none), large: replay(large) });
  return {
    title: `An unchanged OpenCode database of ${truth.sessions} sessions. Without it, a project's replay takes ${Math.round(median(times.none))} ms.`,
    results: [
      {
        name: "Added to that replay",
        value: median(times.large.map((ms, round) => ms - times.none[round])),
        unit: " ms",
        max: 50,
      },
    ],
  };
}
