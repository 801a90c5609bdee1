// Which events go with a project or a session, for leaving them out of an export, an import or the journal.

import { mapTexts, maskTexts } from "../../base/text/texts.ts";
import { streamOf } from "../../domain/agent/ids.ts";
import { DELEGATION } from "../../domain/agent/kind.ts";
import type { Event } from "../../domain/event.ts";
import { opens } from "../../domain/kind.ts";
import { kindOfStream } from "../../domain/kinds.ts";

/** Gives the agent's id if the stream keeps one of its texts. */
export function agentOfText(stream: string): string | undefined {
  const last = stream.slice(stream.lastIndexOf(" ") + 1);
  return !stream.startsWith("workflows ") && streamOf(last) ? last : undefined;
}

/** An event as it may leave the data folder. Only agents, squads and plans keep whole texts. */
export const maskedIn = (stream: string, event: Event): Event =>
  kindOfStream(stream) || agentOfText(stream) ? maskTexts(event) : event;

/** The record of a team, a squad or a plan outlasts a forgotten agent, but not what was said to it or by it. */
export function withoutWordsOf(isForgotten: (agent: string) => boolean, event: Event): Event {
  const blanked = <Value>(value: Value): Value => mapTexts(value, () => "[forgotten]");
  if (opens(DELEGATION, event))
    return { ...event, agents: event.agents.map((spec) => (isForgotten(spec.id) ? blanked(spec) : spec)) };
  const agent =
    "agent" in event ? event.agent : "fromAgent" in event ? event.fromAgent : "by" in event ? event.by : null;
  return agent !== null && isForgotten(agent) ? blanked(event) : event;
}

/** The folders that an event belongs to, with its project first. */
function placesOf(stream: string, event: Event): [project: string, ...others: string[]] | undefined {
  if (event.type === "folder-located") return [event.project, event.checkout, event.folder];
  if (!("project" in event) || event.project === undefined) return undefined;
  const kind = kindOfStream(stream);
  return [event.project, ...(kind && opens(kind, event) ? kind.checkoutsOf(event) : [])];
}

/** Whether an event is a correction that means nothing without the named turns and stays. */
function correctsOnly(isNamed: (id: string) => boolean, event: Event): boolean {
  switch (event.type) {
    case "run-corrected":
      return isNamed(event.stay) || (event.joins !== null && isNamed(event.joins));
    case "rework-marked":
      return isNamed(event.turn);
    case "work-refined":
      return event.turns.every(({ id }) => isNamed(id));
    case "work-split":
    case "work-joined":
    case "work-refinement-dropped":
      return event.turns.every(isNamed);
    default:
      return false;
  }
}

interface Unwanted {
  place(paths: readonly [project: string, ...others: string[]], recordedAt: number): boolean;
  /** Tests a name that only one thing ever has. A turn's id is marked as a stay's is. */
  named?(kind: "session" | "stream" | "agent" | "stay", ...name: string[]): boolean;
}

/** Gives a test of whether an event is to be left out. It is asked of each stream in order, and of texts last. */
export function sieve({ place, named = () => false }: Unwanted) {
  const streams = new Set<string>();
  const trips = new Set<string>();
  return (stream: string, event: Event, recordedAt: number): boolean => {
    const agent = agentOfText(stream);
    if (agent) return streams.has(streamOf(agent) ?? "") || named("agent", agent);
    if (streams.has(stream)) return true;
    if (event.type === "brake-lifted") return trips.has(event.trip);
    const paths = placesOf(stream, event);
    const isOut =
      (paths !== undefined && place(paths, recordedAt)) ||
      correctsOnly((id) => named("stay", id), event) ||
      (event.type === "brake-tripped" && named("session", event.harness, event.session)) ||
      (opens(DELEGATION, event) && named("stream", stream));
    if (isOut && event.type === "brake-tripped") trips.add(event.id);
    if (isOut && event.type === kindOfStream(stream)?.opening) streams.add(stream);
    return isOut;
  };
}
