import { fileURLToPath } from "node:url";

/** A file or folder that comes with Escouade. `shipped/` is one folder up from here, in the source and in the bundle. */
export const shipped = (path: string): string => fileURLToPath(new URL(`../shipped/${path}`, import.meta.url));

/** The skills that `escouade install` gives to harnesses, each with the group of MCP tools that it teaches. */
export const SKILLS: ReadonlyMap<string, string> = new Map([
  ["escouade-delegate", "agents"],
  ["escouade-squad", "squads"],
  ["escouade-waves", "waves"],
]);
