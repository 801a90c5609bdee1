// Holds a merged wave to the plan's checks, and finds the branch that turns one red.
import { Effect } from "effect";
import { literal } from "../../../base/git/git.ts";
import { restore } from "../../../base/git/worktrees.ts";
import type { Move } from "../../../domain/wave/events.ts";
import { integrationsOf, type Place } from "../../../domain/wave/places.ts";
import { SCAFFOLDING, type Seat, seatsAtWork } from "../../../domain/wave/state.ts";
import { listOf, waysOn } from "../../../domain/wave/words.ts";
import { prove, type Red } from "./checks.ts";
import { halt, type JobContext } from "./job-context.ts";

const STUBS = "(TODO|FIXME|[Nn]ot [Ii]mplemented|NotImplemented|unimplemented!|todo!)";

/** Searches from the last merge backwards, since a branch may be red only until its peer is merged. */
const culpritOf = Effect.fnUntraced(function* (
  context: JobContext,
  place: Place,
  seats: readonly Seat[],
  { command }: Red,
) {
  const points = [context.run.from[place.repository.name] ?? "", ...seats.map(({ mergedAs }) => mergedAs ?? "")];
  const merged = seats.map((seat, index) => ({ seat, before: points[index] ?? "" }));
  const suspects = merged.filter(({ seat, before }) => seat.mergedAs !== before);
  if (seats.length === 1) return seats[0];
  for (const { seat, before } of suspects.toReversed()) {
    yield* context.git.run(
      place.worktree,
      "-c",
      "core.hooksPath=",
      "checkout",
      "--quiet",
      "--force",
      "--detach",
      before,
    );
    if ((yield* context.try(command, place.worktree)).passed) return seat;
  }
  return undefined;
});

const advise = Effect.fnUntraced(function* (
  context: JobContext,
  { repository, worktree }: Place,
  seats: readonly Seat[],
  changed: readonly string[],
) {
  const { run, git } = context;
  const base = run.bases.get(run.wave ?? 0)?.[repository.name] ?? "";
  const tip = run.tips[repository.name] ?? "";
  const stubs = (yield* git.changed(worktree, base, tip, `-S${STUBS}`, "--pickaxe-regex", "--diff-filter=d")).filter(
    (path) => !run.plan.scaffolds.some(({ file }) => file === path),
  );
  const left =
    stubs.length > 0
      ? yield* git.ask(worktree, "grep", "-zlE", STUBS, "--", ...stubs.slice(0, 100).map(literal))
      : undefined;
  if (left) yield* context.warn(`Wave ${run.wave} may have left stubs in ${listOf(left.split("\0").filter(Boolean))}.`);
  const altered = run.plan.scaffolds.filter(
    ({ file }) => changed.includes(file) && !seats.some(({ planned }) => planned.files.includes(file)),
  );
  if (altered.length > 0)
    yield* context.warn(
      `Wave ${run.wave} changes scaffolds that nobody owns: ${listOf(altered.map(({ file }) => file))}.`,
    );
});

export const verify = Effect.fnUntraced(function* (context: JobContext) {
  const { run, git } = context;
  const wave = run.wave ?? 0;
  const tips = { ...run.tips };
  // The scaffolds hold no behaviour to check.
  for (const place of wave === SCAFFOLDING ? [] : integrationsOf(run)) {
    const { name } = place.repository;
    const seats = seatsAtWork(run).filter(({ planned }) => (planned.repo ?? "") === name);
    if (seats.length === 0) continue;
    const changed = yield* git.changed(place.worktree, run.bases.get(wave)?.[name] ?? "", "HEAD");
    yield* advise(context, place, seats, changed);
    const red = yield* prove(context, place, changed);
    if (red) {
      const culprit = yield* culpritOf(context, place, seats, red);
      for (const each of integrationsOf(run)) yield* restore(git, each, run.tips[each.repository.name] ?? "");
      if (culprit) return [{ type: "branch-blamed", seat: culprit.id, ...red, isMerged: true }] satisfies Move[];
      return yield* halt(
        "red",
        `\`${red.command}\` fails on the merged wave, and it failed before, so no branch can be named:\n${red.output}`,
        `If you see whose fault it is, ${waysOn.redirect("ID")}. Otherwise change the command in the plan, or commit a fix in ${place.worktree}`,
      );
    }
    tips[name] = yield* git.line(place.worktree, "rev-parse", "HEAD");
  }
  return [{ type: "wave-verified", wave, tips }] satisfies Move[];
});
