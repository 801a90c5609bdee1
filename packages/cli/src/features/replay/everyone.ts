import { loadEveryone, type Replay, type ReplayRequest } from "@escouade/engine/runtime";
import type { Input } from "../../shell/arguments/command.ts";
import { UsageError } from "../../shell/arguments/usage-error.ts";
import { runEngine } from "../../shell/engine.ts";
import { isShareKey } from "./views/shares.ts";

const LISTED = 100;

function limitOf(input: Input): number {
  const text = input.value("limit");
  // The overview's tables need only the sessions and pieces that stand out, which come with a limit of 0.
  if (text === undefined)
    return input.has("json") || ["session", "work"].includes(input.value("by") ?? "") ? LISTED : 0;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new UsageError(`--limit takes a whole number above 0, not "${text}".`);
}

/** Gives a replay that answers from the team's database, if `--everyone` asks for one. */
export function everyoneAsked(input: Input): ((request: ReplayRequest) => Promise<Replay>) | undefined {
  const by = input.value("by");
  const hasTarget = input.operands.length > 0;
  if (!input.has("everyone")) {
    const flag = isShareKey(by) ? `--by ${by}` : input.has("limit") && "--limit";
    if (flag) throw new UsageError(`${flag} goes with --everyone.`);
    return undefined;
  }
  if (hasTarget && isShareKey(by)) throw new UsageError(`--by ${by} is for the team's overview. Leave out the TARGET.`);
  if (!hasTarget && input.has("html"))
    throw new UsageError("With --everyone, --html needs a TARGET. `escouade ui --everyone` shows the whole.");
  if (!hasTarget && input.has("csv") && by !== "work")
    throw new UsageError("With --everyone, --csv needs a TARGET. For all stays: psql --csv -c 'TABLE escouade.stays'.");
  const own = { project: input.value("project"), limit: limitOf(input) };
  return async (request) => runEngine((await loadEveryone()).replayEveryone({ ...request, ...own }));
}
