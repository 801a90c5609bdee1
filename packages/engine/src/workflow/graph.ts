// A workflow made quick to ask: which step a door enters, and which steps mention a sub-agent or a file.
import picomatch from "picomatch/posix.js";
import { digest } from "../excerpt/hash.ts";
import type { Step, Transition, Workflow } from "./schema.ts";

/** Something less than a door that may still show where an agent is. */
export type Signal = { readonly agent: string } | { readonly file: string };

/** One name for the spellings that harnesses give a door: `/gsd:plan`, `$gsd-plan`, `gsd.plan`. */
export const doorKey = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^[/$]/, "")
    .replace(/[:./_ ]/g, "-");

/** A plugin's sub-agent is launched under the plugin's prefix, and often written without it. */
export const roleKey = (name: string): string => doorKey(name.slice(name.lastIndexOf(":") + 1));

/** Patterns are relative to a checkout, and any checkout will do: worktrees come and go. */
function endMatcher(pattern: string): (path: string) => boolean {
  const end = `/${pattern}`;
  if (!pattern.includes("*")) return (path) => path === pattern || path.endsWith(end);
  const depth = pattern.split("/").length;
  const matches = picomatch(pattern, { dot: true, nobracket: true, noextglob: true, nobrace: true, nonegate: true });
  return (path) => matches(path.split("/").slice(-depth).join("/"));
}

export class WorkflowGraph {
  readonly workflow: Workflow;
  readonly version: string;
  readonly lastOrder: number;
  readonly #doors = new Map<string, Step>();
  readonly #mentions = new Map<string, readonly Step[]>();
  readonly #stateFiles: readonly { readonly path: string; readonly matches: (path: string) => boolean }[];

  constructor(workflow: Workflow) {
    this.workflow = workflow;
    this.version = digest(JSON.stringify(workflow));
    this.lastOrder = Math.max(0, ...workflow.steps.map(({ order }) => order));
    const named = workflow.kind === "prompt" ? [] : workflow.steps;
    for (const step of named) for (const name of step.also ?? []) this.#doors.set(doorKey(name), step);
    for (const step of named) this.#doors.set(doorKey(step.name), step);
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

  leadsOn(step: Step): boolean {
    return this.workflow.transitions.some(({ from, to }) => from === step.name && to !== step.name);
  }

  declaredReturn(from: string | null, to: string): Transition | undefined {
    return this.workflow.transitions.find(
      (transition) => transition.back && transition.from === from && transition.to === to,
    );
  }

  /** The path has forward slashes. */
  isStateFile(path: string): boolean {
    return this.#stateFiles.some(({ matches }) => matches(path));
  }

  stepsMentioning(signal: Signal): readonly Step[] {
    const key = "agent" in signal ? `agent ${signal.agent}` : `file ${signal.file}`;
    const steps = this.#mentions.get(key) ?? this.#findMentions(signal);
    this.#mentions.set(key, steps);
    return steps;
  }

  #findMentions(signal: Signal): Step[] {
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
