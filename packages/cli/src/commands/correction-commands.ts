import type { Command } from "../arguments/command.ts";

export const CORRECTION_COMMANDS: readonly Command[] = [];
