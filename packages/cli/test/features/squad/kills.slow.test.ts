// `squad run` or its supervisor is killed, whichever reaches the chosen write point. The squad must end the same.
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { removeScratch } from "../../../../../test/support/scratch.ts";
import { namesIn } from "../../../../engine/src/base/files/private-files.ts";
import { isSupervised } from "../../../../engine/src/store/journal/lock.ts";
import { AgentHome, script, soon } from "../../support/agent-home.ts";
import { eachPoint, IS_LONG, killer, randomMoments } from "../../support/kills.ts";
import { SLOPPY, SquadHome } from "../../support/squad-home.ts";

const REGISTRY = "shop/\\.escouade";
/** Each spends much of its time waiting. */
const AT_ONCE = 4;

async function play(aim) {
  const field = new SquadHome([SLOPPY]);
  const { env, points, killedAt } = killer(aim);
  const run = () => field.start(["squad", "run", "mission.yml", "--json"], { env });
  const first = await run();
  const archives = () => namesIn(join(field.project, ".escouade-archive")).length;
  // A command that is killed in its last instant has taken the ending as told, so the next one fields a new squad.
  const told = first.status === null && namesIn(join(field.data, "unreported")).length === 0 ? archives() : 0;
  const { status, stdout, stderr } = first.status === null ? await run() : first;
  expect({ status, aim, stderr, killedAt: killedAt() }).toMatchObject({ status: 0 });
  await soon(() => isSupervised(field.data)).toBe(false);
  const { outcome, archive, roster, criteria, tasks } = JSON.parse(stdout);
  const read = (...parts) => readFileSync(join(...parts), "utf8");
  const ending = {
    outcome,
    squads: archives() - told,
    roster: roster.map(({ name, charter, model, status: state }) => [name, charter, model, state]),
    trials: [...tasks, ...criteria].map(({ id, status: state }) => [id, state]),
    work: ["src/csv.txt", "docs/csv.md"].map((path) => read(field.project, path)),
    archive: readdirSync(archive, { recursive: true }).sort(),
    charter: read(archive, "charters/mason-v2.md").includes("Quote every field."),
    isRegistryLeft: existsSync(join(field.project, ".escouade/csv-export")),
    drafts: readdirSync(field.data, { recursive: true }).filter((name) => name.endsWith(".tmp")),
    survivors: field.survivors,
    log: read(field.data, "supervisor.log"),
  };
  return { ending, aim, points: points(), killedAt: killedAt() };
}

/** Evenly spaced, unless the run is a long one. */
const sampleOf = (aims, count) =>
  IS_LONG ? aims : Array.from({ length: count }, (_, n) => aims[Math.floor(((n + 0.5) * aims.length) / count)]);

test.skipIf(process.platform === "win32")(
  "a squad and its registry end the same after a kill",
  { timeout: IS_LONG ? 4 * 3_600_000 : 400_000 },
  async () => {
    const { ending, points } = await play({});
    expect(ending).toMatchObject({ outcome: "complete", work: ["quoted", "Commas."], survivors: [], log: "" });
    const inRegistry = points.filter((name) => new RegExp(REGISTRY).test(name));
    const aims = [
      ...sampleOf(eachPoint(points), 3),
      ...(IS_LONG ? [] : sampleOf(eachPoint(inRegistry), 2).map((aim) => ({ ...aim, only: REGISTRY }))),
      ...randomMoments(points, 3),
    ];
    let kills = 0;
    for (let next = 0; next < aims.length; next += AT_ONCE) {
      for (const { ending: found, aim, killedAt } of await Promise.all(aims.slice(next, next + AT_ONCE).map(play))) {
        expect.soft({ aim, killedAt, ...found }).toEqual({ aim, killedAt, ...ending });
        if (killedAt) kills++;
      }
      await removeScratch();
    }
    // How often the registry is written depends on timing, so a run may end before a late point.
    expect(kills).toBeGreaterThan(aims.length * 0.7);
  },
);

test.skipIf(process.platform === "win32")(
  "the environment of a spawner that was killed does not stay on disk",
  async () => {
    const crew = new AgentHome();
    const spawn = ["agent", "spawn", script({ say: "Done." }), "--harness", "scripted"];
    await crew.start(spawn, { env: killer({ at: 1, only: "renameSync.*launches" }).env });
    const launches = join(crew.data, "launches");
    const [left] = readdirSync(launches);
    expect(readFileSync(join(launches, left), "utf8")).toContain(crew.path);
    utimesSync(join(launches, left), 0, 0);
    await crew.play([{ say: "Done." }]);
    await soon(() => readdirSync(launches)).toEqual([]);
  },
);
