// Which agent of a plan a teammate is. Whoever leads the team chose the names, so each clue is read leniently.
import { basename } from "node:path";
import { realPath, statOf } from "../../base/files/paths.ts";
import { runGitSync } from "../../base/git/run.ts";
import { parseWorktrees } from "../../base/git/status.ts";
import type { Plan, PlannedAgent } from "../../domain/plan/plan.ts";
import type { Leaving } from "../../harness/kit/reporting.ts";
import { isRepository } from "../../store/project/locate.ts";

const ID = "([a-z][2-9]?)";
const WORD = /[\p{L}\p{N}]+/gu;
const WAVE = "(?:wave[ _-]?\\d+[ ,:/_-]*)";
/** Matches `wave1-agent-A`, `agent-a-ledger`, `Agent A` or `A`. */
const IN_NAME = [
  new RegExp(`(?:^|[^a-z])(?:agent|teammate)[ _-]${ID}(?![a-z\\d])`, "i"),
  new RegExp(`^${WAVE}?${ID}$`, "i"),
];
/** A title that only speaks of an agent, such as "Spawn Agent A", is not that agent's task. */
const IN_TITLE = [
  new RegExp(`(?:^\\W*|[[(]|^[\\w-]+: )${WAVE}?agent[ _-]${ID}(?![a-z\\d'’])`, "i"),
  /^\[?([A-Z][2-9]?)(?:\]|:| [-–—] )/,
];
const IN_BRANCH = /^(?:.*?([^/]+)\/)??wave\d+-agent-([A-Z][2-9]?)$/i;

export type Worktree = ReturnType<typeof parseWorktrees>[number];

/** The list includes the main checkout, and leaves out any worktree that was deleted by hand. */
export function worktreesOf(checkout: string): Worktree[] {
  if (!isRepository(checkout)) return [];
  const listed = parseWorktrees(runGitSync(checkout, ["worktree", "list", "--porcelain"], { timeoutMs: 5000 }));
  return listed.flatMap(({ path, branch }) => (statOf(path) ? { path: realPath(path), branch } : []));
}

const idIn = (text: string | undefined, patterns: readonly RegExp[]): string | undefined =>
  patterns.map((pattern) => pattern.exec(text?.trim() ?? "")?.[1]).find(Boolean);

/** Reads the agent's id from a worktree's branch or folder. A branch may also give the plan's slug. */
function namesOf({ path, branch }: Worktree): { readonly slug: string | undefined; readonly id: string | undefined } {
  const [, slug, id] = IN_BRANCH.exec(branch ?? "") ?? IN_BRANCH.exec(basename(path)) ?? [];
  return { slug, id: id?.toUpperCase() };
}

/** A worktree whose branch names the plan is preferred. */
export function worktreeOf(plan: Plan, { id }: PlannedAgent, worktrees: readonly Worktree[]): Worktree | undefined {
  const own = worktrees.filter((worktree) => namesOf(worktree).id === id.toUpperCase());
  return own.find((one) => namesOf(one).slug === plan.slug) ?? own.find((one) => namesOf(one).slug === undefined);
}

/** The folder is the last clue, since the teammates of one process may share it. */
export function agentOf(plan: Plan, { teammate, task }: Leaving, here: Worktree | undefined): PlannedAgent | undefined {
  const agents = plan.waves.flatMap((wave) => wave.agents);
  const withId = (id: string | undefined) => agents.find((agent) => agent.id.toUpperCase() === id?.toUpperCase());
  const named = idIn(teammate, IN_NAME) ?? idIn(task, IN_TITLE);
  if (named !== undefined) return withId(named);
  const wordsOf = (text?: string | null) => text?.toLowerCase().match(WORD)?.join(" ");
  const clues = [teammate, task].flatMap((text) => wordsOf(text) ?? []);
  const [inRole, other] = agents.filter(({ role }) => clues.includes(wordsOf(role) ?? ""));
  if (inRole && !other) return inRole;
  const assignment = here && namesOf(here);
  return (assignment?.slug ?? plan.slug) === plan.slug ? withId(assignment?.id) : undefined;
}
