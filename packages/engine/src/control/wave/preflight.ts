// What is asked of git before a run is opened, so that nothing is spent on one that could not land.
import { basename, join, relative, sep } from "node:path";
import { Effect } from "effect";
import { isWithin, realPath } from "../../base/files/paths.ts";
import type { Git } from "../../base/git/git.ts";
import { operationIn } from "../../base/git/operation.ts";
import { isOwned } from "../../base/globs/globs.ts";
import type { Plan, PlanDocument } from "../../domain/plan/plan.ts";
import type { Repository } from "../../domain/wave/events.ts";
import { SCAFFOLDING, wavesOf } from "../../domain/wave/state.ts";
import { listOf } from "../../domain/wave/words.ts";
import { Halt } from "./driver/job-context.ts";

const stop = (kind: string, reason: string, fix: string): Halt => new Halt({ stop: { kind, reason, fix } });

/** One name for each repository, and none for the one that the run is started in. `found` gives each name's folder. */
export function withOwnNames(plan: Plan, found: ReadonlyMap<string | null, string>, home: string) {
  const nameOf = (repo: string | null): string | null =>
    found.get(repo) === home ? null : ([...found].find(([, folder]) => folder === found.get(repo))?.[0] ?? repo);
  const renamed = <Item extends { readonly repo: string | null }>(item: Item): Item => ({
    ...item,
    repo: nameOf(item.repo),
  });
  const isHome = (repo: string): boolean => found.get(repo) === home || repo === basename(home);
  const homeTest = Object.entries(plan.workshop.repos).find(([repo]) => isHome(repo))?.[1];
  const named: Plan = {
    ...plan,
    waves: plan.waves.map((wave) => ({ ...wave, agents: wave.agents.map(renamed) })),
    scaffolds: plan.scaffolds.map(renamed),
    // For a gate, null means every repository.
    qualityGates: plan.qualityGates.map((gate) => ({
      ...gate,
      repo: gate.repo && (isHome(gate.repo) ? "" : nameOf(gate.repo)),
    })),
    workshop: { ...plan.workshop, repos: { ...plan.workshop.repos, ...(homeTest && { "": homeTest }) } },
  };
  return { plan: named, folders: new Map([...found].map(([repo, folder]) => [nameOf(repo) ?? "", folder])) };
}

/** The branches of an earlier run may have been kept. */
const freeStem = Effect.fnUntraced(function* (git: Git, checkout: string, slug: string) {
  const taken = (yield* git.line(checkout, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/")).split("\n");
  const root = taken.includes("escouade") ? "escouade-waves" : "escouade";
  for (let count = 1; ; count++) {
    const stem = `${root}/${slug}${count > 1 ? `.${count}` : ""}`;
    if (!taken.some((branch) => branch === stem || branch.startsWith(`${stem}/`))) return stem;
  }
});

interface Start {
  readonly plan: Plan;
  readonly path: string;
  /** The plans of the project's other runs, which Escouade itself has written in. */
  readonly others: readonly string[];
  /** Whether to start although tracked files have uncommitted changes. */
  readonly keepsChanges: boolean;
}

export const repositoryAt = Effect.fnUntraced(function* (git: Git, name: string, folder: string, start: Start) {
  const checkout = realPath(folder);
  const { plan, path } = start;
  const { head: commit, branch, paths } = yield* git.status(checkout, "all");
  if (commit === undefined) return yield* stop("no-commit", `${checkout} has no commit to start from.`, "Make one.");
  const operation = yield* operationIn(git, checkout);
  if (operation)
    return yield* stop(
      "unfinished",
      `${checkout} is in the middle of \`git ${operation.name}\`.`,
      `Finish it, or run \`git ${operation.name} --abort\` there.`,
    );
  if (branch === undefined)
    return yield* stop(
      "no-branch",
      `${checkout} is on no branch, so the work would have nowhere to land.`,
      "Run `git switch -c NAME` there.",
    );
  for (const role of ["AUTHOR", "COMMITTER"])
    if (!(yield* Effect.isSuccess(git.run(checkout, "var", `GIT_${role}_IDENT`))))
      return yield* stop(
        "no-identity",
        `Git has no identity to commit with in ${checkout}.`,
        "Set one with `git config user.name NAME` and `git config user.email ADDRESS`.",
      );

  const planPath = isWithin(path, checkout) ? relative(checkout, path).replaceAll(sep, "/") : null;
  const files = wavesOf(plan).flatMap(({ agents }) =>
    agents.flatMap((agent) => ((agent.repo ?? "") === name ? agent.files : [])),
  );
  const owned = paths.filter((one) => one !== planPath && files.length > 0 && isOwned(one, files));
  if (owned.length > 0)
    return yield* stop(
      "uncommitted",
      `Files that the plan gives to agents have uncommitted changes in ${checkout}: ${listOf(owned)}.`,
      "Commit or stash them.",
    );
  const isUsers = (one: string): boolean => one !== planPath && !start.others.includes(join(checkout, one));
  const isClean = start.keepsChanges || !paths.some(isUsers);
  const changed = isClean ? [] : (yield* git.status(checkout, "no")).paths.filter(isUsers);
  if (changed.length > 0)
    return yield* stop(
      "uncommitted",
      `${checkout} has uncommitted changes, which the agents and the checks would not see: ${listOf(changed)}.`,
      "Commit or stash them, or start with --keep-changes to leave them where they are.",
    );
  return {
    name,
    checkout,
    branch,
    commit,
    planPath,
    stem: yield* freeStem(git, checkout, plan.slug),
  } satisfies Repository;
});

/** The waves that were run before, by any tool. A report is not enough: its commit must be on the user's branch. */
export const wavesLanded = Effect.fnUntraced(function* (
  git: Git,
  plan: Plan,
  { reports, isScaffolded }: PlanDocument,
  repositories: readonly Repository[],
) {
  const repositoryOf = (repo: string | null) => repositories.find(({ name }) => name === (repo ?? "")) as Repository;
  const landed: number[] = [];
  for (const { number, agents } of plan.waves) {
    const proofs = yield* Effect.forEach(agents, ({ id, repo }) => {
      const { status, commit = null } = reports.get(id) ?? {};
      const { checkout, commit: tip } = repositoryOf(repo);
      return status === "complete" && commit !== null && /^[\da-f]{7,64}$/i.test(commit)
        ? Effect.orElseSucceed(git.contains(checkout, tip, commit), () => false)
        : Effect.succeed(false);
    });
    if (proofs.includes(false)) break;
    landed.push(number);
  }
  const present = yield* Effect.forEach(plan.scaffolds, ({ file, repo }) =>
    git.resolve(repositoryOf(repo).checkout, `${repositoryOf(repo).commit}:${file}`),
  );
  const hasScaffolds = present.length > 0 && (landed.length > 0 || (isScaffolded && !present.includes(undefined)));
  return hasScaffolds ? [SCAFFOLDING, ...landed] : landed;
});
