// A database that the first release filled.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../../../test/support/scratch.ts";
import { START } from "../../../adapters-claude/test/transcript.ts";
import { MIGRATIONS } from "../../../engine/src/sharing/database/format.ts";
import { HOUR } from "../../../engine/test/support/home.ts";
import { HOLDER, oldHistory } from "./old-history.ts";
import { machine, nearly, useCluster } from "./team.ts";

const cluster = useCluster();
const KEPT = readFileSync(new URL("../fixtures/team-format-1.sql", import.meta.url), "utf8");
const REQUEST_USD = 0.00183;

test("the released migration is never edited", () => {
  expect(createHash("sha256").update(MIGRATIONS[0]).digest("hex")).toBe(
    "85b68c839e01d266870fd8b61996f18ed765b0d890d83ecbd2351d17d809c32f",
  );
});

test("its sessions keep their figures, and their rework beyond returns is unknown until they are sent again", async () => {
  const database = cluster.database();
  database.run(`SET search_path = escouade_data; ${MIGRATIONS[0]}; ${KEPT}`);
  database.run(`CREATE ROLE looker LOGIN PASSWORD 'looker'; GRANT USAGE ON SCHEMA escouade, escouade_data TO looker;
    GRANT SELECT ON ALL TABLES IN SCHEMA escouade, escouade_data TO looker`);
  const views = () =>
    ["runs", "stays", "sessions", "requests"].map((view) =>
      database.rows(`SELECT * FROM escouade.${view} v ORDER BY v`),
    );
  const before = views();
  const looker = machine({ url: database.url.replace(/team:[^@]*/, "looker:looker") }, "three");
  expect((await looker.start(["replay", "--everyone"])).stderr).toContain("Run `escouade sync`");

  await machine(database, "two").sync();
  expect(views()).toMatchObject(before);
  const rework = { reworkUsd: REQUEST_USD, reworkMs: 1000, returns: 1 };
  const causes = [{ cause: "return", rounds: 1, costUsd: REQUEST_USD, activeMs: 1000 }];
  const team = await looker.everyone();
  expect(team).toMatchObject(
    nearly({
      totals: {
        ...rework,
        requests: 8,
        turns: 6,
        activeMs: 10_000,
        costUsd: 8 * REQUEST_USD,
        reworkUnknownUsd: 7 * REQUEST_USD,
      },
      causes,
      work: [],
    }),
  );
  expect(team.coverage.unanswered[0]).toContain("Rework is unknown for 5 turns");
  expect(await looker.everyone(team.runs[0].id)).toMatchObject(
    nearly({ totals: { ...rework, reworkUnknownUsd: 3 * REQUEST_USD }, causes }),
  );
  const unknown = (requests) => nearly({ reworkUsd: null, reworkUnknownUsd: requests * REQUEST_USD });
  expect((await looker.everyone(team.sessions[1].id)).totals).toMatchObject(unknown(4));
  const inside = ["--since", new Date(START + 2 * HOUR + 6000).toISOString()];
  for (const target of [[], [team.sessions[1].id]])
    expect((await looker.everyone(...target, ...inside)).totals).toMatchObject(unknown(2));
  expect(database.run("SET ROLE looker; SELECT cause, work_id IS NULL FROM escouade.rounds")).toBe("return|t\n");

  const owner = machine(database, "one", "desk");
  put(join(owner.data, "machine-id"), HOLDER);
  oldHistory(owner);
  expect(await owner.sync()).toMatchObject({ sessions: 2 });
  const own = await owner.alone();
  const shared = await looker.everyone();
  expect([shared.totals, shared.causes]).toEqual(nearly([own.totals, own.causes]));
  expect(shared.totals).toMatchObject(nearly({ reworkUsd: 3 * REQUEST_USD, reworkUnknownUsd: 0 }));
});
