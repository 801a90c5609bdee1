// Compares what really changed with what an agent owns. This catches what no request for permission showed.
import { join, sep } from "node:path";
import { isWithin, realPath } from "../../base/files/paths.ts";
import { type OwnedPaths, ownershipOf } from "../../base/globs/ownership.ts";
import { entryAt, pathWithin, placesOf } from "../../base/globs/paths.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import type { Action } from "../../harness/kit/action.ts";
import { baselineOf, changedSince, fileTimeNow } from "./baseline.ts";
import type { CallOutcome } from "./invocation.ts";
import { invocationsOf } from "./parse-action.ts";
import { fits } from "./patterns.ts";

interface UnownedChange {
  readonly text: string;
  /** The changed file. It is absent if the file was deleted, or if the text sums up many files. */
  readonly changed?: string | undefined;
}

/** A file or folder that a call of the agent names as changed. */
interface Trace {
  readonly place: string;
  readonly deletes: boolean;
}

const MAX_VIOLATIONS = 20;

/** An agent's own worktree is judged by its branch, so only files outside it are watched. No promise rejects. */
export async function watchChanges(property: OwnedPaths & { readonly hasWorktree?: boolean }) {
  const checkout = realPath(property.checkout);
  const since = fileTimeNow();
  const before = property.hasWorktree ? undefined : await baselineOf(checkout);

  /** Finds the files that the calls in `ran` changed, and that the agent neither owned nor has `gained` since. */
  async function violations(ran: readonly Action[], gained: readonly string[] = []): Promise<UnownedChange[]> {
    const { has } = ownershipOf({ ...property, owns: [...property.owns, ...gained] });
    const traces = ran
      .flatMap((action) => invocationsOf(action, checkout))
      .flatMap(({ outcomes }) => outcomes.flatMap(tracesOf))
      .filter(({ place }) => !has(place) || entryAt(place)?.isDirectory());
    if (traces.length === 0) return [];

    const inside = (before ? await changedSince(before, checkout) : [])
      .map((path) => join(checkout, path))
      .filter((file) => traces.some((trace) => explains(trace, file)));
    // Outside the checkout there is no baseline, so a file's own time must tell whether it changed.
    const outside = [...new Set(traces.flatMap(({ place, deletes }) => (deletes ? [] : place)))].filter((place) => {
      const entry = isWithin(place, checkout) ? undefined : entryAt(place);
      return entry?.isFile() && entry.ctimeMs >= since;
    });

    const files = [...inside, ...outside].filter((file) => !has(file));
    const more = files.splice(MAX_VIOLATIONS).length;
    const listed = files.map((file): UnownedChange => {
      const name = excerpt(pathWithin(checkout, file) ?? file);
      const changed = entryAt(file) ? name : undefined;
      return { text: `${changed === undefined ? "Deleted" : "Changed"} ${name}, which it does not own.`, changed };
    });
    return more > 0 ? [...listed, { text: `Changed ${more} more that it does not own.` }] : listed;
  }
  return { violations };
}

/** A program may write through a link or replace it, so both count. */
function tracesOf(outcome: CallOutcome): Trace[] {
  if (!("path" in outcome) || outcome.path === undefined) return [];
  const deletes = outcome.kind === "delete";
  const places = new Set([...placesOf(outcome.path, "delete"), ...(deletes ? [] : placesOf(outcome.path, "write"))]);
  return [...places].map((place) => ({ place, deletes }));
}

function explains({ place, deletes }: Trace, file: string): boolean {
  const names = file.split(sep);
  return (
    place.split(sep).every((name, at) => at < names.length && fits(names[at] ?? "", name)) &&
    !(deletes && entryAt(file))
  );
}
