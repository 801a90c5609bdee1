// What a call does for the work as a whole: checking, committing, opening a pull request, reading its review.

import { asText, type JsonObject } from "../../base/json.ts";
import { excerpt } from "../../base/text/excerpt.ts";
import type { Observation, Observed } from "../observation.ts";
import type { OperationKind } from "../vocabulary.ts";
import { actionOf, nameOf, programOfWords } from "./programs.ts";
import { commandsOf, type Words } from "./shell-line.ts";

/** Plain JSON with only excerpts in it, so an adapter may keep it in its position until the call's result comes. */
export type Operation = Pick<Observed<"operation-done">, "operation" | "pullRequests" | "ticket" | "branch" | "title">;

const MAX_OPERATIONS = 12;
const MAX_OUTPUT = 4000;
const MAX_MERGED = 10;
const MAX_BRANCH = 255;
const CHECKS =
  /(?:^|[ :_-])(?:tests?|specs?|e2e|\w*check|\w*lint|verify|validate|build|compile|vet|clippy|ci|quality)(?:$|[ :._-])|(?:^| )(?:tsc|jest|vitest|mocha|playwright|cypress|pytest|unittest|phpunit|ctest|tox|nox|mypy|pyright|ruff|biome|rspec|rubocop|xcodebuild)$|^(?:make|mvnw?|gradlew?)$/;
const NO_CHECKS = /^(?:test$|npm ci$|git |gh |glab )/;
const NO_BRANCH = /\.\w*[a-z]\w*$|\/$|^[0-9a-f]{7,40}$|^HEAD$|^(?:origin|upstream)\//;
const NUMBERED = /(?:^#?|\/(?:pulls?|merge_requests|issues)\/)(\d{1,7})(?:$|[/#?])/;
const OPENED = /\/(?:pull|merge_requests)\/(\d{1,7})\b|"(?:number|iid)": ?(\d{1,7})\b/;
const COMMITTED = /^\[[^\n\]]{1,200} [0-9a-f]{7,40}\] (.*)/m;
const SWITCHED = /^(?:Switched to (?:a new |and reset )?branch|Already on) '([^'\n]+)'/gm;
/** What `git checkout` prints of a file, a folder or a commit. */
const NOT_SWITCHED = /^(?:Updated \d+ paths? from|HEAD is now at) /m;
const PUSHED = /^ (?:[ +] [0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40}|\* \[new branch\]) /m;
/** The options of `gh` and `glab` that take no value, and so may come just before a number. */
const SWITCH = /^--(?:squash|merge|rebase|admin|delete-branch|yes|comments|watch|required)$/;
const MERGE_IN_LOG = /Merge pull request #(\d{1,7})\b|\(#(\d{1,7})\)$/gm;
const NOT_MERGED = /not mergeable|cannot be merged|merge conflict|will be automatically merged|^GraphQL:/im;
const REVIEW_API =
  /(?:pulls|merge_requests)\/[^/ ]+\/(?:comments|reviews|notes|discussions)|pulls\/comments|reviewThreads/;
const SHOWN_MERGED = /"state": ?"merged"|^state:\s+merged/im;

/** Whether a program, as `tool-called` names it, tests, lints or builds. */
export const isCheck = (program: string): boolean => CHECKS.test(program) && !NO_CHECKS.test(program);

function valueOf(words: Words, flag: RegExp): string | undefined {
  const at = words.findIndex((word) => flag.test(word.split("=", 1)[0] ?? ""));
  const word = words[at];
  return word?.includes("=") ? word.slice(word.indexOf("=") + 1) : word && words[at + 1];
}

