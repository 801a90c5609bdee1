// The hooks of agent teams, by which a teammate is sent back for its report.
import { asText, type Reporting } from "@escouade/engine/adapter";
import { eventOf, sessionOf } from "./hooks.ts";

export const LEAVING_EVENTS = ["TeammateIdle", "TaskCompleted"];

export const reporting: Reporting = {
  leavingOf(call) {
    if (!LEAVING_EVENTS.includes(eventOf(call))) return undefined;
    const { payload } = call;
    return {
      team: asText(payload.team_name) ?? sessionOf(payload) ?? "",
      cwd: asText(payload.cwd) ?? process.cwd(),
      teammate: asText(payload.teammate_name),
      task: asText(payload.task_subject),
    };
  },
};
