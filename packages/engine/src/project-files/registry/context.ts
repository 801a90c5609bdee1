import type { Actor, Command } from "../../domain/squad/command.ts";
import type { Squad } from "../../domain/squad/squad.ts";
import type { Ledger } from "./ledger.ts";

/** Records a command at once, or gives its refusal. */
export type Submit = (actor: Actor, command: Command) => string | undefined;

/** What reading back works with. The squad is read anew after each command. */
export interface SyncContext {
  readonly current: () => Squad;
  readonly submit: Submit;
  readonly ledger: Ledger;
}