const operandsOf = (words: Words): Words => words.filter((word) => !word.startsWith("-"));
const asBranch = (word: string | undefined): string | undefined =>
  word !== undefined && /^[\p{L}\p{N}][\p{L}\p{N}/._+#-]*$/u.test(word) ? excerpt(word) : undefined;

function numberIn(words: Words): number[] | undefined {
  const found = words.map((word) => NUMBERED.exec(word)?.[1]).find((number) => number !== undefined);
  return found === undefined ? undefined : [Number(found)];
}

function ofGit([action, ...rest]: Words): Operation[] {
  const onBranch = (operation: OperationKind, word: string | undefined): Operation[] => {
    const branch = asBranch(word);
    return branch === undefined ? [] : [{ operation, branch }];
  };
  if (rest.includes("--dry-run") || rest.includes("--help")) return [];
  switch (action) {
    case "commit":
      return [{ operation: "commit", title: excerpt(valueOf(rest, /^(?:-[a-z]*m|--message)$/)) }];
    case "push":
      return rest.includes("--delete") || rest.includes("-d") ? [] : [{ operation: "push" }];
    case "switch":
      if (rest[0] === "-") return [{ operation: "switch-branch" }];
      return onBranch("switch-branch", rest.includes("--detach") ? undefined : operandsOf(rest)[0]);
    case "checkout": {
      const [lone = "", ...others] = rest.filter((word) => word !== "-q" && word !== "--quiet");
      if (lone === "-") return [{ operation: "switch-branch" }];
      // A lone operand may be a file or a commit as well.
      const isBranch = others.length === 0 && lone.length <= MAX_BRANCH && !NO_BRANCH.test(lone);
      return onBranch("switch-branch", valueOf(rest, /^-q?[bB]$/) ?? (isBranch ? lone : undefined));
    }
    case "branch":
      return onBranch("rename-branch", /^(?:-[mM]|--move)$/.test(rest[0] ?? "") ? rest.at(-1) : undefined);
    case "merge":
      return onBranch("merge-branch", operandsOf(rest).find(asBranch));
    case "rebase":
      return [{ operation: "rebase" }];
    case "log":
      return [{ operation: "see-merged" }];
    default:
      return [];
  }
}

/** The operations of GitHub's `gh` and GitLab's `glab`. */
function ofCodeHost([noun, verb, ...rest]: Words): Operation[] {
  // An option's value can be a number too.
  const operands = rest.filter((_, at) => !rest[at - 1]?.startsWith("-") || SWITCH.test(rest[at - 1] ?? ""));
  const pullRequests = numberIn(noun === "api" ? [verb ?? "", ...rest].filter((word) => word.includes("/")) : operands);
  const line = [verb, ...rest].join(" ");
  if (noun === "run" || noun === "ci")
    return /^(?:view|list|watch|status|trace|get)$/.test(verb ?? "") ? [{ operation: "read-ci" }] : [];
  if (noun === "issue")
    return verb === "view" && pullRequests ? [{ operation: "read-ticket", ticket: `#${pullRequests[0]}` }] : [];
  if (noun === "api") {
    if (/(?:-X|--method)[ =]?(?:POST|PATCH|PUT|DELETE)|\bmutation\b| -[fF] body=/.test(line)) return [];
    if (REVIEW_API.test(line)) return [{ operation: "read-review", pullRequests }];
    return /check-runs|actions\/(?:runs|jobs)|\/pipelines|\/jobs\//.test(line) ? [{ operation: "read-ci" }] : [];
  }
  if (noun !== "pr" && noun !== "mr") return [];
  if (verb === "create") return [{ operation: "open-pull-request", title: excerpt(valueOf(rest, /^(?:-t|--title)$/)) }];
  if (verb === "merge")
    return rest.some((word) => /^--(?:auto|when-pipeline)/.test(word))
      ? []
      : [{ operation: "merge-pull-request", pullRequests }];
  if (verb === "checks") return [{ operation: "read-ci", pullRequests }];
  if (verb === "checkout") return [{ operation: "view-pull-request", pullRequests }, { operation: "switch-branch" }];
  if (verb !== "view" && verb !== "diff") return [];
  if (/comments\b|[rR]eviews\b|reviewThreads| -c\b/.test(line)) return [{ operation: "read-review", pullRequests }];
  return [{ operation: line.includes("statusCheckRollup") ? "read-ci" : "view-pull-request", pullRequests }];
}

function operationsOfShell(line: string): Operation[] {
  const operations = commandsOf(line).flatMap((words): Operation[] => {
    const name = nameOf(words);
    if (name === "git") return ofGit(actionOf(words));
    if (name === "gh" || name === "glab") return ofCodeHost(actionOf(words));
    const program = programOfWords(words) ?? "";
    return isCheck(program) ? [{ operation: "check" }] : [];
  });
  return [...new Map(operations.map((one) => [JSON.stringify(one), one])).values()].slice(0, MAX_OPERATIONS);
}

const REQUEST = "(?:pull_?request|merge_?request|pr|mr)s?";
/** Operations by the MCP tool's name, whatever its server is called. The first that fits counts. */
const TOOLS: readonly (readonly [OperationKind, RegExp])[] = [
  ["open-pull-request", new RegExp(`(?:^|_)create_${REQUEST}$`)],
  ["merge-pull-request", new RegExp(`(?:^|_)(?:merge|accept)_${REQUEST}$`)],
  [
    "read-review",
    new RegExp(`(?:^|_)(?:(?:get|list)_${REQUEST}_|${REQUEST}_read_get_|mr_)(?:review|comment|note|discussion)`),
  ],
  [
    "read-ci",
    new RegExp(
      `(?:^|_)(?:get|list)_(?:job_log|workflow_(?:run|job)|pipeline|check_run|${REQUEST}_status)|${REQUEST}_read_get_(?:status|check)`,
    ),
  ],
  ["view-pull-request", new RegExp(`(?:^|_)(?:get_${REQUEST}(?:$|_)|${REQUEST}_read)`)],
  ["read-ticket", /(?:^|_)(?:get_?(?:jira)?_?(?:issue|ticket)|issue_read(?:_get)?)$/],
  ["commit", /(?:^|_)git_commit$/],
  ["push", /(?:^|_)(?:git_push|push_files)$/],
];

/** The operations of an MCP tool of GitHub, GitLab or a tracker, by its name in any harness's spelling. */
function operationsOfTool(tool: string, input: JsonObject): Operation[] {
  if (!/[_-]/.test(tool)) return [];
  const name = [tool, asText(input.method) ?? []]
    .flat()
    .join("_")
    .toLowerCase()
    .replace(/[^a-z]+/g, "_");
  const [operation] = TOOLS.find(([, pattern]) => pattern.test(name)) ?? [];
  if (operation === undefined) return [];
  const id = (keys: RegExp): string =>
    String(Object.entries(input).find(([key, value]) => keys.test(key) && typeof value !== "object")?.[1] ?? "");
  if (operation === "read-ticket") {
    const ticket = id(/^(?:id|issue_?(?:number|iid|id|key|idorkey))$/i).toUpperCase();
    return /^(?:[A-Z]{2,10}-)?\d{1,7}$/.test(ticket)
      ? [{ operation, ticket: ticket.includes("-") ? ticket : `#${ticket}` }]
      : [];
  }
  const title =
    operation === "open-pull-request" || operation === "commit" ? excerpt(id(/^(?:title|message)$/)) : undefined;
  return [{ operation, title, pullRequests: numberIn([id(/^(?:pull_?(?:request_?)?number|merge_?request_?iid)$/i)]) }];
}

/** What a call is about to do, by its shell line if it has one. Undefined for most calls, which do none of these. */
export function operationsOfCall(tool: string, input: JsonObject, shell?: string): Operation[] | undefined {
  const operations = shell === undefined ? operationsOfTool(tool, input) : operationsOfShell(shell);
  return operations.length > 0 ? operations : undefined;
}

interface Result {
  /** The call's id, and the place where its result was read. */
  readonly key: string;
  readonly at: number | null;
  readonly line: number;
  readonly agent?: string | undefined;
  readonly failed: boolean;
  /** What the call printed, if the harness shows that. Only numbers, a branch and a commit's subject are taken. */
  readonly output?: string | undefined;
}

/** The facts to report once a call has come back. A call that was denied has none. */
export function operationsDone(
  operations: readonly Operation[] | undefined,
  { failed, output = "", ...place }: Result,
): Observation[] {
  if (!operations) return [];
  // A hook's chatter can come before what git prints, and a push's after it.
  const shown =
    output.length > 2 * MAX_OUTPUT ? `${output.slice(0, MAX_OUTPUT)}\n${output.slice(-MAX_OUTPUT)}` : output;
  const settled = operations.flatMap((one): (Operation & { readonly worked?: boolean })[] => {
    if (one.operation === "commit") {
      const subject = COMMITTED.exec(shown)?.[1];
      return [{ ...one, title: excerpt(subject) ?? one.title, worked: subject !== undefined }];
    }
    if (one.operation === "push") return [{ ...one, worked: PUSHED.test(shown) }];
    if (one.operation === "switch-branch") {
      const switched = Array.from(shown.matchAll(SWITCHED), ([, name]) => asBranch(name));
      const branch = one.branch ?? switched.at(-1);
      const worked = switched.includes(branch);
      return branch === undefined || (!worked && NOT_SWITCHED.test(shown)) ? [] : [{ ...one, branch, worked }];
    }
    if (one.operation === "open-pull-request") {
      const [, inLink, inJson] = OPENED.exec(shown) ?? [];
      const number = inLink ?? inJson;
      return [number === undefined ? one : { ...one, pullRequests: [Number(number)], worked: true }];
    }
    // A pipe hides the exit status.
    if (one.operation === "merge-pull-request" && NOT_MERGED.test(shown)) return [];
    if (one.operation === "see-merged") {
      const merged = Array.from(shown.matchAll(MERGE_IN_LOG), ([, merge, squash]) => Number(merge ?? squash));
      return merged.length > 0 ? [{ ...one, pullRequests: merged.slice(0, MAX_MERGED), worked: true }] : [];
    }
    const isMerged = one.operation === "view-pull-request" && one.pullRequests && SHOWN_MERGED.test(shown);
    return isMerged ? [one, { ...one, operation: "see-merged", worked: true }] : [one];
  });
  return settled.map(({ worked, ...one }, rank) => ({
    type: "operation-done",
    ...place,
    key: `${place.key}/${rank}`,
    ...one,
    failed: (failed && !worked) || undefined,
  }));
}
