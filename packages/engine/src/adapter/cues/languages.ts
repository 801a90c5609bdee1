import { en } from "./en.ts";
import type { PromptCueTable } from "./table.ts";

export const LANGUAGES: Readonly<Record<string, PromptCueTable>> = { en };
