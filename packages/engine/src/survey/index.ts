export type { Alone, Evidence } from "../discovery/discovery.ts";
export { survey } from "./survey.ts";
