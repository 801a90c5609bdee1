// A workflow made quick to ask: which step a door enters, and which steps mention a sub-agent or a file.

import picomatch from "picomatch/posix.js";
import { getOrCreate, groupBy } from "../../base/collections.ts";
import { digest } from "../../base/text/hash.ts";
import type { Step, Transition, Workflow } from "./schema.ts";

/** A sub-agent or a file that may show where an agent is, though less surely than a door. */
export type StepHint = { readonly agent: string } | { readonly file: string };

/** One name for the spellings that harnesses give a door: `/gsd:plan`, `$gsd-plan`, `gsd.plan`. */
export const doorKey = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^[/$]/, "")
    .replace(/[:./_ ]/g, "-");

/** A plugin's sub-agent is launched under the plugin's prefix, and often written without it. */
export const roleKey = (name: string): string => doorKey(name.slice(name.lastIndexOf(":") + 1));

/** Each star in a name multiplies the work of matching, and a pattern may come from anyone. */
const isPattern = (text: string): boolean =>
  text.includes("*") && text.length <= 1000 && text.split("/").every((name) => name.split("*").length <= 5);

/** Patterns are relative to a checkout, and any checkout will do: worktrees come and go. */
function endMatcher(whole: string): (path: string) => boolean {
  const pattern = whole.replace(/^(?:\*\*\/|\.\/)+/, "");
  const end = `/${pattern}`;
  if (!isPattern(pattern)) return (path) => path === pattern || path.endsWith(end);
  const depth = pattern.split("/").length;
  const matches = picomatch(pattern, { dot: true, nobracket: true, noextglob: true, nobrace: true, nonegate: true });
  if (!pattern.includes("**")) return (path) => matches(path.split("/").slice(-depth).join("/"));
  return (path) => path.split("/").some((_, start, names) => matches(names.slice(start).join("/")));
}

export const entrySteps = ({ doors }: Pick<Workflow, "doors">): string[] =>
  doors.flatMap(({ role, enters }) => (role === "entry" ? enters : []));

/** The names that open a step. */
export const doorNamesOf = ({ name, from, also = [] }: Step): string[] => [...(from?.length ? from : [name]), ...also];

export class WorkflowGraph {
  readonly workflow: Workflow;
  readonly version: string;
  readonly lastOrder: number;
  /** Whether a person has named a sub-agent or a file as a step's signal. */
  readonly hasSignals: boolean;
  readonly #agentSignals = new Map<string, Step>();
  readonly #fileSignals: { readonly step: Step; readonly matches: (path: string) => boolean }[] = [];
  readonly #doors = new Map<string, Step>();
  readonly #mentions = new Map<string, readonly Step[]>();
  readonly #stateFiles: readonly { readonly path: string; readonly matches: (path: string) => boolean }[];

  constructor(workflow: Workflow) {
    this.workflow = workflow;
    this.version = digest(JSON.stringify(workflow));
    this.lastOrder = Math.max(0, ...workflow.steps.map(({ order }) => order));
    const named = workflow.kind === "prompt" ? [] : workflow.steps;
    // Where two steps claim a name, the later line wins.
    for (const { name, enters } of workflow.doors) {
      const step = named.find((one) => one.name === enters[0]);
      if (step) this.#doors.set(doorKey(name), step);
    }
    for (const step of named) for (const name of step.also ?? []) this.#doors.set(doorKey(name), step);
    for (const step of named)
      for (const name of doorNamesOf({ ...step, also: [] })) this.#doors.set(doorKey(name), step);
    for (const step of workflow.steps) {
      for (const signal of step.signals ?? []) {
        if ("command" in signal) this.#doors.set(doorKey(signal.command), step);
        else if ("agent" in signal) this.#agentSignals.set(roleKey(signal.agent), step);
        else this.#fileSignals.push({ step, matches: endMatcher(signal.file) });
      }
    }
    this.hasSignals = this.#agentSignals.size + this.#fileSignals.length > 0;
    this.#stateFiles = workflow.stateFiles.map(({ path }) => ({ path, matches: endMatcher(path) }));
  }

  step(name: string | null): Step | undefined {
    return this.workflow.steps.find((step) => step.name === name);
  }

  stepEnteredBy(command: string): Step | undefined {
    return this.#doors.get(doorKey(command));
  }

  /** The one step of a prompt loop, if the prompt is the loop's. */
  stepPlayedBy(fingerprint: string | undefined): Step | undefined {
    const isLoop = fingerprint !== undefined && this.workflow.promptLoop?.fingerprint === fingerprint;
    return isLoop ? this.workflow.steps[0] : undefined;
  }

  /** A signal that a person named is as good as a door. */
  stepSignalledBy(signal: StepHint): Step | undefined {
    if ("agent" in signal) return this.#agentSignals.get(roleKey(signal.agent));
    return this.#fileSignals.find(({ matches }) => matches(signal.file))?.step;
  }

  /** Whether work may end in the step, as it cannot in a helper. */
  isFinal(step: Step): boolean {
    const names = doorNamesOf({ ...step, also: [] });
    const doors = this.workflow.doors.filter(({ name }) => names.includes(name));
    return doors.length === 0 || doors.some(({ role }) => role !== "other");
  }

  /** Whether a piece of work starts in the step. A step that only prepares for the entry is not one. */
  isEntry(step: Step): boolean {
    const entries = entrySteps(this.workflow);
    const isPrepared = entries.some((name) => (this.step(name)?.order ?? 0) > 0);
    return isPrepared ? entries.includes(step.name) : step.order === 0;
  }

  leadsOn(step: Step): boolean {
    // A step that a person added or gave a signal is meant to be entered.
    if (step.signals?.length || step.from?.length === 0) return true;
    return this.workflow.transitions.some(({ from, to }) => from === step.name && to !== step.name);
  }

  declaredReturn(from: string | null, to: string): Transition | undefined {
    return this.workflow.transitions.find((way) => way.back && !way.isDoubtful && way.from === from && way.to === to);
  }

  /**
   * Whether going back to `to` does work again, though no return is declared. That rests on the order alone, so
   * well-founded ways must lead from `to` to `from`, and the way back must not be a doubtful one. A habit
   * that only history shows does not say that going back is a fault.
   */
  isSurelyBehind(from: string | null, to: string): boolean {
    const { transitions } = this.workflow;
    if (transitions.some((way) => way.isDoubtful && way.from === from && way.to === to)) return false;
    const leaving = groupBy(
      transitions.filter((way) => !way.isDoubtful && way.witness !== "history"),
      (way) => way.from,
    );
    const reached = new Set([to]);
    for (const name of reached) for (const way of leaving.get(name) ?? []) reached.add(way.to);
    return from !== null && reached.has(from);
  }

  /** `path` must have forward slashes. */
  isStateFile(path: string): boolean {
    return this.#stateFiles.some(({ matches }) => matches(path));
  }

  stepsMentioning(signal: StepHint): readonly Step[] {
    const key = "agent" in signal ? `agent ${signal.agent}` : `file ${signal.file}`;
    return getOrCreate(this.#mentions, key, () => this.#findMentions(signal));
  }

  #findMentions(signal: StepHint): Step[] {
    if ("agent" in signal) {
      const role = roleKey(signal.agent);
      return this.workflow.steps.filter(({ agents }) => agents.some(({ name }) => roleKey(name) === role));
    }
    const files = this.#stateFiles.filter(({ matches }) => matches(signal.file));
    return this.workflow.steps.filter(({ reads, writes }) =>
      files.some(({ path }) => reads.includes(path) || writes.includes(path)),
    );
  }
}
