import { readdirSync } from "node:fs";
import { join } from "node:path";
import { layOut } from "@escouade/engine/adapter";
import { expect, test } from "vitest";
import { put } from "../../../../../test/support/scratch.ts";
import { BIN, Home, way } from "../../support/home.ts";

const sampleOf = (harness) => join(BIN, "../../packages", `adapters-${harness}`, "test/fixtures/shop");

test("a run begins in Codex and returns in Claude Code", async () => {
  const home = new Home();
  await layOut(sampleOf("codex"), home.path);
  const [planned] = (await home.replay()).sessions;
  home
    .session({ at: planned.endedAt + 60_000 })
    .play("/build", "/check")
    .save();
  const { sessions, runs, findings } = await home.replay();
  expect(sessions.map((session) => [session.harness, way(session)])).toEqual([
    ["codex", "scope design build check build^ - check"],
    ["claude", "build^ check"],
  ]);
  expect(sessions[1].stays[0].returned).toEqual({ from: "check", declared: true, count: 2, max: 2 });
  expect([runs.length, runs[0].returns, findings]).toEqual([1, 2, []]);
});

test("one harness's broken store is named, and hides none of the others", async () => {
  const home = new Home();
  for (const harness of ["codex", "copilot", "cursor", "opencode"]) await layOut(sampleOf(harness), home.path);
  home.session().play("/scope").save();
  const folder = join(home.path, ".local/share/opencode");
  const database = put(
    join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(".db")),
    ),
    "rubbish ".repeat(1000),
  );
  const { sessions, warnings } = home.json(["replay"]);
  expect(sessions.map(({ harness }) => harness).sort()).toEqual(["claude", "codex", "copilot", "cursor"]);
  expect(warnings[0]).toContain(`Could not read ${database}`);
  expect(sessions.find(({ harness }) => harness === "cursor")).toMatchObject({
    missing: ["cost", "time"],
    tokens: null,
    activeMs: null,
  });
});
