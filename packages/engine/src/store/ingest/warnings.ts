import { groupBy } from "../../base/collections.ts";
import { plural } from "../../base/text/plural.ts";
import type { Loss, Problem } from "../../harness/kit/contract.ts";
import type { SourceLosses } from "../journal/observations.ts";

export const problemWarning = ({ path, reason }: Problem): string => `Could not read ${path}: ${reason}.`;

function lossWarning(path: string, { reason, detail, count, firstLine }: Loss): string {
  const where = `${count === 1 ? "line" : "the first is line"} ${firstLine}`;
  if (reason === "unfinished")
    return `${path} ends in a half-written line (${where}), which will be read once it is whole.`;
  if (reason === "failed")
    return `The adapter failed on ${plural(count, "line")} of ${path} (${where}): ${detail ?? "for several reasons"}.`;
  return `Skipped ${plural(count, `${reason} line`)} in ${path} (${where}).`;
}

export function lossWarnings(sources: readonly SourceLosses[]): string[] {
  const losses = sources.flatMap(({ path, losses: own }) => own.map((loss) => ({ path, loss })));
  // A new kind of record turns up in every transcript, and is said once.
  const unknown = groupBy(
    losses.filter(({ loss }) => loss.reason === "unknown"),
    ({ loss }) => loss.detail,
  );
  return [
    ...losses.filter(({ loss }) => loss.reason !== "unknown").map(({ path, loss }) => lossWarning(path, loss)),
    ...Array.from(unknown, ([type, all]) => {
      const count = all.reduce((sum, { loss }) => sum + loss.count, 0);
      const others = all.length > 1 ? ` and ${plural(all.length - 1, "other file")}` : "";
      return `Skipped ${plural(count, "record")} of ${type ? `the unknown type "${type}"` : "unknown types"} in ${all[0]?.path} (line ${all[0]?.loss.firstLine})${others}.`;
    }),
  ];
}
