import { en } from "./en.ts";
import type { CueTable } from "./table.ts";

export const LANGUAGES: Readonly<Record<string, CueTable>> = { en };
