import { digest } from "../../base/text/hash.ts";
import { correctAll } from "./correct.ts";
import { WorkflowGraph } from "./graph.ts";
import { PLAN_MODE } from "./plan-mode.ts";
import type { Corrections, Workflow } from "./schema.ts";

/** A project's workflows through time. */
export class WorkflowHistory {
  /** Changes whenever any answer might. */
  readonly revision: string;
  readonly #periods: readonly { readonly since: number; readonly graphs: readonly WorkflowGraph[] }[];
  readonly #versions = new Map<string, WorkflowGraph>([[PLAN_MODE.version, PLAN_MODE]]);

  /** `readings` come oldest first. The corrections apply to them all. */
  constructor(
    readings: readonly { readonly since: number; readonly workflows: readonly Workflow[] }[],
    corrections: readonly Corrections[] = [],
  ) {
    const read = readings.map(({ since, workflows }) => ({
      since,
      graphs: correctAll(workflows, corrections).followed.map((workflow) => new WorkflowGraph(workflow)),
    }));
    const firsts = new Map<string, { readonly graph: WorkflowGraph; readonly period: number }>();
    read.forEach(({ graphs }, period) => {
      for (const graph of graphs) {
        this.#versions.set(graph.version, graph);
        if (!firsts.has(graph.workflow.id)) firsts.set(graph.workflow.id, { graph, period });
      }
    });
    // History older than any reading of a workflow takes the first.
    this.#periods = read.map(({ since, graphs }, index) => ({
      since,
      graphs: [...graphs, ...[...firsts.values()].filter(({ period }) => period > index).map(({ graph }) => graph)],
    }));
    this.revision = digest(
      JSON.stringify(read.map(({ since, graphs }) => [since, graphs.map(({ version }) => version)])),
    );
  }

  at(time: number | null): readonly WorkflowGraph[] {
    const period = time === null ? undefined : this.#periods.findLast(({ since }) => since <= time);
    return (period ?? this.#periods[0])?.graphs ?? [];
  }

  /** The same periods, each with the workflows that `change` makes of its own. */
  changed(change: (graphs: readonly WorkflowGraph[]) => Workflow[]): WorkflowHistory {
    const periods = this.#periods.length > 0 ? this.#periods : [{ since: 0, graphs: [] }];
    return new WorkflowHistory(periods.map(({ since, graphs }) => ({ since, workflows: change(graphs) })));
  }

  version(version: string): WorkflowGraph | undefined {
    return this.#versions.get(version);
  }
}
