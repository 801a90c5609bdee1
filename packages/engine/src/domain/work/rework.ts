// Which turns of a piece redo what the agent had already produced for it, and why.
import type { PlacedTrack } from "../run/run.ts";
import { isBookkeeping } from "./common.ts";
import { CAUSE_OF, signalOf } from "./signals.ts";
import { planNamedBy } from "./subjects.ts";
import { did, edits, isDelivery, says, type WorkTurn, works } from "./turn.ts";
import type { ReworkCause, Signal } from "./vocabulary.ts";

export interface ReworkVerdict {
  readonly cause: ReworkCause;
  readonly signal: Signal;
  /** The turn that showed the signal, which may be an earlier one. */
  readonly shownBy: WorkTurn;
}

/** A signal that no repair has answered yet, with the turns that have looked into it. */
interface Pending {
  readonly verdict: ReworkVerdict;
  readonly turns: readonly WorkTurn[];
}

/** For how many turns a complaint or a failure waits for its repair. A review's remarks can be talked over for long. */
const REACH = 3;

/** What the agent has produced for a piece. Its plans count only until there is something else. */
class Product {
  isDelivered = false;
  readonly #plans = new Set<string>();
  readonly #files = new Set<string>();

  get exists(): boolean {
    return this.#files.size + this.#plans.size > 0;
  }

  add({ files, acts }: WorkTurn): void {
    for (const act of acts) if (act.kind === "edit" || isDelivery(act)) this.isDelivered = act.kind !== "edit";
    for (const file of files)
      if (!isBookkeeping(file)) (planNamedBy(file) === undefined ? this.#files : this.#plans).add(file);
  }

  isChangedBy({ files }: WorkTurn): boolean {
    const own = this.#files.size > 0 ? this.#files : this.#plans;
    return files.some((file) => own.has(file));
  }
}

function isRedoing(turn: WorkTurn, { cause, signal, shownBy }: ReworkVerdict, product: Product): boolean {
  if (!product.exists || did(turn, "rebase")) return false;
  const isOwn = shownBy === turn;
  if (edits(turn)) {
    // Some signals can only be about this piece, whichever files mend it.
    const isAboutNew = isOwn && (signal === "complaint" || (signal === "failure-pasted" && !product.isDelivered));
    const isOrdered = cause === "review" && says(turn, "repair") && says(turn, "go-ahead");
    return isOrdered || cause === "check" || signal === "review-read" || isAboutNew || product.isChangedBy(turn);
  }
  if (!isOwn) return false;
  const asks = says(turn, "question");
  if (signal === "complaint") return !asks && !works(turn);
  // A formatter, a script and some sub-agents change files with no edit to be seen.
  return (
    (signal === "check-named" && !asks && turn.acts.length > 0) ||
    ((signal === "check-named" || signal === "ci-read") && did(turn, "commit"))
  );
}

function carriesOver({ verdict: { cause, signal, shownBy } }: Pending, turn: WorkTurn): boolean {
  if (says(turn, "new-topic") || (cause !== "review" && turn.index - shownBy.index > REACH)) return false;
  return turn.carriesOn || says(turn, "repair", "short") || signal === "review-read";
}

export function findRework(piece: readonly WorkTurn[]): Map<WorkTurn, ReworkVerdict> {
  const verdicts = new Map<WorkTurn, ReworkVerdict>();
  const pending = new Map<PlacedTrack, Pending>();
  const product = new Product();
  for (const turn of piece) {
    const signal = signalOf(turn);
    const open = pending.get(turn.session);
    const carried = open && carriesOver(open, turn) ? open : undefined;
    // A fault that is named under a review is one of that review's.
    const isOwn = signal !== undefined && !(carried && signal === "fault-named");
    const verdict = isOwn ? { cause: CAUSE_OF[signal], signal, shownBy: turn } : carried?.verdict;
    pending.delete(turn.session);
    if (verdict) {
      const isRework = isRedoing(turn, verdict, product);
      const turns = [...(isOwn || verdict.cause !== "correction" ? [] : (carried?.turns ?? [])), turn];
      // Looking into a complaint is rework too, but running a review is not.
      if (isRework) for (const one of turns) verdicts.set(one, verdict);
      // A review that only writes its report has not been answered yet.
      const isAnswered = edits(turn) && (isRework || verdict.cause !== "review" || !isOwn);
      if (!isAnswered) pending.set(turn.session, { verdict, turns: isRework || works(turn) ? [] : turns });
    }
    product.add(turn);
  }
  return verdicts;
}
