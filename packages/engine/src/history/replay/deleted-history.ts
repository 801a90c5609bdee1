// Whether a window reaches back to a time whose transcripts a harness had deleted before any could be saved.

import { Effect } from "effect";
import { statOf } from "../../base/files/paths.ts";
import { plural } from "../../base/text/plural.ts";
import type { Window } from "../../domain/stay/window.ts";
import type { Retention } from "../../harness/kit/setup.ts";
import { localDay } from "../../projections/postmortem/groups.ts";
import { readSettings } from "../../store/harness-setup/read-settings.ts";
import { Installation } from "../../store/installation.ts";
import type { HistoryStart } from "../../store/journal/history-start.ts";
import { Journal } from "../../store/journal/journal.ts";

const DAY_MS = 86_400_000;
/** A history that begins this close to where the harness cuts was probably cut. People take a week off. */
const NEAR_MS = 7 * DAY_MS;

function wasCut({ savedAt, path, from, until }: HistoryStart, { days, firstUsedAt }: Retention): boolean {
  const cut = savedAt - days * DAY_MS;
  if (firstUsedAt !== undefined) return firstUsedAt < Math.min(cut, from - DAY_MS);
  if (until > cut + Math.min(NEAR_MS, (days * DAY_MS) / 2)) return false;
  // A transcript that is long overdue and still there shows that nothing is being deleted.
  return until > cut - NEAR_MS || !statOf(path);
}

/** A warning for each harness that had deleted a part of the window. */
export const deletedIn = Effect.fnUntraced(function* ({ since, until }: Window) {
  const { adapters, host } = yield* Installation;
  const journal = yield* Journal;
  const sentences: string[] = [];
  for (const { harness, label, setup } of adapters) {
    const retention = setup?.retention?.(host, readSettings);
    const beginning = retention && (yield* journal.historyStartOf(harness));
    if (!beginning || since >= beginning.from || until <= (retention.firstUsedAt ?? since)) continue;
    if (wasCut(beginning, retention))
      sentences.push(
        `This window is probably incomplete: the saved history of ${label} begins on ${localDay(beginning.from)}, and it deletes transcripts after ${plural(retention.days, "day")}.`,
      );
  }
  return sentences;
});
