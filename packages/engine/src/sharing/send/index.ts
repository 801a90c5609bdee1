export { isSharing, syncUrlOf } from "./url.ts";

/** Only a team pays for loading PostgreSQL's driver. */
export const loadSync = () => import("./sync.ts");
