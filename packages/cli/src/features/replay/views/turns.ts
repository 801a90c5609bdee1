// Every turn, with the number that `escouade work split` and `mark` take.
import { groupBy, type Postmortem, printable, shortId, type WorkTurnView } from "@escouade/engine/core";
import { type Column, figure, table } from "../../../shell/terminal/table.ts";
import { fit } from "../../../shell/terminal/text.ts";
import { moment } from "../../../shell/views/figures.ts";
import { dimmed, type Section, type Setting } from "../../../shell/views/setting.ts";
import { opener } from "./opener.ts";
import { grid, type Passage } from "./passage.ts";
import { usdColumn } from "./tables.ts";

const ACT_NAMES: Readonly<Record<WorkTurnView["did"][number], string>> = {
  edit: "edit",
  check: "check",
  commit: "commit",
  push: "push",
  "open-pull-request": "PR",
  "merge-pull-request": "merge",
};

const actsOf = ({ command, did }: WorkTurnView): string =>
  [...(command === null ? [] : [`/${command}`]), ...did.map((act) => ACT_NAMES[act])].join(" ");

const PLACE: Column<WorkTurnView> = {
  title: "session:line",
  text: ({ session, line }) => `${shortId(session)}:${line}`,
  style: () => "dim",
};

const COLUMNS: readonly Column<WorkTurnView>[] = [
  figure("turn", ({ number }) => String(number ?? "")),
  { title: "began", text: ({ at }) => moment(at) },
  PLACE,
  usdColumn,
  { title: "rework", text: ({ rework, cause }) => (rework === null ? "?" : (cause ?? "")), style: () => "yellow" },
  { title: "did", shrinks: true, wraps: true, text: actsOf },
];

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
    const heading = `${screen.paint("bold", name)}  ${screen.paint("dim", printable(command))}`.trimEnd();
    return [[heading, ...table(screen, own, COLUMNS)]];
  });
}

export function turnsPassage({ turns = [], work }: Postmortem): Passage {
  const names = new Map(work.length > 1 ? work.map(({ id, name }) => [id, name]) : []);
  const piece = { title: "work", text: (turn: WorkTurnView) => names.get(turn.work ?? "") ?? "" };
  return { title: "Turns", blocks: grid(turns, [piece, ...COLUMNS.filter((column) => column !== PLACE)]) };
}
