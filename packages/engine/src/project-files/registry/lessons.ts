// What earlier squads leave for the Forge: their latest reports and charters, cut to a size that a prompt can carry.
import { basename, join } from "node:path";
import { sortedBy } from "../../base/collections.ts";
import { statOf } from "../../base/files/paths.ts";
import { namesIn } from "../../base/files/private-files.ts";
import { orElse } from "../reading/errors.ts";
import { isLink, readPlainFile } from "../reading/files.ts";
import { truncated } from "../reading/text.ts";
import { archivesOf } from "./places.ts";

const ARCHIVES = 3;
const CHARTERS = 6;
const REPORT_LENGTH = 3000;
const CHARTER_LENGTH = 1500;
const LENGTH = 16_000;

/** These sections of a charter teach nothing: they differ from mission to mission, or the engine writes them. */
const STANDARD_SECTION = /^##\s+(?:file ownership|tools|coordination|risk gates)\b/i;

// Lessons are only a help, so a file that cannot be read is skipped and never stops a stand-up.
const entriesOf = (folder: string): string[] => (isLink(folder) ? [] : orElse(() => namesIn(folder), []));
const textOf = (path: string): string => orElse(() => readPlainFile(path), "").trim();
const sectionsOf = (text: string): string[] => text.split(/^(?=##\s)/m);

/** Short sections stay whole and long ones share what is left, so that a long table does not crowd out the lessons. */
function shortenSections(sections: readonly string[], length: number): string {
  let left = length;
  let sharing = sections.length;
  for (const section of sortedBy(sections, (one) => [one.length]))
    if (section.length <= left / sharing && sharing > 1) [left, sharing] = [left - section.length, sharing - 1];
  return sections.map((section) => truncated(section, Math.max(2, Math.floor(left / sharing)), "…\n")).join("");
}

function latestCharters(archive: string): string[] {
  const charters = entriesOf(join(archive, "charters")).flatMap((file) => {
    const [, name, version] = /^(.+)-v(\d+)\.md$/i.exec(file) ?? [];
    return name === undefined || /^(?:forge|deputy)$/i.test(name) ? [] : { file, name, version: Number(version) };
  });
  const latest = new Map(sortedBy(charters, ({ version }) => [version]).map((one) => [one.name, one]));
  // A charter that was refined has the most to teach.
  return sortedBy(latest.values(), ({ version, name }) => [-version, name])
    .slice(0, CHARTERS)
    .map(({ file }) => `charters/${file}`);
}

function excerptsOf(archive: string): { reports: string[]; charters: string[] } {
  const quoted = (file: string, length: number): string[] => {
    const sections = sectionsOf(textOf(join(archive, file))).filter((section) => !STANDARD_SECTION.test(section));
    const text = shortenSections(sections, length).trim();
    return text === "" ? [] : [`From ${basename(archive)}/${file}:\n${text.replace(/^/gm, "> ")}`];
  };
  return {
    reports: quoted("AAR.md", REPORT_LENGTH),
    charters: latestCharters(archive).flatMap((file) => quoted(file, CHARTER_LENGTH)),
  };
}

/** Empty if no squad was archived in this checkout. Reports come before charters, and the latest come first. */
export function lessonsIn(checkout: string): string {
  const folder = archivesOf(checkout);
  const archives = entriesOf(folder)
    .map((name) => join(folder, name))
    .filter((archive) => entriesOf(archive).length > 0);
  const excerpts = sortedBy(archives, (archive) => [
    /\d{4}-\d\d-\d\d(?=(?:-\d+)?$)/.exec(archive)?.[0] ?? "",
    statOf(join(archive, "AAR.md"))?.mtimeMs ?? 0,
  ])
    .slice(-ARCHIVES)
    .toReversed()
    .map(excerptsOf);
  let left = LENGTH;
  return [...excerpts.flatMap(({ reports }) => reports), ...excerpts.flatMap(({ charters }) => charters)]
    .filter((part) => (left -= part.length + 2) >= 0)
    .join("\n\n");
}
