// What a person is shown before a plan runs: who works on what, and every command that Escouade would run.

import { posix } from "node:path";
import { Effect, Schema } from "effect";
import type { Git } from "../../base/git/git.ts";
import { digest } from "../../base/text/hash.ts";
import { LOCKFILES, lockCommandFor } from "../../domain/plan/lockfiles.ts";
import type { Plan } from "../../domain/plan/plan.ts";
import { MaybeNumber, Texts } from "../../domain/schemas.ts";
import { checksOf } from "../../domain/wave/checks.ts";
import type { Repository, Staffing } from "../../domain/wave/events.ts";
import { SCAFFOLDING, wavesOf } from "../../domain/wave/state.ts";

export const Review = Schema.Struct({
  /** The id changes with anything that was shown. */
  id: Schema.String,
  title: Schema.String,
  waves: Schema.Array(
    Schema.Struct({
      /** Null for the scaffolds. */
      number: MaybeNumber,
      agents: Schema.Array(Schema.Struct({ id: Schema.String, harness: Schema.String, files: Texts })),
    }),
  ),
  commands: Schema.Array(Schema.Struct({ kind: Schema.String, command: Schema.String })),
  copies: Texts,
  landsOn: Schema.Array(Schema.Struct({ checkout: Schema.String, branch: Schema.String })),
});
export type Review = typeof Review.Type;

const lockfilesIn = (git: Git, { checkout }: Repository, { workshop }: Plan) =>
  git.list(
    checkout,
    "ls-files",
    "-z",
    "--",
    ...[...LOCKFILES.keys(), ...Object.keys(workshop.lockfiles)].map((name) => `:(glob)**/${name}`),
  );

export const reviewOf = Effect.fnUntraced(function* (
  git: Git,
  plan: Plan,
  repositories: readonly Repository[],
  { harness }: Staffing,
  done: readonly number[],
) {
  const { setup, copy, lockfiles } = plan.workshop;
  const commands = new Map<string, string>(setup === null ? [] : [[setup, "set-up"]]);
  for (const repository of repositories) {
    for (const path of [...(yield* lockfilesIn(git, repository, plan)), ...Object.keys(lockfiles)])
      commands.set(lockCommandFor(path, lockfiles) ?? "", posix.basename(path));
    for (const { type, command } of checksOf(plan, repository.name)) commands.set(command, type);
  }
  const shown = {
    title: plan.title,
    waves: wavesOf(plan)
      .filter(({ number }) => !done.includes(number))
      .map(({ number, agents }) => ({
        number: number === SCAFFOLDING ? null : number,
        agents: agents.map(({ id, harness: own, files }) => ({ id, harness: own ?? harness, files })),
      })),
    commands: Array.from(commands, ([command, kind]) => ({ kind, command })),
    copies: copy,
    landsOn: repositories.map(({ checkout, branch }) => ({ checkout, branch })),
  };
  return { id: digest(JSON.stringify([plan, shown])).slice(0, 12), ...shown } satisfies Review;
});
