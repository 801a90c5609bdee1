import { plural } from "../../base/text/plural.ts";
import type { Criterion } from "../../domain/squad/mission.ts";
import { isMet, type SquadState, teammatesOf } from "../../domain/squad/state.ts";
import { code, codes, inline, page, paragraphs, section } from "./markup.ts";
import { withRevision } from "./revision.ts";

const ALWAYS_GATED = "commits, pushes, publishing, deletion outside what a teammate owns";

export const criterionOf = ({ kind, text }: Criterion): string =>
  `${kind}: ${kind === "check" ? code(text) : inline(text)}`;

export function missionPage(squad: SquadState): string {
  const { objective, budget, allow, gates, humanGates } = squad.terms;
  const teammates = teammatesOf(squad).map(({ teammate }) => teammate);
  const criteria = squad.criteria.map((one) => `- [${isMet(one) ? "x" : " "}] ${criterionOf(one.criterion)}`);
  return withRevision(
    page(`Mission: ${inline(squad.opening.mission.name)}`, [
      ...section("Objective", paragraphs(objective)),
      ...section("Exit criteria", criteria),
      ...section("Risk gates", [
        `Lead-gated: ${[ALWAYS_GATED, ...gates.map(code)].join(", ")}`,
        `Human-gated (this mission): ${codes(humanGates, "none")}`,
        `Allowed: ${codes(allow, "none")}`,
      ]),
      ...section("Squad", [
        `Size: the Forge and ${plural(teammates.length, "teammate")}`,
        `Budget: ${budget.usd === null ? "no cap" : `$${budget.usd}`} · ${plural(budget.messages, "message")}`,
        "Streams:",
        ...teammates.map(
          ({ name, archetype, owns }) => `- ${name} — ${inline(archetype)} · owns: ${codes(owns, "nothing")}`,
        ),
      ]),
    ]),
  );
}
