import { de } from "./de.ts";
import { en } from "./en.ts";
import { es } from "./es.ts";
import { fr } from "./fr.ts";
import { ja } from "./ja.ts";
import { pt } from "./pt.ts";
import type { CueTable } from "./table.ts";
import { zh } from "./zh.ts";

export const LANGUAGES: Readonly<Record<string, CueTable>> = { en, fr, es, de, pt, ja, zh };
