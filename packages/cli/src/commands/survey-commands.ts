import type { Command } from "../arguments/command.ts";

export const SURVEY_COMMANDS: readonly Command[] = [];
