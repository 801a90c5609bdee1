// Builds the plan from what its author wrote, and collects all that is wrong in it.
import type { JsonObject } from "../../base/json.ts";
import { digest } from "../../base/text/hash.ts";
import { lockCommandFor } from "../../domain/plan/lockfiles.ts";
import type { Contract, Plan, PlanDocument, Scaffold } from "../../domain/plan/plan.ts";
import type { Report } from "../../domain/plan/report.ts";
import { fileReader, isRooted, nameOf, type PlanPath, type ReadFiles } from "./files.ts";
import { fieldsOf, listOf, PlanIssues, type RawPlan, textOf, wordOf } from "./raw-plan.ts";
import { reportFrom } from "./report-keys.ts";
import { commandOf, gatesFrom, inWorktree, retriesFrom, workshopFrom } from "./settings.ts";
import { wavesFrom } from "./waves.ts";

const MAX_SLUG = 60;
const UNSUITABLE = "The verdict is NOT_SUITABLE. Give the work to one agent, or plan it again.";
const REPORTS_AS_LIST = "`completion_reports` is a list. Put each report under its agent's id.";
const NO_WAVES =
  "The plan has no waves. In YAML they go under `waves`; in Markdown, each agent has a heading such as `### Agent A - Role`.";

function slugOf(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = (plain.match(/[a-z\d_]+/g) ?? []).join("-");
  // A slug that loses part of the name gets a digest, so that two plans never share their branches.
  const isLossy = slug === "" || slug.length > MAX_SLUG || /(?![a-z])\p{L}/u.test(plain);
  return isLossy ? `${slug.slice(0, MAX_SLUG - 8) || "plan"}-${digest(text).slice(0, 7)}` : slug;
}

function verdictOf(fields: JsonObject, issues: PlanIssues): Plan["verdict"] {
  const written = textOf(fields.verdict);
  const words = (written?.toUpperCase().match(/[A-Z]+/g) ?? []).join(" ");
  if (/^(?:NOT |UN)SUITABLE/.test(words) || textOf(fields.state) === "NOT_SUITABLE") {
    issues.refuse("verdict", ["verdict"], UNSUITABLE);
    return "NOT_SUITABLE";
  }
  if (words.startsWith("SUITABLE")) return words.startsWith("SUITABLE WITH") ? "SUITABLE_WITH_CAVEATS" : "SUITABLE";
  if (written) issues.warn(["verdict"], "The verdict is none of SUITABLE, SUITABLE_WITH_CAVEATS and NOT_SUITABLE.");
  return null;
}

const contractsFrom = (fields: JsonObject): Contract[] =>
  listOf(fields.interface_contracts).map((value, index) => {
    const { name, description, definition, signature, location, ...rest } = fieldsOf(value);
    return {
      name: textOf(name) ?? `Contract ${index + 1}`,
      description: textOf(description),
      definition: textOf(definition ?? signature ?? (typeof value === "string" ? value : rest)) ?? "",
      location: textOf(location),
    };
  });

function scaffoldsFrom(fields: JsonObject, fromTable: readonly PlanPath[], readFiles: ReadFiles, issues: PlanIssues) {
  const listed = listOf(fields.scaffolds).flatMap((value, index) => {
    const one = fieldsOf(value);
    const at = ["scaffolds", index];
    const written = typeof value === "string" ? value : (one.file_path ?? one.file ?? one.path);
    if (written === undefined) issues.refuse("I2", at, "A scaffold names no file. Give it a `file_path`.");
    const contents = textOf(one.contents ?? one.content ?? one.description);
    const importPath = wordOf(one.import_path);
    return readFiles(written, one.repo, at).map((file) => {
      const repo = file.repo ?? fromTable.find(({ path }) => path === file.path)?.repo ?? null;
      return { ...file, repo, contents, importPath };
    });
  });
  const others = fromTable.filter(
    (file) => !listed.some(({ path, repo }) => path === file.path && repo === (file.repo ?? repo)),
  );
  return [...listed, ...others.map((file) => ({ ...file, contents: null, importPath: null }))];
}

const isCommitted = (scaffold: unknown): boolean => /^\W*committed/i.test(textOf(fieldsOf(scaffold).status) ?? "");

function checkScaffold(plan: Plan, { file, repo, contents }: Scaffold, at: PlanPath["at"], issues: PlanIssues): void {
  const unspecified = `Nothing says what the scaffold ${file} is to hold. Give its contents, or an interface contract.`;
  if (contents === null && plan.contracts.length === 0) issues.refuse("I2", at, unspecified);
  const owner = plan.waves[0]?.agents.find((agent) => agent.repo === repo && agent.files.includes(file));
  if (owner)
    issues.warn(at, `Agent ${owner.id} owns the scaffold ${file}, and can change it while others build on it.`);
}

