import { dotted, type Overview, sumBy, withCommas } from "@escouade/engine/core";
import { boot, harnessNames } from "../boot.ts";
import { Agents } from "../parts/agents.tsx";
import { costColumns, costFigures, NONE } from "../parts/costs.tsx";
import { Awaited, Figures, Heading, Notes, Panel } from "../parts/layout.tsx";
import { Shares } from "../parts/shares.tsx";
import { Table } from "../parts/table.tsx";
import { Empty, Link, Named, Prose, Tag } from "../parts/text.tsx";
import { Sparkline, Weeks } from "../parts/weeks.tsx";
import { linkTo } from "../route.ts";
import { useDocument } from "../server.ts";
import { momentOf } from "../words.ts";

const NOTHING_FOUND =
  "Work with a coding agent, and it appears here by itself. `escouade doctor` says where Escouade looked, and `escouade ui --demo` shows a scripted history.";
const NOBODY_SYNCED = "A machine's work appears here once it has run `escouade sync`.";

export function projectFigures(projects: Overview["projects"]) {
  const count = (key: "sessions" | "pieces" | "brokenRules"): number => sumBy(projects, key);
  return [
    ...costFigures(projects),
    { name: "Sessions", value: withCommas(String(count("sessions"))) },
    { name: "Pieces of work", value: withCommas(String(count("pieces"))) },
    { name: "Broken rules", value: count("brokenRules"), tone: count("brokenRules") > 0 && ("bad" as const) },
  ];
}

function History({ overview: { projects, weeks, here, warnings, everyone } }: { overview: Overview }) {
  const isBare = projects.every(({ sessions }) => sessions === 0);
  return (
    <>
      {isBare ? (
        <Empty title="No session yet">
          <Prose text={everyone ? NOBODY_SYNCED : NOTHING_FOUND} />
        </Empty>
      ) : (
        <Figures of={projectFigures(projects)} />
      )}
      {projects.length > 0 && (
        <Panel title="Projects">
          <Table
            name="All projects"
            rows={projects}
            keyOf={({ id }) => id}
            columns={[
              {
                title: "Project",
                is: "wide",
                cell: ({ id, name, path, harnesses }) => (
                  <Named
                    about={dotted(
                      id === here && "This project",
                      everyone && path !== name && path,
                      harnessNames(harnesses),
                    )}
                  >
                    <Link to={linkTo.project(id)}>{name}</Link>
                  </Named>
                ),
              },
              { title: "Last weeks", is: "picture", cell: (project) => <Sparkline weeks={project.weeks} /> },
              { title: "Sessions", is: "figure", cell: ({ sessions }) => withCommas(String(sessions)) },
              { title: "Pieces of work", is: "figure", cell: ({ pieces }) => pieces || NONE },
              ...costColumns(projects),
              {
                title: "Broken rules",
                is: "figure",
                cell: ({ brokenRules }) => (brokenRules > 0 ? <Tag tone="bad">{brokenRules}</Tag> : NONE),
              },
              { title: "Last active", is: "figure", cell: ({ lastAt }) => momentOf(lastAt) },
            ]}
          />
        </Panel>
      )}
      {everyone && <Shares everyone={everyone} />}
      <Weeks weeks={weeks} />
      <Notes lines={warnings} />
    </>
  );
}

export function ProjectsView() {
  const asked = useDocument<Overview>("overview");
  return (
    <>
      <Heading title="All projects" />
      <Agents isAlways={asked.error === null && !boot.isEveryone} />
      {asked.document ? <History overview={asked.document} /> : <Awaited asked={asked} />}
    </>
  );
}
