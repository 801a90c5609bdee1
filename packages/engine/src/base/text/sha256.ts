import { createHash } from "node:crypto";

/** In hexadecimal. Journals, teams' databases and collectors keep these, so the encoding can never change. */
export const sha256Of = (parts: readonly unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex");
