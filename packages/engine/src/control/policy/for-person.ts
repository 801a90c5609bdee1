import type { Action } from "../../harness/kit/action.ts";
import { judge } from "./policy.ts";

/** Whether an action is one of the gates that a person alone may open. So is a command that cannot be read. */
export const isForPerson = (action: Action, checkout: string, gates: readonly string[]): boolean =>
  gates.length > 0 &&
  judge(action, { checkout, folders: [], owns: ["**"], shell: true, allow: ["*"], gates }).kind !== "allow";
