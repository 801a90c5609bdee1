import type { Trace } from "../postmortem/trace.ts";

/** Undefined for a session that was not read. */
export type Traces = (session: { readonly harness: string; readonly id: string }) => Trace | undefined;

export function indexTraces(traces: readonly Trace[]): Traces {
  const index = new Map(traces.map((trace) => [`${trace.harness} ${trace.session}`, trace]));
  return ({ harness, id }) => index.get(`${harness} ${id}`);
}
