export type { Alone, Evidence } from "../discovery/discovery.ts";
