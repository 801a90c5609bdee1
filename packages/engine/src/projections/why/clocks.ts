// Decides which sessions of a post-mortem share a clock, so that time in which they overlap counts once.
import { groupBy } from "../../base/collections.ts";
import type { TimeView } from "../documents/examination.ts";
import type { SessionView } from "../documents/postmortem.ts";
import type { ExaminedPostmortem } from "./subject.ts";
import { type Stint, type TimePart, type Timespan, timeOf } from "./time-split.ts";

const OUTSIDE: TimePart = { workflow: null, name: null };

export const hasTimes = ({ startedAt, missing }: SessionView): boolean =>
  startedAt !== null && !missing.includes("time");

/** A run's sessions share a clock. Each stay outside has its own, since a whole run may lie between two of them. */
function clocksOfRuns(
  { postmortem, inquiry: { window }, stays }: ExaminedPostmortem,
  stints: readonly Stint[],
): Timespan[] {
  const stintsIn = groupBy(stints, ({ stay }) => stay);
  const inRuns = postmortem.runs.map((run) => ({
    // Waiting after a run's last work is not part of it, and nor is a time that stepped back before its start.
    since: Math.max(window.since, run.startedAt ?? window.since),
    until: Math.min(window.until, run.endedAt ?? window.until),
    stints: run.stays.flatMap((id) => {
      const { stay, session } = stays.get(id) ?? {};
      // A stay in which nothing happened has no stint, and still shows that the run was alive.
      const edges = stay && session && hasTimes(session) ? [stay.startedAt ?? [], stay.endedAt ?? []].flat() : [];
      return [
        ...(stintsIn.get(id) ?? []),
        ...edges.map((at): Stint => ({ from: at, to: at, stay: id, turn: "", was: "idle" })),
      ];
    }),
  }));
  const outside = [...stays].flatMap(([id, { stay }]) =>
    stay.run === null ? { ...window, stints: stintsIn.get(id) ?? [] } : [],
  );
  return [...inRuns, ...outside];
}

/** A piece's time is its turns, and the waits between two of them in one session. */
function clocksOfPiece(subject: ExaminedPostmortem, stints: readonly Stint[]): Timespan[] {
  return stints.flatMap((stint, index) => {
    const next = stint.was === "idle" ? stints[index + 1] : stint;
    return next && subject.holds(stint) && subject.holds(next) ? { ...subject.inquiry.window, stints: [stint] } : [];
  });
}

export function timeIn(subject: ExaminedPostmortem): TimeView | null {
  const { names, isOfPiece } = subject.inquiry;
  const bySession = subject.examined.map(([session, { stints }]) =>
    // Between its turns, an agent of a squad or a plan waits for its peers and not for a person.
    (hasTimes(session) ? stints : []).map(
      (stint): Stint => (stint.was === "idle" && names.has(session.id) ? { ...stint, was: "peer" } : stint),
    ),
  );
  const partOf = (id: string): TimePart => {
    const { stay, session } = subject.stays.get(id) ?? {};
    const name = names.get(session?.id ?? "");
    return stay?.step ? { workflow: stay.workflow, name: stay.step } : name ? { workflow: null, name } : OUTSIDE;
  };
  const clocks = isOfPiece
    ? bySession.flatMap((own) => clocksOfPiece(subject, own))
    : clocksOfRuns(subject, bySession.flat());
  return timeOf(clocks, partOf);
}
