import { randomUUID } from "node:crypto";
import { Effect } from "effect";
import { expect, test } from "vitest";
import { scratch } from "../../../../../test/support/scratch.ts";
import { Git } from "../../../src/base/git/git.ts";
import { processTable } from "../../../src/base/process/process-table.ts";

test("git and what it started are ended at the time limit, on a system that shows no marks", async () => {
  const mark = randomUUID();
  const list = async () => (await processTable.list()).map((one) => ({ ...one, mark: undefined }));
  const git = new Git({ PATH: process.env.PATH }, mark, 500, { ...processTable, list });
  const error = await Effect.runPromise(Effect.flip(git.run(scratch(), "-c", "alias.hang=!sleep 120", "hang")));
  expect(error.stderr).toContain("It was stopped after 0.5 s.");
  const living = async () => (await processTable.list()).filter((one) => one.mark === mark && !one.isZombie);
  await expect.poll(living, { timeout: 20_000 }).toEqual([]);
});
