// Where handoffs are kept, and what their writers learnt.
import type { SquadState } from "../../domain/squad/state.ts";

export const handoffFileOf = (name: string): string => `handoffs/${name}.md`;

/** A codename's latest handoff has its name, and each earlier one the version of its writer's charter too. */
export const handoffFilesOf = ({ seats }: SquadState) =>
  [...seats].flatMap(([name, { handoffs }]) =>
    handoffs.map(({ text, charter, at }, index) => ({
      file: handoffFileOf(index === handoffs.length - 1 ? name : `${name}-v${charter}`),
      text,
      at,
    })),
  );
