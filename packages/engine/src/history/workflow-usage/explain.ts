// Why a name is a step, why one step leads to another, or why a command is in no workflow.

import { doorKey, roleKey } from "../../domain/workflow/graph.ts";
import type { Step, Transition, Workflow } from "../../domain/workflow/schema.ts";
import type { Evidence } from "../../project-files/discovery/discovery.ts";
import { isSameWay } from "./mine.ts";
import { isCalled, namesOf, sideSteps, stepsCalled } from "./step-names.ts";
import type { Survey } from "./survey.ts";
import type { CountedTransition, CountedWorkflow } from "./ways-taken.ts";

export interface StepExplanation {
  /** `set aside` is a step of the text that a correction has taken out. */
  readonly kind: "step" | "side step" | "alone" | "set aside";
  readonly name: string;
  /** The other end, when a way was asked about. */
  readonly to: string | null;
  readonly workflow: Pick<Workflow, "id" | "name"> | null;
  readonly path: string;
  /** The ways into and out of the step, or the way that was asked about. */
  readonly transitions: readonly CountedTransition[];
  /** Why a command is left out, and what does not come from the text. */
  readonly notes: readonly string[];
  readonly evidence: readonly Evidence[];
}

const NOT_FROM_TEXT = "comes from a saved file or a correction";
const FROM_MODEL = "comes from a model's reading, which `escouade refine workflows --drop` drops";

const allWorkflows = ({ workflows, discovery }: Survey): Workflow[] => [...workflows, ...discovery.workflows];

export function explainableNames(survey: Survey): string[] {
  const steps = allWorkflows(survey).flatMap(({ steps: own }) => own.flatMap(({ name, also = [] }) => [name, ...also]));
  return [...new Set([...steps, ...survey.alone.map(({ name }) => name)])];
}

/** A saved file keeps its id when discovery would now give the workflow another. */
function writtenAs({ discovery }: Survey, { id, repo, doors }: Workflow): Workflow | undefined {
  const sharesDoor = (other: Workflow): boolean =>
    other.repo === repo && other.doors.some(({ path }) => doors.some((door) => door.path === path));
  return discovery.workflows.find((other) => other.id === id) ?? discovery.workflows.find(sharesDoor);
}

/** What the text calls a step. A merged step has several names there, and an added one has none. */
function originalsOf(workflow: Workflow, written: Workflow | undefined, name: string): Step[] {
  const names = workflow.steps.find((step) => step.name === name)?.from ?? [name];
  return written?.steps.filter((step) => names.includes(step.name)) ?? [];
}

function stepNotes(workflow: Workflow, written: Workflow | undefined, { name, isRefined }: Step): string[] {
  if (isRefined) return [`The step ${FROM_MODEL}.`];
  const isMined = workflow.transitions.some((way) => way.witness === "history" && [way.from, way.to].includes(name));
  if (isMined && originalsOf(workflow, written, name).length === 0)
    return ["History shows this step: no text on this machine puts it in a workflow."];
  if (!written) return [`The workflow ${NOT_FROM_TEXT}: no text on this machine declares it.`];
  const originals = originalsOf(workflow, written, name).map((step) => step.name);
  if (originals.length === 0) return [`The step ${NOT_FROM_TEXT}, and not from the text.`];
  if (originals.length > 1) return [`The text has ${originals.join(" and ")}. Their merger ${NOT_FROM_TEXT}.`];
  return originals[0] === name ? [] : [`The text calls it ${originals[0]}. Its name ${NOT_FROM_TEXT}.`];
}

function wayNotes(workflow: Workflow, written: Workflow, from: string, to: string): string[] {
  const starts = originalsOf(workflow, written, from);
  const ends = originalsOf(workflow, written, to);
  const has = (steps: readonly Step[], name: string): boolean => steps.some((step) => step.name === name);
  const declared = written.transitions.filter((way) => has(starts, way.from) && has(ends, way.to));
  const way = workflow.transitions.find((one) => one.from === from && one.to === to);
  const label = `from ${from} to ${to}`;
  const removal = workflow.isRefined ? FROM_MODEL : NOT_FROM_TEXT;
  if (!way) return declared.length > 0 ? [`The text has a way ${label}. Its removal ${removal}.`] : [];
  if (way.isRefined || way.witness === "history") return [];
  if (declared.length === 0) return [`The way ${label} ${NOT_FROM_TEXT}, and not from the text.`];
  const differs = (key: keyof Transition): boolean => declared.every((one) => one[key] !== way[key]);
  return [
    ...(differs("max") ? [`The maximum ${label} ${NOT_FROM_TEXT}. The text gives ${declared[0]?.max ?? "none"}.`] : []),
    ...(differs("back") ? [`Whether the way ${label} is a return ${NOT_FROM_TEXT}.`] : []),
  ];
}

function historyNotes({ successions }: Survey, way: Transition): string[] {
  const label = `the way from ${way.from} to ${way.to}`;
  const clear = successions.find((one) => isSameWay(one, way));
  if (!clear) return way.witness === "history" ? [`History showed ${label} when the workflow was saved.`] : [];
  const text = way.witness === "history" ? ", and the text does not" : " too";
  return [`History shows ${label}${text}: ${clear.votes} pieces of work vote for it, and ${clear.against} against.`];
}

