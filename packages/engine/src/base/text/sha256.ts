import { createHash } from "node:crypto";

/** A hexadecimal hash. Journals, teams' databases and collectors store it, so its encoding can never change. */
export const sha256Of = (parts: readonly unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex");
