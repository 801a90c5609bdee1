// A thread's tool calls that came back, each with what it ran and the request that made it.

import type { Request } from "../../domain/money/rates.ts";
import type { Observed } from "../../harness/observation.ts";
import type { OperationKind } from "../../harness/vocabulary.ts";
import { isOf, type Moment } from "../postmortem/trace.ts";
import { costWith, type Thread } from "./incident.ts";

/** A request, its place in the thread, and how many calls it made. */
interface Maker {
  readonly request: Request;
  readonly index: number;
  calls: number;
}

export interface ToolCall {
  readonly start: Observed<"tool-called">;
  readonly end: Moment<Observed<"tool-ended">>;
  /** The place of the call's end in the thread. */
  readonly index: number;
  readonly maker: Maker | undefined;
  readonly operations: readonly OperationKind[];
}

const isEnd = isOf("tool-ended");

/** The operations that a call did are recorded right after its result. */
function operationsAfter(moments: readonly Moment[], index: number): OperationKind[] {
  const operations: OperationKind[] = [];
  const key = moments[index]?.fact.key;
  for (let at = index + 1; at < moments.length; at++) {
    const { fact } = moments[at] as Moment;
    if (fact.type === "request-made" || fact.type === "tool-called" || fact.type === "tool-ended") break;
    if (fact.type === "operation-done" && fact.key.startsWith(`${key}/`)) operations.push(fact.operation);
  }
  return operations;
}

/** Gives the calls in the order that they ended. They are made anew each time, since a long session has too many to keep. */
export function* callsOf({ moments, isSingle }: Thread): Generator<ToolCall> {
  const open = new Map<string, Pick<ToolCall, "start" | "maker">>();
  let maker: Maker | undefined;
  for (let index = 0; index < moments.length; index++) {
    const end = moments[index] as Moment;
    const { fact } = end;
    if (fact.type === "request-made") maker = isSingle(fact) ? { request: fact, index, calls: 0 } : undefined;
    else if (fact.type === "tool-called") {
      open.set(fact.key, { start: fact, maker });
      if (maker) maker.calls++;
    } else if (isEnd(end)) {
      const call = open.get(fact.key);
      open.delete(fact.key);
      if (call) yield { start: call.start, maker: call.maker, end, index, operations: operationsAfter(moments, index) };
    }
  }
}

export const programsOf = ({ start: { program, programs } }: ToolCall): readonly string[] =>
  programs ?? (program === undefined ? [] : [program]);

/** Programs that only look at files, or shape another program's output. */
export const LOOKS =
  /^(?:ls|cat|head|tail|tee|grep|rg|find|fd|sed|awk|wc|echo|printf|pwd|cd|which|date|tree|sort|uniq|cut|tr|jq|diff)$/;

/** Names a shell line by all its programs, since any of them may be the one that failed. */
export function nameOf(call: ToolCall): string {
  const programs = programsOf(call);
  const telling = programs.filter((program) => !LOOKS.test(program));
  return (telling.length > 0 ? telling : programs).join("; ") || call.start.tool;
}

/** A call's share of its request, without the new context, which the next request would have paid for. */
export function wasteOf({ trace }: Thread, { maker }: ToolCall): number | null {
  const usd = maker ? costWith(trace, maker.request, { input: 0, cacheWrite: 0 }) : null;
  return maker && usd !== null ? usd / maker.calls : null;
}

export const makersOf = ({ agent }: Thread, calls: readonly ToolCall[]) => ({
  agent,
  stretches: calls.flatMap(({ maker }) => (maker ? [[maker.index, maker.index] as const] : [])),
});
