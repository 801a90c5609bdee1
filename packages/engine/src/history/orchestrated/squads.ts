// Finds and replays the squads that Escouade ran and harnesses' own teams. Finding them loads no squad's code.

import { Effect } from "effect";
import { groupBy, sortedBy } from "../../base/collections.ts";
import { digest } from "../../base/text/hash.ts";
import { SQUAD } from "../../domain/squad/kind.ts";
import type { SessionView } from "../../projections/documents/postmortem.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import { streamsOf } from "../../store/journal/kinds.ts";
import { snapshot } from "../../store/journal/snapshots.ts";
import { type FoldInputs, familyRevision, foldInputsOf } from "../sessions/fold.ts";
import type { Family, Scope, SessionIndex } from "../sessions/session-index.ts";
import { tracesOf } from "../sessions/traces.ts";
import type { KnownSquad, KnownTeam, RunSquad } from "./known-squad.ts";
import { plansIn } from "./plans.ts";

type Participant = Pick<SessionView, "id" | "harness" | "project" | "startedAt" | "teams">;

export const runSquadsIn = Effect.fnUntraced(function* (index: SessionIndex, scope: Scope) {
  const squads: RunSquad[] = [];
  for (const { stream, sequence, opening } of yield* streamsOf(SQUAD)) {
    const { id, mission, checkout } = opening;
    const project = index.locations.follow(opening.project, opening.at);
    if (scope(project) && index.sees(checkout, project))
      squads.push({ id, name: mission.name, project, stream, sequence });
  }
  return squads;
});

/** A team's name can be reused, so a teammate with its own session goes to the last lead that started before it. */
function teamsAmong(sessions: readonly Participant[]): KnownTeam[] {
  const parts = sortedBy(
    sessions.flatMap((session) => session.teams.map((team) => ({ ...team, session }))),
    ({ session, role }) => [session.startedAt ?? 0, role, session.id],
  );
  const namesakes = groupBy(parts, ({ name, session }) => JSON.stringify([session.harness, session.project, name]));
  return [...namesakes.values()].flatMap((own) => {
    let leads = 0;
    return [...groupBy(own, ({ role }) => (role === "lead" ? ++leads : leads)).values()].flatMap((members) =>
      members.slice(0, 1).map(({ name, role, session: { id, harness, project } }) => ({
        id: digest(`${id} ${name}`),
        name,
        project,
        harness,
        lead: role === "lead" ? id : null,
        sessions: members.map(({ session }) => session.id),
      })),
    );
  });
}

/** The squads that Escouade ran in a scope, and the teams among some sessions. */
export const squadsIn = (index: SessionIndex, scope: Scope, sessions: readonly Participant[]) =>
  Effect.map(runSquadsIn(index, scope), (ran) => [...ran, ...teamsAmong(sessions)]);

/** The squads and the plans that Escouade ran in a scope. */
export const orchestratedIn = Effect.fnUntraced(function* (index: SessionIndex, scope: Scope) {
  return [...(yield* runSquadsIn(index, scope)), ...(yield* plansIn(index, scope))];
});

const familiesOf = (squad: KnownSquad, inputs: FoldInputs | undefined): Family[] =>
  "stream" in squad
    ? []
    : (inputs?.families ?? []).filter((family) =>
        family.some(({ harness, id }) => harness === squad.harness && squad.sessions.includes(id)),
      );

/** A team needs the inputs of its project. */
export const foldSquad = Effect.fnUntraced(function* (squad: KnownSquad, inputs: FoldInputs | undefined) {
  const { foldRunSquad, foldTeam } = yield* Effect.promise(() => import("./fold-squad.ts"));
  if ("stream" in squad) return yield* foldRunSquad(squad);
  return inputs && (yield* foldTeam(squad, familiesOf(squad, inputs), inputs.prices));
});

/** Replays squads, without their states, which are not cached. */
export const replaySquads = Effect.fnUntraced(function* (index: SessionIndex, squads: readonly KnownSquad[]) {
  const projects = new Set(squads.flatMap((squad) => ("stream" in squad ? [] : [squad.project])));
  const inputs = projects.size > 0 ? yield* foldInputsOf(index, (project) => projects.has(project)) : undefined;
  const replays: SquadReplay[] = [];
  for (const squad of squads) {
    const families = familiesOf(squad, inputs);
    const revision = JSON.stringify([squad, families, families.length > 0 && inputs?.prices.revision]);
    const fold = Effect.map(foldSquad(squad, inputs), (one) => one && { ...one, state: undefined });
    const replay = yield* snapshot(`replay of squad ${squad.id}`, revision, fold);
    if (replay) replays.push(replay);
  }
  return replays;
});

/** Adds the share of coordination, for which a squad's sessions are read again. */
const billSquad = Effect.fnUntraced(function* (squad: SquadReplay, inputs: FoldInputs) {
  const { view, turns } = squad;
  if (!turns) return squad;
  const ids = new Set(view.sessions);
  const families = inputs.families.filter((family) => family.some(({ id }) => ids.has(id)));
  const revision = JSON.stringify([view, turns, families.map((family) => familyRevision(family, inputs))]);
  const bill = Effect.gen(function* () {
    const { billOf } = yield* Effect.promise(() => import("../../projections/squad/coordination.ts"));
    return billOf(view, turns, yield* tracesOf(inputs, families.flat()));
  });
  const { coordination, findings } = yield* snapshot(`bill ${view.id}`, revision, bill);
  const billed: SquadReplay = { ...squad, view: { ...view, coordination }, findings: [...squad.findings, ...findings] };
  return billed;
});

export const billSquads = (squads: readonly SquadReplay[], inputs: FoldInputs) =>
  Effect.forEach(squads, (squad) => billSquad(squad, inputs));
