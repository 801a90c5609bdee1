// The plugin that makes OpenCode ask. Settings alone cannot: they would lose to the user's, or undo the user's `deny`.
import { ASKING_1 } from "./asking-1.ts";
import { ASKING_2 } from "./asking-2.ts";
import { entryPoint } from "./entry-point.ts";

export const ASKING_PLUGIN = `// Written by Escouade for one agent.
${ASKING_1}
${ASKING_2}
${entryPoint("escouade-asks")}`;
