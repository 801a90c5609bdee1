// Plays the scripted squad through the real rules and duties, with an agenda in place of its driver.

import { join } from "node:path";
import { doDuties, execute, play } from "../../../domain/aggregate.ts";
import { squadAggregate } from "../../../domain/squad/aggregate.ts";
import type { Actor, Command } from "../../../domain/squad/command.ts";
import type { Move, SquadEvent, SquadOpening } from "../../../domain/squad/events.ts";
import { SQUAD } from "../../../domain/squad/kind.ts";
import { movesAfter } from "../../../domain/squad/replies.ts";
import { openSquad } from "../../../domain/squad/squad.ts";
import { isServing, type SquadMember } from "../../../domain/squad/state.ts";
import { archivesOf, registryOf } from "../../../project-files/registry/places.ts";
import { Agenda } from "./agenda.ts";
import { billOf, type Cast, type Performer } from "./cast.ts";
import { failureOf, missionFor, turnOf } from "./mission.ts";

export function rehearseSquad(cast: Cast, id: string, start: number): SquadEvent[] {
  const { project } = cast;
  const mission = missionFor(cast);
  const opening: SquadOpening = {
    type: SQUAD.opening,
    at: start,
    id,
    slug: mission.name,
    project,
    checkout: project,
    registry: registryOf(project, mission.name),
    mission,
    lead: "rule",
    parent: null,
    suitability: "three streams of work on separate files",
    lessons: "",
    utcOffset: -new Date(start).getTimezoneOffset(),
  };
  const squad = openSquad(opening);
  const agenda = new Agenda(start);
  const events = [opening] as SquadEvent[];
  const performers = new Map<string, Performer>();
  const enter = (moves: Iterable<Move>): void => void events.push(...play(squadAggregate, squad, moves, agenda.now));

  function command(actor: Actor, asked: Command): void {
    const decision = execute(squadAggregate, squad, asked, actor, agenda.now);
    if ("refusal" in decision) throw new Error(`The demo's squad refused to ${asked.type}: ${decision.refusal}`);
    events.push(...decision.events);
  }

  function admit({ id: agent, name, model }: SquadMember): void {
    const { harness } = squad.seats.get(name)?.teammate ?? mission.reviewer;
    const performer = cast.hire(harness, model, project, agenda.now);
    performers.set(agent, performer);
    enter([{ type: "agent-joined", agent, session: performer.id }]);
  }

  function takeTurn(member: SquadMember, performer: Performer): void {
    const { id: agent, turn } = member;
    const violations = [...member.measures.violations];
    const reply = turnOf({
      member,
      performer: performer.waitUntil(agenda.now).type(turn?.text ?? ""),
      task: squad.tasks.get(turn?.subject ?? "")?.task,
      isRotating: !!squad.seats.get(turn?.subject ?? "")?.rotation,
      ask: (asked) => agenda.at(performer.at, () => command({ is: "teammate", agent }, asked)),
      stray: (path) => violations.push(`Changed ${path}, which it does not own.`),
    });
    agenda.at(performer.reply(reply).at, () => {
      enter([{ type: "agent-measured", agent, ...member.measures, costUsd: billOf(performer), violations }]);
      enter(movesAfter(squad, member, reply));
    });
  }

  function attend(member: SquadMember): void {
    const { id: agent, turn, turns } = member;
    const performer = performers.get(agent);
    if (!isServing(member)) {
      if (agenda.isNew(`stop ${agent}`)) agenda.after(2, () => enter([{ type: "agent-gone", agent, reason: null }]));
    } else if (agenda.isNew(`start ${agent}`)) agenda.after(4, () => admit(member));
    else if (performer && turn && agenda.isNew(`turn ${turns} of ${agent}`)) takeTurn(member, performer);
  }

  function check(subject: string): void {
    const output = failureOf(subject, squad.seats.get("mason")?.charters.length ?? 0);
    enter([{ type: "check-ended", subject, passed: output === undefined, output: output ?? "" }]);
  }

  agenda.play(() => {
    const seen = events.length;
    events.push(...doDuties(squadAggregate, squad, { at: agenda.now, newAgentId: () => "" }));
    for (const event of events.slice(seen))
      if (event.type === "check-begun") agenda.after(25, () => check(event.subject));
    for (const member of squad.members.values()) attend(member);
    for (const gate of squad.gates.keys())
      if (agenda.isNew(`gate ${gate}`))
        agenda.after(260, () => command({ is: "person" }, { type: "decide gate", gate, granted: true }));
  });
  enter([{ type: "archive-begun", path: join(archivesOf(project), mission.name) }, { type: "squad-archived" }]);
  if (squad.phase !== "dissolved") throw new Error(`The demo's squad came to rest in its ${squad.phase} phase.`);
  return events;
}
