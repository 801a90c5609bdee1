// Where the repositories of a plan are on this disk.
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { groupBy } from "../../base/collections.ts";
import { isOnDisk, realPath } from "../../base/files/paths.ts";
import type { Plan, Violation } from "../../domain/plan/plan.ts";
import { isRepository } from "../../store/project/locate.ts";
import { clashesAmong } from "./clashes.ts";
import { nameOf } from "./files.ts";

/** The folders to try, in order. A path from the author's machine is followed by the sibling folder of that name. */
function placesFor(repo: string | null, { workshop }: Plan, checkout: string): string[] {
  if (repo === null || repo === basename(checkout)) return [checkout];
  const given = (Object.hasOwn(workshop.repos, repo) ? workshop.repos[repo]?.path : null) ?? null;
  const path = (given ?? repo).replace(/^~(?=\/)/, () => homedir());
  const sibling = join(dirname(checkout), nameOf(path));
  if (isAbsolute(path)) return nameOf(path) === nameOf(repo) ? [resolve(path), sibling] : [resolve(path)];
  return given !== null || path.startsWith(".") ? [resolve(checkout, path)] : [sibling];
}

/** Finds the clashes that reading the plan could not, because two names turn out to be one repository. */
function hiddenClashes(plan: Plan, found: ReadonlyMap<string | null, string>): Violation[] {
  return plan.waves.flatMap(({ number, agents }) =>
    [...groupBy(agents, ({ repo }) => found.get(repo))].flatMap(([folder, together]) => {
      if (folder === undefined || new Set(together.map(({ repo }) => repo)).size < 2) return [];
      const owned = together.flatMap(({ id, repo, files }) => files.map((path) => ({ agent: id, repo, path })));
      const known = [...groupBy(owned, ({ repo }) => repo).values()].flatMap((some) => clashesAmong(some, number));
      return clashesAmong(owned, number)
        .filter(([, message]) => !known.some(([, other]) => other === message))
        .map(([, message]) => ({ rule: "I1", message }));
    }),
  );
}

/** `ofCheckout` are those of the violations which say that `checkout` itself is no repository. */
export function repositoriesOf(plan: Plan, checkout: string) {
  const found = new Map<string | null, string>();
  const violations: Violation[] = [];
  const ofCheckout: Violation[] = [];
  const users = [...plan.waves.flatMap(({ agents }) => agents), ...plan.scaffolds];
  for (const repo of new Set(users.map((user) => user.repo))) {
    const places = placesFor(repo, plan, checkout);
    const folder = places.find(isOnDisk);
    if (folder !== undefined && isRepository(folder)) {
      // Each repository gets one spelling, so that callers can compare them.
      found.set(repo, [checkout, ...found.values()].find((one) => realPath(one) === realPath(folder)) ?? folder);
      continue;
    }
    const message =
      folder === undefined
        ? `The repository ${repo ?? basename(checkout)} is not at ${places.join(" or ")}. Clone it there, or give its \`path\` under \`escouade.repos\`.`
        : `${folder} is not the root of a git repository. Run \`git init\` there and commit, or use the plan in one.`;
    const violation = { rule: "repository", message };
    violations.push(violation);
    if (folder === checkout) ofCheckout.push(violation);
  }
  return { found, ofCheckout, violations: [...violations, ...hiddenClashes(plan, found)] };
}
