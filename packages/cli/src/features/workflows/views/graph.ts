// One workflow, top to bottom. A way off the main path is named and not drawn, so that no lines cross.
import { dotted, plural } from "@escouade/engine/core";
import type { CountedTransition, CountedWorkflow, LiveStateFile } from "@escouade/engine/runtime";
import type { Screen, Style } from "../../../shell/terminal/screen.ts";
import type { Section, Setting } from "../../../shell/views/setting.ts";
import { layoutOf, type Step, withoutDoubts } from "./layout.ts";
import { doubtText, hanging, listed, maxText, takenText, witnessText } from "./lines.ts";

const LABEL_WIDTH = 9;

interface Drawing {
  readonly workflow: CountedWorkflow;
  readonly screen: Screen;
  readonly inFull: boolean;
}

/** What a way rests on. With no run at all, "never taken" would say nothing of the way. */
const standingOf = ({ workflow }: Drawing, way: CountedTransition): string =>
  dotted(workflow.runs > 0 && takenText(way), witnessText(way), doubtText(way));

function stepLines(step: Step, drawing: Drawing, place: { mark: string; next?: Step | undefined }): string[] {
  const { workflow, screen, inFull } = drawing;
  const rail = place.next ? "│" : " ";
  const row = (label: string, text: string, style?: Style): string[] =>
    text === "" ? [] : hanging(screen, `${rail}   ${label.padEnd(LABEL_WIDTH)}`, text, style, rail);
  const noted = (way: CountedTransition): string => {
    const notes = dotted(way.condition, maxText(way), standingOf(drawing, way));
    return notes === "" ? way.to : `${way.to} (${notes})`;
  };
  const out = workflow.transitions.filter(({ from }) => from === step.name);
  const onward = out.find(({ to, back }) => !back && to === place.next?.name);
  const isOnMainPath = place.mark === "●";
  const sources = workflow.transitions.flatMap(({ from, to, back, isDoubtful }) =>
    !isOnMainPath && !back && to === step.name ? from + (isDoubtful ? " (doubtful)" : "") : [],
  );
  const agents = step.agents.map(({ name, isRefined }) => (isRefined ? `${name} (from a model)` : name));
  const others = out.filter((way) => !way.back && way !== onward).map(noted);
  const isPlain = workflow.kind === "prompt" || step.command === "" || step.command.replace(/^[/$]/, "") === step.name;
  const backTo = (way: CountedTransition): string =>
    dotted(`to ${way.to === step.name ? "itself" : way.to}`, maxText(way), standingOf(drawing, way));
  const returns = out
    .filter(({ back }) => back)
    .flatMap((way) => [
      ...row("↑ back", backTo(way), "yellow"),
      ...row("", way.condition ? `when: ${way.condition}` : ""),
      ...row("", way.source ? `${way.source.path}:${way.source.line}` : "", "dim"),
    ]);
  return [
    ...hanging(screen, `${place.mark} `, isPlain ? step.name : `${step.name} (${step.command})`, "bold", rail),
    ...row("← from", listed(sources, inFull)),
    ...row("launches", listed(agents, inFull)),
    ...row("reads", listed(step.reads, inFull)),
    ...row("writes", listed(step.writes, inFull)),
    ...returns,
    ...row(onward ? "→ or to" : "→ to", others.join(", "), "cyan"),
    ...(onward ? hanging(screen, "▼ ", dotted(onward.condition, standingOf(drawing, onward)), "dim", rail) : []),
  ].map((line) => line.trimEnd());
}

export function readingOf({ path, file, says }: LiveStateFile): string {
  const facts = dotted(
    says?.phase && `phase ${says.phase.done} of ${says.phase.total}`,
    says?.checked &&
      `${says.checked.done} ${says.checked.done === 1 ? "box" : "boxes"} checked of ${says.checked.total}`,
    says?.status && `status: ${says.status}`,
  );
  return facts === "" ? (file ?? path) : `${file ?? path}: ${facts}`;
}

function stateLines({ workflow, screen, inFull }: Drawing): Section {
  const absent = workflow.stateFiles.filter(({ exists }) => !exists).map(({ path }) => path);
  const lines = [
    ...workflow.stateFiles.filter(({ exists }) => exists).map(readingOf),
    ...(absent.length > 0 ? [`Not written yet: ${listed(absent, inFull)}`] : []),
  ].flatMap((line) => hanging(screen, "  ", line));
  return titled("State files", lines, screen);
}

const titled = (title: string, lines: readonly string[], screen: Screen): Section =>
  lines.length > 0 ? [screen.paint("bold", title), ...lines] : [];

export const headingOf = (
  { name, harness, repo, runs, steps, promptLoop, isRefined }: CountedWorkflow,
  { labels }: Setting,
): string =>
  dotted(
    `Workflow ${name}`,
    repo !== "" && `in ${repo}`,
    harness && (labels.get(harness) ?? harness),
    promptLoop ? "a prompt loop" : plural(steps.length, "step"),
    runs > 0 ? plural(runs, "run") : "no run yet",
    isRefined === true && "refined by a model",
  );

export function graphView(whole: CountedWorkflow, inFull: boolean, setting: Setting): Section[] {
  const { screen } = setting;
  const workflow = inFull ? whole : withoutDoubts(whole);
  const drawing = { workflow, screen, inFull };
  const { exit } = workflow;
  const { main, branches, side } = layoutOf(workflow);
  const apart = (steps: readonly Step[]): string[] => steps.flatMap((step) => stepLines(step, drawing, { mark: "○" }));
  return [
    hanging(screen, "", headingOf(workflow, setting), "bold"),
    main.flatMap((step, index) => stepLines(step, drawing, { mark: "●", next: main[index + 1] })),
    exit ? hanging(screen, "Exit: ", exit) : [],
    titled("Branches", apart(branches), screen),
    titled("Side steps", apart(side), screen),
    stateLines(drawing),
  ];
}
