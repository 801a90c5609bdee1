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
  /** The numbers one to ten, in order. Forms of one number are separated by `|`. */
  readonly numbers: readonly string[];
  /** Phrases that make a plain word the name of a door. */
  readonly door: readonly string[];

  /** The named door is not to be used. */
  readonly negation: readonly string[];
  /** Two negations that add up to an order, as in "don't forget". */
  readonly insistence: readonly string[];
  /** The sentence is a sample, not an instruction. The cue may also be in the line or heading above it. */
  readonly example: readonly string[];
  /** The named doors are background, not next steps. The cue may also be in the line or heading above. */
  readonly related: readonly string[];
  /** The named door should have been run already. */
  readonly prerequisite: readonly string[];
  /** Something came from the named door. */
  readonly provenance: readonly string[];
  /** The text's own door runs after the named door. */
  readonly follows: readonly string[];
  /** The text's own door runs before the named door, or makes something for it. */
  readonly precedes: readonly string[];
  /** Go back to the named door, or run it again. */
  readonly back: readonly string[];
  /** The named door is next. */
  readonly next: readonly string[];
  /** A heading, or an introducing line, under which the next steps are given. */
  readonly nextHeading: readonly string[];
  /** Run the named door, with nothing said of the order. */
  readonly run: readonly string[];
  /** In a door's arguments, these words say that it is run for the next piece of work. */
  readonly lap: readonly string[];
  /** The sentence says that the named door is run for the next piece of work. */
  readonly nextPiece: readonly string[];
  /** In a door's name or description, these words say that it begins a piece of work. */
  readonly opening: readonly string[];
  /** The step gives up without doing its work. */
  readonly bailOut: readonly string[];
  /** A heading, or an introducing line, over what the step does not do. */
  readonly outOfScope: readonly string[];
  /** A heading, or an introducing line, that makes the numbers under it an order of work. */
  readonly sequence: readonly string[];

  /** Words that open a condition or, after `…`, close one. */
  readonly condition: readonly string[];
  /** Phrases that give a maximum. Each must have one `#`. */
  readonly maximum: readonly string[];
  /** The units that make a maximum a limit on returns: times, rounds, attempts. */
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
