// Lays out the demo's home folder: two projects, their agents' transcripts, and a journal with a squad and a plan.

import { mkdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { layOut } from "@escouade/engine/adapter";
import { filesUnder, loadDemoPast } from "@escouade/engine/runtime";
import { bundled } from "../shell/build.ts";
import { runOnDisk } from "../shell/on-disk.ts";
import { DAYS, playStories, SHOP, SITE } from "./stories.ts";
import { backdate, Studio, shifted } from "./studio.ts";

/** When the bundled recording was made. */
const RECORDED_AT = Date.UTC(2026, 11, 25, 6, 26);
const CRITIC = `---
name: critic
description: Finds what a plan leaves out
tools: Read
---

Role: critic. Read the plan and the code that it concerns, and name the cases that it misses.
`;

const textOf = (path: string): string => readFileSync(path, "utf8");

/** The recording becomes the first run, and its workflow that of both projects. */
async function layOutRecording(studio: Studio): Promise<void> {
  const { home } = studio;
  const at = studio.daysAgo(DAYS.recording, 9, 26);
  await layOut(fileURLToPath(bundled("../../demo")), home);
  for (const path of filesUnder(join(home, ".claude"))) backdate(path, shifted(textOf(path), at - RECORDED_AT), at);
  for (const path of filesUnder(join(home, SHOP, ".claude")))
    for (const project of [SHOP, SITE])
      backdate(join(home, project, relative(join(home, SHOP), path)), textOf(path), at);
  for (const project of [SHOP, SITE]) mkdirSync(join(home, project, ".git"));
}

function addCritic(studio: Studio): void {
  const folder = join(studio.home, SHOP, ".claude");
  const at = studio.daysAgo(DAYS.secondVersion, 9);
  const design = join(folder, "commands", "design.md");
  const step = "3. Launch the `critic` sub-agent on the plan, and add what it finds missing.";
  backdate(join(folder, "agents", "critic.md"), CRITIC, at);
  backdate(design, textOf(design).replace(/\r?\nNext step/, `${step}\n$&`), at);
}

/** Gives the main project's folder. */
export async function layOutHistory(home: string, now: number): Promise<string> {
  const studio = new Studio(home, now);
  await layOutRecording(studio);
  playStories(studio);
  const { recordPast } = await loadDemoPast();
  const starts = { squad: studio.daysAgo(DAYS.squad, 14, 10), plan: studio.daysAgo(DAYS.plan, 10, 5) };
  await runOnDisk(recordPast(studio.castOf(SHOP), starts), { home, env: {} });
  addCritic(studio);
  studio.save();
  return join(home, SHOP);
}
