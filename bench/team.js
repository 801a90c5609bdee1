// Eight machines and their PostgreSQL, all on this one.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { startCluster } from "../packages/cli/test/postgres/cluster.mjs";
import { writeCommands, writeSession } from "./live.js";
import { escouade, interleaved, local, median, timed } from "./measure.js";

const MACHINES = 8;
const PROJECTS = 20;
/** `--mb` scales the case, to try it out. */
const FULL = { mb: 500, sessions: 50_000 };
const YEAR = 365 * 86_400_000;

const homesIn = (root) => Array.from({ length: MACHINES }, (_, n) => join(root, `machine-${n}`));
const sum = (all, pick) => all.reduce((total, one) => total + pick(one), 0);

async function together(homes, url, args) {
  const start = performance.now();
  const outputs = await Promise.all(
    homes.map((home, n) =>
      promisify(execFile)(process.execPath, [local("../bin/escouade.cjs"), ...args, "--json"], {
        cwd: home,
        env: {
          PATH: process.env.PATH,
          HOME: home,
          USERPROFILE: home,
          ESCOUADE_SYNC: url,
          ESCOUADE_PERSON: `${n >> 1}`,
        },
        maxBuffer: 2 ** 30,
      }),
    ),
  );
  return { ms: performance.now() - start, documents: outputs.map(({ stdout }) => JSON.parse(stdout)) };
}

const withCluster = (measure) => async (setting) => {
  const cluster = await startCluster();
  try {
    return await measure(cluster, setting);
  } finally {
    cluster.remove();
  }
};

export const sync = withCluster(async (cluster, { home: root, mb, rounds }) => {
  const homes = homesIn(root);
  const truths = homes.map((home, n) => {
    const args = [local("make-history.mjs"), home, "--mb", `${mb / 4}`, "--seed", `${n + 1}`, "--projects", "4"];
    return JSON.parse(timed(args, { home: root }).stdout);
  });
  // The first read is another case's subject.
  await together(homes, "off", ["replay", "--all"]);
  const rates = [];
  let events = 0;
  for (let round = 0; round < rounds; round++) {
    const { url } = cluster.database();
    const { ms, documents } = await together(homes, url, ["sync"]);
    events = sum(documents, (one) => one.events);
    rates.push((1000 * events) / ms);
    const { totals } = (await together([root], url, ["replay", "--everyone"])).documents[0];
    assert.equal(
      totals.tokens.output,
      sum(truths, ({ tokens }) => tokens.output),
    );
    assert.equal(
      totals.returns,
      sum(truths, ({ returns }) => returns),
    );
  }
  return {
    title: `${MACHINES} machines sync ${events} events of ${2 * mb} MB of history at once, to an empty database.`,
    results: [{ name: "Together", value: median(rates), unit: " events a second", min: 20_000 }],
  };
});

export const everyone = withCluster(async (cluster, { home: root, mb, rounds }) => {
  const homes = homesIn(root);
  const each = Math.ceil((FULL.sessions * mb) / FULL.mb / MACHINES);
  for (const home of homes) {
    const projects = Array.from({ length: PROJECTS }, (_, n) => join(home, `project-${n}`));
    projects.forEach(writeCommands);
    for (let n = 0; n < each; n++) writeSession(home, projects[n % PROJECTS], Date.now() - (YEAR * (n + 1)) / each, 2);
  }
  const database = cluster.database();
  await together(homes, database.url, ["sync"]);
  // What the server does by itself within a minute of such a load.
  database.run("VACUUM ANALYZE");
  const place = { home: homes[0], env: { ESCOUADE_SYNC: database.url } };
  const asked =
    (...args) =>
    () =>
      escouade(["replay", "--everyone", ...args], place);
  const whole = JSON.parse(asked("--json")().stdout);
  assert.deepEqual([whole.everyone.sessions, whole.totals.tokens.output], [each * MACHINES, each * MACHINES * 1000]);
  const times = interleaved(rounds, {
    "The overview": asked(),
    "The same as JSON": asked("--json"),
    "Its last 30 days": asked("--since", "30d"),
    "One run": asked(whole.runs[0].id),
    "A sync with nothing new": () => escouade(["sync"], { ...place, env: { ...place.env, ESCOUADE_PERSON: "0" } }),
  });
  const [{ bytes }] = database.rows("SELECT pg_database_size(current_database()) AS bytes");
  return {
    title: `A team's ${each * MACHINES} sessions and ${whole.everyone.runs} runs, over a year and ${PROJECTS} projects.`,
    results: [
      ...Object.entries(times).map(([name, own], index) => ({
        name,
        value: median(own),
        unit: " ms",
        ...(index < 3 && { max: 1000 }),
      })),
      { name: "The database", value: bytes / 1e6, unit: " MB" },
    ],
  };
});
