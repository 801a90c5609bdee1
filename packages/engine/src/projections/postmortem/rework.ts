// Adds up the rework of all projects, and says what could not be judged.

import { sortedBy } from "../../base/collections.ts";
import { plural } from "../../base/text/plural.ts";
import { CAUSES } from "../../domain/work/vocabulary.ts";
import { sumBy, usd } from "./amounts.ts";
import { spendOfSums } from "./spend.ts";
import type { ReworkAccount } from "./work.ts";

/** Gaps in fewer turns are normal: pasted output can look like another language, and a rebase leaves its branch. */
const NOTABLE_SHARE = 0.15;

export function reworkOf(accounts: readonly ReworkAccount[]) {
  const parts = accounts.flatMap(({ causes }) => causes);
  const count = (name: keyof ReworkAccount["turns"]): number =>
    accounts.reduce((sum, { turns }) => sum + turns[name], 0);
  const causes = CAUSES.flatMap((cause) => {
    const own = parts.filter((part) => part.cause === cause);
    const { costUsd, activeMs } = spendOfSums(own.flatMap(({ sums }) => sums));
    const rounds = sumBy(own, "rounds");
    return rounds > 0 ? [{ cause, rounds, costUsd, activeMs }] : [];
  });
  const { costUsd, activeMs } = spendOfSums(parts.flatMap(({ sums }) => sums));
  const unknownUsd = spendOfSums(accounts.flatMap(({ unknown }) => unknown)).costUsd ?? 0;
  const all = count("all");
  const unjudged = count("unjudged");
  const isKnown = unjudged < all || all === 0;
  const isNotable = (turns: number): boolean => turns > NOTABLE_SHARE * all;
  const paid = unknownUsd > 0 ? ` (${usd(unknownUsd)})` : "";
  const notes = [
    unjudged > 0 &&
      `Rework is unknown for ${plural(unjudged, "turn")}${paid}: what kind of prompts they had was never recorded.`,
    unjudged === 0 &&
      unknownUsd > 0 &&
      `Rework is unknown for ${usd(unknownUsd)} that was recorded only as sessions' sums.`,
    isNotable(count("inOtherLanguage")) &&
      `Escouade has no cues for the language of ${plural(count("inOtherLanguage"), "prompt")}, so it misses the corrections among them.`,
    isNotable(count("onNoBranch")) &&
      `No branch is known for the edits of ${plural(count("onNoBranch"), "turn")}, so pieces of work are told apart less well.`,
  ];
  return {
    causes: sortedBy(causes, (one) => [-(one.costUsd ?? 0), -one.rounds]),
    totals: { reworkUsd: isKnown ? costUsd : null, reworkMs: isKnown ? activeMs : null, reworkUnknownUsd: unknownUsd },
    unanswered: notes.filter((note) => note !== false),
  };
}
