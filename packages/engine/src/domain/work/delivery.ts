// How far a piece went. The session that opens or merges its pull request has often moved on to another piece.
import { addTo } from "../../base/collections.ts";
import type { TurnAct } from "../stay/turn-log.ts";
import { type CommonNames, isTrunk } from "./common.ts";
import { type WorkTurn, workBranchOf } from "./turn.ts";
import { DELIVERIES, type DeliveryStage } from "./vocabulary.ts";

export interface DeliveryState {
  readonly delivered: DeliveryStage | null;
  readonly pullRequests: readonly number[];
  readonly branches: readonly string[];
}

const actsOf = (turns: readonly WorkTurn[], ...kinds: TurnAct["kind"][]): TurnAct[] =>
  turns.flatMap(({ acts }) => acts.filter(({ kind, failed }) => kinds.includes(kind) && !failed));

const numbersOf = (acts: readonly TurnAct[]): number[] => [
  ...new Set(acts.flatMap(({ pullRequests = [] }) => pullRequests)),
];

/** What all the turns of a project show of its branches and pull requests. */
export class Deliveries {
  readonly #mergedRequests: ReadonlySet<number>;
  readonly #mergedBranches = new Set<string | undefined>();
  /** By branch, the turns that opened a pull request from it. */
  readonly #openings = new Map<string | undefined, { readonly rank: number; readonly act: TurnAct }[]>();

  constructor(turns: readonly WorkTurn[], common: CommonNames) {
    this.#mergedRequests = new Set(numbersOf(actsOf(turns, "see-merged", "merge-pull-request")));
    for (const { kind, pullRequests, branch, on } of actsOf(turns, "merge-pull-request", "merge-branch")) {
      const merged = kind === "merge-branch" ? on !== undefined && common.isBranch(on) && branch : !pullRequests && on;
      if (merged && !common.isBranch(merged)) this.#mergedBranches.add(merged);
    }
    for (const turn of turns)
      for (const act of actsOf([turn], "open-pull-request"))
        if (act.on !== undefined && !isTrunk(act.on)) addTo(this.#openings, act.on, { rank: turn.rank, act });
  }

  of(turns: readonly WorkTurn[]): DeliveryState {
    const has = (...kinds: TurnAct["kind"][]): boolean => actsOf(turns, ...kinds).length > 0;
    const worked = [...new Set(turns.flatMap((turn) => workBranchOf(turn) ?? []))];
    const pullRequests = this.#requestsOf(turns, worked.length > 0);
    const isMergedUnnamed = actsOf(turns, "merge-pull-request").some((act) => !act.pullRequests);
    const reached: Record<DeliveryStage, boolean> = {
      committed: has("commit"),
      pushed: has("push"),
      "pull-request": has("open-pull-request") || pullRequests.length > 0,
      merged:
        isMergedUnnamed ||
        this.#mergedRequests.has(pullRequests.at(-1) ?? -1) ||
        this.#mergedBranches.has(worked.at(-1)),
    };
    const branches = worked.length > 0 ? worked : [turns.at(-1)?.branch ?? []].flat();
    return { delivered: DELIVERIES.findLast((one) => reached[one]) ?? null, pullRequests, branches };
  }

  /** A piece's pull requests: those it opened, else those it read if they can hold its work, else its branch's next. */
  #requestsOf(turns: readonly WorkTurn[], hasWorked: boolean): number[] {
    const last = turns.findLast((turn) => actsOf([turn], "commit").length > 0);
    const branch = last && actsOf([last], "commit").at(-1)?.on;
    const next = last && this.#openings.get(branch)?.find(({ rank }) => rank >= last.rank);
    const hasLeft = !hasWorked || actsOf(turns, "push").length > 0 || (branch !== undefined && !isTrunk(branch));
    const lists = [
      actsOf(turns, "open-pull-request"),
      hasLeft ? actsOf(turns, "read-review", "read-ci", "merge-pull-request") : [],
      next ? [next.act] : [],
    ];
    return lists.map(numbersOf).find((numbers) => numbers.length > 0) ?? [];
  }
}
