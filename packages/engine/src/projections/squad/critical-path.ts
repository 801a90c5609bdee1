// Follows a squad's events, and notes for each turn, check and gate what it had to wait for.

import type { Purpose, SquadEvent } from "../../domain/squad/events.ts";
import { LEAD, openGates, type SquadMember, type SquadState, trialOf } from "../../domain/squad/state.ts";
import type { PathLink } from "../documents/postmortem.ts";
import { byEngine, byPerson, type Doing, pathTo, type Stretch, Underway } from "../postmortem/critical-path.ts";

/** What the whole squad waited for, such as the end of its stand-up. */
const ALL = "all";
const seatKey = (name: string | null | undefined): string => `seat ${name}`;
const subjectKey = (subject: string | null | undefined): string => `subject ${subject}`;

const TURNS: Readonly<Record<Purpose, (subject: string | null) => string>> = {
  charter: (name) => `writing ${name}'s charter`,
  work: (task) => `working on ${task}`,
  checkpoint: (task) => `answering a checkpoint on ${task}`,
  messages: () => "reading its messages",
  consolidate: () => "consolidating",
  handoff: () => "writing its handoff",
  review: (subject) => `reviewing ${subject}`,
};

const byLead = ({ lead }: SquadState, what: string): Doing =>
  lead === "agent" ? { who: LEAD, what, session: null } : byPerson(what);

function doingOf(squad: SquadState, { id, name: who, session, status, turn, measures, predecessor }: SquadMember) {
  if (status === "starting") return { who, what: predecessor ? "starting as a successor" : "starting", session };
  if (!turn) return undefined;
  const gate = openGates(squad).find(({ agent, request }) => agent === id && request !== null);
  if (!gate)
    return { who, what: measures.isPaused ? "waiting for a usage limit" : TURNS[turn.purpose](turn.subject), session };
  const what = `answering ${who}'s gate: ${gate.action}`;
  return gate.forPerson ? byPerson(what) : byLead(squad, what);
}

export class SquadPath {
  readonly #squad: SquadState;
  readonly #underway = new Underway();
  /** For each thing that others can wait for, the last stretch that provided it. */
  readonly #given = new Map<string, { readonly stretch: Stretch; readonly rank: number }>();
  /** For each agent, what its current work will provide. */
  readonly #promised = new Map<string, readonly string[]>();

  constructor(squad: SquadState) {
    this.#squad = squad;
  }

  get links(): PathLink[] {
    const { opening, lastAt } = this.#squad;
    return pathTo(this.#underway.tip(lastAt), opening.at, lastAt);
  }

  /** The event has already been applied to the state. */
  enter(event: SquadEvent): void {
    const squad = this.#squad;
    const underway = this.#underway;
    const { at } = event;
    if (squad.dissolution && event.type !== "dissolve-begun") return;
    const gate = event.type === "gate-decided" ? squad.gates.get(event.gate) : undefined;
    const member = squad.members.get(gate?.agent ?? ("agent" in event ? event.agent : null) ?? "");
    if (member) this.#follow(member, at);
    switch (event.type) {
      case "check-begun": {
        // An exit criterion, and a check that is run again, wait for every writer.
        const isQuiet = !squad.tasks.has(event.subject) || trialOf(squad, event.subject)?.isRerun;
        const after = isQuiet ? underway.latest : this.#lastOf([subjectKey(event.subject)]);
        return underway.begin(subjectKey(event.subject), at, byEngine(`checking ${event.subject}`), after);
      }
      case "check-ended": {
        const keys = trialOf(squad, event.subject)?.isRerun ? [ALL] : this.#verdictKeys(event.subject);
        return this.#give(keys, underway.end(subjectKey(event.subject), at));
      }
      case "run-begun":
      case "dissolve-refused":
        return this.#give([ALL], underway.latest);
      case "message-sent":
        if (event.kind === "report") return;
        if (event.from === LEAD) return this.#decide(`answering ${event.to}`, at, [seatKey(event.to)]);
        return this.#give([`mail ${event.to}`], underway.soFar(event.fromAgent ?? "", at));
      case "gate-decided":
        if (gate?.request !== null) return;
        return this.#decide(`answering ${member?.name}'s gate: ${gate.action}`, at, [seatKey(member?.name)]);
      case "task-planned":
        return this.#decide(`planning ${event.task.id}`, at, [subjectKey(event.task.id)]);
      case "rotation-begun":
        return this.#decide(`deciding to rotate ${event.name}`, at, [seatKey(event.name)]);
      case "terms-amended":
        return this.#decide("amending the mission", at);
      case "lead-took-over":
        return this.#decide("taking the squad up again", at);
      case "dissolve-asked":
        return this.#decide("deciding to dissolve", at);
      case "dissolve-begun": {
        if (event.aborted && underway.lanes.length === 0) this.#decide("deciding to abort", at);
        const after = underway.tip(at);
        for (const lane of underway.lanes) underway.end(lane, at);
        return underway.begin(ALL, at, byEngine("dissolving"), after);
      }
      default:
    }
  }

  #follow(member: SquadMember, at: number): void {
    const { id, name, kind, turn } = member;
    const doing = doingOf(this.#squad, member);
    const subject = turn?.subject ?? member.subject;
    const ended = this.#underway.end(id, at, doing);
    this.#give(this.#promised.get(id) ?? [], ended);
    // Several reviewers can work under one name at once.
    const own = kind === "reviewer" ? id : seatKey(name);
    const about = subject === null ? [] : [turn?.purpose === "charter" ? seatKey(subject) : subjectKey(subject)];
    const earlier = turn?.purpose === "work" ? (this.#squad.tasks.get(subject ?? "")?.task.after ?? []) : [];
    const needs = [
      own,
      ...about,
      ...earlier.map(subjectKey),
      ...(turn?.purpose === "messages" ? [`mail ${name}`] : []),
    ];
    const isOfExit = kind === "reviewer" && !turn && !this.#squad.tasks.has(subject ?? "");
    const after = ended ?? (isOfExit ? undefined : this.#lastOf(needs)) ?? this.#underway.latest;
    this.#underway.begin(id, at, doing, after);
    this.#promised.set(id, [own, ...(kind === "reviewer" ? this.#verdictKeys(subject) : about)]);
  }

  /** An owner starts nothing while its task is verified. */
  #verdictKeys(subject: string | null): string[] {
    return [subjectKey(subject), seatKey(this.#squad.tasks.get(subject ?? "")?.task.owner)];
  }

  /** The time up to a decision is the lead's, from when there was something to decide. */
  #decide(what: string, at: number, keys?: readonly string[]): void {
    const isAtRest = this.#underway.lanes.length === 0;
    // What bears on the whole squad holds nobody up while there is work under way.
    if (!keys && !isAtRest) return;
    const after = keys?.some((key) => this.#given.has(key)) ? this.#lastOf(keys) : this.#underway.latest;
    const stretch = { ...byLead(this.#squad, what), from: after?.to ?? this.#squad.opening.at, to: at, after };
    if (isAtRest) this.#underway.latest = stretch;
    this.#give(keys ?? [ALL], stretch);
  }

  #give(keys: readonly string[], stretch: Stretch | undefined): void {
    if (stretch) for (const key of keys) this.#given.set(key, { stretch, rank: this.#squad.events });
  }

  #lastOf(keys: readonly string[]): Stretch | undefined {
    const given = [...keys, ALL].flatMap((key) => this.#given.get(key) ?? []);
    return given.toSorted((one, other) => other.rank - one.rank)[0]?.stretch;
  }
}
