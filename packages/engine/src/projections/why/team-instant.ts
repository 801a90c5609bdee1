// What was true of a squad or a plan at an instant: its own fold, stopped there.

import { fold } from "../../domain/aggregate.ts";
import { opens } from "../../domain/kind.ts";
import type { SquadEvent } from "../../domain/squad/events.ts";
import { SQUAD } from "../../domain/squad/kind.ts";
import { holderOf } from "../../domain/squad/state.ts";
import { waveAggregate } from "../../domain/wave/aggregate.ts";
import type { PlanEvent } from "../../domain/wave/events.ts";
import { MAX_NOTES } from "../../domain/wave/state.ts";
import type { SeatAt, TeamAt } from "../documents/answers.ts";
import type { Postmortem } from "../documents/postmortem.ts";
import { sumOfKnown } from "../postmortem/orchestrated.ts";
import { SquadTimeline } from "../squad/timeline.ts";
import { needsOf, planStatusOf } from "../wave/status.ts";

/** The stream is cut and not filtered, since a clock that steps back must not leave a hole in it. */
function upTo<Event extends { readonly at: number }>(events: readonly Event[], instant: number): readonly Event[] {
  const later = events.findIndex(({ at }) => at > instant);
  return later < 0 ? events : events.slice(0, later);
}

/** A session has each request's time, and what the engine measured may lag behind. */
const costOf = ({ sessions }: Postmortem, own: readonly (string | null)[], measured: number | null) => ({
  costUsd: sumOfKnown(sessions.filter(({ id }) => own.includes(id))) ?? measured,
});

export function squadAt(stream: readonly SquadEvent[], instant: number, soFar: Postmortem): TeamAt[] {
  const [opening, ...events] = upTo(stream, instant);
  if (!opens(SQUAD, opening)) return [];
  const timeline = new SquadTimeline(opening);
  for (const event of events) timeline.enter(event);
  const squad = timeline.squad;
  const { id, name, phase, roster, tasks, gates } = timeline.view({ source: "journal", project: null, folder: null });
  const seats = [...new Set([...squad.seats.keys(), ...roster.map((member) => member.name)])].map((one): SeatAt => {
    const seat = squad.seats.get(one);
    const members = roster.filter((member) => member.name === one);
    const isOwner = seat?.kind === "teammate" && !seat.isDropped && phase !== "dissolved";
    const status = seat?.rotation ? "rotating" : holderOf(seat)?.turn ? "working" : members.at(-1)?.status;
    return {
      name: one,
      status: status === "live" ? "idle" : (status ?? "planned"),
      owns: isOwner ? seat.teammate.owns : [],
      wave: null,
      messages: seat?.sent ?? 0,
      costUsd: sumOfKnown(members.map(({ sessions, costUsd }) => costOf(soFar, sessions, costUsd))),
    };
  });
  return [
    {
      id,
      name,
      phase,
      seats,
      tasks: tasks.map((task) => ({ ...task, strikes: task.strikes.length })),
      budget: squad.terms.budget,
      gates: gates.flatMap((gate) => (gate.status === "open" ? { name: gate.name, action: gate.action } : [])),
      costUsd: sumOfKnown(seats),
    },
  ];
}

export function planAt(stream: readonly PlanEvent[], instant: number, soFar: Postmortem): TeamAt[] {
  const run = fold(waveAggregate, upTo(stream, instant));
  if (!run) return [];
  const { id, name, phase, waves } = planStatusOf(run);
  const members = [...run.members.values()];
  const seats = waves.flatMap((wave) =>
    wave.agents.map(
      (agent): SeatAt => ({
        name: agent.id,
        status: agent.status,
        owns: wave.status === "running" && !run.isOver ? agent.files : [],
        wave: wave.number,
        messages: run.notes.filter(({ from }) => from === agent.id).length,
        costUsd: sumOfKnown(
          members.flatMap(({ seat, session, costUsd }) => (seat === agent.id ? costOf(soFar, [session], costUsd) : [])),
        ),
      }),
    ),
  );
  const needs = run.isOver ? [] : needsOf(run);
  return [
    {
      id,
      name,
      phase,
      seats,
      tasks: [],
      budget: { usd: run.staffing.maxUsd, messages: MAX_NOTES },
      gates: needs.map(({ agent, reason }) => ({ name: agent ?? name, action: reason })),
      costUsd: sumOfKnown(seats),
    },
  ];
}
