/**
 * What a person writes in one language, as parts of regular expressions in lower case. Each matches whole words.
 * `^` ties one to the start of the prompt, and `…` stands for up to 40 characters of the same sentence.
 */
export interface PromptCueTable {
  /** Frequent words that the other languages lack. A long prompt with none is in a language that has no cues. */
  readonly common: readonly string[];
  /** A wish, a condition or a denial. From there to the end of its sentence, no word finds fault. */
  readonly wish: readonly string[];
  /** What the agent did is wrong, broken or not what was asked. */
  readonly complaint: readonly string[];
  /** Something does not work, whoever made it. */
  readonly fault: readonly string[];
  /** The person asks for a repair. */
  readonly repair: readonly string[];
  /** The person speaks of a review or its remarks. */
  readonly review: readonly string[];
  /** CI, tests, a linter or a build failed. */
  readonly check: readonly string[];
  /** The person agrees, or tells the agent to go on. */
  readonly "go-ahead": readonly string[];
  /** The person asks something, with or without a question mark. */
  readonly question: readonly string[];
  /** The person points at what was just said or done. */
  readonly "follow-up": readonly string[];
  /** The person turns to something else. */
  readonly "new-topic": readonly string[];
}
