export type { Cast, Performer } from "./cast.ts";

/** Only the demo pays for loading it. */
export const loadDemoPast = () => import("./record.ts");
