// One workflow, top to bottom. A way off the main path is named and not drawn, so that no lines cross.
import { dotted, plural } from "@escouade/engine/core";
import type { CountedTransition, CountedWorkflow, LiveStateFile } from "@escouade/engine/runtime";
import type { Screen, Style } from "../../../shell/terminal/screen.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { layoutOf, type Step } from "./layout.ts";
import { hanging, maxText, takenText } from "./lines.ts";

const MAX_LISTED = 4;
const LABEL_WIDTH = 9;

interface Drawing {
  readonly workflow: CountedWorkflow;
  readonly screen: Screen;
  readonly inFull: boolean;
}

function listed(names: readonly string[], { inFull }: Drawing): string {
  const more = names.length - MAX_LISTED;
  return inFull || more < 2 ? names.join(", ") : `${names.slice(0, MAX_LISTED).join(", ")} and ${more} more`;
}

/** With no run at all, "never taken" would say nothing of the way. */
const takenIn = ({ workflow }: Drawing, way: CountedTransition): string => (workflow.runs > 0 ? takenText(way) : "");

function stepLines(step: Step, drawing: Drawing, place: { mark: string; next?: Step | undefined }): string[] {
  const { workflow, screen } = drawing;
  const rail = place.next ? "│" : " ";
  const row = (label: string, text: string, style?: Style): string[] =>
    text === "" ? [] : hanging(screen, `${rail}   ${label.padEnd(LABEL_WIDTH)}`, text, style, rail);
  const noted = (way: CountedTransition): string => {
    const notes = dotted(way.condition, maxText(way), takenIn(drawing, way));
    return notes === "" ? way.to : `${way.to} (${notes})`;
  };
  const out = workflow.transitions.filter(({ from }) => from === step.name);
  const onward = out.find(({ to, back }) => !back && to === place.next?.name);
  const isOnMainPath = place.mark === "●";
  const sources = workflow.transitions.flatMap(({ from, to, back }) =>
    !isOnMainPath && !back && to === step.name ? from : [],
  );
  const agents = step.agents.map(({ name }) => name);
  const others = out.filter((way) => !way.back && way !== onward).map(noted);
  const isPlain = workflow.kind === "prompt" || step.command === "" || step.command.replace(/^[/$]/, "") === step.name;
  const backTo = (way: CountedTransition): string =>
    dotted(`to ${way.to === step.name ? "itself" : way.to}`, maxText(way), takenIn(drawing, way));
  const returns = out
    .filter(({ back }) => back)
    .flatMap((way) => [
      ...row("↑ back", backTo(way), "yellow"),
      ...row("", way.condition ? `when: ${way.condition}` : ""),
      ...row("", way.source ? `${way.source.path}:${way.source.line}` : "", "dim"),
    ]);
  return [
    ...hanging(screen, `${place.mark} `, isPlain ? step.name : `${step.name} (${step.command})`, "bold", rail),
    ...row("← from", listed(sources, drawing)),
    ...row("launches", listed(agents, drawing)),
    ...row("reads", listed(step.reads, drawing)),
    ...row("writes", listed(step.writes, drawing)),
    ...returns,
    ...row(onward ? "→ or to" : "→ to", others.join(", "), "cyan"),
    ...(onward ? hanging(screen, "▼ ", dotted(onward.condition, takenIn(drawing, onward)), "dim", rail) : []),
  ].map((line) => line.trimEnd());
}

function stateLines(drawing: Drawing): Section {
  const { workflow, screen } = drawing;
  const reading = ({ path, file, says }: LiveStateFile): string => {
    const facts = dotted(
      says?.phase && `phase ${says.phase.done} of ${says.phase.total}`,
      says?.checked &&
        `${says.checked.done} ${says.checked.done === 1 ? "box" : "boxes"} checked of ${says.checked.total}`,
      says?.status && `status: ${says.status}`,
    );
    return facts === "" ? (file ?? path) : `${file ?? path}: ${facts}`;
  };
  const absent = workflow.stateFiles.filter(({ exists }) => !exists).map(({ path }) => path);
  const lines = [
    ...workflow.stateFiles.filter(({ exists }) => exists).map(reading),
    ...(absent.length > 0 ? [`Not written yet: ${listed(absent, drawing)}`] : []),
  ].flatMap((line) => hanging(screen, "  ", line));
  return titled("State files", lines, screen);
}

const titled = (title: string, lines: readonly string[], screen: Screen): Section =>
  lines.length > 0 ? [screen.paint("bold", title), ...lines] : [];

export function graphView(workflow: CountedWorkflow, inFull: boolean, { screen, labels }: Setting): Section[] {
  const drawing = { workflow, screen, inFull };
  const { name, harness, repo, runs, exit, promptLoop } = workflow;
  const { main, branches, side } = layoutOf(workflow);
  const heading = dotted(
    `Workflow ${name}`,
    repo !== "" && `in ${repo}`,
    harness && (labels.get(harness) ?? harness),
    promptLoop ? "a prompt loop" : plural(workflow.steps.length, "step"),
    runs > 0 ? plural(runs, "run") : "no run yet",
  );
  const apart = (steps: readonly Step[]): string[] => steps.flatMap((step) => stepLines(step, drawing, { mark: "○" }));
  return [
    hanging(screen, "", heading, "bold"),
    main.flatMap((step, index) => stepLines(step, drawing, { mark: "●", next: main[index + 1] })),
    exit ? hanging(screen, "Exit: ", exit) : [],
    titled("Branches", apart(branches), screen),
    titled("Side steps", apart(side), screen),
    stateLines(drawing),
  ];
}
