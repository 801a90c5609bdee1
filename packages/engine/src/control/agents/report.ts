// An agent or a team, with where its files are.
import type { Delegation } from "../../domain/agent/delegation.ts";
import { isTeamId } from "../../domain/agent/ids.ts";
import type { SpawnedView } from "../../projections/documents/spawned.ts";
import type { Status } from "../../projections/documents/status.ts";
import { spawnedViewsOf, teamStatusOf } from "../../projections/status/spawned-agent.ts";
import { filesOf, sharedFolderOf } from "./folders.ts";

export interface AgentReport extends SpawnedView {
  readonly folder: string;
  readonly resultPath: string;
}

export interface Report {
  /** The agent or the team that was asked about. */
  readonly id: string;
  readonly status: Status;
  readonly sharedFolder: string | null;
  readonly members: readonly AgentReport[];
}

export function reportOn(delegation: Delegation, id: string, dataFolder: string): Report {
  const members = spawnedViewsOf(delegation)
    .filter((view) => isTeamId(id) || view.id === id)
    .map((view) => {
      const { folder, result } = filesOf(dataFolder, view.id);
      return { ...view, folder, resultPath: result };
    });
  return {
    id,
    status: teamStatusOf(members),
    sharedFolder: sharedFolderOf(dataFolder, delegation.opening.id),
    members,
  };
}
