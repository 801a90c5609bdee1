export type { Counts } from "./lines.ts";

/** Only these commands pay for loading the schemas. */
export const loadExporter = () => import("./export.ts");
export const loadImporter = () => import("./import.ts");
export const loadHoldings = () => import("./holdings.ts");
