// What a crash leaves behind goes at the next write.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { put, scratch } from "../../../../../test/support/scratch.ts";
import { writeAtomically } from "../../../src/base/files/atomic-write.ts";
import { RegistryFolder } from "../../../src/project-files/registry/folder.ts";

test.runIf(process.platform === "linux")("the draft of a dead writer goes, though nobody has reaped it", async () => {
  const parent = spawn("sh", ["-c", "sleep 60 & echo $!; exec sleep 60"]);
  onTestFinished(() => void parent.kill());
  const folder = scratch();
  const dead = Number((await once(parent.stdout, "data"))[0]);
  const statOf = (pid) => () => readFileSync(`/proc/${pid}/stat`, "utf8");
  await expect.poll(statOf(parent.pid), { timeout: 10_000 }).toContain("(sleep)");
  process.kill(dead, "SIGKILL");
  await expect.poll(statOf(dead), { timeout: 10_000 }).toContain(") Z ");
  for (const pid of [dead, parent.pid]) put(join(folder, `.escouade-${pid}.tmp`), "half");
  writeAtomically(join(folder, "result.md"), "whole");
  expect(readdirSync(folder).sort()).toEqual([`.escouade-${parent.pid}.tmp`, "result.md"]);
});

test("a registry's folder of replaced files goes, also when a crash had already emptied it", () => {
  const root = scratch();
  mkdirSync(join(root, ".replaced"));
  new RegistryFolder(root).takeLateWrites(() => {});
  expect(readdirSync(root)).toEqual([]);
});
