// Reads from the journal what a squad's post-mortem is folded from.

import { resolve } from "node:path";
import { Effect } from "effect";
import { addTo } from "../../base/collections.ts";
import { maskTexts } from "../../base/text/texts.ts";
import { opens } from "../../domain/kind.ts";
import { FactMap } from "../../domain/session/facts.ts";
import { mergeFamily } from "../../domain/session/family.ts";
import type { SquadEvent } from "../../domain/squad/events.ts";
import { SQUAD } from "../../domain/squad/kind.ts";
import type { SquadState } from "../../domain/squad/state.ts";
import type { Evidence, Finding } from "../../projections/documents/finding.ts";
import { finding } from "../../projections/postmortem/findings.ts";
import type { AskedTurn } from "../../projections/squad/coordination.ts";
import { SquadPath } from "../../projections/squad/critical-path.ts";
import type { SquadReplay } from "../../projections/squad/findings.ts";
import { SquadTimeline } from "../../projections/squad/timeline.ts";
import { Journal } from "../../store/journal/journal.ts";
import type { Prices } from "../../store/prices/prices.ts";
import { replayTeam, type TeamSession } from "../observed-squad/harness-team.ts";
import { readingsOfFamily } from "../sessions/fold.ts";
import type { Family } from "../sessions/session-index.ts";
import type { KnownTeam, RunSquad } from "./known-squad.ts";

/** A shell command can write where no tool may, so this is the one rule that is measured and not held. */
function wroteOutside({ members, opening }: SquadState, agent: string, evidence: readonly Evidence[]): Finding {
  const { name = agent, session = null } = members.get(agent) ?? {};
  const more = evidence.length > 1 ? ` And ${evidence.length - 1} more.` : "";
  return finding({
    kind: "wrote-outside",
    message: `${name} went outside its files. ${evidence[0]?.what}${more}`,
    action: `Look at those changes with \`git diff\`, then give ${name} the files under \`owns\`, or the work to their owner.`,
    evidence,
    session,
    squad: opening.id,
  });
}

export const foldRunSquad = Effect.fnUntraced(function* ({ stream, project }: RunSquad) {
  const [opening, ...events] = maskTexts(yield* (yield* Journal).read(stream)) as SquadEvent[];
  if (!opens(SQUAD, opening)) return undefined;
  const timeline = new SquadTimeline(opening);
  const { squad } = timeline;
  const path = new SquadPath(squad);
  const turns = new Map<string, AskedTurn[]>();
  const strays = new Map<string, Evidence[]>();
  for (const event of events) {
    timeline.enter(event);
    path.enter(event);
    const { at } = event;
    const line = squad.events;
    if (event.type === "turn-asked") addTo(turns, event.agent, { purpose: event.purpose, at, line, isAnswered: false });
    else if (event.type === "turn-ended") Object.assign(turns.get(event.agent)?.at(-1) ?? {}, { isAnswered: true });
    else if (event.type === "agent-measured")
      // Each measurement repeats the violations of those before it.
      for (const what of event.violations.slice(strays.get(event.agent)?.length))
        addTo(strays, event.agent, { file: stream, line, at, what });
  }
  const { phase } = timeline.squad;
  const folder = resolve(opening.checkout, (phase === "dissolved" && squad.archive?.path) || opening.registry);
  const replay: SquadReplay = {
    view: timeline.view({ source: "journal", project, folder }),
    findings: Array.from(strays, ([agent, evidence]) => wroteOutside(squad, agent, evidence)),
    warnings: [],
    path: path.links,
    turns: { stream, byAgent: Object.fromEntries(turns) },
    state: squad,
  };
  return replay;
});

export const foldTeam = Effect.fnUntraced(function* (team: KnownTeam, families: readonly Family[], prices: Prices) {
  const found = new Map<string, TeamSession>();
  for (const family of families) {
    const members = yield* readingsOfFamily(family);
    for (const { id, facts } of mergeFamily(team.harness, members)) {
      const files = new FactMap<string>();
      for (const { source, channel, observations } of members.find((member) => member.id === id)?.readings ?? [])
        for (const fact of observations) if (channel === "transcript" || !files.get(fact)) files.set(fact, source);
      found.set(id, { id, isLead: id === team.lead, facts, fileOf: (fact) => files.get(fact) ?? id });
    }
  }
  return replayTeam({ ...team, sessions: team.sessions.flatMap((id) => found.get(id) ?? []) }, yield* prices.list);
});