function reportsFrom(fields: JsonObject, issues: PlanIssues): Map<string, Report> {
  const reports = new Map<string, Report>();
  const written = fields.completion_reports;
  if (Array.isArray(written) && written.length > 0) issues.refuse("format", ["completion_reports"], REPORTS_AS_LIST);
  for (const [id, value] of Object.entries(fieldsOf(written))) {
    const report = reportFrom(value);
    if ("flaw" in report) issues.warn(["completion_reports", id], `Agent ${id}'s report is ignored. ${report.flaw}`);
    else reports.set(id, report);
  }
  return reports;
}

/** `stem` is the file's name without `IMPL-` and its extension, and `home` the checkout that holds it. */
export function documentFrom({ fields, placeOf }: RawPlan, stem: string, home: string | undefined): PlanDocument {
  const issues = new PlanIssues(placeOf);
  const verdict = verdictOf(fields, issues);
  const workshop = workshopFrom(fields, issues);
  const listed = [...listOf(fields.repository), ...listOf(fields.repositories)];
  const roots = [...new Set(listed.flatMap((one) => wordOf(fieldsOf(one).path ?? one) ?? []))];
  const readFiles = fileReader(roots, home, issues);
  const isLockfile = (path: string): boolean => lockCommandFor(path, workshop.lockfiles) !== undefined;
  const { waves, scaffolded } = wavesFrom(fields, { readFiles, issues, isLockfile });
  const scaffolds = scaffoldsFrom(fields, scaffolded, readFiles, issues);

  const used = new Set(waves.flatMap(({ agents }) => agents.map(({ repo }) => repo)));
  const [only = null] = used.size === 1 ? used : [];
  const repos = { ...workshop.repos };
  for (const root of roots.filter((one) => isRooted(one) && used.has(nameOf(one))))
    repos[nameOf(root)] = {
      path: repos[nameOf(root)]?.path ?? root,
      testCommand: repos[nameOf(root)]?.testCommand ?? null,
    };
  const isOwn = (folder: string): boolean =>
    used.size === 1 &&
    (only === null ? folder === home || (roots.length === 1 && folder === roots[0]) : nameOf(folder) === nameOf(only));
  const rebaseCommand = (command: string, key: string): string => inWorktree(command, isOwn, [key], issues);
  const commandAt = (key: string, command = commandOf(fields[key])): string | null =>
    command && rebaseCommand(command, key);
  const [root] = roots;
  if (home && root && roots.length === 1 && used.has(null) && isRooted(root) && nameOf(root) !== nameOf(home))
    issues.warn(
      ["repository"],
      `The plan was written for ${root}, but will run in ${home}. To run it there, give its files a \`repo\`.`,
    );
  const plan: Plan = {
    title: textOf(fields.title) ?? stem,
    slug: slugOf(textOf(fields.feature_slug) ?? stem),
    verdict,
    testCommand: commandAt("test_command"),
    lintCommand: commandAt("lint_command"),
    contracts: contractsFrom(fields),
    scaffolds: scaffolds.map(({ path, contents, importPath, repo }) => ({
      file: path,
      contents,
      importPath,
      repo: repo ?? only,
    })),
    qualityGates: gatesFrom(fields, issues).map((gate) => ({
      ...gate,
      command: rebaseCommand(gate.command, "quality_gates"),
    })),
    waves,
    retries: retriesFrom(fields),
    workshop: { ...workshop, repos },
  };

  for (const [index, scaffold] of plan.scaffolds.entries())
    checkScaffold(plan, scaffold, scaffolds[index]?.at ?? [], issues);
  if (listOf(fields.waves).length === 0 && verdict !== "NOT_SUITABLE") issues.refuse("wave", ["waves"], NO_WAVES);
  if (plan.testCommand === null && !Object.values(repos).some(({ testCommand }) => testCommand))
    issues.warn(["test_command"], "There is no `test_command`, so no tests are run on the merged work.");
  const reports = reportsFrom(fields, issues);
  const isComplete = textOf(fields.state)?.toUpperCase() === "COMPLETE";
  const isScaffolded = listOf(fields.scaffolds).every(isCommitted);
  const warnings = [...new Set(issues.warnings)];
  return { plan, violations: issues.violations, warnings, isComplete, isScaffolded, reports };
}
