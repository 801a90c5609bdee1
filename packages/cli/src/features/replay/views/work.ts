// Pieces of work at a glance, and where their rework came from.
import {
  CAUSE_NAMES,
  costliestFirst,
  endingOf,
  hasInferredRework,
  type Postmortem,
  pieceNamer,
  type WorkView,
  withCommas,
} from "@escouade/engine/core";
import type { Replay } from "@escouade/engine/runtime";
import { table } from "../../../shell/terminal/table.ts";
import { cost, percent, usd } from "../../../shell/views/figures.ts";
import { barColumn, dimmed, opener, projectName, type Section, type Setting } from "../../../shell/views/setting.ts";
import { moreLine } from "./groups.ts";
import { piecesIn } from "./headline.ts";

/** Less of the cost than this is not worth a line. */
const NOTABLE_SHARE = 0.05;

export function inferredNote({ postmortem, subject }: Replay): string[] {
  const how =
    subject.kind === "work"
      ? "--explain shows why, `escouade work mark` corrects it"
      : "--explain on a piece of work shows from what";
  return hasInferredRework(postmortem) ? [`This rework is inferred: ${how}.`] : [];
}

/** `+` says that some of its turns cannot be judged, so that there may be more. */
function partOf({ estimatedUsd, unpricedRequests, reworkUnknownUsd }: WorkView, amount: number | null): string {
  const isPartial = reworkUnknownUsd > 0 || unpricedRequests > 0;
  if (amount === null || (amount === 0 && isPartial)) return "?";
  return `${estimatedUsd > 0 && amount >= 0.005 ? "~" : ""}${usd(amount)}${isPartial ? "+" : ""}`;
}

export const firstTryOf = (piece: WorkView): string => partOf(piece, piece.firstTryUsd);

export function reworkOf(piece: WorkView): string {
  const hasNone = piece.rounds.length === 0 && piece.reworkUsd === 0 && piece.reworkUnknownUsd === 0;
  return hasNone ? "" : partOf(piece, piece.reworkUsd);
}

/** Where first try and rework do not add up to the cost, that needs a column of its own. */
const needsCost = (pieces: readonly WorkView[]): boolean => pieces.some(({ reworkUnknownUsd }) => reworkUnknownUsd > 0);

export function causesTable({ causes }: Postmortem, { screen }: Setting): Section {
  return table(screen, causes, [
    { title: "rework came from", text: ({ cause }) => CAUSE_NAMES[cause].all },
    { title: "rounds", align: "right", text: ({ rounds }) => withCommas(String(rounds)) },
    { title: "cost", align: "right", text: ({ costUsd }) => usd(costUsd) },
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
  const pieces = postmortem.work.toSorted(costliestFirst).slice(0, limit);
  const open = opener(postmortem, setting, isWhole);
  const hasProjects = new Set(postmortem.work.map(({ project }) => project)).size > 1;
  const called = pieceNamer(postmortem);
  const hasCost = needsCost(pieces);
  return [
    ...table(setting.screen, pieces, [
      {
        title,
        shrinks: true,
        wraps: true,
        text: (piece) => (hasProjects ? `${projectName(piece.project)}: ` : "") + called(piece),
      },
      hasCost
        ? { title: "cost", align: "right", text: cost }
        : { title: "first try", align: "right", text: firstTryOf },
      { title: "rework", align: "right", text: reworkOf, style: () => "yellow" },
      { title: "ended", text: endingOf },
      { text: ({ id }) => open(id), style: () => "dim" },
    ]),
    ...moreLine(piecesIn(postmortem) - pieces.length, Number.isFinite(limit) ? "--by work" : "raise --limit", setting),
  ];
}

export function noPieceLine({ work, totals, everyone }: Postmortem, setting: Setting, least = NOTABLE_SHARE): Section {
  const whole = totals.costUsd ?? 0;
  const rest = work.reduce((left, { costUsd }) => left - (costUsd ?? 0), whole);
  return everyone || rest < Math.max(0.005, least * whole)
    ? []
    : dimmed([`${usd(rest)} (${percent(rest, whole)}) served no piece of work, as talk and housekeeping do.`], setting);
}
