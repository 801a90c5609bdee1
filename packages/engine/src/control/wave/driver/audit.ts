// The last look before a wave is merged: both trees again, then the gates that come first.
import { Effect } from "effect";
import { literal } from "../../../base/git/git.ts";
import { isWorktree, restore } from "../../../base/git/worktrees.ts";
import { checksOf } from "../../../domain/wave/checks.ts";
import type { Move } from "../../../domain/wave/events.ts";
import { workIn } from "../../../domain/wave/ownership.ts";
import { integrationsOf, placeOf } from "../../../domain/wave/places.ts";
import { baseOf, isScaffold, type Seat, seatsAtWork } from "../../../domain/wave/state.ts";
import { listOf } from "../../../domain/wave/words.ts";
import { integrationTips, litterAmong } from "./furnish.ts";
import { inspect, unsavedIn } from "./inspect.ts";
import { halt, type Site } from "./site.ts";

const gatesBefore = ({ books }: Site, seat: Seat) =>
  isScaffold(seat) ? [] : checksOf(books.plan, seat.planned.repo).filter(({ timing }) => timing === "pre-merge");

const isAsReported = Effect.fnUntraced(function* (site: Site, seat: Seat) {
  const { books, git } = site;
  const { branch, worktree } = placeOf(books, seat);
  // What was reported is in the repository, and needs its worktree only for a gate.
  if (!isWorktree(worktree)) return gatesBefore(site, seat).length === 0;
  const status = yield* git.refreshedStatus(worktree);
  const commit = seat.report?.commit ?? baseOf(books, seat);
  return status.branch === branch && status.head === commit && unsavedIn(books, seat, status).length === 0;
});

/** Whoever changed a wave's file in the user's checkout, it would be in the way of the landing. */
const checkCheckouts = Effect.fnUntraced(function* ({ books, git }: Site) {
  for (const { name, checkout } of books.opening.repositories) {
    const seats = seatsAtWork(books).filter(({ planned }) => (planned.repo ?? "") === name);
    const files = new Set(seats.flatMap((seat) => (seat.report ? workIn(books, seat, seat.report) : [])));
    const owned = (path: string): boolean => files.has(path);
    const changed = (yield* git.status(checkout, "all")).paths.filter(owned);
    if (changed.length > 0)
      return yield* halt(
        "checkout-changed",
        `Files of this wave have uncommitted changes in ${checkout}: ${listOf(changed)}. If they are not yours, an agent wrote outside its worktree.`,
        "Commit, stash or undo them",
      );
  }
});

/** What a gate leaves in a worktree that was clean would be taken for its agent's unsaved work. */
const runGate = Effect.fnUntraced(function* (site: Site, seat: Seat, type: string, command: string) {
  const { books, git } = site;
  const { worktree } = placeOf(books, seat);
  const result = yield* site.run(type, command, worktree, seat.id);
  for (const [untracked, undo] of [
    ["no", ["restore", "--source=HEAD", "--staged", "--worktree"]],
    ["normal", ["clean", "--quiet", "--force", "-d"]],
  ] as const) {
    const left = litterAmong(unsavedIn(books, seat, yield* git.status(worktree, untracked)), seat);
    if (left.length > 0) yield* git.run(worktree, ...undo, "--", ...left.map(literal));
  }
  return result;
});

export const audit = Effect.fnUntraced(function* (site: Site) {
  const { books, git } = site;
  const seats = seatsAtWork(books);
  const moved = yield* Effect.filter(seats, (seat) => Effect.map(isAsReported(site, seat), (is) => !is), {
    concurrency: 4,
  });
  if (moved.length > 0) return (yield* Effect.forEach(moved, (seat) => inspect(site, seat))).flat();
  yield* checkCheckouts(site);

  const blames: Move[] = [];
  for (const seat of seats)
    for (const { type, command, required } of gatesBefore(site, seat)) {
      const { passed, output } = yield* runGate(site, seat, type, command);
      if (passed) continue;
      if (required) {
        blames.push({ type: "branch-blamed", seat: seat.id, command, output, isMerged: false });
        break;
      }
      yield* site.warn(`The optional gate \`${command}\` fails on ${seat.id}'s branch.`);
    }
  if (blames.length > 0) return blames;

  // An earlier try is undone, unless a person has built on it.
  const from = { ...(yield* integrationTips(site)) };
  for (const place of integrationsOf(books)) {
    const { name } = place.repository;
    const start = books.from[name] ?? "";
    if (from[name] !== books.tips[name] || from[name] === start) continue;
    yield* restore(git, place, start);
    from[name] = start;
  }
  return [{ type: "merge-begun", wave: books.wave ?? 0, from }] satisfies Move[];
});
