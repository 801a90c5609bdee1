// How a teammate of a harness's own teams is held to its report. An adapter says who is leaving, and the engine judges.
import type { HookCall } from "./host.ts";

export interface Reporting {
  /** Undefined for any other payload. The hook sends the teammate back by exit status 2, with why on standard error. */
  leavingOf(call: HookCall): Leaving | undefined;
}

/** A teammate that is about to go idle, or to close a task. */
export interface Leaving {
  /** An id that all hooks of one team share. */
  readonly team: string;
  readonly cwd: string;
  readonly teammate: string | undefined;
  /** The title of the task. */
  readonly task: string | undefined;
}
