import type { LiveBoard } from "../../projections/ui/document.ts";
import { identityOf } from "../../projections/ui/project.ts";
import type { Look } from "../follow/watch.ts";

export function liveBoardOf({ board: { at, agents, more }, delegations }: Look): LiveBoard {
  const specs = new Map(delegations.flatMap((delegation) => delegation.agents.map(({ spec }) => [spec.id, spec])));
  return {
    at,
    agents: agents.map((agent) => {
      const spec = specs.get(agent.id);
      return {
        ...agent,
        projectId: agent.project === null ? null : identityOf(agent.project).id,
        subject: spec?.squad?.id ?? spec?.plan ?? agent.workflow?.run ?? agent.session,
      };
    }),
    more,
  };
}
