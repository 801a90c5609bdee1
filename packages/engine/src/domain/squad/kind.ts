import type { DrivenKind } from "../kind.ts";
import type { SquadOpening } from "./events.ts";

export const SQUAD: DrivenKind<SquadOpening, "squad"> = {
  name: "squad",
  prefix: "squad ",
  opening: "squad-opened",
  closing: "squad-archived",
  joining: "agent-joined",
  checkoutsOf: ({ checkout }) => [checkout],
  titleOf: ({ mission }) => mission.name,
  describeOpen: ({ slug }) => `The squad ${slug} is live. Dissolve it`,
};
