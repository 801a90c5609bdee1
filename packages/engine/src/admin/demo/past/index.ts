export type { Cast, Performer } from "./cast.ts";

/** Loaded on demand, since only the demo needs it. */
export const loadDemoPast = () => import("./record.ts");
