import type { Boot } from "@escouade/engine/core";

export const boot: Boot = JSON.parse(document.getElementById("escouade")?.textContent ?? "null");

/** The file of `replay --html` has no server: it makes no request, and links to nothing but itself. */
export const isOffline = boot.saved !== null;

const labels = new Map(Object.entries(boot.labels));
export const harnessNames = (harnesses: readonly string[]): string =>
  [...new Set(harnesses)].map((harness) => labels.get(harness) ?? harness).join(", ");
