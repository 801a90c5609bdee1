// How far a piece went.
import type { Act } from "../stay/turn-log.ts";
import type { Common } from "./common.ts";
import { DELIVERIES, type Delivery } from "./document.ts";
import { type Turn, workBranchOf } from "./turn.ts";

/** What any turn of the project saw merged. The session that sees it has often moved on to another piece. */
export interface Merged {
  readonly pullRequests: ReadonlySet<number>;
  readonly branches: ReadonlySet<string>;
}

export function mergedIn(turns: readonly Turn[], common: Common): Merged {
  const acts = turns.flatMap((turn) => turn.acts).filter(({ failed }) => !failed);
  const branchOf = ({ kind, pullRequests, branch, on }: Act): string | undefined => {
    if (kind === "merge-pull-request") return pullRequests ? undefined : on;
    return kind === "merge-branch" && on !== undefined && common.isBranch(on) ? branch : undefined;
  };
  return {
    pullRequests: new Set(
      acts.flatMap(({ kind, pullRequests = [] }) =>
        kind === "see-merged" || kind === "merge-pull-request" ? pullRequests : [],
      ),
    ),
    branches: new Set(acts.flatMap((act) => branchOf(act) ?? []).filter((name) => !common.isBranch(name))),
  };
}

export function deliveryOf(
  turns: readonly Turn[],
  merged: Merged,
): { delivered: Delivery | null; pullRequests: number[]; branches: string[] } {
  const acts = turns.flatMap((turn) => turn.acts).filter(({ failed }) => !failed);
  const has = (...kinds: Act["kind"][]): boolean => acts.some(({ kind }) => kinds.includes(kind));
  const numbersOf = (...kinds: Act["kind"][]): number[] => [
    ...new Set(acts.flatMap(({ kind, pullRequests = [] }) => (kinds.includes(kind) ? pullRequests : []))),
  ];
  const opened = numbersOf("open-pull-request");
  const pullRequests = opened.length > 0 ? opened : numbersOf("read-review", "read-ci", "merge-pull-request");
  const worked = [...new Set(turns.flatMap((turn) => workBranchOf(turn) ?? []))];
  const reached: Record<Delivery, boolean> = {
    committed: has("commit"),
    pushed: has("push"),
    "pull-request": has("open-pull-request") || pullRequests.length > 0,
    merged:
      has("merge-pull-request") ||
      merged.pullRequests.has(pullRequests.at(-1) ?? -1) ||
      merged.branches.has(worked.at(-1) ?? ""),
  };
  const branches = worked.length > 0 ? worked : [turns.at(-1)?.branch ?? []].flat();
  return { delivered: DELIVERIES.findLast((one) => reached[one]) ?? null, pullRequests, branches };
}
