import type { Privacy } from "../../store/project/privacy.ts";
import type { Sender } from "./sender.ts";

/** Where some records come from. */
export interface Origin {
  readonly sender: Sender;
  readonly privacy: Privacy;
  readonly clone: string;
  /** The team's name for the project. */
  readonly project: string | null;
}
