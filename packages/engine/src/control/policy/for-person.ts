import type { Action } from "../../harness/kit/action.ts";
import { judge } from "./policy.ts";

/** Whether an action meets a gate that only a person may open. A command that cannot be read counts as one. */
export const isForPerson = (action: Action, checkout: string, gates: readonly string[]): boolean =>
  gates.length > 0 &&
  judge(action, { checkout, folders: [], owns: ["**"], shell: true, allow: ["*"], gates }).kind !== "allow";
