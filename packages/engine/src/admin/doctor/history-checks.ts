// Whether a harness's history is read in full, priced, and saved before the harness deletes it.

import { statOf } from "../../base/files/paths.ts";
import { plural } from "../../base/text/plural.ts";
import { gapFix, gapMessage } from "../../domain/money/gaps.ts";
import type { Source } from "../../harness/kit/contract.ts";
import { hasHooks } from "../../store/harness-setup/installed.ts";
import { readSettings } from "../../store/harness-setup/read-settings.ts";
import { lossWarnings, problemWarning } from "../../store/ingest/warnings.ts";
import { type Check, type CheckVerdict, type HarnessSubject, verdict } from "./check.ts";

const DAY_MS = 86_400_000;
const SOON_DAYS = 7;
const MAX_LISTED = 5;

export const checkHistory: Check<HarnessSubject> = ({ transcripts: { places, sources }, recorded }) => {
  const where = places.join(" or ");
  const sessions = recorded?.postmortem.sessions.length ?? 0;
  if (sessions > 0) return [verdict("ok", `${plural(sessions, "session")} in the journal, from ${where}.`)];
  if (sources.length > 0)
    return [verdict("note", `${plural(sources.length, "file")} in ${where}, and no session to show.`)];
  return [
    verdict("note", `No history in ${where}.`, "If you moved it with a variable, set that variable in this shell too."),
  ];
};

function warningsOf(messages: readonly string[], fix: string): CheckVerdict[] {
  if (messages.length === 0) return [];
  const more = messages.length > MAX_LISTED ? [`There are ${messages.length - MAX_LISTED} more like these.`] : [];
  return [verdict("warning", [...messages.slice(0, MAX_LISTED), ...more].join(" "), fix)];
}

export const checkUnreadable: Check<HarnessSubject> = ({ recorded }) => {
  const skipped = (...reasons: string[]): string[] =>
    lossWarnings(
      (recorded?.losses ?? []).map((source) => ({
        ...source,
        losses: source.losses.filter(({ reason }) => reasons.includes(reason)),
      })),
    );
  // A half-written last line is what any running session looks like.
  return [
    ...warningsOf(
      (recorded?.problems ?? []).map(problemWarning),
      "Make it readable, or upgrade Escouade if a newer release of the harness wrote it. The rest is read.",
    ),
    ...warningsOf(skipped("damaged", "oversized"), "Restore the file if you have a copy. Its other lines are read."),
    ...warningsOf(skipped("unknown", "failed"), "Upgrade Escouade: the harness's format may have changed."),
  ];
};

export const checkUnpriced: Check<HarnessSubject> = ({ recorded }) =>
  (recorded?.postmortem.missingPrices ?? []).map((gap) => {
    if (gap.key === null) return verdict("note", gapMessage(gap));
    return verdict(gap.basis === "total" ? "note" : "warning", gapMessage(gap), gapFix([gap.key]));
  });

export const checkRetention: Check<HarnessSubject> = (subject) => {
  const { adapter, host, now, transcripts, recorded, installed, launcher } = subject;
  const retention = adapter.setup?.retention?.(host, readSettings);
  if (!retention) return [];
  const rule = `${adapter.label} deletes transcripts after ${plural(retention.days, "day")}.`;
  const dueBefore = now - (retention.days - SOON_DAYS) * DAY_MS;
  const due = (sources: readonly Source[]): number =>
    sources.filter(({ path }) => (statOf(path)?.mtimeMs ?? now) < dueBefore).length;

  const atRisk = due(recorded?.stillUnread ?? transcripts.sources);
  if (atRisk > 0) {
    const message = `${rule} ${plural(atRisk, "unread one")} will go within ${SOON_DAYS} days.`;
    return [verdict("warning", message, `Fix what keeps them from being read, or ${retention.fix}.`)];
  }
  const saved = due(recorded?.wereUnread ?? []);
  const rescue = saved > 0 ? ` Just saved ${saved} that would have gone unread within ${SOON_DAYS} days.` : "";
  if (hasHooks(installed) && !launcher.fault)
    return [verdict("ok", `${rule}${rescue} The hooks save them as each turn ends.`)];
  const fix = `Run \`escouade install ${adapter.harness}\`, or ${retention.fix}.`;
  return [verdict(saved > 0 ? "warning" : "note", `${rule}${rescue} They are saved only when you run Escouade.`, fix)];
};
