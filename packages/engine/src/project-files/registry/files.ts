// The registry as a projection: the same events give the same bytes, on any machine.
import type { Squad } from "../../domain/squad/squad.ts";
import { handoffFilesOf } from "./handoffs.ts";
import { LINE_PAGES, linePage } from "./line-pages.ts";
import { missionPage } from "./mission-page.ts";
import { reportPage } from "./report-page.ts";
import { charterFileOf, rosterPage } from "./roster-page.ts";
import { tasksPage } from "./tasks-page.ts";

const withFinalNewline = (text: string): string => (text.endsWith("\n") ? text : `${text}\n`);

/** Each file's text, by its path from the registry. */
export function registryFilesOf(squad: Squad): Map<string, string> {
  const files = new Map([
    [".gitignore", "*\n"],
    ["mission.md", missionPage(squad)],
    ["roster.md", rosterPage(squad)],
    ["tasks.md", tasksPage(squad)],
  ]);
  for (const [file, page] of Object.entries(LINE_PAGES)) files.set(file, linePage(squad, page));
  for (const [name, { charters }] of squad.seats)
    for (const { version, text } of charters) files.set(charterFileOf(name, version), withFinalNewline(text));
  for (const { file, text } of handoffFilesOf(squad)) files.set(file, withFinalNewline(text));
  if (squad.dissolution) files.set("AAR.md", reportPage(squad, squad.dissolution));
  return files;
}
