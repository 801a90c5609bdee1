// What a text can mean when it names a door.
import type { Sentence } from "./markdown.ts";
import type { Text } from "./text.ts";

/**
 * What a mention can mean. `way` is where it leads, if anywhere: to the named door, or from it. `order` is positive
 * if it says that the named door comes later, negative if earlier, and larger the surer it is.
 */
export const MEANINGS = {
  listed: {
    way: "to",
    order: 7,
    why: "next in a numbered list, a chain of arrows, a drawing or the numbers of the commands",
  },
  handoff: { way: "to", order: 6, why: "a handoff in the front matter" },
  closing: { way: "to", order: 6, why: "the first command given as next" },
  next: { way: "to", order: 4, why: "named as the next step" },
  call: { way: "to", order: 3, why: "called" },
  precedes: { way: "to", order: 4, why: "said to come later" },
  run: { way: "to", order: 2, why: "the text says to run it" },
  phase: { way: "to", order: 2, why: "invoked in one of the step's numbered phases" },
  option: { way: "to", order: 2, why: "another of the next steps" },
  file: { way: "to", order: 2, why: "it reads a file that the other step writes" },
  back: { way: "to", order: -3, why: "the text says to go back to it" },
  lap: { way: "to", order: 0, why: "run again for the next piece of work" },
  follows: { way: "from", order: -5, why: "said to come just before" },
  aside: { way: "to", order: 1, why: "offered beside the next step" },
  helper: { way: "to", order: 1, why: "used midway, after which the step goes on" },
  detour: { way: "to", order: 1, why: "a helper or a way out, on some condition" },
  prerequisite: { way: null, order: -2, why: "a prerequisite, which only tells the order" },
  provenance: { way: null, order: -1, why: "it only says where something came from" },
  related: { way: null, order: 0, why: "named as related, not as next" },
  negated: { way: null, order: 0, why: "the text says not to use it" },
  example: { way: null, order: 0, why: "an example" },
  plain: { way: null, order: 0, why: "nothing says that it comes next" },
} as const;

/** From this `order` up, a mention says outright what comes next. */
export const SURE = 4;

export type Meaning = keyof typeof MEANINGS;

export interface Mention {
  readonly to: string;
  readonly meaning: Meaning;
  /** `/plan` is typed, `plan-work` or a path is a name, and "plan" is bare. */
  readonly form: "typed" | "name" | "bare";
  /** The name is written as an ordinary word, so it may not be meant as a door. */
  readonly isWord: boolean;
  /** The mention is near the end of its text, where a step hands over. */
  readonly isLate: boolean;
  /** The arguments name the next piece of work, as in `/plan {N+1}`. */
  readonly hasNextPiece?: boolean;
  readonly condition: string | null;
  readonly max: number | null;
  readonly text: Text;
  readonly sentence: Pick<Sentence, "text" | "line" | "section">;
}

/** A mention that leads from one door to another. */
export interface Way {
  readonly from: string;
  readonly to: string;
  readonly mention: Mention;
}
