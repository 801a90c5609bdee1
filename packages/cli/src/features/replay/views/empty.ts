// When there is nothing to show: why, and what to try.

import { basename } from "node:path";
import { plural } from "@escouade/engine/core";
import type { Replay } from "@escouade/engine/runtime";
import { wrap } from "../../../shell/terminal/text.ts";
import { shortPath } from "../../../shell/views/paths.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { period } from "./headline.ts";

export function emptyView({ postmortem, subject, context }: Replay, setting: Setting): Section[] {
  const { width } = setting.screen;
  const say = (text: string): Section => wrap(text, width);
  const list = (paths: readonly string[]): Section =>
    paths.flatMap((path) => wrap(shortPath(path, setting), width - 2).map((line) => `  ${line}`));
  if (context.sessionsOutsideWindow > 0) {
    return [
      say(
        `Nothing happened in that window (${period(postmortem)}). Without --since and --until, you would see ${plural(context.sessionsOutsideWindow, "session")}.`,
      ),
    ];
  }
  if (setting.isEveryone) return [say(`${context.places} holds no session. \`escouade sync\` sends this machine's.`)];
  if (context.sessionsElsewhere > 0 && subject.kind === "project") {
    const namesakes = context.goneProjects.filter((project) => basename(project) === basename(subject.project));
    return [
      say(`No agent history for ${shortPath(subject.project, setting)}.`),
      namesakes.length > 0 ? [...say("If it has moved, pass its old place to --project:"), ...list(namesakes)] : [],
      say(`Other projects have ${plural(context.sessionsElsewhere, "session")}: escouade replay --all`),
    ];
  }
  return [
    ["No agent history found. Escouade looked in:", ...list(context.places)],
    ["To see what a post-mortem shows: escouade replay --demo"],
  ];
}
