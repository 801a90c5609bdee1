/** Only a team pays for loading PostgreSQL's driver. */
export const loadEveryone = async () => ({ ...(await import("./replay.ts")), ...(await import("./ui-backend.ts")) });
