// Costly work that no session committed. A commit by hand leaves no record, so this needs a project where that is rare.
import { groupBy } from "../../base/collections.ts";
import { plural } from "../../base/text/plural.ts";
import type { Finding } from "../documents/finding.ts";
import type { WorkTurnView, WorkView } from "../documents/work.ts";
import { usd } from "../postmortem/amounts.ts";
import { gather } from "./gather.ts";
import type { ExaminedPostmortem } from "./subject.ts";

const MIN_USD = 2;
/** Agents must have committed this many of the project's other pieces, and this share of them. */
const HABIT = { pieces: 5, share: 0.9 };
/** A piece counts as left once the project has gone on without it for this long. */
const LEFT_MS = 86_400_000;

function leftAmong(pieces: readonly WorkView[], turnsOf: ReadonlyMap<string | null, WorkTurnView[]>): WorkView[] {
  const editing = pieces.filter(({ filesWritten }) => filesWritten > 0);
  const committed = editing.filter(({ delivered }) => delivered !== null).length;
  if (committed < HABIT.pieces || committed < HABIT.share * (editing.length - 1)) return [];
  // A later commit on a piece's branch, for whatever piece, may have taken its files along.
  const lastCommits = new Map<string | null, number>();
  let now = 0;
  for (const { did, branch, endedAt } of pieces.flatMap(({ id }) => turnsOf.get(id) ?? [])) {
    now = Math.max(now, endedAt ?? 0);
    if (did.includes("commit")) lastCommits.set(branch, Math.max(lastCommits.get(branch) ?? 0, endedAt ?? 0));
  }
  return editing.filter(({ id, delivered, costUsd, startedAt, endedAt }) => {
    const isLeft = ({ branch, rework }: WorkTurnView): boolean =>
      branch !== null && rework !== null && (lastCommits.get(branch) ?? 0) < (startedAt ?? 0);
    return (
      delivered === null &&
      (costUsd ?? 0) >= MIN_USD &&
      now - (endedAt ?? now) >= LEFT_MS &&
      !!turnsOf.get(id)?.every(isLeft)
    );
  });
}

export function uncommittedIn(subject: ExaminedPostmortem): Finding[] {
  const { postmortem, inquiry } = subject;
  if (Number.isFinite(inquiry.window.until)) return [];
  const turnsOf = groupBy(postmortem.turns ?? [], ({ work }) => work);
  const left = [...groupBy(postmortem.work, ({ project }) => project).values()]
    .flatMap((pieces) => leftAmong(pieces, turnsOf))
    .filter(
      ({ id, sessions }) => !inquiry.unfinished?.has(id) && !sessions.some((session) => inquiry.names.has(session)),
    )
    .sort((one, other) => (other.costUsd ?? 0) - (one.costUsd ?? 0));
  const cases = left.flatMap(({ id }) => {
    const last = turnsOf.get(id)?.findLast(({ did }) => did.includes("edit"));
    if (!last) return [];
    const { session, file, line, at } = last;
    return { session, stay: "", turn: last.id, evidence: [{ file, line, at, what: "This turn made its last edit." }] };
  });
  const [worst] = left;
  if (!worst) return [];
  const others = left.length > 1 ? `, or ${plural(left.length - 1, "other piece")}` : "";
  return [
    gather(subject, cases, {
      kind: "not-committed",
      cause: "no commit",
      message: `No session committed "${worst.name}", which cost ${usd(worst.costUsd)}${others}. A commit by hand would not show.`,
      action: "See with `git status` and `git log` whether it was kept, and commit it if it is still wanted.",
    }),
  ];
}
