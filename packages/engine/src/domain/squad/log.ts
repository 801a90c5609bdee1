// The decision log's line for an event that was just applied. `state:` opens a pending item, and `state resolved:`
// closes it.

import type { SquadEvent } from "./events.ts";
import { LEAD, MAX_STRIKES, type SquadState, strikesOn } from "./state.ts";

export function logLineOf(squad: SquadState, event: SquadEvent): readonly [by: string, text: string] | undefined {
  const nameOf = (agent: string): string => squad.members.get(agent)?.name ?? agent;
  const ownerOf = (task: string): string => squad.tasks.get(task)?.task.owner ?? LEAD;
  switch (event.type) {
    case "squad-opened":
      return [
        LEAD,
        event.suitability === null
          ? "stand-up forced: the work does not call for a squad"
          : `stand-up: ${event.suitability}`,
      ];
    case "run-begun":
      return [LEAD, "stand-up done, the run begins"];
    case "decision-logged":
      return [event.by, event.text];
    case "terms-amended":
      return [LEAD, "mission amended"];
    case "teammate-added":
      return [LEAD, `${event.teammate.name} added, as ${event.teammate.archetype}`];
    case "ownership-set":
      return [LEAD, `${event.name} now owns ${event.owns.join(", ") || "nothing"}`];
    case "task-planned":
      return [LEAD, `${event.task.id} planned for ${event.task.owner ?? "whoever claims it"}: ${event.task.title}`];
    case "stream-replanned":
      return [
        LEAD,
        `${event.name}'s stream ${event.heir === null ? "dropped" : `merged into ${event.heir}'s`}: ${event.reason}`,
      ];
    case "edit-proposed":
      return [LEAD, `state: edit ${event.edit} to ${event.file} waits to be confirmed`];
    case "edit-settled":
      return [LEAD, `state resolved: edit ${event.edit} ${event.confirmed ? "confirmed" : "turned down"}`];
    case "charter-written":
      return [
        event.by === "forge" || event.by === "deputy" ? event.by : LEAD,
        `charter ${event.name}-v${event.version} written, from the ${event.by}`,
      ];
    case "agent-enlisted":
      return [
        LEAD,
        `spawned ${event.name} as ${event.agent}${event.subject === null ? "" : `, to review ${event.subject}`}`,
      ];
    case "agent-dismissed":
      return event.as === "retired"
        ? [LEAD, `${event.agent} (${nameOf(event.agent)}) retired${event.note ? `, ${event.note}` : ""}`]
        : undefined;
    case "agent-gone":
      return squad.members.get(event.agent)?.status === "lost"
        ? [LEAD, `${event.agent} (${nameOf(event.agent)}) failed: ${event.reason}`]
        : undefined;
    case "turn-asked":
      if (event.purpose === "checkpoint")
        return [LEAD, `checkpoint sent to ${nameOf(event.agent)} on ${event.subject}`];
      return event.purpose === "consolidate"
        ? [LEAD, `${nameOf(event.agent)} has used its messages, and is asked to consolidate`]
        : undefined;
    case "check-ended":
    case "review-ended":
      return [
        LEAD,
        `${event.type === "check-ended" ? "check" : "review"} of ${event.subject}: ${event.passed ? "PASS" : "FAIL"}`,
      ];
    case "strike-recorded": {
      const state = squad.tasks.get(event.task);
      const count = state ? strikesOn(state, state.attempt) : 0;
      return [LEAD, `state: ${ownerOf(event.task)} strike ${count}/${MAX_STRIKES} — ${event.task}: ${event.reason}`];
    }
    case "task-completed": {
      const hadStrikes = (squad.tasks.get(event.task)?.strikes.length ?? 0) > 0;
      return [LEAD, `${hadStrikes ? "state resolved: " : ""}${event.task} completed by ${ownerOf(event.task)}`];
    }
    case "task-stalled":
      return [LEAD, `state: ${ownerOf(event.task)} stalled on ${event.task}`];
    case "task-handed-back":
      return [LEAD, `state: ${event.task} handed back to a person — ${event.reason}`];
    case "gate-raised":
      return [nameOf(event.agent), `state: gate ${event.gate} — ${event.action}`];
    case "gate-decided":
      return [
        LEAD,
        `state resolved: gate ${event.gate} ${event.granted === null ? "lapsed" : `${event.granted ? "approved" : "denied"} by the ${event.by}`}`,
      ];
    case "rotation-begun":
      return [LEAD, `state: rotating ${event.name}, to the ${event.tier} model — ${event.reason}`];
    case "rotation-completed":
      return [LEAD, `state resolved: ${event.name} rotated`];
    case "dissolve-refused":
      return [LEAD, "dissolve refused: an exit criterion is not met"];
    case "dissolve-begun":
      return [
        LEAD,
        event.aborted ? `aborted${event.reason ? `: ${event.reason}` : ""}` : "dissolving: every exit criterion is met",
      ];
    default:
      return undefined;
  }
}
