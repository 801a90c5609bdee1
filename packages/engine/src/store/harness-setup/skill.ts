// The skills that tell an agent when and how to use Escouade's tools. A copy that its user has edited is theirs.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { reasonOf } from "../../base/errors.ts";
import { checkWritable, readUserFile } from "../../base/files/user-file.ts";
import { digest } from "../../base/text/hash.ts";
import type { Host } from "../../harness/kit/host.ts";
import { shipped } from "../shipped.ts";
import { type FileChange, linesOf, planWrite } from "./change.ts";
import type { SetupAdapter } from "./harnesses.ts";

const signed = (body: string): string =>
  `${body}\n<!-- Written by \`escouade install\`, which leaves it alone once you edit it. ${digest(body)} -->\n`;

/** Whether a skill is as some version of Escouade wrote it, whatever has become of its line ends. */
function isUnedited(text: string): boolean {
  const plain = text.replaceAll("\r\n", "\n");
  return plain === signed(plain.slice(0, plain.lastIndexOf("\n<!--")));
}

const skillIn = (folder: string, name: string): string => join(folder, name, "SKILL.md");
const resolved = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : folder);

function changeTo(folder: string, name: string, isWanted: boolean): FileChange {
  const path = skillIn(folder, name);
  const untouched: FileChange = { path, holds: "skill", action: "keep", before: [], after: [] };
  try {
    const { text: old } = readUserFile(path);
    if (old !== undefined && !isUnedited(old)) return { ...untouched, isTheirs: true };
    if (old === undefined && !isWanted) return untouched;
    const change: FileChange = isWanted
      ? planWrite("skill", { path, text: signed(readFileSync(skillIn(shipped("skills"), name), "utf8")) }, old)
      : { ...untouched, action: "delete", before: linesOf(old) };
    if (change.action !== "keep") checkWritable(path);
    return change;
  } catch (error) {
    // The hooks and the tools work without the skill.
    return { ...untouched, warning: `The skill in ${path} was passed over: ${reasonOf(error)}.` };
  }
}

/**
 * Gives each of `wanting` a skill, and takes it from the other `adapters`. One that reads another's folder gets no
 * copy while that has one, or it would list the skill twice.
 */
export function skillChanges(
  name: string,
  adapters: readonly SetupAdapter[],
  wanting: readonly SetupAdapter[],
  host: Host,
): Map<SetupAdapter, FileChange> {
  const planned = new Map<string, boolean>();
  const changes = new Map<SetupAdapter, FileChange>();
  const homes = adapters.flatMap((adapter) => {
    const own = adapter.setup.skills?.(host);
    if (own === undefined) return [];
    const folders = adapter.findDefinitions(host, host.home);
    const read = folders.filter(({ kind, scope }) => kind === "skill" && scope === "user").map(({ path }) => path);
    return [{ adapter, own, others: read.map(resolved).filter((folder) => folder !== resolved(own)) }];
  });
  const borrows = ({ others }: (typeof homes)[number]): number =>
    Number(homes.some(({ own }) => others.includes(resolved(own))));
  for (const { adapter, own, others } of homes.toSorted((one, other) => borrows(one) - borrows(other))) {
    // Two harnesses' folders may be links to the same one.
    if (planned.has(resolved(own))) continue;
    const isLent = others.some((folder) => planned.get(folder) ?? existsSync(skillIn(folder, name)));
    const change = changeTo(own, name, wanting.includes(adapter) && !isLent);
    planned.set(resolved(own), change.isTheirs === true || change.after.length > 0);
    changes.set(adapter, change);
  }
  return changes;
}
