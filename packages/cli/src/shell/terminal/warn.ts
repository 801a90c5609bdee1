import { printable } from "@escouade/engine/core";

/** Prints warnings at once. An outcome's warnings come only after the work, which may take hours. */
export function warn(warnings: readonly string[]): void {
  for (const warning of warnings) process.stderr.write(`warning: ${printable(warning)}\n`);
}
