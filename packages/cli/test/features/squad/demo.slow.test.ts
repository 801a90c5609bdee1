import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../../test/support/scratch.ts";
import { Home } from "../../../../engine/test/support/home.ts";
import { soon } from "../../support/agent-home.ts";

test("the demo goes through two strikes and a rotation, and leaves only its repository", async () => {
  const home = new Home();
  const TMPDIR = scratch();
  const { status, stdout, stderr } = await home.start(["squad", "run", "--demo", "--json"], { env: { TMPDIR } });
  const { outcome, archive } = JSON.parse(stdout);
  expect([status, outcome]).toEqual([0, "complete"]);
  expect(stderr).toMatch(/scripted[^]*strike 1\/2[^]*strike 2\/2[^]*mason rotated[^]*review of E2: PASS/);
  expect(readFileSync(join(archive, "charters/mason-v2.md"), "utf8")).toContain("double each quote");
  expect(readdirSync(TMPDIR).map((stage) => readdirSync(join(TMPDIR, stage)))).toEqual([["shop"]]);
  expect(readdirSync(home.path)).not.toContain(".escouade");
});

test("a demo that is interrupted stops its squad", async () => {
  const TMPDIR = scratch();
  const running = new Home().start(["squad", "run", "--demo", "--json"], { env: { TMPDIR } });
  await soon(() => running.output.stderr).toContain("spawned forge");
  running.child.kill("SIGINT");
  const { status, stdout } = await running;
  expect([status, JSON.parse(stdout).outcome]).toEqual([1, "aborted"]);
  expect(readdirSync(TMPDIR).map((stage) => readdirSync(join(TMPDIR, stage)))).toEqual([["shop"]]);
});
