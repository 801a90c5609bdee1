// Pieces of work: where their rework came from, and one piece's rounds and turns.
import {
  attemptsOf,
  CAUSE_NAMES,
  type CauseView,
  costliestFirst,
  endingOf,
  groupBy,
  type Postmortem,
  pieceNamer,
  plural,
  printable,
  rangesOf,
  usd,
  type WorkRow,
  type WorkView,
} from "@escouade/engine/core";
import { linkTo } from "../route.ts";
import { dotted, lasting, momentOf, sentenceCase } from "../words.ts";
import { NONE, reworkCell } from "./costs.tsx";
import { Panel } from "./layout.tsx";
import { Table } from "./table.tsx";
import { CostBar, highestCost, Link, Named, Tag } from "./text.tsx";

const INFERRED = "Inferred from prompts and commands";

export const causesOf = ({ rounds }: Pick<WorkRow, "rounds">): string =>
  Array.from(
    groupBy(rounds, ({ cause }) => cause),
    ([cause, own]) => plural(own.length, CAUSE_NAMES[cause].one),
  ).join(", ");

export const Ending = ({ of }: { of: Pick<WorkView, "delivered" | "pullRequests" | "reworkUnknownUsd"> }) => (
  <Tag tone={of.delivered === "merged" ? "good" : "plain"}>{endingOf(of)}</Tag>
);

export function Causes({ causes }: { causes: readonly CauseView[] }) {
  if (causes.length === 0) return null;
  const most = highestCost(causes);
  return (
    <Panel title="Rework came from" aside={causes.some(({ cause }) => cause !== "return") && INFERRED}>
      <Table
        name="Causes of rework"
        rows={causes}
        columns={[
          { title: "Cause", is: "wide", cell: ({ cause }) => <b>{sentenceCase(CAUSE_NAMES[cause].all)}</b> },
          { title: "Rounds", is: "figure", cell: ({ rounds }) => rounds },
          { title: "Agent time", is: "figure", cell: ({ activeMs }) => lasting(activeMs) },
          { title: "Cost", is: "figure", cell: ({ costUsd }) => usd(costUsd) },
          {
            title: "Cost, drawn",
            is: "picture",
            cell: ({ costUsd }) => <CostBar usd={costUsd} reworkUsd={costUsd} most={most} />,
          },
        ]}
      />
    </Panel>
  );
}

/** `within`: the run or the session to which their figures are confined. */
export function Pieces({ of: { work, runs }, within }: { of: Postmortem; within: string | null }) {
  if (work.length === 0) return null;
  const most = highestCost(work);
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
          { title: "First try", is: "figure", cell: ({ firstTryUsd }) => usd(firstTryUsd) },
          { title: "Rework", is: "figure", cell: reworkCell },
          { title: "Cost", is: "figure", cell: ({ costUsd }) => usd(costUsd) },
          {
            title: "Cost, drawn",
            is: "picture",
            cell: ({ costUsd, reworkUsd }) => <CostBar usd={costUsd} reworkUsd={reworkUsd} most={most} />,
          },
        ]}
      />
    </Panel>
  );
}

export function Rounds({ piece, turns }: { piece: WorkView; turns: Postmortem["turns"] }) {
  const attempts = attemptsOf(piece, turns);
  const most = highestCost(attempts);
  const isInferred = piece.rounds.some(({ signal }) => signal !== "return" && signal !== "marked");
  return (
    <Panel title="Rounds" aside={isInferred && INFERRED}>
      <Table
        name="The first try, and each round of rework"
        rows={attempts}
        columns={[
          { title: "Round", cell: ({ name }) => <b>{name}</b> },
          {
            title: "Started",
            cell: ({ startedAt }) =>
              startedAt !== null && <Link to={linkTo.instant(startedAt)}>{momentOf(startedAt)}</Link>,
          },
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
          { title: "Agent time", is: "figure", cell: ({ activeMs }) => lasting(activeMs) },
          { title: "Cost", is: "figure", cell: ({ costUsd }) => usd(costUsd) },
          {
            title: "Cost, drawn",
            is: "picture",
            cell: ({ costUsd, round }) => <CostBar usd={costUsd} reworkUsd={round && costUsd} most={most} />,
          },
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
            <Link to={linkTo.work(id)}>{dotted(`Session ${id.slice(0, 8)}`, title ?? branch)}</Link>
          ),
        },
        { title: "Started", is: "figure", cell: ({ startedAt }) => momentOf(startedAt) },
        {
          title: "Turns",
          is: "figure",
          cell: ({ id }) => rangesOf(turns.flatMap(({ session, number }) => (session === id ? (number ?? []) : []))),
        },
        { title: "Cost", is: "figure", cell: ({ costUsd }) => usd(costUsd) },
      ]}
    />
  </Panel>
);
