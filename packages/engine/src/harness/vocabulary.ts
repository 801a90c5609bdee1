// The closed lists of words in observations. They stand apart from the schema, so that using one loads no Effect.

/** The kinds of prompt. `cues/table.ts` in the kit explains those that come from a prompt's words. */
export const CUES = [
  "complaint",
  "fault",
  "repair",
  "review",
  "check",
  "go-ahead",
  "question",
  "follow-up",
  "new-topic",
  /** The prompt holds a pasted error, stack trace or log. */
  "failure",
  /** The prompt picks from a menu, as `2` and `B` do. */
  "choice",
  /** The prompt has a few words at most. */
  "short",
  "image",
  /** The prompt is in a language that has no cues. */
  "other-language",
] as const;
export type Cue = (typeof CUES)[number];

/** What a shell line or a tool did for the work as a whole. */
export const OPERATIONS = [
  "check",
  "commit",
  "push",
  "switch-branch",
  "rename-branch",
  "merge-branch",
  "rebase",
  "open-pull-request",
  "view-pull-request",
  "merge-pull-request",
  /** The call's output showed that some pull requests have been merged. */
  "see-merged",
  "read-review",
  "read-ci",
  "read-ticket",
] as const;
export type OperationKind = (typeof OPERATIONS)[number];
