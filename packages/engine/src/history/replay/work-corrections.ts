// A person's word on which turns make a piece of work, and which are rework. It applies at every later replay.
import { Effect } from "effect";
import type { EventOf } from "../../domain/event.ts";
import type { Correction } from "../../domain/work/corrections.ts";
import type { Piece } from "../../domain/work/fold.ts";
import { Journal } from "../../store/journal/journal.ts";
import { CORRECTIONS } from "../sessions/fold.ts";
import { findAll } from "./corrections.ts";
import { TargetError } from "./target.ts";

const findPieces = (folder: string, wanted: readonly string[]) =>
  Effect.map(findAll(folder, wanted, "work"), (found) =>
    found.flatMap((one) => (one.kind === "work" ? one.piece : [])),
  );

const record = (events: readonly Correction[]) =>
  Effect.flatMap(Effect.service(Journal), (journal) => journal.decide(CORRECTIONS, () => events));

const idsOf = (turns: Piece["turns"]): string[] => turns.map(({ id }) => id);

const noSuchTurn = ({ id, turns }: Piece, number: number, from: number): TargetError =>
  new TargetError({
    message:
      from > turns.length
        ? `The piece of work ${id} has only one turn, so it cannot be split.`
        : `The piece of work ${id} has no turn ${number}${from > 1 ? " to split at" : ""}. Give one from ${from} to ${turns.length}, as \`escouade replay ${id} --turns\` numbers them.`,
  });

/** The turn with that number, and all after it, become a piece of their own. */
export const splitWork = Effect.fnUntraced(function* (folder: string, wanted: string, number: number) {
  const [piece] = (yield* findPieces(folder, [wanted])) as [Piece];
  if (number < 2 || number > piece.turns.length) return yield* noSuchTurn(piece, number, 2);
  const turns = idsOf(piece.turns.slice(number - 1));
  yield* record([{ type: "work-split", turns }]);
  return { work: [piece.id, ...turns.slice(0, 1)] };
});

/** The joined piece has the id of the one that began first. */
export const joinWork = Effect.fnUntraced(function* (folder: string, one: string, other: string) {
  const [first, second] = (yield* findPieces(folder, [one, other])) as [Piece, Piece];
  if (first.id === second.id)
    return yield* new TargetError({ message: "Those are one piece of work already. Give two." });
  if (first.project !== second.project)
    return yield* new TargetError({
      message: `The pieces ${first.id} and ${second.id} cannot be joined: they are in two projects.`,
    });
  const turns = idsOf([...first.turns, ...second.turns].sort((a, b) => a.rank - b.rank));
  yield* record([{ type: "work-joined", turns }]);
  return { work: turns.slice(0, 1) };
});

/** With no cause, the turns are no rework. */
export const markWork = Effect.fnUntraced(function* (
  folder: string,
  wanted: string,
  numbers: readonly number[],
  cause: EventOf<"rework-marked">["cause"],
) {
  const [piece] = (yield* findPieces(folder, [wanted])) as [Piece];
  const missing = numbers.find((number) => !piece.turns[number - 1]);
  if (missing !== undefined) return yield* noSuchTurn(piece, missing, 1);
  const turns = idsOf(numbers.flatMap((number) => piece.turns[number - 1] ?? []));
  yield* record(turns.map((turn) => ({ type: "rework-marked", turn, cause })));
  return { work: [piece.id], turns: numbers, cause };
});