/** The lines about a door and those that mention it; with `others`, only its own lines about them. */
function evidenceOf(survey: Survey, names: readonly string[], others: readonly string[] | undefined): Evidence[] {
  return survey.discovery.evidence.filter(({ step, about, to }) => {
    const mentions = (wanted: readonly string[]): boolean =>
      to !== null && about !== "subagent" && about !== "file" && isCalled(wanted, to);
    return others ? isCalled(names, step) && mentions(others) : isCalled(names, step) || mentions(names);
  });
}

/** Two repositories may each have a door of one name. */
function withoutNamesakes(survey: Survey, repo: string, evidence: readonly Evidence[]): Evidence[] {
  const repos = [...allWorkflows(survey), ...survey.alone].map((one) => one.repo).sort((a, b) => b.length - a.length);
  return evidence.filter(({ path }) => (repos.find((one) => path.startsWith(`${one}/`)) ?? repo) === repo);
}

function explainStep(
  survey: Survey,
  workflow: CountedWorkflow,
  step: Step,
  other: string | undefined,
): StepExplanation {
  const written = writtenAs(survey, workflow);
  const [target] = other === undefined ? [] : stepsCalled(workflow, other);
  const to = target?.name ?? other ?? null;
  const transitions = workflow.transitions.filter((way) =>
    to === null ? way.from === step.name || way.to === step.name : way.from === step.name && way.to === to,
  );
  const ways = to === null ? transitions : [{ from: step.name, to }];
  // A new name may be that of another door in the text.
  const doorNames = (one: Step): string[] => namesOf(workflow, one).slice(one.from ? 1 : 0);
  const others = target ? doorNames(target) : to === null ? undefined : [to];
  return {
    kind: sideSteps(workflow).has(step.name) ? "side step" : "step",
    name: step.name,
    to,
    workflow: { id: workflow.id, name: workflow.name },
    path: step.path,
    transitions,
    notes: [
      ...stepNotes(workflow, written, step),
      ...(to === null ? (step.signals ?? []) : []).map(
        (signal) => `Its signal, the ${Object.entries(signal).flat().join(" ")}, ${NOT_FROM_TEXT}.`,
      ),
      ...(to === null ? step.agents : []).flatMap(({ name, isRefined }) =>
        isRefined ? `Its sub-agent ${name} ${FROM_MODEL}.` : [],
      ),
      ...transitions.flatMap(({ from, to: end, source, isRefined }) =>
        isRefined && source ? `A model read the way from ${from} to ${end} in ${source.path}:${source.line}.` : [],
      ),
      ...(written ? ways.flatMap((way) => wayNotes(workflow, written, way.from, way.to)) : []),
      ...transitions.flatMap((way) => historyNotes(survey, way)),
    ],
    evidence: withoutNamesakes(survey, workflow.repo, evidenceOf(survey, doorNames(step), others)),
  };
}

function explainNamed(survey: Survey, name: string, other: string | undefined): StepExplanation[] {
  const leftOut = (
    kind: StepExplanation["kind"],
    door: { name: string; path: string; repo: string },
    workflow: Workflow | null,
    why: string,
  ): StepExplanation => ({
    kind,
    name: door.name,
    to: other ?? null,
    workflow: workflow && { id: workflow.id, name: workflow.name },
    path: door.path,
    transitions: [],
    notes: [why],
    evidence: withoutNamesakes(survey, door.repo, evidenceOf(survey, [door.name], other ? [other] : undefined)),
  });
  const steps = survey.workflows.flatMap((workflow) =>
    stepsCalled(workflow, name).map((step) => explainStep(survey, workflow, step, other)),
  );
  const setAside = survey.discovery.workflows.flatMap((written) => {
    const inForce = survey.workflows.find((workflow) => writtenAs(survey, workflow) === written);
    if (inForce && stepsCalled(inForce, name).length > 0) return [];
    // A step that a model has moved or taken out is explained where it now is.
    const isMoved = survey.workflows.some((one) => stepsCalled(one, name).some(({ isRefined }) => isRefined));
    if (isMoved || survey.alone.some((door) => door.repo === written.repo && isCalled([door.name], name))) return [];
    const what = inForce ? "the step" : "that workflow";
    const why = `The text makes it a step of ${written.name}, but a saved file or a correction sets ${what} aside.`;
    return stepsCalled(written, name).map((step) =>
      leftOut("set aside", { ...step, repo: written.repo }, written, why),
    );
  });
  const alone = survey.alone
    .filter((door) => isCalled([door.name, door.command], name))
    .map((door) => leftOut("alone", door, null, door.why));
  return [...steps, ...setAside, ...alone];
}

/** A name that nothing has may be that of a plugin's command, without its prefix. */
function fullNamesOf(survey: Survey, name: string): string[] {
  if (explainNamed(survey, name, undefined).length > 0) return [name];
  return explainableNames(survey).filter((full) => roleKey(full) === doorKey(name));
}

/** Explains each thing that has the name. Empty if nothing has it. */
export function explain(survey: Survey, name: string, other?: string): StepExplanation[] {
  const [to = other, ...more] = other === undefined ? [] : fullNamesOf(survey, other);
  return fullNamesOf(survey, name).flatMap((full) => explainNamed(survey, full, more.length > 0 ? other : to));
}
