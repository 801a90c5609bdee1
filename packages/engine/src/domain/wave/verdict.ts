// What follows from the end of an agent's turn, once git has been asked.
import { BARE_CLAIM, type Report } from "../plan/report.ts";
import type { Cause, Inspection, Move, Stop } from "./events.ts";
import { isExcused } from "./invariants.ts";
import { straysIn, workIn } from "./ownership.ts";
import { placeOf } from "./places.ts";
import { isScaffold, MAX_NOTES, MAX_SEND_BACKS, type Seat, seatsAtWork, type WaveState } from "./state.ts";
import { listOf, shellWord, waysOn } from "./words.ts";

const RETRIES: Readonly<Record<Cause, number>> = {
  transient: 2,
  fixable: 1,
  timeout: 1,
  needs_replan: 0,
  escalate: 0,
  // An agent that takes its supervisor down is not started for ever.
  crash: 20,
};

interface Flaw {
  readonly kind: string;
  readonly text: string;
}

/** Holds a seat for what its agent cannot mend, or should not be asked to. */
function holdOn(run: WaveState, seat: Seat, { hasWorktree, strayedTo }: Inspection): Stop | undefined {
  const { worktree, branch } = placeOf(run, seat);
  const { goOn } = waysOn;
  if (!hasWorktree)
    return {
      kind: "worktree-gone",
      reason: `The worktree ${worktree} has been deleted. What was committed is safe on ${branch}.`,
      fix: `${goOn} makes it again from there.`,
    };
  if (strayedTo !== null)
    return {
      kind: "changed-branch",
      reason: `Its worktree is on ${strayedTo}, and not on ${branch}.`,
      fix: `To keep what is there, run \`git -C ${shellWord(worktree)} switch -C ${branch}\`; to leave it, the same without the second -C. Then ${goOn}.`,
    };
  if (seat.trespasses.length === 0) return undefined;
  return {
    kind: "main-checkout",
    reason: `It wrote in your checkout, outside its worktree: ${listOf(seat.trespasses)}.`,
    fix: `Nothing there has been undone. Keep or restore those files, then ${goOn}.`,
  };
}

function flawsIn(run: WaveState, seat: Seat, inspection: Inspection): Flaw[] {
  const { commit, uncommitted, links, missing } = inspection;
  const { claim, flaw, blamed } = seat;
  const strays = straysIn(run, seat, inspection);
  const when = (holds: unknown, kind: string, text: string): Flaw[] => (holds ? [{ kind, text }] : []);
  const unsaved = when(uncommitted.length > 0, "uncommitted", `These files are not committed: ${listOf(uncommitted)}.`);
  if (isExcused(seat, commit)) return unsaved;
  const isEmpty = workIn(run, seat, inspection).length === 0 && uncommitted.length === 0;
  return [
    ...unsaved,
    ...when(
      strays.length > 0,
      "stray-file",
      `The branch changes files that ${seat.id} does not own: ${listOf(strays)}.`,
    ),
    ...when(
      links.length > 0,
      "stray-link",
      `These are links that leave the repository, or repositories: ${listOf(links)}.`,
    ),
    ...when(missing.length > 0, "missing-scaffold", `These scaffolds are not on the branch: ${listOf(missing)}.`),
    ...when(isEmpty && !isScaffold(seat), "empty-branch", "The branch holds no work."),
    ...when(
      blamed && blamed.commit === commit,
      "red",
      `Nothing has been committed since \`${blamed?.command}\` failed.`,
    ),
    ...when(!claim && !isScaffold(seat), "no-report", flaw ?? "There is no completion report."),
    ...when(
      /^\W*FAIL/i.test(claim?.verification ?? ""),
      "failed-verification",
      "The report says complete, and that the verification failed.",
    ),
  ];
}

function reportOf(run: WaveState, seat: Seat, { commit, filesChanged, filesCreated }: Inspection): Report {
  const claim = seat.claim ?? { ...BARE_CLAIM, notes: seat.excused ? "Accepted by a person, with no report." : null };
  const told = new Set(claim.deviations.map(({ description }) => description));
  return {
    ...claim,
    // What was said by message must be in the plan too.
    deviations: [...claim.deviations, ...seat.declared.filter(({ description }) => !told.has(description))],
    repo: seat.planned.repo,
    branch: placeOf(run, seat).branch,
    commit,
    filesChanged,
    filesCreated,
  };
}

/** Sends deviations to the peers at work. Agents of later waves find them in their prompts. */
export function* passedOn(run: WaveState, seat: Seat, deviations: Report["deviations"]): Generator<Move> {
  for (const { description: text, needsAction, affects } of deviations)
    for (const { id: to } of needsAction ? seatsAtWork(run) : []) {
      const sent = run.notes.filter((note) => note.from === seat.id && note.to === to);
      const isKnown = sent.some((note) => note.text === text);
      // A deviation wakes a peer, whose next report may wake this seat in turn, so their number is bounded.
      const isSpent = sent.filter(({ isDeviation }) => isDeviation).length >= MAX_NOTES;
      if (to !== seat.id && affects.includes(to) && !isKnown && !isSpent)
        yield { type: "note-sent", from: seat.id, to, isDeviation: true, text };
    }
}

export function* verdictOn(run: WaveState, seat: Seat, inspection: Inspection): Generator<Move> {
  const hold = holdOn(run, seat, inspection);
  if (hold) return yield { type: "seat-held", seat: seat.id, ...hold };
  const report = reportOf(run, seat, inspection);
  const flaws = report.status === "complete" ? flawsIn(run, seat, inspection) : [];
  const [first] = flaws;
  if (!first) {
    yield { type: "report-filed", seat: seat.id, report };
    return yield* passedOn(run, seat, report.deviations);
  }
  const texts = flaws.map(({ text }) => text);
  if (seat.sendBacks < MAX_SEND_BACKS) return yield { type: "seat-sent-back", seat: seat.id, flaws: texts };
  const again = waysOn.again(seat.id);
  const accept = waysOn.accept(seat.id);
  yield {
    type: "seat-held",
    seat: seat.id,
    kind: first.kind,
    reason: `It was sent back twice. ${texts.join(" ")}`,
    fix: `Its worktree is ${placeOf(run, seat).worktree}. Mend it there, or not: ${again}${first.kind === "uncommitted" ? "" : ` ${accept}`}`,
  };
}

export function reactionTo(run: WaveState, seat: Seat, { cause, reason }: NonNullable<Seat["failure"]>): Move {
  const allowed = run.plan.retries.find(({ type }) => type === cause)?.times ?? RETRIES[cause];
  const used = seat.retries[cause] ?? 0;
  if (used < allowed) return { type: "seat-retried", seat: seat.id, cause, reason };
  return {
    type: "seat-held",
    seat: seat.id,
    kind: cause,
    reason: `It failed (${cause}${used > 0 ? `, ${used + 1} times` : ""}): ${reason}`,
    fix: cause === "needs_replan" ? waysOn.replan(run.opening.path) : waysOn.again(seat.id),
  };
}
