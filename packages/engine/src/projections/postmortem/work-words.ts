// How pieces of work are spoken of, in a terminal and on the page.

import { addTo, groupBy } from "../../base/collections.ts";
import { withCommas } from "../../base/text/plural.ts";
import type { ReworkCause } from "../../domain/work/vocabulary.ts";
import type { Postmortem, SessionView } from "../documents/postmortem.ts";
import type { CauseView, WorkTurnView, WorkView } from "../documents/work.ts";

/** Each cause's name for all its rounds, and for one round. */
export const CAUSE_NAMES: Readonly<Record<ReworkCause, { readonly all: string; readonly one: string }>> = {
  review: { all: "reviews", one: "review" },
  check: { all: "failed checks", one: "failed check" },
  correction: { all: "your corrections", one: "correction" },
  return: { all: "workflow returns", one: "return" },
};

export const piecesOfWork = (count: number): string =>
  `${withCommas(String(count))} ${count === 1 ? "piece" : "pieces"} of work`;

export type WorkEnding = Pick<WorkView, "delivered" | "pullRequests" | "reworkUnknownUsd">;

/** A person may have committed by hand, so a piece with no commit is only said to have none seen. */
export function endingOf({ delivered, pullRequests, reworkUnknownUsd }: WorkEnding): string {
  const request = pullRequests.length > 0 ? `PR ${pullRequests.at(-1)}` : undefined;
  if (delivered === "merged") return request ? `${request} merged` : "merged";
  if (delivered === "pull-request") return request ?? "PR opened";
  return delivered ?? (reworkUnknownUsd > 0 ? "?" : "no commit seen");
}

/** Writes rising numbers as `1-3 7`, which `escouade work mark` takes. */
export function rangesOf(numbers: readonly number[]): string {
  const ranges: [number, number][] = [];
  for (const number of numbers) {
    const last = ranges.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  return ranges.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(" ");
}

/** A workflow's return is a fact, and so is a person's mark. Every other round is inferred. */
export const hasInferredRounds = ({ rounds }: WorkView): boolean =>
  rounds.some(({ signal }) => signal !== "return" && signal !== "marked");

export const hasInferredCause = (causes: readonly CauseView[]): boolean =>
  causes.some(({ cause }) => cause !== "return");

/** A piece's first try, one of its rounds, or the turns that cannot be judged. */
export interface Attempt extends Pick<WorkView, "costUsd" | "activeMs" | "startedAt"> {
  readonly name: string;
  readonly turns: readonly number[];
  readonly round?: WorkView["rounds"][number];
}

/** The costs of the attempts add up to the piece's. */
export function attemptsOf(piece: WorkView, all: readonly WorkTurnView[] = []): Attempt[] {
  const own = all.filter(({ work }) => work === piece.id);
  const part = (name: string, rework: false | null, costUsd: number | null, activeMs: number | null): Attempt => {
    const turns = own.filter((turn) => turn.rework === rework);
    const numbers = turns.flatMap(({ number }) => number ?? []).sort((a, b) => a - b);
    return { name, costUsd, activeMs, startedAt: turns[0]?.at ?? null, turns: numbers };
  };
  const { activeMs, reworkMs, reworkUnknownUsd, firstTryUsd, rounds } = piece;
  const isPartlyJudged = reworkUnknownUsd > 0 || own.some(({ rework }) => rework === null);
  const isUnjudged = isPartlyJudged && firstTryUsd === null && own.every(({ rework }) => rework === null);
  if (isUnjudged) return [part("not known", null, piece.costUsd, activeMs)];
  const firstTryMs = isPartlyJudged || activeMs === null || reworkMs === null ? null : activeMs - reworkMs;
  return [
    part("first try", false, firstTryUsd, firstTryMs),
    ...rounds.map((round, index) => ({ ...round, name: `${index + 1}. ${CAUSE_NAMES[round.cause].one}`, round })),
    ...(isPartlyJudged ? [part("not known", null, piece.costUsd === null ? null : reworkUnknownUsd, null)] : []),
  ];
}

/** Names a piece for a person. What was typed after a workflow's door says more than a file's or a command's name. */
export function pieceNamer({ runs }: Pick<Postmortem, "runs">): (piece: WorkView) => string {
  const names = new Map(runs.map(({ id, name }) => [id, name]));
  return ({ name, namedBy, runs: [run = ""] }) =>
    (["file", "command", "none"].includes(namedBy) && names.get(run)) || name;
}

/** Each session's pieces. If the post-mortem has turns, the piece that the session spent most on comes first. */
export function piecesBySession({ work, turns = [] }: Pick<Postmortem, "work" | "turns">): Map<string, WorkView[]> {
  const pieces = new Map<string, WorkView[]>();
  for (const piece of work) for (const session of piece.sessions) addTo(pieces, session, piece);
  for (const [session, own] of groupBy(turns, (turn) => turn.session)) {
    const spent = new Map<string | null, number>();
    for (const turn of own) spent.set(turn.work, (spent.get(turn.work) ?? 0) + (turn.costUsd ?? 0));
    pieces.get(session)?.sort((one, other) => (spent.get(other.id) ?? 0) - (spent.get(one.id) ?? 0));
  }
  return pieces;
}

/** A session's title, or else its main piece's name, or else its branch. */
export function sessionNamer(
  postmortem: Pick<Postmortem, "work" | "turns" | "runs">,
): (session: SessionView) => string | null {
  const pieces = piecesBySession(postmortem);
  const called = pieceNamer(postmortem);
  return ({ id, title, branch }) => {
    const piece = pieces.get(id)?.find((one) => one.namedBy !== "none");
    return title ?? (piece ? called(piece) : branch);
  };
}
