// Pieces of work and their rounds, where they are told as passages.
import {
  attemptsOf,
  CAUSE_NAMES,
  costliestFirst,
  endingOf,
  type Postmortem,
  pieceNamer,
  rangesOf,
  type WorkView,
} from "@escouade/engine/core";
import { cost, duration, moment, usd } from "../../../../shell/views/figures.ts";
import { factsOf } from "../piece.ts";
import { deedsOf, verdictOf } from "../turns.ts";
import { firstTryOf, reworkOf } from "../work.ts";
import { type Block, grid, type Passage } from "./passage.ts";

export function workPassages({ causes, work, runs }: Postmortem): Passage[] {
  const rework = grid(
    causes,
    {
      "came from": ({ cause }) => (cause === "correction" ? "corrections" : CAUSE_NAMES[cause].all),
      rounds: ({ rounds }) => String(rounds),
      cost: ({ costUsd }) => usd(costUsd),
    },
    ["rounds", "cost"],
  );
  const pieces = grid(
    work.toSorted(costliestFirst),
    { work: pieceNamer({ runs }), "first try": firstTryOf, rework: reworkOf, cost, ended: endingOf },
    ["first try", "rework", "cost"],
  );
  return [
    { title: "Rework", blocks: rework },
    { title: "Work", blocks: pieces },
  ];
}

export function roundsPassage(piece: WorkView, { turns }: Postmortem): Passage {
  const attempts = grid(
    attemptsOf(piece, turns),
    {
      round: ({ name }) => name,
      turns: (attempt) => rangesOf(attempt.turns),
      active: ({ activeMs }) => duration(activeMs),
      cost: ({ costUsd }) => usd(costUsd),
    },
    ["active", "cost"],
  );
  return { title: "Rounds", blocks: [factsOf(piece), ...attempts] };
}

export function signalsPassage({ rounds }: WorkView): Passage {
  const blocks = rounds.flatMap(({ cause, turns, costUsd, evidence }, index): Block[] => [
    `Round ${index + 1}, ${CAUSE_NAMES[cause].one}: ${usd(costUsd)} in ${turns.length === 1 ? "turn" : "turns"} ${rangesOf(turns)}.`,
    evidence,
  ]);
  return {
    title: "What marked each round",
    blocks: blocks.length > 0 ? blocks : ["No turn of it is marked as rework."],
  };
}

export function turnsPassage({ turns = [], work }: Postmortem): Passage {
  const names = new Map(work.length > 1 ? work.map(({ id, name }) => [id, name]) : []);
  const blocks = grid(
    turns,
    {
      work: (turn) => names.get(turn.work ?? "") ?? "",
      turn: ({ number }) => String(number ?? ""),
      began: ({ at }) => moment(at),
      cost: ({ costUsd }) => usd(costUsd),
      rework: verdictOf,
      did: deedsOf,
    },
    ["turn", "cost"],
  );
  return { title: "Turns", blocks };
}
