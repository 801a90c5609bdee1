import { expect, onTestFinished, test, vi } from "vitest";
import { BIN, Home } from "../../../../engine/test/support/home.ts";
import { BackgroundSync } from "../../../src/features/live/background-sync.ts";

test("a sync that fails is told of as it ends, with no further look", async () => {
  const home = new Home();
  // The sync refuses this URL, and connects to nothing.
  const env = home.env({ ESCOUADE_SYNC: "not-a-url" });
  // The sync starts this process's own script, in this process's environment.
  for (const name of Object.keys({ ...process.env, ...env })) vi.stubEnv(name, env[name]);
  const [script] = process.argv.splice(1, 1, BIN);
  onTestFinished(() => {
    process.argv[1] = script;
    vi.unstubAllEnvs();
  });
  const shown = await new Promise((resolve) => {
    const sync = new BackgroundSync(() => resolve(sync.problem));
    sync.notice({ config: {}, index: {} });
  });
  expect(shown).toBe(`Not synced. ${JSON.parse(home.escouade(["sync", "--json"], { env }).stdout).error}`);
});
