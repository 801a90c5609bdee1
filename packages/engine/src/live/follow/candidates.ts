// Which agents to list, and how each stands. This reads no workflow, so it is cheap for any number of projects.

import { Clock, Effect } from "effect";
import { cached, MemoryCache } from "../../base/cache.ts";
import { sortedBy } from "../../base/collections.ts";
import { memberAt } from "../../domain/session/legs.ts";
import type { IndexedSession, Scope } from "../../history/sessions/session-index.ts";
import type { Standing, TripView } from "../../projections/documents/board.ts";
import type { Pulse } from "../../projections/status/pulse.ts";
import { standingOf, unseenTrips } from "../../projections/status/standing.ts";
import type { FollowedFamily } from "./followed-family.ts";
import { pulsesOf } from "./pulses.ts";
import { tripsBySession } from "./trips.ts";
import type { VisibleSessions } from "./visible-sessions.ts";

export const RECENT_MS = 24 * 3_600_000;
const MAX_CONSIDERED = 500;

export interface Candidate {
  readonly family: FollowedFamily;
  readonly entry: IndexedSession;
  readonly pulse: Pulse;
  readonly trips: readonly TripView[];
  readonly standing: Standing;
}

export const candidatesIn = Effect.fnUntraced(function* (families: readonly FollowedFamily[], cache: MemoryCache) {
  const now = yield* Clock.currentTimeMillis;
  const tripsOf = yield* tripsBySession;
  const candidates: Candidate[] = [];
  for (const family of families) {
    for (const pulse of yield* cached(cache, `pulses ${family.key}`, String(family.revision), pulsesOf(family))) {
      const entry = memberAt(family.members, pulse.id, pulse.movedTo);
      if (!entry) continue;
      // Some harnesses give a sub-agent's hooks its own id.
      const trips = unseenTrips(
        pulse,
        [pulse.id, ...pulse.subsessions].flatMap((id) => tripsOf(entry.harness, id)),
      );
      candidates.push({ family, entry, pulse, trips, standing: standingOf(pulse, trips, now) });
    }
  }
  return candidates;
});

/** The sessions that were active in the last day, and at least the latest few however old they are. */
export const recentCandidates = Effect.fnUntraced(function* (
  visible: VisibleSessions,
  scope: Scope,
  least: number,
  cache: MemoryCache,
) {
  const now = yield* Clock.currentTimeMillis;
  const projects = new Set([...visible.byProject.keys()].filter(scope));
  const families: FollowedFamily[] = [];
  for (const family of visible.families) {
    if (families.length >= (now - family.lastAt > RECENT_MS ? least : MAX_CONSIDERED)) break;
    if (family.members.some(({ project }) => projects.has(project))) families.push(family);
  }
  const candidates = (yield* candidatesIn(families, cache)).filter(({ entry }) => projects.has(entry.project));
  return sortedBy(candidates, ({ pulse }) => [-(pulse.lastSeenAt ?? 0), pulse.id]).filter(
    ({ pulse }, rank) => rank < least || now - (pulse.lastSeenAt ?? 0) <= RECENT_MS,
  );
});
