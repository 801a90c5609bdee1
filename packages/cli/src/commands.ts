// Every command, as the help shows it. Nothing here loads the engine.

import { AGENT_COMMANDS } from "./features/agent/commands.ts";
import { BRAKE_COMMANDS } from "./features/brake/commands.ts";
import { JOURNAL_COMMANDS } from "./features/journal/commands.ts";
import { LIVE_COMMANDS } from "./features/live/commands.ts";
import { REFINE_COMMANDS } from "./features/refine/commands.ts";
import { REPLAY_COMMANDS } from "./features/replay/commands.ts";
import { SETUP_COMMANDS } from "./features/setup/commands.ts";
import { SQUAD_COMMANDS } from "./features/squad/commands.ts";
import { WAVE_COMMANDS } from "./features/wave/commands.ts";
import { WORK_COMMANDS } from "./features/work/commands.ts";
import { WORKFLOW_COMMANDS } from "./features/workflows/commands.ts";
import { HOOK_COMMANDS } from "./hook/commands.ts";
import { SERVER_COMMANDS } from "./servers/commands.ts";
import type { Command } from "./shell/arguments/command.ts";

export const COMMANDS: readonly Command[] = [
  ...REPLAY_COMMANDS,
  ...WORK_COMMANDS,
  ...LIVE_COMMANDS,
  ...BRAKE_COMMANDS,
  ...WORKFLOW_COMMANDS,
  ...REFINE_COMMANDS,
  ...AGENT_COMMANDS,
  ...SQUAD_COMMANDS,
  ...WAVE_COMMANDS,
  ...JOURNAL_COMMANDS,
  ...SETUP_COMMANDS,
  ...SERVER_COMMANDS,
  ...HOOK_COMMANDS,
].map((command) => ({ operands: [], flags: {}, ...command }));
