import { catchUp, listHistory, setPrivate } from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Handler } from "../../shell/arguments/command.ts";
import { projectFolder } from "../../shell/engine.ts";
import { runOnDisk } from "../../shell/on-disk.ts";
import { wrap } from "../../shell/terminal/text.ts";
import { takeBack } from "./sync.ts";

const MEANING =
  "Over MCP only its own agents see it, and they see no other project. `--all` leaves it out unless you add `--private`. This does not stop an agent from reading the disk.";

const setPrivacy =
  (isPrivate: boolean): Handler =>
  async (input) => {
    const program = Effect.andThen(Effect.flatMap(listHistory, catchUp), setPrivate(projectFolder(input), isPrivate));
    const change = await runOnDisk(program);
    const state = `${change.project} is ${change.changed ? "now" : "already"} ${isPrivate ? "private" : "public"}.`;
    const team = isPrivate ? await takeBack() : undefined;
    const lines = team ? [state, MEANING, ...team.lines] : [state];
    return { json: change, text: ({ width }) => lines.flatMap((one) => wrap(one, width)), warnings: team?.warnings };
  };

export const privateCommand = setPrivacy(true);
export const publicCommand = setPrivacy(false);
