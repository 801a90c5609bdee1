import { plural, printable } from "@escouade/engine/core";
import { isSharing, loadSync } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";

const removal = (removed: number, database: string): string[] =>
  removed > 0 ? [printable(`Removed ${plural(removed, "record")} from the team's database ${database}.`)] : [];

export const syncCommand: Handler = async (input) => {
  const { sync } = await loadSync();
  const synced = await runOnDisk(sync(input.has("project") ? projectFolder(input) : undefined));
  const { database, person, machine, excerpts, sessions, squads, plans, events, removed, warnings } = synced;
  const counts = Object.entries({ session: sessions, squad: squads, plan: plans, fact: events })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => plural(count, noun));
  const lines =
    counts.length === 0
      ? [`There was nothing new for ${database}.`]
      : [
          `Sent ${counts.join(", ")} to ${database},`,
          `as ${person} on ${machine}, ${excerpts ? "with" : "without"} excerpts.`,
        ];
  return { json: synced, text: () => [...lines.map(printable), ...removal(removed, database)], warnings };
};

/** Removes from the team's database what was forgotten or made private. If the server is away, it only warns. */
export async function takeBack(unknown?: string): Promise<{ readonly lines: string[]; readonly warnings: string[] }> {
  if (!(await runEngine(isSharing))) return { lines: [], warnings: [] };
  try {
    const { removed, database } = await runOnDisk((await loadSync()).takeBack(unknown));
    return { lines: removal(removed, database), warnings: [] };
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    // The journal keeps no note of an unknown id, so no later sync would remove it.
    const outcome =
      unknown === undefined
        ? "What was sent of it stays with the team until the next `escouade sync`."
        : "Nothing was removed.";
    return { lines: [], warnings: [`${outcome} ${reason}`] };
  }
}
