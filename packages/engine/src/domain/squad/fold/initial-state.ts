// A squad's state as its mission opens it.

import type { SquadOpening } from "../events.ts";
import type { Task, Teammate, Terms } from "../mission.ts";
import type { Seat, SquadState, TaskState } from "../state.ts";

const DEPUTY = "deputy";

export const seatFor = (teammate: Teammate, kind: Seat["kind"]): Seat => ({
  teammate,
  kind,
  tier: teammate.tier,
  charters: [],
  members: [],
  rotation: null,
  handoff: null,
  handoffs: [],
  losses: 0,
  failedSpawns: 0,
  charterRequests: 0,
  sent: 0,
  hasConsolidated: false,
  isDropped: false,
});

export const stateFor = (task: Task, at: number): TaskState => ({
  task,
  status: "open",
  since: at,
  attempt: null,
  agent: null,
  strikes: [],
  checkpoints: 0,
  silentSweeps: 0,
  rotations: 0,
  trial: null,
  feedback: null,
});

export const criteriaOf = ({ exit }: Terms): SquadState["criteria"] =>
  exit.map((criterion, index) => ({ id: `E${index + 1}`, criterion, trial: null }));

export function initialState(opening: SquadOpening): SquadState {
  const { mission, at, lead, parent } = opening;
  const { objective, exit, budget, allow, gates, humanGates, forge } = mission;
  const seats = [
    seatFor(forge, "forge"),
    ...(mission.deputy ? [seatFor({ ...forge, name: DEPUTY }, "deputy")] : []),
    ...mission.teammates.map((teammate) => seatFor(teammate, "teammate")),
  ];
  const squad: SquadState = {
    opening,
    terms: { objective, exit, budget, allow, gates, humanGates },
    lead,
    parent,
    seats: new Map(seats.map((seat) => [seat.teammate.name, seat])),
    members: new Map(),
    tasks: new Map(mission.tasks.map((task) => [task.id, stateFor(task, at)])),
    begun: new Set(),
    criteria: criteriaOf(mission),
    exit: "unasked",
    messages: [],
    mail: new Map(),
    gates: new Map(),
    edits: new Map(),
    editsProposed: 0,
    log: [],
    sweptAt: at,
    sweeps: 0,
    isSweepAsked: false,
    dissolution: null,
    archive: null,
    lastAt: at,
    events: 0,
  };
  return squad;
}
