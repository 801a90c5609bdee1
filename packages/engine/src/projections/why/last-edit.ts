import { addTo, groupBy } from "../../base/collections.ts";
import { plural } from "../../base/text/plural.ts";
import { isInside } from "../../domain/stay/window.ts";
import type { LastEdit } from "../documents/examination.ts";
import type { Finding } from "../documents/finding.ts";
import type { SessionView } from "../documents/postmortem.ts";
import { type EditOrCheck, inOrder } from "./edits-and-checks.ts";
import { gather } from "./gather.ts";
import type { ExaminedPostmortem } from "./subject.ts";

/** How many later checks of the session's other work may count for a piece's last edit. */
const MAX_FOLLOWING = 20;

interface Ending {
  readonly lastEdit: LastEdit;
  readonly edit: EditOrCheck;
  readonly failure: EditOrCheck | undefined;
  /** The session of the last edit or check. */
  readonly session: SessionView;
}

interface TrailPlace {
  readonly session: SessionView;
  readonly trail: readonly EditOrCheck[];
  readonly index: number;
  readonly showsOutcomes: boolean;
}

/** For each stay, the last later step of its run that can send work back. */
function checkingSteps({ postmortem, stays }: ExaminedPostmortem): Map<string, string> {
  const steps = new Map<string, string>();
  for (const run of postmortem.runs) {
    let later: string | undefined;
    for (const id of run.stays.toReversed()) {
      if (later !== undefined) steps.set(id, later);
      later ??= run.checkingSteps.find((step) => step === stays.get(id)?.stay.step);
    }
  }
  return steps;
}

/** A command that failed is made good by a later pass of its own, or by one that may have been a check. */
function failureAmong(after: readonly EditOrCheck[], isOwn: (one: EditOrCheck) => boolean): EditOrCheck | undefined {
  const passed = new Set<string>();
  for (const one of after.toReversed()) {
    if (one.kind === "unknown" || one.kind === "edit") return undefined;
    const programs = one.name.split("; ");
    if (one.kind === "passed") for (const program of programs) passed.add(program);
    else if (isOwn(one) && !programs.some((program) => passed.has(program))) return one;
  }
  return undefined;
}

function endingOf(
  trail: readonly EditOrCheck[],
  places: ReadonlyMap<EditOrCheck, TrailPlace>,
  steps: ReadonlyMap<string, string>,
): Ending | undefined {
  const index = trail.findLastIndex(({ kind }) => kind === "edit");
  const edit = trail[index];
  const place = places.get(trail.at(-1) as EditOrCheck);
  if (!edit || !place) return undefined;
  const own = new Set(trail.slice(index + 1));
  // A check that the session ran for its next piece of work covers this one's files too.
  const after = [...own, ...place.trail.slice(place.index + 1, place.index + 1 + MAX_FOLLOWING)];
  const failure = failureAmong(after, (one) => own.has(one));
  const latest =
    after.findLast((one) => one.kind !== "edit" && own.has(one)) ?? after.find(({ kind }) => kind !== "edit");
  const passed =
    after.findLast((one) => one.kind === "passed" && own.has(one)) ?? after.find(({ kind }) => kind === "passed");
  const step = steps.get(edit.stay);
  const verdict: Pick<LastEdit, "check" | "by"> = failure
    ? { check: "failed", by: failure.name }
    : passed
      ? { check: "passed", by: passed.name }
      : step
        ? { check: "step", by: step }
        : { check: latest || !places.get(edit)?.showsOutcomes ? "unknown" : "none", by: latest?.name ?? null };
  return { lastEdit: { path: edit.name, at: edit.evidence.at, ...verdict }, edit, failure, session: place.session };
}

function findingsAmong(subject: ExaminedPostmortem, endings: readonly Ending[]): Finding[] {
  const nameOf = ({ edit }: Ending): string => {
    const piece = subject.pieceOf(edit.turn);
    return piece ? `"${piece.name}"` : "the work";
  };
  const latestFirst = endings.toSorted((one, other) => (other.lastEdit.at ?? 0) - (one.lastEdit.at ?? 0));
  const open = latestFirst.filter(({ lastEdit: { check } }) => check === "none" || check === "failed");
  return [...groupBy(open, ({ failure }) => failure?.name)].map(([cause, own]) => {
    const latest = own[0] as Ending;
    const pieces = plural(own.length, "piece");
    const which = `${nameOf(latest)}, to ${latest.lastEdit.path}`;
    const where = own.length > 1 ? `${pieces} of work. The latest was that of ${which}` : which;
    const cases = own.map(({ edit, failure, session }) => ({
      ...edit,
      session: subject.stays.get(edit.stay)?.session.id ?? session.id,
      evidence: failure ? [edit.evidence, failure.evidence] : [edit.evidence],
    }));
    return gather(
      subject,
      cases,
      cause === undefined
        ? {
            kind: "unchecked-edit",
            cause: "no check",
            message: `The agent ran no check after the last edit of ${where}.`,
            action: "Say in the project's instructions which check to run after the last edit.",
          }
        : {
            kind: "left-failing",
            cause,
            message: `\`${cause}\` failed, and was not run again, after the last edit of ${where}.`,
            action: "Run it again, and mend what it shows before you merge.",
          },
    );
  });
}

/** Gives the last edit of each piece of work, of each run, and of each session's work in no run, by their ids. */
export function lastEditsIn(subject: ExaminedPostmortem) {
  const { window, names, unfinished } = subject.inquiry;
  const places = new Map<EditOrCheck, TrailPlace>();
  const byPiece = new Map<string, EditOrCheck[]>();
  const byRun = new Map<string, EditOrCheck[]>();
  const bySession = new Map<string, EditOrCheck[]>();
  for (const [session, { trail: all, showsOutcomes }] of subject.examined) {
    const trail = all.filter(({ evidence }) => (evidence.at ?? 0) < window.until);
    for (const [index, one] of trail.entries()) {
      const { stay } = subject.stays.get(one.stay) ?? {};
      const piece = subject.pieceOf(one.turn);
      if (!stay || !subject.holds(one)) continue;
      places.set(one, { session, trail, index, showsOutcomes });
      // A history that was shared with no turns has no pieces.
      if (piece || one.turn === "") addTo(byPiece, piece?.id ?? stay.run ?? session.id, one);
      if (stay.run === null) addTo(bySession, session.id, one);
      // An edit that a piece makes outside every step is also for its run to check.
      const run = stay.run ?? piece?.runs.at(-1);
      if (run !== undefined) addTo(byRun, run, one);
    }
  }
  const steps = checkingSteps(subject);
  const endingsOf = (groups: ReadonlyMap<string, EditOrCheck[]>): Map<string, Ending> =>
    new Map(
      [...groups].flatMap(([id, trail]) => {
        const ending = endingOf(inOrder(trail), places, steps);
        return ending ? [[id, ending] as const] : [];
      }),
    );
  const work = endingsOf(byPiece);
  const isOver = (id: string, { session, edit }: Ending): boolean =>
    !unfinished?.has(id) &&
    !names.has(session.id) &&
    session.stays.at(-1)?.outcome !== "running" &&
    (session.endedAt ?? 0) < window.until &&
    isInside(window, edit.evidence.at);
  const over = [...work].flatMap(([id, ending]) => (isOver(id, ending) ? ending : []));
  return { work, runs: endingsOf(byRun), sessions: endingsOf(bySession), findings: findingsAmong(subject, over) };
}
