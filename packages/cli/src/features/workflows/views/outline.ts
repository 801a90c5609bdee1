// Workflows that are too large to draw on one screen: the main path, and the returns that matter most.
import { dotted, plural, sortedBy } from "@escouade/engine/core";
import type { CountedTransition, CountedWorkflow } from "@escouade/engine/runtime";
import type { Screen } from "../../../shell/terminal/screen.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { headingOf, readingOf } from "./graph.ts";
import { layoutOf, type Step } from "./layout.ts";
import { hanging, listed, maxText, takenText, witnessText } from "./lines.ts";

const MAX_RETURNS = 7;
const MAX_READINGS = 2;

const notesOn = (way: CountedTransition): string =>
  dotted(maxText(way), way.taken > 0 && takenText(way), witnessText(way));

/** A return matters if it was taken, or if it stays on the main path. A short one is likelier than a long one. */
function returnsThatMatter(workflow: CountedWorkflow, main: readonly Step[]): CountedTransition[] {
  const names = new Set(main.map(({ name }) => name));
  const returns = workflow.transitions.filter(
    ({ from, to, back, isDoubtful, taken }) =>
      back && !isDoubtful && from !== to && names.has(from) && (taken > 0 || names.has(to)),
  );
  const length = ({ from, to }: CountedTransition): number =>
    main.findIndex(({ name }) => name === from) - main.findIndex(({ name }) => name === to);
  return sortedBy(returns, (way) => [
    -way.taken,
    Number(way.max === null),
    length(way),
    Number(way.condition === null),
  ]).slice(0, MAX_RETURNS);
}

function pathLines(workflow: CountedWorkflow, main: readonly Step[], screen: Screen): string[] {
  const returns = returnsThatMatter(workflow, main);
  return main.flatMap(({ name }, index) => {
    const next = main[index + 1]?.name;
    const rail = next === undefined ? " " : "│";
    const out = workflow.transitions.filter(({ from, isDoubtful }) => from === name && !isDoubtful);
    const loop = out.find(({ to }) => to === name);
    const onward = out.find(({ to, back }) => !back && to === next);
    return [
      ...hanging(screen, "● ", dotted(name, loop && `repeats ${notesOn(loop)}`.trim()), "bold", rail),
      ...returns
        .filter(({ from }) => from === name)
        .flatMap((way) =>
          hanging(
            screen,
            `${rail}   ↑ back   `,
            dotted(`to ${way.to}`, notesOn(way), way.condition && `when: ${way.condition}`),
            "yellow",
            rail,
          ),
        ),
      ...(onward && notesOn(onward) !== "" ? hanging(screen, "▼ ", notesOn(onward), "dim", rail) : []),
    ];
  });
}

function outlineOf(workflow: CountedWorkflow, setting: Setting): Section[] {
  const { screen } = setting;
  const { main, branches, side } = layoutOf(workflow);
  const others = [...branches, ...side].map(({ name }) => name);
  const readings = workflow.stateFiles.filter(({ says }) => says?.phase || says?.checked).slice(0, MAX_READINGS);
  return [
    hanging(screen, "", headingOf(workflow, setting), "bold"),
    pathLines(workflow, main, screen),
    [
      ...(workflow.exit ? hanging(screen, "Exit: ", workflow.exit) : []),
      ...(others.length > 0 ? hanging(screen, "Off the main path: ", listed(others)) : []),
      ...readings.flatMap((file) => hanging(screen, "State: ", readingOf(file))),
    ],
  ];
}

function summaryOf(workflow: CountedWorkflow, screen: Screen): Section {
  const { name, repo, steps, isRefined } = workflow;
  const path = layoutOf(workflow).main.map((step) => step.name);
  const title = repo === "" ? name : `${name} in ${repo}`;
  const mark = isRefined ? ", refined by a model" : "";
  return hanging(screen, "  ", `${title} (${plural(steps.length, "step")}${mark}): ${path.join(" → ")}`);
}

/** The largest workflow and those in use get an outline. Each of the others gets a line. */
export function outlinesView(workflows: readonly CountedWorkflow[], setting: Setting): Section[] {
  const [largest] = sortedBy(workflows, ({ steps }) => [-steps.length]);
  const outlined = workflows.filter((workflow) => workflow === largest || workflow.runs > 0);
  const others = workflows.filter((workflow) => !outlined.includes(workflow));
  const { screen } = setting;
  return [
    ...outlined.flatMap((workflow) => outlineOf(workflow, setting)),
    others.length > 0
      ? [screen.paint("bold", "Other workflows"), ...others.flatMap((one) => summaryOf(one, screen))]
      : [],
  ];
}
