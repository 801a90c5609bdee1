// Names the files that hold a squad's handoffs.
import type { SquadState } from "../../domain/squad/state.ts";

export const handoffFileOf = (name: string): string => `handoffs/${name}.md`;

/** The latest handoff is named after the codename. Earlier ones add the version of their writer's charter. */
export const handoffFilesOf = ({ seats }: SquadState) =>
  [...seats].flatMap(([name, { handoffs }]) =>
    handoffs.map(({ text, charter, at }, index) => ({
      file: handoffFileOf(index === handoffs.length - 1 ? name : `${name}-v${charter}`),
      text,
      at,
    })),
  );
