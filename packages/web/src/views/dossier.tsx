// The post-mortem of one subject. The file of `replay --html` is this view alone.
import { CAUSE_NAMES, cost, type Postmortem, percent, plural, type SubjectPage, usd } from "@escouade/engine/core";
import { useMemo } from "preact/hooks";
import { harnessNames } from "../boot.ts";
import { WorkflowGraph } from "../graph/graph.tsx";
import { Agents } from "../parts/agents.tsx";
import { costColumns, reworkFigure } from "../parts/costs.tsx";
import { Findings } from "../parts/findings.tsx";
import { Awaited, Columns, type Figure, Figures, Heading, Notes, Panel, Stack } from "../parts/layout.tsx";
import { Stays } from "../parts/stays.tsx";
import { Table } from "../parts/table.tsx";
import { Empty, Link, State, Tag } from "../parts/text.tsx";
import { CriticalPath, TimeSpent } from "../parts/time.tsx";
import { Weeks } from "../parts/weeks.tsx";
import { Causes, Ending, PieceSessions, Pieces, Rounds } from "../parts/work.tsx";
import { linkTo, type Route } from "../route.ts";
import { useDocument } from "../server.ts";
import { Replay } from "../timeline/replay.tsx";
import { type Story, staysOf, storyOf } from "../timeline/story.ts";
import { dotted, lasting, momentOf, shortName } from "../words.ts";
import { Plan } from "./plan.tsx";
import { Squad } from "./squad.tsx";

function figuresOf(
  { totals, findings, causes, work, runs, squads, plans, sessions }: Postmortem,
  story: Story | null,
): (Figure | false)[] {
  const { activeMs, reworkMs, returns, unmeteredStays, requests } = totals;
  const broken = findings.filter(({ isBrokenRule }) => isBrokenRule).length;
  const coordination = story && squads[0]?.coordination;
  const elapsedMs = story && (plans[0]?.elapsedMs ?? squads[0]?.elapsedMs ?? story.to - story.from);
  return [
    {
      name: unmeteredStays > 0 && totals.costUsd ? "Cost, at least" : "Cost",
      value: cost(totals),
      about: plural(requests, "request"),
    },
    (runs.length + causes.length > 0 || (work.length > 0 && squads.length + plans.length === 0)) &&
      reworkFigure(totals),
    coordination
      ? {
          name: "Coordination",
          value: usd(coordination.costUsd),
          about: `${percent(coordination.share, 1)} of the cost`,
        }
      : false,
    elapsedMs !== null && { name: "Elapsed", value: lasting(elapsedMs) },
    {
      name: "Agent time",
      value: lasting(activeMs),
      about: reworkMs && activeMs ? `${percent(reworkMs, activeMs)} rework` : "",
    },
    runs.length > 0 && causes.every(({ cause }) => cause === "return")
      ? { name: "Returns", value: returns }
      : { name: "Sessions", value: sessions.length },
    {
      name: "Findings",
      value: findings.length,
      about: broken > 0 ? plural(broken, "broken rule") : "",
      tone: broken > 0 && "bad",
    },
  ];
}

/** The sentence that the figures lead to. */
function headlineOf({
  causes: [cause],
  returns: [costliest, other],
  runs,
  plans: [plan],
}: Postmortem): string | undefined {
  if (cause && cause.cause !== "return")
    return `The costliest rework came from ${CAUSE_NAMES[cause.cause].all}: ${usd(cause.costUsd)} in ${plural(cause.rounds, "round")}.`;
  if (costliest) {
    const { from, to, reworkUsd, reworkMs } = costliest;
    const price = [reworkUsd && usd(reworkUsd), reworkMs && lasting(reworkMs)].filter(Boolean).join(" and ");
    const times = other ? "The costliest return was" : "Work went back once,";
    return `${times} from ${from} to ${to}${price && `: ${price} of rework`}.`;
  }
  if (runs.length > 0 && !cause) return "Work never went back to an earlier step.";
  const [held] = (plan?.waves ?? [])
    .flatMap(({ barrier }) => barrier ?? [])
    .sort((one, next) => next.heldMs - one.heldMs);
  return held && `The longest wait at a barrier was ${lasting(held.heldMs)}, for ${held.agent}.`;
}

function notesOf({ coverage, totals, warnings }: Postmortem): string[] {
  const { unpriced, unseen, outside, unanswered } = coverage;
  return [
    unpriced > 0 && `${percent(unpriced, 1)} of the requests have no price, and + or ? marks what leaves them out.`,
    unseen > 0 && `The usage of ${percent(unseen, 1)} of the stays was not all recorded.`,
    outside !== null && outside > 0 && outside < 1 && `${percent(outside, 1)} of the cost was spent in no step.`,
    totals.estimatedUsd > 0 && `${usd(totals.estimatedUsd)}, marked ~, is a share of a harness's own total.`,
    ...unanswered,
    ...warnings,
  ].filter((note) => note !== false);
}

const Runs = ({ runs }: Pick<Postmortem, "runs">) => (
  <Panel title="Runs">
    <Table
      name="All runs"
      rows={runs}
      columns={[
        { title: "Run", is: "wide", cell: ({ id, name }) => <Link to={linkTo.work(id)}>{name}</Link> },
        { title: "Workflow", cell: ({ workflow }) => workflow },
        { title: "Started", is: "figure", cell: ({ startedAt }) => momentOf(startedAt) },
        { title: "Returns", is: "figure", cell: ({ returns }) => returns },
        ...costColumns(runs),
      ]}
    />
  </Panel>
);

export function DossierView({ dossier, route }: { dossier: SubjectPage; route: Route }) {
  const { subject, project, postmortem, workflows, papers, weeks } = dossier;
  const { sessions, runs, squads, plans, time, criticalPath, findings, work, causes, turns } = postmortem;
  const piece = subject.kind === "work" ? work[0] : undefined;
  const story = useMemo(() => storyOf(dossier), [dossier]);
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
      {workflows.map((page) => {
        const link = project && linkTo.workflow(project.id, page.workflow.id);
        return (
          <Panel title={`Workflow: ${page.workflow.name}`} aside={link && <a href={link}>Over all its runs</a>}>
            <WorkflowGraph page={page} isHere={(_, run) => runs.some(({ id }) => id === run)} />
          </Panel>
        );
      })}
      {(subject.kind === "run" || subject.kind === "session") && (
        <>
          {causes.some(({ cause }) => cause !== "return") && <Causes causes={causes} />}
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

export function ServedDossier({ id, route }: { id: string; route: Route }) {
  const asked = useDocument<SubjectPage>(`dossier?${new URLSearchParams({ id })}`);
  return asked.document ? <DossierView dossier={asked.document} route={route} /> : <Awaited asked={asked} />;
}
