// What a hook asks the brakes, and what they answer. Both cross between processes, so they are plain JSON.

import { hasCap } from "../../domain/brake/brakes.ts";
import type { Observation, Observed } from "../../harness/observation.ts";
import type { BrakedProject } from "./settings.ts";

/** A fact that can take an agent back. */
export type BrakedMove = Observed<"turn-started" | "command-invoked" | "subagent-launched">;

export interface BrakeAttempt extends BrakedProject {
  readonly harness: string;
  readonly session: string;
  readonly cwd: string;
  readonly at: number;
  /** The facts that would be true if the attempt went ahead. */
  readonly moves: readonly BrakedMove[];
}

export type BrakeVerdict =
  | { readonly kind: "allowed"; readonly caveat?: string | undefined }
  | { readonly kind: "refused"; readonly reason: string; readonly endsTurn: boolean }
  | { readonly kind: "undecided"; readonly reason: string };

/** The facts that can move the session's own agent. A sub-agent's facts never do. */
export const movesOf = (facts: readonly Observation[]): BrakedMove[] =>
  facts.filter(
    (fact): fact is BrakedMove =>
      fact.agent === undefined &&
      (fact.type === "turn-started" || fact.type === "command-invoked" || fact.type === "subagent-launched"),
  );

/** Without a cap, most tool calls need no decision. */
export const needsDecision = ({ brakes, moves }: BrakeAttempt): boolean =>
  hasCap(brakes) || (brakes.returns === true && moves.length > 0);

/** Refusals are recorded in place of the moves, since another channel may show those as if they had happened. */
export function refusalsOf({ moves, at }: BrakeAttempt): Observed<"attempt-refused">[] {
  return moves.flatMap((move): Observed<"attempt-refused">[] => {
    const refusal = { type: "attempt-refused", key: move.key, at, line: 0, of: move.type } as const;
    if (move.type === "command-invoked") return move.by === "agent" ? [{ ...refusal, name: move.name }] : [];
    return [move.type === "subagent-launched" ? { ...refusal, name: move.role } : refusal];
  });
}
