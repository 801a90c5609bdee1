import type { FoundDoor, Subagent } from "./doors.ts";
import type { Sourced } from "./limits.ts";
import type { Mention } from "./mentions.ts";
import type { FileUse } from "./state-files.ts";

/** A door with all that its texts say. */
export interface CycleDoor extends FoundDoor {
  readonly mentions: readonly Mention[];
  readonly agents: readonly Sourced<Subagent>[];
  readonly files: readonly FileUse[];
}
