import { catchUp, listHistory, onDisk, setPrivate } from "@escouade/engine/runtime";
import { Effect } from "effect";
import type { Handler } from "../../shell/arguments/command.ts";
import { projectFolder, runEngine } from "../../shell/engine.ts";
import { screenOf } from "../../shell/terminal/screen.ts";
import { wrap } from "../../shell/terminal/text.ts";
import { takeBack } from "./sync.ts";

const MEANING =
  "Over MCP only its own agents see it, and they see no other project. `--all` leaves it out unless you add `--private`. This does not stop an agent from reading the disk.";

const setting =
  (isPrivate: boolean): Handler =>
  async (input) => {
    const program = Effect.andThen(Effect.flatMap(listHistory, catchUp), setPrivate(projectFolder(input), isPrivate));
    const change = await runEngine(Effect.provide(program, onDisk));
    const { width } = screenOf(process.stdout, process.env);
    const state = `${change.project} is ${change.changed ? "now" : "already"} ${isPrivate ? "private" : "public"}.`;
    const team = isPrivate ? await takeBack() : undefined;
    const lines = team ? [state, MEANING, ...team.lines] : [state];
    return { json: change, text: () => lines.flatMap((line) => wrap(line, width)), warnings: team?.warnings ?? [] };
  };

export const privateCommand = setting(true);
export const publicCommand = setting(false);
