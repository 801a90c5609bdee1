// The post-mortem of one subject. The file of `replay --html` is this view alone.

import { dotted, hasInferredCause, type Postmortem, type SubjectPage } from "@escouade/engine/core";
import { useMemo } from "preact/hooks";
import { harnessNames } from "../boot.ts";
import { WorkflowGraph } from "../graph/graph.tsx";
import { Agents } from "../parts/agents.tsx";
import { costColumns, startedColumn } from "../parts/costs.tsx";
import { Findings } from "../parts/findings.tsx";
import { Awaited, Columns, Figures, Heading, Notes, Panel, Stack } from "../parts/layout.tsx";
import { Stays } from "../parts/stays.tsx";
import { Table } from "../parts/table.tsx";
import { Empty, Link, State, Tag } from "../parts/text.tsx";
import { CriticalPath, TimeSpent } from "../parts/time.tsx";
import { Weeks } from "../parts/weeks.tsx";
import { Causes, Ending, PieceSessions, Pieces, Rounds } from "../parts/work.tsx";
import { linkTo, type Route } from "../route.ts";
import { useDocument } from "../server.ts";
import { Replay } from "../timeline/replay.tsx";
import { staysOf, storyOf } from "../timeline/story.ts";
import { momentOf, shortName } from "../words.ts";
import { Plan } from "./plan.tsx";
import { Squad } from "./squad.tsx";
import { figuresOf, headlineOf, notesOf } from "./subject-summary.ts";

const Runs = ({ runs }: Pick<Postmortem, "runs">) => (
  <Panel title="Runs">
    <Table
      name="All runs"
      rows={runs}
      columns={[
        { title: "Run", is: "wide", cell: ({ id, name }) => <Link to={linkTo.work(id)}>{name}</Link> },
        { title: "Workflow", cell: ({ workflow }) => workflow },
        startedColumn,
        { title: "Returns", is: "figure", cell: ({ returns }) => returns },
        ...costColumns(runs),
      ]}
    />
  </Panel>
);

export function SubjectView({ page, route }: { page: SubjectPage; route: Route }) {
  const { subject, project, postmortem, workflows, papers, weeks } = page;
  const { sessions, runs, squads, plans, time, criticalPath, findings, work, causes, turns } = postmortem;
  const piece = subject.kind === "work" ? work[0] : undefined;
  const story = useMemo(() => storyOf(page), [page]);
  const stays = useMemo(() => staysOf(postmortem), [postmortem]);
  const isWide = subject.kind === "project" || subject.kind === "everything";
  const squad = squads.find(({ id }) => id === subject.id);
  const plan = plans.find(({ id }) => id === subject.id);
  const state = squad ? (squad.outcome ?? squad.phase) : plan && (plan.outcome ?? "running");
  const timeSpent = time && time.elapsedMs > 0 && <TimeSpent time={time} />;
  const hasRoomUnderFindings = findings.length < 3 && Boolean(criticalPath?.length);
  const above = linkTo.projects();
  return (
    <>
      <Heading
        title={shortName(subject.name)}
        lede={squad ? papers.find(({ id }) => id === squad.id)?.objective : headlineOf(postmortem)}
        trail={[
          ...(above ? [["All projects", above] as const] : []),
          ...(project && !isWide ? [[project.name, linkTo.project(project.id)] as const] : []),
        ]}
        about={dotted(
          plan?.title !== subject.name && plan?.title,
          ...new Set(sessions.map(({ person, machine }) => person && `${person} on ${machine}`)),
          ...(piece?.branches ?? []),
          harnessNames(sessions.map(({ harness }) => harness)),
          story && momentOf(story.from),
        )}
      >
        <Tag>{piece ? "piece of work" : subject.kind}</Tag>
        {piece && <Ending of={piece} />}
        {state && <State is={state} />}
      </Heading>
      <Figures of={figuresOf(postmortem, story)} />
      <Agents where={(agent) => agent.subject === subject.id} />
      {piece && <Rounds piece={piece} turns={turns} />}
      {isWide && <Causes causes={causes} />}
      {isWide && <Pieces of={postmortem} within={null} />}
      {story ? (
        <Replay story={story} route={route} />
      ) : (
        !isWide && (
          <Panel title="Timeline">
            <Empty title="There is no timeline">
              Nothing that was recorded of this {subject.kind} has a date and a time.
            </Empty>
          </Panel>
        )
      )}
      {plans.map((one) => (
        <Plan key={one.id} plan={one} isAlone={one === plan} />
      ))}
      <Columns>
        <Stack>
          <Findings findings={findings} isHere={story !== null} />
          {hasRoomUnderFindings && timeSpent}
        </Stack>
        <Stack>
          {!hasRoomUnderFindings && timeSpent}
          {criticalPath && criticalPath.length > 0 && <CriticalPath links={criticalPath} />}
        </Stack>
      </Columns>
      {squads.map((one) => (
        <Squad key={one.id} squad={one} papers={papers.find(({ id }) => id === one.id)} isAlone={one === squad} />
      ))}
      {piece && <PieceSessions sessions={sessions} turns={turns} />}
      {workflows.map((one) => {
        const link = project && linkTo.workflow(project.id, one.workflow.id);
        return (
          <Panel title={`Workflow: ${one.workflow.name}`} aside={link && <a href={link}>Over all its runs</a>}>
            <WorkflowGraph page={one} isHere={(_, run) => runs.some(({ id }) => id === run)} />
          </Panel>
        );
      })}
      {(subject.kind === "run" || subject.kind === "session") && (
        <>
          {hasInferredCause(causes) && <Causes causes={causes} />}
          <Pieces of={postmortem} within={subject.kind} />
        </>
      )}
      {subject.kind !== "run" && runs.length > 0 && <Runs runs={runs} />}
      {isWide ? (
        <Weeks weeks={weeks} />
      ) : (
        !state && stays.length > 0 && (!piece || runs.length > 0) && <Stays stays={stays} />
      )}
      <Notes lines={notesOf(postmortem)} />
    </>
  );
}

export function ServedSubject({ id, route }: { id: string; route: Route }) {
  const asked = useDocument<SubjectPage>(`subject?${new URLSearchParams({ id })}`);
  return asked.document ? <SubjectView page={asked.document} route={route} /> : <Awaited asked={asked} />;
}
