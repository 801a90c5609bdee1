// What a lead, a teammate or an edit to the registry can ask of a squad.
import type { Parent } from "../agent/events.ts";
import type { Change, Lead } from "./events.ts";
import type { Task, Teammate, Tier } from "./mission.ts";

/** Who asks. It comes from the process or the file, and never from an argument. */
export type Actor =
  | { readonly is: "person" | "lead" }
  | { readonly is: "teammate"; readonly agent: string }
  /** A line or an edit in the registry. `name` is whom a line says that it is from. */
  | { readonly is: "file"; readonly file: string; readonly name: string | null };

export type Command =
  | { readonly type: "take over"; readonly lead: Lead; readonly parent: Parent | null }
  | { readonly type: "change"; readonly change: Change }
  | { readonly type: "add teammate"; readonly teammate: Teammate; readonly tasks: readonly Task[] }
  | { readonly type: "settle edit"; readonly edit: string; readonly confirmed: boolean }
  /** `to` is a codename, an agent's id or `lead`. */
  | { readonly type: "send"; readonly to: string; readonly text: string; readonly isBlocker?: boolean | undefined }
  | { readonly type: "take messages" }
  | { readonly type: "log"; readonly text: string }
  | { readonly type: "claim" | "report done"; readonly task: string }
  | { readonly type: "request gate"; readonly action: string; readonly forPerson: boolean }
  | { readonly type: "decide gate"; readonly gate: string; readonly granted: boolean }
  /** With a `charter`, the lead has refined it. The Forge's must come that way. */
  | {
      readonly type: "rotate";
      readonly name: string;
      readonly reason: string;
      readonly tier?: Tier | undefined;
      readonly asksHandoff?: boolean | undefined;
      readonly charter?: string | undefined;
    }
  | { readonly type: "dissolve"; readonly abort: boolean; readonly reason?: string | undefined };
