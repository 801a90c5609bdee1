// The causes and signals of rework, and the ways a piece of work can end. Programs rely on these names.

/** `return` comes from a workflow. The other causes are inferred. */
export const CAUSES = ["review", "check", "correction", "return"] as const;
export type ReworkCause = (typeof CAUSES)[number];

/** What marked some rework, in the words that `--explain` uses. */
export const SIGNALS = {
  "review-read": "The agent read a pull request's review comments.",
  "review-command": "A review command was under way.",
  "review-named": "The prompt spoke of a review.",
  "ci-read": "The agent read the results of CI.",
  "check-named": "The prompt said that a check had failed.",
  "commit-refused": "A commit was refused, and the agent changed files.",
  complaint: "The prompt said that the work was wrong.",
  "failure-pasted": "The prompt held a pasted failure.",
  "fault-named": "The prompt said that something did not work.",
  return: "The run went back to an earlier step.",
  marked: "A person marked it.",
  model: "A model judged it so, in `escouade refine work`.",
} as const;
export type Signal = keyof typeof SIGNALS;

/** How far a piece of work can go, from the least to the most final. */
export const DELIVERIES = ["committed", "pushed", "pull-request", "merged"] as const;
export type DeliveryStage = (typeof DELIVERIES)[number];

export const NAME_SOURCES = [
  "team",
  "pull-request",
  "plan",
  "ticket",
  "title",
  "command",
  "commit",
  "branch",
  "file",
  "none",
] as const;
export type NameSource = (typeof NAME_SOURCES)[number];
