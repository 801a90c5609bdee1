// Judges git's commands. An unlisted command is a gate, since it may be an alias for any other.
import type { CallOutcome } from "../invocation.ts";
import { argumentsOf } from "./arguments.ts";
import { deleting, touching } from "./files.ts";
import type { Call } from "./words.ts";
import { computed, type Folder, folderOf, type Word } from "./words.ts";

const among = (names: string): Set<string> => new Set(names.split(/\s+/));

const HARMLESS = among(`add annotate apply archive blame bundle cat-file check-attr check-ignore check-ref-format cherry
  clone count-objects describe diff diff-files diff-index diff-tree fetch for-each-ref format-patch fsck grep
  hash-object help init log ls-files ls-remote ls-tree merge-base merge-tree name-rev patch-id range-diff rev-list
  rev-parse shortlog show show-branch show-ref status var verify-commit verify-tag version whatchanged`);
const COMMITS = among("commit-tree merge cherry-pick am rebase pull");
const PUSHES = among("push send-pack send-email");
const CHANGES_TREE = among("switch read-tree checkout-index filter-branch filter-repo");

/** Commands that only read when given one of these verbs. The empty verb stands for the command alone. */
const READING_VERBS = new Map(
  Object.entries({
    bisect: ["log"],
    lfs: ["", "ls-files", "status", "env", "version"],
    notes: ["", "list", "show"],
    reflog: ["", "show", "HEAD"],
    remote: ["", "show", "get-url"],
    "sparse-checkout": ["list"],
    stash: ["list", "show"],
    submodule: ["", "status", "summary"],
    worktree: ["list"],
  }),
);

const GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --attr-source";

const gate = (why: string): CallOutcome[] => [{ kind: "gate", why }];
const WHOLE_TREE = gate("changes the whole tree");
const SHARED = gate("changes the repository for all who work in it");

/** `words` are the command without git's own options. */
export function gitOf({ args, folder }: Call): { words: readonly Word[]; outcomes: CallOutcome[] } {
  const { operands: words, valuesOf, has } = argumentsOf(args, GLOBAL_VALUED, "first operand");
  const [verb, ...rest] = words;
  if (!verb || has("--help") || rest[0]?.text === "--help") return { words, outcomes: [] };
  const moved = valuesOf("-C").reduce((at: Folder, word) => folderOf(word, at), folder);
  return { words, outcomes: outcomesOf(verb.text, rest, has("--work-tree --git-dir") ? undefined : moved) };
}

function outcomesOf(verb: string, args: readonly Word[], folder: Folder): CallOutcome[] {
  if (HARMLESS.has(verb)) return [];
  if (verb === "commit" || verb === "revert") return [{ kind: "commit", folder }];
  if (COMMITS.has(verb)) return gate("makes a commit");
  if (PUSHES.has(verb)) return gate("pushes");
  if (CHANGES_TREE.has(verb)) return WHOLE_TREE;

  const { has, operands } = argumentsOf(args, "-s --source -e --exclude --pathspec-from-file");
  const readingVerbs = READING_VERBS.get(verb);
  if (readingVerbs) return readingVerbs.includes(operands[0]?.text ?? "") ? [] : verb === "stash" ? WHOLE_TREE : SHARED;

  const dashes = args.findIndex(({ text }) => text === "--");
  const paths = dashes < 0 ? [] : args.slice(dashes + 1);
  // Putting a file back as it was deletes whatever someone has done to it since.
  const discarding = (words: readonly Word[]): CallOutcome[] =>
    has("--pathspec-from-file") ? WHOLE_TREE : [...deleting(words.map(pathspec), folder), ...touching(words, folder)];
  switch (verb) {
    case "checkout":
      return paths.length > 0 ? discarding(paths) : WHOLE_TREE;
    case "restore":
      return has("-S --staged") && !has("-W --worktree") ? [] : discarding(operands);
    case "reset":
      return paths.length > 0 || operands.length > 1 ? [] : WHOLE_TREE;
    case "clean":
      return has("-n --dry-run") ? [] : operands.length > 0 ? discarding(operands) : WHOLE_TREE;
    case "rm":
      return has("-n --dry-run --cached") ? [] : discarding(operands);
    case "mv":
      return discarding(operands.slice(0, -1));
    case "branch":
      return has("-d -D --delete -m -M --move -C -f --force") ? SHARED : [];
    case "config": {
      const reads = has("-l --list --get --get-all --get-regexp") || /^(?:get|list)$/.test(operands[0]?.text ?? "");
      return reads || (operands.length === 1 && !has("--unset --unset-all --remove-section")) ? [] : SHARED;
    }
    case "tag":
      return has("-d --delete -f --force") ? SHARED : [];
    case "symbolic-ref":
      return operands.length > 1 || has("-d --delete") ? SHARED : [];
    default:
      return gate("is no git command that is known to be harmless, and may be an alias");
  }
}

/** `:/` is the root, and `:!x` is all but x. */
const pathspec = (word: Word): Word => (word.text.startsWith(":") ? computed(word.text) : word);
