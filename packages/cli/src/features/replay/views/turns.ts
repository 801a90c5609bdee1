// Every turn, with the number that `escouade work split` and `mark` take.
import { groupBy, type Postmortem, printable, type WorkTurnView } from "@escouade/engine/core";
import { type Column, table } from "../../../shell/terminal/table.ts";
import { fit } from "../../../shell/terminal/text.ts";
import { moment, usd } from "../../../shell/views/figures.ts";
import { dimmed, opener, type Section, type Setting } from "../../../shell/views/setting.ts";

const DEEDS: Readonly<Record<WorkTurnView["did"][number], string>> = {
  edit: "edit",
  check: "check",
  commit: "commit",
  push: "push",
  "open-pull-request": "PR",
  "merge-pull-request": "merge",
};

export const deedsOf = ({ command, did }: WorkTurnView): string =>
  [...(command === null ? [] : [`/${command}`]), ...did.map((deed) => DEEDS[deed])].join(" ");

export const verdictOf = ({ rework, cause }: WorkTurnView): string => (rework === null ? "?" : (cause ?? ""));

const COLUMNS: readonly Column<WorkTurnView>[] = [
  { title: "turn", align: "right", text: ({ number }) => String(number ?? "") },
  { title: "began", text: ({ at }) => moment(at) },
  { title: "session:line", text: ({ session, line }) => `${session.slice(0, 8)}:${line}`, style: () => "dim" },
  { title: "cost", align: "right", text: ({ costUsd }) => usd(costUsd) },
  { title: "rework", text: verdictOf, style: () => "yellow" },
  { title: "did", shrinks: true, wraps: true, text: deedsOf },
];

/** A table for each piece, in the order that they began. */
export function turnTables(postmortem: Postmortem, isOnePiece: boolean, setting: Setting): Section[] {
  const { turns = [], work } = postmortem;
  const { screen } = setting;
  if (turns.length === 0) return [dimmed(["No turn is listed here."], setting)];
  if (isOnePiece) return [table(screen, turns, COLUMNS)];
  const open = opener(postmortem, setting);
  const byPiece = groupBy(turns, (turn) => turn.work);
  return [...work, null].flatMap((piece) => {
    const own = byPiece.get(piece?.id ?? null);
    if (!own) return [];
    const command = piece ? open(piece.id) : "";
    const name = fit(piece?.name ?? "(no piece of work)", Math.max(20, screen.width - command.length - 2));
    return [
      [
        `${screen.paint("bold", name)}  ${screen.paint("dim", printable(command))}`.trimEnd(),
        ...table(screen, own, COLUMNS),
      ],
    ];
  });
}
