// A wave of 10 agents on a repository of 5,000 files, beside the git commands that a person's script would need.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { escouade, interleaved, local, median, ratio } from "./measure.js";

const FILES = 5000;
const FOLDERS = 250;
const IDS = [..."ABCDEFGHIJ"];

/** All that an agent does, given its id. */
const WORK = 'echo "// $1" >> "src/$1.js" && git commit --quiet -m "Work of $1" -- "src/$1.js"';

const forEachAgent = (commands) => `for id in ${IDS.join(" ")}; do ${commands}; done`;
const BARE = {
  before: `git worktree add --quiet -b integration ../trees/integration
    ${forEachAgent("git worktree add --quiet -b agent-$id ../trees/$id")}`,
  agents: forEachAgent(`(cd ../trees/$id; set -- $id; ${WORK})`),
  after: `${forEachAgent("git -C ../trees/integration merge --quiet --no-ff --no-edit agent-$id")}
    git merge --quiet --ff-only integration
    ${forEachAgent("git worktree remove ../trees/$id")}
    git worktree remove ../trees/integration
    git branch --quiet -d integration ${IDS.map((id) => `agent-${id}`).join(" ")}`,
};

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function waves({ home, rounds }) {
  if (process.platform === "win32") return { title: "Waves: skipped, since its agents need sh.", results: [] };
  const cwd = join(home, "shop");
  const sh = (script) =>
    execFileSync("sh", ["-ec", script], { cwd, env: { PATH: process.env.PATH, HOME: home }, encoding: "utf8" }).trim();
  const msOf = (script) => {
    const start = performance.now();
    sh(script);
    return performance.now() - start;
  };

  for (let n = 0; n < FILES; n++) {
    const lines = Array.from({ length: 20 + (n % 80) }, (_, line) => `export const price${line} = ${n} * ${line};\n`);
    put(join(cwd, "src", n < IDS.length ? `${IDS[n]}.js` : `part${n % FOLDERS}/file${n}.js`), lines.join(""));
  }
  put(join(home, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.test\n");
  const command = ["sh", local("committing-agent.sh"), WORK];
  put(join(home, ".escouade/config.yml"), JSON.stringify({ harnesses: { scripted: { command } } }));
  const start = sh(
    "git init --quiet && git add --all && git commit --quiet -m Start && git gc --quiet && git rev-parse HEAD",
  );

  const trees = new Set();
  /** Both sides must end with the same tree, ten merges and nothing left over. */
  function checkAndRewind() {
    trees.add(sh("git rev-parse HEAD^{tree}"));
    const counts = ["git rev-list --merges HEAD", "git worktree list", "git branch"].map((one) => sh(one).split("\n"));
    assert.deepEqual([trees.size, ...counts.map(({ length }) => length)], [1, IDS.length, 1, 1]);
    sh(`git reset --quiet --hard ${start}`);
  }

  let count = 0;
  const commits = [];
  const times = interleaved(rounds, {
    bare() {
      const [before, agents, after] = Object.values(BARE).map(msOf);
      commits.push(agents);
      checkAndRewind();
      return { ms: before + after };
    },
    wave() {
      const agents = IDS.map((id) => ({ id, task: "Add a line.", files: [`src/${id}.js`] }));
      const path = join(home, `IMPL-${++count}.yaml`);
      put(
        path,
        `title: Prices\nverdict: SUITABLE\ntest_command: "true"\nwaves: ${JSON.stringify([{ number: 1, agents }])}\n`,
      );
      const result = escouade(["wave", "run", path, "--harness", "scripted", "--yes", "--json"], { home, cwd });
      checkAndRewind();
      return result;
    },
  });
  const withCommits = times.bare.map((ms, round) => ms + commits[round + 1]);
  return {
    title: `A wave of ${IDS.length} agents on ${FILES} files.`,
    results: [
      { name: "Bare git", value: median(times.bare), unit: " ms" },
      { name: "The agents' commits, bare", value: median(commits.slice(1)), unit: " ms" },
      { name: "escouade wave run", value: median(times.wave), unit: " ms" },
      { name: "With the commits on both sides", value: ratio(times.wave, withCommits), unit: "× bare git", max: 1.5 },
      { name: "With the commits on ours alone", value: ratio(times.wave, times.bare), unit: "× bare git" },
    ],
  };
}
