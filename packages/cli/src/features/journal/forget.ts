import { plural, printable } from "@escouade/engine/core";
import { isSharing, loadForgetter, TargetError, type ToDelete } from "@escouade/engine/runtime";
import type { Handler } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { canAsk, confirm } from "../../shell/terminal/confirm.ts";
import { takeBack } from "./sync.ts";

interface Forgotten extends Pick<ToDelete, "project" | "sessions" | "driven" | "agents" | "kept"> {
  readonly backups: readonly string[];
  readonly warnings: readonly string[];
}

const NOTHING = { project: null, sessions: [], driven: { squad: [], plan: [] }, agents: [], backups: [], kept: [] };

function described(lead: string, toDelete: ToDelete & { readonly backups: readonly string[] }): string[] {
  const { project, spawned, title, sessions, driven, agents, backups, kept } = toDelete;
  const counts = Object.entries({ session: sessions, ...driven, "background agent": agents })
    .filter(([, all]) => all.length > 0)
    .map(([noun, all]) => plural(all.length, noun));
  const session = `the session ${sessions[0]?.id}${title ? ` (${title})` : ""}`;
  return [
    `${lead} ${spawned ?? (project === null ? session : `the project ${project}`)}:`,
    `  ${counts.join(", ")}`,
    ...(project === null ? [] : ["  its workflows as the data folder keeps them, its trips and its corrections"]),
    ...backups.map((path) => `  the whole of the backup ${path}`),
    ...kept,
    ...(project === null ? [] : ["Its files and your settings for it stay, and its new sessions will be recorded."]),
    "The harnesses' own transcripts are not touched, and nor are earlier exports.",
  ].map(printable);
}

const forgetHere: Handler = async (input) => {
  const [session] = input.operands;
  if ((session === undefined) !== input.has("project"))
    throw new UsageError(
      "Give either a SESSION, an agent's id or --project DIR. The current project is never assumed.",
    );
  const folder = projectFolder(input);
  const { forget, preview } = await loadForgetter();
  let wanted = session;
  if (!input.has("yes")) {
    const toDelete = await runEngine(preview(folder, session));
    const shared = (await runEngine(isSharing)) ? ["What you sent of it goes from the team's database too."] : [];
    const lines = [...described("This would forget, for good,", toDelete), ...shared];
    if (!canAsk()) throw new Error([...lines, "Nothing was forgotten. Add --yes to go ahead."].join("\n"));
    if (!(await confirm(lines, "Forget it?"))) throw new Error("Nothing was forgotten.");
    wanted = session && (toDelete.spawned ?? toDelete.sessions[0]?.id);
  }
  const result = await runEngine(forget(folder, wanted));
  const { project, sessions, driven, agents, backups, kept } = result;
  const team = await takeBack();
  const warnings = [...result.warnings, ...team.warnings];
  return {
    json: { project, sessions, squads: driven.squad, plans: driven.plan, agents, backups, kept, warnings },
    text: () => [...described("Forgot", result), ...team.lines],
    warnings,
  };
};

/** A session may be in the team's database alone, if its journal has gone. */
export const forgetCommand: Handler = async (input) => {
  try {
    return await forgetHere(input);
  } catch (error) {
    const [id] = input.operands;
    if (id === undefined || !(error instanceof TargetError) || !(await runEngine(isSharing))) throw error;
    const { lines = [], warnings = [] } = input.has("yes") ? await takeBack(id) : {};
    const hint = "If only the team's database has it, give its whole id and --yes, as the person who sent it.";
    if (lines.length === 0) throw new Error([error.message, hint, ...warnings].join("\n"), { cause: error });
    const json: Forgotten = { ...NOTHING, warnings };
    return { json, text: () => lines };
  }
};
