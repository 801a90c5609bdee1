/**
 * The words by which a text in one language says what it means. Each entry is a phrase, in lower case:
 *
 * - `{}` stands for the name of a command or skill, with any quotes and arguments around it;
 * - `#` stands for a number, in digits or in words;
 * - `…` stands for a few words of the same clause;
 * - `*` at the end of a word stands for any ending;
 * - `^` at the start ties the phrase to the start of the sentence.
 *
 * A phrase with no `{}` may stand anywhere in the sentence. A text is read with its own language's table and English.
 */
export interface CueTable {
  /** Very common words, by which the language is recognised. */
  readonly common: readonly string[];
  /** One to ten, in order. Forms of one number are parted by `|`. */
  readonly numbers: readonly string[];
  /** What makes a plain word the name of a door. */
  readonly door: readonly string[];

  /** The named one is not to be used. */
  readonly negation: readonly string[];
  /** Two negations, which make an order. */
  readonly insistence: readonly string[];
  /** In the sentence, or in the line or heading that introduces it: this is a sample, not an instruction. */
  readonly example: readonly string[];
  /** Likewise: these are neighbours or background, not next steps. */
  readonly related: readonly string[];
  /** The named one should have been run already. */
  readonly prerequisite: readonly string[];
  /** Something came from the named one. */
  readonly provenance: readonly string[];
  /** This one runs after the named one. */
  readonly follows: readonly string[];
  /** This one runs before the named one, or makes something for it. */
  readonly precedes: readonly string[];
  /** Go back to the named one, or do it again. */
  readonly back: readonly string[];
  /** The named one is next. */
  readonly next: readonly string[];
  /** A heading, or an introducing line, under which the next steps are given. */
  readonly nextHeading: readonly string[];
  /** Run the named one, with nothing said of the order. */
  readonly run: readonly string[];
  /** In a door's arguments: it is for the next piece of work. */
  readonly lap: readonly string[];

  /** What opens a condition; or, after `…`, what closes one. */
  readonly condition: readonly string[];
  /** A maximum. It must have one `#`. */
  readonly maximum: readonly string[];
  /** What a maximum must count to be one of returns: times, rounds, attempts. */
  readonly rounds: readonly string[];
  /** Something is done over and over. */
  readonly repetition: readonly string[];
  /** The sentence says when the work is over. */
  readonly exit: readonly string[];

  /** A sub-agent is launched. */
  readonly launch: readonly string[];
  /** The file that is named is part of the instructions. */
  readonly include: readonly string[];
  readonly write: readonly string[];
  readonly read: readonly string[];

  /** In a state file: the word for a phase, what stands between 3 and 6 in "3 of 6", and the word for a status. */
  readonly phase: readonly string[];
  readonly outOf: readonly string[];
  readonly status: readonly string[];
}
