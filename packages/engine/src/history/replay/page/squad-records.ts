// What the page shows of a squad or a plan beyond its post-mortem: its log, its messages and its charters.

import { Effect } from "effect";
import { maskTexts } from "../../../base/text/texts.ts";
import type { SquadState } from "../../../domain/squad/state.ts";
import type { Mark, SquadRecords } from "../../../projections/ui/document.ts";
import { timelineOfPlan } from "../../orchestrated/plans.ts";
import { foldSquad } from "../../orchestrated/squads.ts";
import type { ReplayContext } from "../request.ts";

/** The log of the subject's squads and plans. A squad that Escouade did not run has no log with dates. */
export const marksOf = Effect.fnUntraced(function* ({ subject, inputs, squads, plans }: ReplayContext) {
  const logs: Mark[][] = [];
  if (subject.kind === "project" || subject.kind === "everything") return [];
  for (const squad of squads) {
    const log = "stream" in squad ? (yield* foldSquad(squad, inputs))?.state?.log : undefined;
    logs.push((log ?? []).map(({ at, by: who, text }) => ({ at, who, text })));
  }
  for (const plan of plans) {
    const log = (yield* timelineOfPlan(plan))?.run.log ?? [];
    logs.push(log.map(({ at, seat: who, text }) => ({ at, who, text })));
  }
  return logs.flat().toSorted((one, other) => one.at - other.at);
});

const recordsIn = ({ opening, terms, messages, seats }: SquadState, hasDates: boolean): SquadRecords => ({
  id: opening.id,
  objective: terms.objective,
  messages: messages.map(({ at, from, to, text }) => ({ at: hasDates ? at : null, from, to, text })),
  charters: [...seats].flatMap(([name, { charters }]) =>
    charters.some(({ text }) => text !== "") ? { name, versions: charters.map(({ text }) => text) } : [],
  ),
});

export const squadRecordsOf = Effect.fnUntraced(function* ({ inputs, squads, registries = [] }: ReplayContext) {
  const folded = yield* Effect.forEach(squads, (squad) => foldSquad(squad, inputs));
  return [...folded, ...registries].flatMap((squad) =>
    squad?.state ? maskTexts(recordsIn(squad.state, squad.view.startedAt !== null)) : [],
  );
});
