import {
  dotted,
  plural,
  printable,
  type SquadRecords,
  type SquadView,
  type TenureView,
  usd,
} from "@escouade/engine/core";
import { isOffline } from "../boot.ts";
import { Charters } from "../parts/charters.tsx";
import { costColumns, NONE } from "../parts/costs.tsx";
import { GateButtons } from "../parts/gate-buttons.tsx";
import { Columns, Panel, Stack } from "../parts/layout.tsx";
import { Table, useFirst } from "../parts/table.tsx";
import { Empty, Link, Named, Prose, State } from "../parts/text.tsx";
import { linkTo } from "../route.ts";
import { lasting, secondOf } from "../words.ts";

interface Props {
  readonly squad: SquadView;
}

const Roster = ({ squad: { roster, messages, phases } }: Props) => (
  <Panel
    title="Roster"
    aside={dotted(...phases.map(({ phase, elapsedMs }) => elapsedMs !== null && `${phase} ${lasting(elapsedMs)}`))}
  >
    <Table
      name="Teammates"
      rows={roster}
      columns={[
        {
          title: "Teammate",
          is: "wide",
          cell: ({ name, archetype, model, charter, sessions }) => (
            <Named about={dotted(archetype, model, charter !== null && `charter v${charter}`)}>
              <Link to={linkTo.work(sessions[0])}>{name}</Link>
            </Named>
          ),
        },
        { title: "Status", cell: ({ status }) => <State is={status} /> },
        {
          title: "Messages",
          is: "figure",
          // The count is a codename's, so it goes with its last holder.
          cell: (member) =>
            roster.findLast(({ name }) => name === member.name) === member
              ? `${new Map(Object.entries(messages.sent)).get(member.name) ?? 0} of ${messages.budget}`
              : NONE,
        },
        ...costColumns(roster),
      ]}
    />
  </Panel>
);

const Tasks = ({ squad: { tasks, criteria } }: Props) => (
  <Panel title="Tasks">
    {tasks.length === 0 ? (
      <Empty title="No task was recorded" />
    ) : (
      <Table
        name="All tasks"
        rows={tasks}
        columns={[
          { title: "Id", cell: ({ id }) => <span class="faint">{id}</span> },
          {
            title: "Task",
            is: "wide",
            cell: ({ title, strikes }) => (
              <Named
                about={
                  strikes.length > 0 && (
                    <Prose text={`${plural(strikes.length, "strike")}: ${strikes.at(-1)?.reason}`} />
                  )
                }
              >
                {title}
              </Named>
            ),
          },
          { title: "Owner", cell: ({ owner }) => owner ?? NONE },
          { title: "Status", cell: ({ status }) => <State is={status} /> },
        ]}
      />
    )}
    {criteria.length > 0 && (
      <Table
        name="Exit criteria"
        rows={criteria}
        columns={[
          { title: "Exit criterion", is: "wide", cell: ({ text }) => <Prose text={text} /> },
          { title: "Status", cell: ({ met }) => <State is={met === null ? "unverified" : met ? "met" : "unmet"} /> },
        ]}
      />
    )}
  </Panel>
);

const Gates = ({ squad }: Props) => (
  <Panel title="Gates">
    <Table
      name="All gates"
      rows={squad.gates}
      keyOf={({ id }) => id}
      columns={[
        {
          title: "Action",
          is: "wide",
          cell: ({ name, action, by }) => (
            <Named about={dotted(`asked by ${name}`, by && `answered by the ${by}`)}>
              <code>{printable(action)}</code>
            </Named>
          ),
        },
        {
          title: "Status",
          cell: ({ id, status }) =>
            status === "open" && squad.source === "journal" && !isOffline ? (
              <GateButtons
                key={id}
                answer={(granted) => ({ type: "answer squad's gate", squad: squad.id, gate: id, granted })}
              />
            ) : (
              <State is={status} />
            ),
        },
      ]}
    />
  </Panel>
);

const Tenure = ({ of }: { of: TenureView | null }) =>
  of === null ? (
    NONE
  ) : (
    <Named
      about={dotted(of.tasksDone !== null && `${plural(of.tasksDone, "task")} done`, plural(of.strikes, "strike"))}
    >
      {dotted(usd(of.costUsd), lasting(of.elapsedMs))}
    </Named>
  );

const Rotations = ({ squad: { rotations } }: Props) => (
  <Panel title="Rotations">
    <Table
      name="All rotations"
      rows={rotations}
      columns={[
        {
          title: "Teammate",
          is: "wide",
          cell: ({ name, reason }) => <Named about={<Prose text={reason} />}>{name}</Named>,
        },
        { title: "Before", cell: ({ before }) => <Tenure of={before} /> },
        { title: "After", cell: ({ after }) => <Tenure of={after} /> },
      ]}
    />
  </Panel>
);

function Messages({ messages }: Pick<SquadRecords, "messages">) {
  const [shown, more] = useFirst(messages, 8);
  return (
    <Panel title="Messages">
      {messages.length === 0 && <Empty title="No message was recorded" />}
      <ol class="messages">
        {shown.map(({ at, from, to, text }) => (
          <li>
            <div class="line">
              <b>{`${from} → ${to}`}</b>
              <span class="grow" />
              {at !== null && <Link to={linkTo.instant(at)}>{secondOf(at)}</Link>}
            </div>
            <p>{text}</p>
          </li>
        ))}
      </ol>
      {more}
    </Panel>
  );
}

export const Squad = ({ squad, papers, isAlone }: Props & { papers: SquadRecords | undefined; isAlone: boolean }) => (
  <>
    {!isAlone && <h2 class="part">Squad {squad.name}</h2>}
    <Columns>
      <Stack>
        <Roster squad={squad} />
        {squad.rotations.length > 0 && <Rotations squad={squad} />}
        {papers && papers.charters.length > 0 && <Charters charters={papers.charters} />}
      </Stack>
      <Stack>
        {squad.gates.length > 0 && <Gates squad={squad} />}
        <Tasks squad={squad} />
        {papers && <Messages messages={papers.messages} />}
      </Stack>
    </Columns>
  </>
);
