import { sumBy, usd, type WorkflowPage } from "@escouade/engine/core";
import { isOverMax, WorkflowGraph } from "../graph/graph.tsx";
import { Agents } from "../parts/agents.tsx";
import { Corrections } from "../parts/corrections.tsx";
import { costFigures, NONE, sumOf } from "../parts/costs.tsx";
import { Awaited, Columns, Figures, Heading, Panel } from "../parts/layout.tsx";
import { Table } from "../parts/table.tsx";
import { Empty, Link, Named, Prose, Tag } from "../parts/text.tsx";
import { linkTo } from "../route.ts";
import { lasting } from "../words.ts";
import { useProject, WorkTable } from "./project.tsx";

const RECENT_WORK = 200;

const Returns = ({ returns }: { returns: WorkflowPage["ways"] }) => (
  <Panel title="Returns">
    {returns.length === 0 ? (
      <Empty title="No return">None is declared, and work has never gone back.</Empty>
    ) : (
      <Table
        name="Ways back"
        rows={returns}
        columns={[
          {
            title: "Way",
            is: "wide",
            cell: ({ from, to, declared, condition }) => (
              <Named about={declared ? <Prose text={condition ?? ""} /> : "Undeclared"}>{`${from} → ${to}`}</Named>
            ),
          },
          { title: "Taken", is: "figure", cell: ({ taken }) => taken },
          {
            title: "Most in a run",
            is: "figure",
            cell: (way) => (isOverMax(way) ? <Tag tone="bad">{way.most}</Tag> : way.most),
          },
          { title: "Max", is: "figure", cell: ({ max }) => max ?? NONE },
          { title: "Rework", is: "figure", cell: ({ reworkUsd, taken }) => (taken > 0 ? usd(reworkUsd) : NONE) },
        ]}
      />
    )}
  </Panel>
);

export function WorkflowView({ project: projectId, id }: { project: string; id: string }) {
  const asked = useProject(projectId, RECENT_WORK);
  if (!asked.document) return <Awaited asked={asked} />;
  const { project, workflows, work, runs: latest = work, everyone } = asked.document;
  const page = workflows.find(({ workflow }) => workflow.id === id);
  if (!page)
    return (
      <Empty title="There is no such workflow">
        It may have been dismissed, or its steps changed. See those of{" "}
        <Link to={linkTo.project(project.id)}>{project.name}</Link>.
      </Empty>
    );
  const { workflow, steps, ways } = page;
  const returns = ways.filter(({ back }) => back);
  const runs = latest.filter(({ kind, about }) => kind === "run" && about === workflow.name);
  return (
    <>
      <Heading
        title={workflow.name}
        trail={[
          ["All projects", linkTo.projects()],
          [project.name, linkTo.project(project.id)],
        ]}
        lede={workflow.exit && `Done when: ${workflow.exit}`}
      >
        <Tag>workflow</Tag>
      </Heading>
      <Figures
        of={[
          ...costFigures(steps.filter(({ stays }) => stays > 0)),
          { name: "Agent time", value: lasting(sumOf(steps, ({ activeMs }) => activeMs)) },
          { name: "Stays", value: sumBy(steps, "stays") },
          { name: "Returns", value: sumBy(returns, "taken") },
        ]}
      />
      <Panel title="Steps and ways" aside="A return shows its highest count in one run. A dashed way is undeclared">
        <WorkflowGraph page={page} isHere={(own) => own === project.id} />
      </Panel>
      <Agents where={(agent) => agent.projectId === project.id && agent.workflow?.id === id} />
      <Columns>
        <Returns returns={returns} />
        {!everyone && <Corrections project={project.id} page={page} />}
      </Columns>
      {runs.length > 0 && (
        <Panel title="Recent runs">
          <WorkTable work={runs} />
        </Panel>
      )}
    </>
  );
}
