// Pieces of work at a glance, and where their rework came from.

import {
  CAUSE_NAMES,
  costliestFirst,
  endingOf,
  hasInferredCause,
  hasInferredRounds,
  type Postmortem,
  percent,
  pieceNamer,
  plural,
  roundedToAddUp,
  usd,
  type WorkView,
  withCommas,
} from "@escouade/engine/core";
import type { Replay } from "@escouade/engine/runtime";
import { type Column, figure, table } from "../../../shell/terminal/table.ts";
import { projectName } from "../../../shell/views/paths.ts";
import { dimmed, type Section, type Setting } from "../../../shell/views/setting.ts";
import { piecesIn } from "./headline.ts";
import { openColumn } from "./opener.ts";
import { grid, type Passage } from "./passage.ts";
import { barColumn, costColumn, shortTable, usdColumn } from "./tables.ts";

/** Spending on no piece of work gets a line only above this share of the cost. */
const NOTABLE_SHARE = 0.05;

export function inferredNote({ postmortem, subject }: Replay): string[] {
  const { everyone, causes, work } = postmortem;
  const isInferred = everyone ? hasInferredCause(causes) : work.some(hasInferredRounds);
  const how =
    subject.kind === "work"
      ? "--explain shows why, `escouade work mark` corrects it"
      : "--explain on a piece of work shows from what";
  return isInferred ? [`This rework is inferred: ${how}.`] : [];
}

export function refinedNote({ postmortem }: Replay): string[] {
  const turns = postmortem.work.reduce((sum, { refinedTurns = 0 }) => sum + refinedTurns, 0);
  return turns > 0
    ? [
        `A model's corrections of ${plural(turns, "turn")} are in these figures. \`escouade refine work --drop\` removes them.`,
      ]
    : [];
}

/** `+` says that some of the piece's turns cannot be judged, so that there may be more. */
function partOf({ estimatedUsd, unpricedRequests, reworkUnknownUsd }: WorkView, amount: number | null): string {
  const isPartial = reworkUnknownUsd > 0 || unpricedRequests > 0;
  if (amount === null || (amount === 0 && isPartial)) return "?";
  return `${estimatedUsd > 0 && amount >= 0.005 ? "~" : ""}${usd(amount)}${isPartial ? "+" : ""}`;
}

function reworkOf(piece: WorkView): string {
  const hasNone = piece.rounds.length === 0 && piece.reworkUsd === 0 && piece.reworkUnknownUsd === 0;
  return hasNone ? "" : partOf(piece, piece.reworkUsd);
}

const FIRST_TRY = figure("first try", (piece: WorkView) => partOf(piece, piece.firstTryUsd));
const REWORK: Column<WorkView> = { ...figure("rework", reworkOf), style: () => "yellow" };
const ENDED = { title: "ended", text: endingOf };

export function causesTable({ causes }: Postmortem, { screen }: Setting): Section {
  return table(screen, roundedToAddUp(causes), [
    { title: "rework came from", text: ({ cause }) => CAUSE_NAMES[cause].all },
    figure("rounds", ({ rounds }) => withCommas(String(rounds))),
    usdColumn,
    { ...barColumn(causes), style: () => "yellow" },
  ]);
}

interface Listing {
  readonly title: string;
  readonly limit: number;
  /** Whether the post-mortem holds every id that the start of one could be taken for. */
  readonly isWhole: boolean;
}

export function workTable(postmortem: Postmortem, { title, limit, isWhole }: Listing, setting: Setting): Section {
  const rows = postmortem.work.toSorted(costliestFirst).slice(0, limit);
  const hasProjects = new Set(postmortem.work.map(({ project }) => project)).size > 1;
  const called = pieceNamer(postmortem);
  const nameOf = (piece: WorkView): string => (hasProjects ? `${projectName(piece.project)}: ` : "") + called(piece);
  const how = Number.isFinite(limit) ? "--by work" : "raise --limit";
  return shortTable(setting, { rows, count: piecesIn(postmortem), how }, [
    { title, shrinks: true, wraps: true, text: nameOf },
    // Where first try and rework do not add up to the cost, the cost says more.
    rows.some(({ reworkUnknownUsd }) => reworkUnknownUsd > 0) ? costColumn : FIRST_TRY,
    REWORK,
    ENDED,
    openColumn(postmortem, setting, isWhole),
  ]);
}

export function workPassages({ causes, work, runs }: Postmortem): Passage[] {
  const rework = grid(roundedToAddUp(causes), [
    { title: "came from", text: ({ cause }) => (cause === "correction" ? "corrections" : CAUSE_NAMES[cause].all) },
    figure("rounds", ({ rounds }) => String(rounds)),
    usdColumn,
  ]);
  const name = { title: "work", text: pieceNamer({ runs }) };
  return [
    { title: "Rework", blocks: rework },
    { title: "Work", blocks: grid(work.toSorted(costliestFirst), [name, FIRST_TRY, REWORK, costColumn, ENDED]) },
  ];
}

export function noPieceLine({ work, totals, everyone }: Postmortem, setting: Setting, least = NOTABLE_SHARE): Section {
  const whole = totals.costUsd ?? 0;
  const rest = work.reduce((left, { costUsd }) => left - (costUsd ?? 0), whole);
  return everyone || rest < Math.max(0.005, least * whole)
    ? []
    : dimmed([`${usd(rest)} (${percent(rest, whole)}) served no piece of work, as talk and housekeeping do.`], setting);
}
