import { cost, dotted, isActive, type LiveBoard, printable, returnLabel } from "@escouade/engine/core";
import { useEffect, useState } from "preact/hooks";
import { harnessNames } from "../boot.ts";
import { linkTo } from "../route.ts";
import { useBoard } from "../server.ts";
import { lasting, shortName } from "../words.ts";
import { Question, useAction } from "./actions.tsx";
import { GateButtons } from "./gate-buttons.tsx";
import { Panel } from "./layout.tsx";
import { Table } from "./table.tsx";
import { Link, Named, Prose, State } from "./text.tsx";

type Agent = LiveBoard["agents"][number];

const TICK_MS = 5000;

function Since({ time }: { time: number | null }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return <>{time === null ? "" : lasting(Math.max(1000, now - time))}</>;
}

function CancelButton({ id, name }: { id: string; name: string }) {
  const [isAsking, setAsking] = useState(false);
  const [perform, isBusy] = useAction();
  const onAnswer = (isYes: boolean): void => {
    setAsking(false);
    if (isYes) void perform({ type: "cancel agent", agent: id });
  };
  return (
    <>
      <button type="button" class="quiet" aria-disabled={isBusy} onClick={() => setAsking(true)}>
        Cancel<span class="unseen"> {name}</span>…
      </button>
      {isAsking && (
        <Question title={`Cancel ${name}?`} yes="Cancel the agent" no="Let it work" onAnswer={onAnswer}>
          It is stopped for good. The files that it has changed stay as they are.
        </Question>
      )}
    </>
  );
}

function doingOf({ waitingFor, tool, subagents, trips, spawned, status }: Agent): string {
  const trip = trips.at(-1);
  if (trip) return trip.reason;
  if (waitingFor === "permission") return `Asks for permission${tool ? ` to use \`${tool}\`` : ""}, in its own window.`;
  if (waitingFor === "question") return "Has asked a question, in its own window.";
  if (waitingFor) return `Waits for a ${waitingFor}.`;
  if (status === "stalled") return "Has gone silent in the middle of a turn.";
  return spawned?.reason ?? (dotted(tool && `\`${tool}\``, ...subagents) || (spawned?.task ?? ""));
}

function Doing({ agent }: { agent: Agent }) {
  const { spawned, workflow } = agent;
  if (spawned?.gates.length)
    return (
      <>
        {spawned.gates.map(({ id, action, reason }) => (
          <div class="gate" key={`${spawned.id} ${id}`}>
            <Named about={<Prose text={reason} />}>
              <code>{printable(action)}</code>
            </Named>
            <GateButtons answer={(granted) => ({ type: "answer gate", agent: spawned.id, gate: id, granted })} />
          </div>
        ))}
      </>
    );
  const doing = <Prose text={doingOf(agent)} />;
  return workflow?.step ? <Named about={doing}>{dotted(workflow.step, returnLabel(workflow))}</Named> : doing;
}

const folderName = (path: string | null): string | undefined => path?.split(/[\\/]/).at(-1);

const AgentTable = ({ name, agents }: { name: string; agents: readonly Agent[] }) => (
  <Table
    name={name}
    rows={agents}
    keyOf={({ id }) => id}
    columns={[
      { title: "Status", cell: ({ status }) => <State is={status} /> },
      {
        title: "Agent",
        cell: (agent) => (
          <Named about={dotted(folderName(agent.project), harnessNames([agent.harness]), agent.branch)}>
            <Link to={linkTo.work(agent.subject)}>{shortName(agent.name)}</Link>
          </Named>
        ),
      },
      { title: "Doing", is: "wide", cell: (agent) => <Doing agent={agent} /> },
      { title: "For", is: "figure", cell: ({ since }) => <Since time={since} /> },
      { title: "Cost", is: "figure", cell: cost },
      {
        title: "Actions",
        is: "acts",
        cell: ({ spawned, name: own, status }) =>
          spawned && isActive(status) && <CancelButton id={spawned.id} name={own} />,
      },
    ]}
  />
);

/** With `isAlways`, the panel also says when nobody needs a person. */
export function Agents({ where, isAlways }: { where?: (agent: Agent) => boolean; isAlways?: boolean }) {
  const board = useBoard();
  const agents = board?.agents.filter(where ?? (() => true)) ?? [];
  const waiting = agents.filter(({ needsPerson }) => needsPerson);
  const busy = agents.filter(({ needsPerson, status }) => !needsPerson && isActive(status));
  const calm = `Nobody needs you${busy.length === 0 ? ", and no agent is at work" : ""}.`;
  return (
    <>
      {waiting.length > 0 ? (
        <div class="urgent">
          <Panel title="Needs you">
            <AgentTable name="Agents that need you" agents={waiting} />
          </Panel>
        </div>
      ) : (
        isAlways && <p class="calm">{board ? calm : "Looking for agents…"}</p>
      )}
      {busy.length > 0 && (
        <Panel title="At work" aside={isAlways && board?.more ? `${board.more} more are not listed` : null}>
          <AgentTable name="Agents at work" agents={busy} />
        </Panel>
      )}
    </>
  );
}
