import type { Actor, Command } from "../../domain/squad/command.ts";
import type { Squad } from "../../domain/squad/squad.ts";
import type { Ledger } from "./ledger.ts";

/** Records a command at once, or returns the reason for refusing it. */
export type Submit = (actor: Actor, command: Command) => string | undefined;

/** What reading edits back needs. `current` is a function because each command changes the squad. */
export interface SyncContext {
  readonly current: () => Squad;
  readonly submit: Submit;
  readonly ledger: Ledger;
}
