// What a harness waits for at each tool call.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { escouade, interleaved, local, median, ratio, timed } from "./measure.js";
import { writeRuns } from "./old-runs.js";

/** A hook is short, so it takes more rounds to see past the machine's noise. */
const ROUNDS_EACH = 8;

const TOOL_CALLS = {
  claude: { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "npm test" } },
  codex: { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "npm test" } },
  copilot: { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "npm test" } },
  cursor: { hook_event_name: "preToolUse", tool_name: "Shell", tool_input: { command: "npm test" } },
  opencode: {
    type: "message.part.updated",
    properties: {
      sessionID: "s",
      part: { id: "p", messageID: "m", type: "tool", tool: "bash", state: { status: "running", input: {} } },
    },
  },
};

export function hook({ home, rounds }) {
  const cwd = join(home, "shop");
  mkdirSync(cwd);
  const place = (harness) => ({
    home,
    cwd,
    input: JSON.stringify({ session_id: "s", tool_use_id: "call", cwd, ...TOOL_CALLS[harness] }),
  });
  const harnesses = Object.keys(TOOL_CALLS);
  const times = interleaved(rounds * ROUNDS_EACH, {
    node: () => timed(["-e", "0"], { home }),
    ...Object.fromEntries(harnesses.map((harness) => [harness, () => escouade(["hook", harness], place(harness))])),
  });
  for (const harness of harnesses) {
    const folder = join(home, ".escouade/spool", harness);
    const lines = readdirSync(folder).flatMap((name) => readFileSync(join(folder, name), "utf8").trim().split("\n"));
    assert.equal(lines.length, times[harness].length + 1);
  }
  return {
    title: "A hook that records a tool call",
    results: [
      { name: "node -e 0", value: median(times.node), unit: " ms" },
      ...harnesses.map((name) => ({ name, value: ratio(times[name], times.node), unit: "× node -e 0", max: 1.5 })),
    ],
  };
}

/** A hook that has to decide, each time with something new to read. */
export function brake({ home, mb, rounds }) {
  const { sessions } = JSON.parse(timed([local("make-history.mjs"), home, "--mb", String(mb)], { home }).stdout);
  const { project: cwd } = JSON.parse(escouade(["replay", "--all", "--json"], { home }).stdout).sessions.at(-1);
  escouade(["brake", "set", "--returns", "--run-usd", "1000", "--day-usd", "1000"], { home, cwd });
  let turn = 0;
  const times = interleaved(rounds * 2, {
    prompt() {
      const payload = {
        session_id: "s",
        prompt_id: `p${turn++}`,
        cwd,
        hook_event_name: "UserPromptSubmit",
        prompt: "Go",
      };
      const input = JSON.stringify(payload);
      const run = escouade(["hook", "claude"], { home, cwd, input, env: { ESCOUADE_BRAKE_MS: "60000" } });
      assert.equal(run.stdout + run.stderr, "");
      return run;
    },
  });
  return {
    title: `A hook with brakes set, beside ${mb} MB of history in ${sessions} sessions`,
    results: [{ name: "Decision", value: median(times.prompt), unit: " ms", max: 1000 }],
  };
}

export function brakeAndRuns({ home, rounds }) {
  let call = 0;
  const deciding = (runs) => {
    const own = join(home, String(runs));
    const { cwd, session } = writeRuns(own, runs);
    escouade(["brake", "set", "--returns", "--run-usd", "1000"], { home: own, cwd });
    return () => {
      const input = JSON.stringify({ ...TOOL_CALLS.claude, session_id: session, cwd, tool_use_id: `t${call++}` });
      const run = escouade(["hook", "claude"], { home: own, cwd, input, env: { ESCOUADE_BRAKE_MS: "60000" } });
      assert.equal(run.stdout + run.stderr, "");
      return run;
    };
  };
  const times = interleaved(rounds * 2, { few: deciding(20), many: deciding(2000) });
  return {
    title: "A hook with brakes set, in a project of 2,000 runs",
    results: [{ name: "Decision", value: ratio(times.many, times.few), unit: "× that with 20", max: 1.5 }],
  };
}
