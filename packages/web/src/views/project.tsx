import { dotted, type ProjectPage, plural, type WorkRow } from "@escouade/engine/core";
import { useState } from "preact/hooks";
import { harnessNames } from "../boot.ts";
import { WorkflowGraph } from "../graph/graph.tsx";
import { Agents } from "../parts/agents.tsx";
import { barColumn, firstTryColumn, NONE, reworkColumn, startedColumn, usdColumn } from "../parts/costs.tsx";
import { Findings } from "../parts/findings.tsx";
import { Awaited, Columns, Figures, Heading, Panel } from "../parts/layout.tsx";
import { Shares } from "../parts/shares.tsx";
import { Table } from "../parts/table.tsx";
import { Empty, Link, Named, Tag } from "../parts/text.tsx";
import { Weeks } from "../parts/weeks.tsx";
import { Causes, causesOf, Ending } from "../parts/work.tsx";
import { linkTo } from "../route.ts";
import { useDocument } from "../server.ts";
import { shortName } from "../words.ts";
import { projectFigures } from "./projects.tsx";

const FIRST_WORK = 15;
const MORE_WORK = 200;

export const useProject = (id: string, limit: number) =>
  useDocument<ProjectPage>(`project?${new URLSearchParams({ id, limit: String(limit) })}`);

export const WorkTable = ({ work, first }: { work: readonly WorkRow[]; first?: number }) => (
  <Table
    name="Work, latest first"
    rows={work}
    first={first}
    keyOf={({ id }) => id}
    columns={[
      {
        title: "Name",
        is: "wide",
        cell: ({ id, kind, name, about, harnesses, people }) => (
          <Named about={dotted(kind !== "work" && kind, people.join(", "), about, harnessNames(harnesses))}>
            <Link to={linkTo.work(id)}>{shortName(name)}</Link>
          </Named>
        ),
      },
      startedColumn,
      { title: "Ended", cell: ({ ending }) => (ending ? <Ending of={ending} /> : NONE) },
      firstTryColumn,
      reworkColumn,
      { title: "Rounds", cell: (row) => <small>{causesOf(row)}</small> },
      usdColumn,
      barColumn(work),
      {
        title: "Findings",
        is: "figure",
        cell: ({ findings }) => (findings > 0 ? <Tag tone="warn">{findings}</Tag> : NONE),
      },
    ]}
  />
);

export function ProjectView({ id }: { id: string }) {
  const [limit, setLimit] = useState(FIRST_WORK);
  const asked = useProject(id, limit);
  if (!asked.document) return <Awaited asked={asked} />;
  const { project, workflows, causes, work, moreWork, findings, everyone } = asked.document;
  return (
    <>
      <Heading
        title={project.name}
        trail={[["All projects", linkTo.projects()]]}
        about={dotted(project.path, harnessNames(project.harnesses))}
      />
      <Agents where={({ projectId }) => projectId === project.id} />
      <Figures of={projectFigures([project])} />
      <Causes causes={causes} />
      {everyone && <Shares everyone={everyone} />}
      <Panel title="Work" aside="Latest first">
        {work.length === 0 ? (
          <Empty title="No work yet">Pieces of work, squads and plans appear here as they start.</Empty>
        ) : (
          <WorkTable work={work} first={Number.POSITIVE_INFINITY} />
        )}
        {moreWork > 0 && (
          <button type="button" class="more" onClick={() => setLimit(limit + MORE_WORK)}>
            Show more of the {plural(moreWork, "older one")}
          </button>
        )}
      </Panel>
      {workflows.map((page) => (
        <Panel
          key={page.workflow.id}
          title={`Workflow: ${page.workflow.name}`}
          aside={
            <Link to={linkTo.workflow(project.id, page.workflow.id)}>
              {everyone ? "Details" : "Details and corrections"}
            </Link>
          }
        >
          <WorkflowGraph page={page} isHere={(own) => own === project.id} />
        </Panel>
      ))}
      <Columns>
        {work.length > 0 && <Findings findings={findings} />}
        <Weeks weeks={project.weeks} />
      </Columns>
    </>
  );
}
