import { relative, sep } from "node:path";
import type { Survey } from "@escouade/engine/runtime";
import { table } from "../../../shell/terminal/table.ts";
import { shortPath } from "../../../shell/views/paths.ts";
import { dimmed, joined, type Section, type Setting } from "../../../shell/views/setting.ts";
import { graphView } from "./graph.ts";
import { hanging, listed } from "./lines.ts";
import { outlinesView } from "./outline.ts";
import { type Proposal, proposalsView } from "./proposals.ts";

/** Past this many lines, workflows are outlined and not drawn. */
const MAX_DRAWN = 36;
/** Past this many, lone commands are only named. */
const MAX_DESCRIBED = 5;

const shown = (path: string, { project }: Survey, setting: Setting): string =>
  path.startsWith(project + sep) ? relative(project, path) : shortPath(path, setting);

function nothingFound(survey: Survey, setting: Setting): Section[] {
  const { screen } = setting;
  const say = (text: string): Section => hanging(screen, "", text);
  const project = shortPath(survey.project, setting);
  if (survey.dismissed.length > 0)
    return [say(`Every workflow of ${project} is set aside. \`escouade workflows restore\` brings one back.`)];
  const places = survey.places.map((place) => shown(place, survey, setting)).sort();
  return [
    say(
      `No workflow found in ${project}. A workflow is two or more commands or skills that lead to each other, or a prompt that is played again.`,
    ),
    ["Escouade looked for a PROMPT.md, and in:", ...hanging(screen, "  ", places.join(", "))],
  ];
}

type Lone = Survey["alone"][number];

const typed = ({ command, name, repo }: Lone): string => (command || name) + (repo === "" ? "" : ` (${repo})`);

/** The name of the workflow that a command runs, if it is a conductor. */
const conductedBy = ({ runs, repo }: Lone, { workflows }: Survey): string | undefined =>
  runs && workflows.find((one) => one.repo === repo && one.doors.some(({ name }) => runs.includes(name)))?.name;

const conductorsView = (survey: Survey, { screen }: Setting): Section =>
  survey.alone.flatMap((lone) => {
    const workflow = conductedBy(lone, survey);
    return workflow === undefined ? [] : hanging(screen, "", `${typed(lone)} runs the workflow ${workflow}.`);
  });

function aloneView(alone: readonly Lone[], inFull: boolean, { screen }: Setting): Section {
  if (alone.length === 0) return [];
  if (!inFull && alone.length > MAX_DESCRIBED) return hanging(screen, "In no workflow: ", listed(alone.map(typed)));
  const rows = table({ ...screen, width: screen.width - 2 }, alone, [
    { shrinks: true, text: typed },
    { shrinks: true, text: ({ description }) => description, style: () => "dim" },
  ]);
  return [screen.paint("bold", "In no workflow"), ...rows.map((row) => `  ${row}`)];
}

export function surveyView(
  survey: Survey,
  proposals: readonly Proposal[],
  { inFull, saves }: { inFull: boolean; saves: boolean },
  setting: Setting,
): string[] {
  const { workflows, written } = survey;
  const alone = survey.alone.filter((lone) => conductedBy(lone, survey) === undefined);
  const { screen } = setting;
  const drawn = workflows.flatMap((workflow) => graphView(workflow, inFull, setting));
  const isOutlined = !inFull && joined(drawn).length > MAX_DRAWN;
  const listsAlone = inFull || workflows.length === 0;
  const hasDoubts = workflows.some(({ transitions }) => transitions.some(({ isDoubtful }) => isDoubtful));
  const isCut = isOutlined || (!inFull && hasDoubts) || (!listsAlone && alone.length > MAX_DESCRIBED);
  const hints = [
    ...(isCut ? ["`escouade workflows NAME` shows a whole workflow, and `--full` all of them."] : []),
    "`escouade workflows explain NAME` shows why a command is or is not a step.",
  ];
  return joined([
    ...(workflows.length === 0 ? nothingFound(survey, setting) : []),
    ...(isOutlined ? outlinesView(workflows, setting) : drawn),
    ...workflows
      .filter(({ id }) => survey.mined.includes(id))
      .map(({ name }) =>
        hanging(
          screen,
          "",
          `What history shows of ${name} stays on this machine. \`escouade workflows --save\` writes it down for your team.`,
        ),
      ),
    conductorsView(survey, setting),
    aloneView(alone, listsAlone, setting),
    proposalsView(proposals, screen),
    written.flatMap((path) => hanging(screen, "Saved ", shown(path, survey, setting))),
    saves && written.length === 0 ? ["No workflow file was written."] : [],
    workflows.length + alone.length > 0 ? dimmed(hints, setting) : [],
  ]);
}
