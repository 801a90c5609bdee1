// Warnings that name no private project. A transcript's path often spells its project out, even if it is unreadable.
import { join } from "node:path";
import { Effect } from "effect";
import { isWithin } from "../../base/files/paths.ts";
import type { Problem } from "../../harness/kit/contract.ts";
import { loadConfig } from "../config/config.ts";
import { catchUp, type Listing, listHistory } from "./catch-up.ts";
import { problemWarning } from "./warnings.ts";

/** Whether any project may be private. Settings that cannot be read may list some. */
export const mayHavePrivate = loadConfig.pipe(
  Effect.map((config) => (config.private ?? []).length > 0 || config.likePrivate !== undefined),
  Effect.orElseSucceed(() => true),
);

/** A transcript's path, cut to the harness's own folder. */
export function redactedPath(path: string, listings: readonly Pick<Listing, "places">[]): string {
  const place = listings.flatMap(({ places }) => places).find((folder) => isWithin(path, folder));
  return place === undefined || place === path ? path : join(place, "…");
}

export function redactedWarning({ path, reason }: Problem, listings: readonly Pick<Listing, "places">[]): string {
  const safe = redactedPath(path, listings);
  const warning = problemWarning({ path: safe, reason: reason.replaceAll(path, safe) });
  return safe === path ? warning : `${warning} \`escouade replay --all --private\` names it.`;
}

/** Warnings of unread files, for anyone who may not see the private projects. */
export const unreadWarnings = Effect.fnUntraced(function* (problems: readonly Problem[], listings: readonly Listing[]) {
  const hides = problems.length > 0 && (yield* mayHavePrivate);
  return [
    ...new Set(problems.map((problem) => (hides ? redactedWarning(problem, listings) : problemWarning(problem)))),
  ];
});

/** Brings the journal up to date, and gives the warnings. */
export const catchUpAll = Effect.gen(function* () {
  const listings = yield* listHistory;
  return yield* unreadWarnings(yield* catchUp(listings), listings);
});
