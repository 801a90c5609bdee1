import {
  attemptsOf,
  CAUSE_NAMES,
  type CauseView,
  costliestFirst,
  dotted,
  endingOf,
  groupBy,
  hasInferredCause,
  hasInferredRounds,
  type Postmortem,
  pieceNamer,
  plural,
  printable,
  rangesOf,
  roundedToAddUp,
  shortId,
  type WorkEnding,
  type WorkRow,
  type WorkView,
} from "@escouade/engine/core";
import { linkTo } from "../route.ts";
import { sentenceCase } from "../words.ts";
import {
  activeColumn,
  barColumn,
  firstTryColumn,
  NONE,
  reworkColumn,
  seekColumn,
  startedColumn,
  usdColumn,
} from "./costs.tsx";
import { Panel } from "./layout.tsx";
import { Table } from "./table.tsx";
import { Link, Named, Tag } from "./text.tsx";

const INFERRED = "Inferred from prompts and commands";

export const causesOf = ({ rounds }: Pick<WorkRow, "rounds">): string =>
  Array.from(
    groupBy(rounds, ({ cause }) => cause),
    ([cause, own]) => plural(own.length, CAUSE_NAMES[cause].one),
  ).join(", ");

export const Ending = ({ of }: { of: WorkEnding }) => (
  <Tag tone={of.delivered === "merged" ? "good" : "plain"}>{endingOf(of)}</Tag>
);

export function Causes({ causes }: { causes: readonly CauseView[] }) {
  if (causes.length === 0) return null;
  return (
    <Panel title="Rework came from" aside={hasInferredCause(causes) && INFERRED}>
      <Table
        name="Causes of rework"
        rows={roundedToAddUp(causes)}
        columns={[
          { title: "Cause", is: "wide", cell: ({ cause }) => <b>{sentenceCase(CAUSE_NAMES[cause].all)}</b> },
          { title: "Rounds", is: "figure", cell: ({ rounds }) => rounds },
          activeColumn,
          usdColumn,
          barColumn(causes, ({ costUsd }) => costUsd),
        ]}
      />
    </Panel>
  );
}

/** `within` names the run or the session to which the pieces' figures are confined. */
export function Pieces({ of: { work, runs }, within }: { of: Postmortem; within: string | null }) {
  if (work.length === 0) return null;
  const called = pieceNamer({ runs });
  return (
    <Panel title="Work" aside={within ? `As far as this ${within} goes` : "Costliest first"}>
      <Table
        name="Pieces of work"
        rows={work.toSorted(costliestFirst)}
        first={10}
        columns={[
          {
            title: "Name",
            is: "wide",
            cell: (piece) => (
              <Named about={causesOf(piece)}>
                <Link to={linkTo.work(piece.id)}>{called(piece)}</Link>
              </Named>
            ),
          },
          { title: "Ended", cell: (piece) => <Ending of={piece} /> },
          firstTryColumn,
          reworkColumn,
          usdColumn,
          barColumn(work),
        ]}
      />
    </Panel>
  );
}

export function Rounds({ piece, turns }: { piece: WorkView; turns: Postmortem["turns"] }) {
  const attempts = attemptsOf(piece, turns);
  return (
    <Panel title="Rounds" aside={hasInferredRounds(piece) && INFERRED}>
      <Table
        name="The first try, and each round of rework"
        rows={attempts}
        columns={[
          { title: "Round", cell: ({ name }) => <b>{name}</b> },
          seekColumn,
          {
            title: "Marked by",
            is: "wide",
            cell: ({ round }) =>
              round ? (
                <span title={`${printable(round.evidence.file)}:${round.evidence.line}`}>{round.evidence.what}</span>
              ) : (
                NONE
              ),
          },
          { title: "Turns", is: "figure", cell: (attempt) => rangesOf(attempt.turns) },
          activeColumn,
          usdColumn,
          barColumn(attempts, ({ costUsd, round }) => round && costUsd),
        ]}
      />
    </Panel>
  );
}

export const PieceSessions = ({ sessions, turns = [] }: Pick<Postmortem, "sessions" | "turns">) => (
  <Panel title="Sessions">
    <Table
      name="Sessions, in order"
      rows={sessions}
      columns={[
        {
          title: "Session",
          is: "wide",
          cell: ({ id, title, branch }) => (
            <Link to={linkTo.work(id)}>{dotted(`Session ${shortId(id)}`, title ?? branch)}</Link>
          ),
        },
        startedColumn,
        {
          title: "Turns",
          is: "figure",
          cell: ({ id }) => rangesOf(turns.flatMap(({ session, number }) => (session === id ? (number ?? []) : []))),
        },
        usdColumn,
      ]}
    />
  </Panel>
);
