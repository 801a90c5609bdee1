// Sends a teammate of a harness's own team back when its report on a plan is not in order.
import { join } from "node:path";
import { isWithin, realPath, statOf } from "../../base/files/paths.ts";
import { makePrivateFolder } from "../../base/files/private-files.ts";
import { statusOf } from "../../base/git/changed-paths.ts";
import { ownershipOf } from "../../base/globs/ownership.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import { sha256Of } from "../../base/text/sha256.ts";
import type { PlannedAgent } from "../../domain/plan/plan.ts";
import type { Report } from "../../domain/plan/report.ts";
import type { Leaving } from "../../harness/kit/reporting.ts";
import { readPlan } from "../../project-files/plan/read.ts";
import { isRepository } from "../../store/project/locate.ts";
import { claim } from "../wake-ups/mailbox.ts";
import { agentOf, type Worktree, worktreeOf, worktreesOf } from "./identity.ts";
import { PLANS_FOLDER, type PlanFile } from "./plans-around.ts";

const MAX_SEND_BACKS = 2;
const MAX_LISTED = 10;

interface Assignment {
  readonly file: PlanFile;
  readonly agent: PlannedAgent;
  readonly worktree: Worktree | undefined;
  readonly report: Report | undefined;
}

/** In a shared checkout, only the agent's own files count as its work. The report itself need not be committed. */
async function uncommittedBy({ file, agent, worktree }: Assignment): Promise<string[]> {
  const checkout = worktree?.path ?? file.checkout;
  if (!isRepository(checkout) || (!worktree && agent.repo !== null)) return [];
  const { has } = ownershipOf({ checkout, folders: [], owns: agent.files });
  const isShared = checkout === file.checkout;
  return (await statusOf(checkout)).paths.filter(
    (path) => !path.startsWith(`${PLANS_FOLDER}/`) && (!isShared || has(join(checkout, path))),
  );
}

function reportWanted({ file, agent: { id }, worktree }: Assignment): string {
  const copy = worktree && join(worktree.path, file.path);
  const place = file.path.endsWith(".md")
    ? `under a heading "### Agent ${id} - Completion Report", in a block fenced as \`yaml type=impl-completion-report\``
    : `under \`completion_reports\`, with the key ${id}`;
  return [
    `Agent ${id} has no completion report with a status in ${copy && statOf(copy) ? copy : join(file.checkout, file.path)}. In this order:`,
    "1. Run the checks of your task.",
    "2. Commit your work on your branch.",
    `3. Write your report in that file, ${place}. It needs \`status\`: complete, partial or blocked. Unless complete, add \`failure_type\`: transient, fixable, timeout, needs_replan or escalate. Add \`branch\`, \`commit\`, \`files_changed\`, \`files_created\`, \`interface_deviations\` and \`verification\` (PASS or FAIL).`,
    "4. Close your task, and tell the lead.",
  ].join("\n");
}

async function flawOf(assignment: Assignment): Promise<string | undefined> {
  const { file, agent, worktree } = assignment;
  const copy = worktree && join(worktree.path, file.path);
  const own = copy && statOf(copy) ? readPlan(copy).reports.get(agent.id) : undefined;
  const report = own ?? assignment.report;
  if (!report) return reportWanted(assignment);
  if (report.status !== "complete") return undefined;

  const paths = (await uncommittedBy(assignment)).map((path) => excerpt(path));
  const more = paths.splice(MAX_LISTED).length;
  if (paths.length > 0)
    return `Agent ${agent.id} reports complete, but has uncommitted work in ${worktree?.path ?? file.checkout}: ${paths.join(", ")}${more > 0 ? ` and ${more} more` : ""}. Commit it, or remove what does not belong, and put the commit in your report.`;
  return /^\W*FAIL/i.test(report.verification ?? "")
    ? `Agent ${agent.id} reports complete, but its verification says FAIL. Make the checks pass, or report partial or blocked, with a \`failure_type\`.`
    : undefined;
}

/** Each send-back is a file, which only one of several hooks at once can create. */
function maySendBack({ file, agent }: Assignment, team: string, dataFolder: string): boolean {
  const folder = join(dataFolder, "send-backs");
  const key = sha256Of([file, agent.id, team]).slice(0, 32);
  makePrivateFolder(folder);
  for (let count = 1; count <= MAX_SEND_BACKS; count++) if (claim(join(folder, `${key}.${count}`))) return true;
  return false;
}

/** Why the teammate must go back, if it must. `files` are the project's plans, newest first. */
export async function checkReport(
  leaving: Leaving,
  files: readonly PlanFile[],
  dataFolder: string,
): Promise<string | undefined> {
  const worktrees = files[0] ? worktreesOf(files[0].checkout) : [];
  const cwd = realPath(leaving.cwd);
  const [here] = worktrees.filter(({ path }) => isWithin(cwd, path)).sort((a, b) => b.path.length - a.path.length);

  const assignments = files.flatMap((file): (Assignment & { readonly fit: number })[] => {
    const { plan, isComplete, reports } = readPlan(join(file.checkout, file.path));
    const agent = plan && !isComplete && plan.verdict !== "NOT_SUITABLE" ? agentOf(plan, leaving, here) : undefined;
    if (!plan || !agent) return [];
    const worktree = worktreeOf(plan, agent, here ? [here, ...worktrees] : worktrees);
    // Every plan has an agent A, so a plan that the branches or the names point to is preferred to the newest.
    const isNamed = [leaving.team, leaving.teammate, leaving.task].some((text) => text?.includes(plan.slug));
    const hasBranch = worktree?.branch?.includes(`${plan.slug}/`) === true;
    const fit = Number(hasBranch && worktree === here) * 4 + Number(isNamed) * 2 + Number(hasBranch);
    return [{ file, agent, worktree, report: reports.get(agent.id), fit }];
  });
  const [assignment] = assignments.sort((one, other) => other.fit - one.fit);
  const flaw = assignment && (await flawOf(assignment));
  return assignment && flaw && maySendBack(assignment, leaving.team, dataFolder) ? flaw : undefined;
}
