// Tool errors and refusals, each under a cause that is the same wherever it happens.

import { callsOf, LOOKS, makersOf, nameOf, programsOf, type ToolCall, wasteOf } from "./calls.ts";
import { type Fault, type Incident, placeOf, type Thread } from "./incident.ts";

/** These errors say only that something else went wrong, or that a person stopped the call. */
const SAYS_NOTHING = /^\W*error\W*$|^exit code|sibling|cancell?ed|interrupted|aborted|rejected|denied/i;
const NOT_FOUND = /^exit code:? 127\b/i;
const OF_A_SERVER = /^mcp[_-]/i;

/** An error's first sentence, without the paths and the numbers that differ each time. */
const generalised = (error: string): string =>
  (error.split(/(?<=\.) /)[0] ?? "")
    .replace(/\S*[\\/]\S*/g, "…")
    .replace(/\b\d+\b/g, "N")
    .replace(/\.$/, "");

function causeOf(call: ToolCall): readonly [fault: Fault, cause: string] | undefined {
  const { tool, fingerprint } = call.start;
  const { outcome, error } = call.end.fact;
  const programs = programsOf(call).filter((program) => !LOOKS.test(program));
  // Turning down an edit or a plan is how a person steers, each time for another reason.
  if (outcome === "denied")
    return programs.length > 0 || OF_A_SERVER.test(tool) ? ["refused", `\`${nameOf(call)}\` was refused`] : undefined;
  if (error === undefined) return undefined;
  // Only a command's exit code or first line is kept, and one failure is seldom like another.
  if (fingerprint)
    return NOT_FOUND.test(error) && programs.length === 1
      ? ["not-found", `\`${programs[0]}\` was not found`]
      : undefined;
  return SAYS_NOTHING.test(error) ? undefined : ["failed", `${tool} failed with "${generalised(error)}"`];
}

export function toolErrors(thread: Thread): Incident[] {
  const failed: ToolCall[] = [];
  for (const call of callsOf(thread)) if (call.end.fact.outcome !== "ok") failed.push(call);
  return failed.flatMap((call): Incident | [] => {
    const [fault, cause] = causeOf(call) ?? [];
    if (cause === undefined) return [];
    return {
      kind: "repeated-error",
      cause,
      fault,
      ...placeOf(thread.trace, call.end),
      evidence: [thread.trace.evidence(call.end.fact, call.end.fact.error ?? `${cause}.`)],
      size: 1,
      savedUsd: wasteOf(thread, call),
      paid: makersOf(thread, [call]),
    };
  });
}
