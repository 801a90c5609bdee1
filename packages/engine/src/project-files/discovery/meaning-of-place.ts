// Works out what a name means from where it stands in its text.
import { THIS } from "./cues/cues.ts";
import type { Sentence } from "./markdown.ts";
import { isBracketed, type NameMatch } from "./meaning-of-words.ts";
import type { Meaning, Mention } from "./mentions.ts";
import { endsLastPhase } from "./numbered-lists.ts";
import type { Text } from "./text.ts";

/** The end of a text is its last third, and at least this many sentences. */
const LAST_SENTENCES = 4;
/** A sentence that offers this many doors is a list of choices. */
const MIN_CHOICES = 3;

interface Place {
  readonly text: Text;
  /** The sentence's number in the text. */
  readonly index: number;
  readonly sentence: Sentence;
  readonly spots: readonly NameMatch[];
  readonly spot: NameMatch;
  readonly isLate: boolean;
  readonly condition: string | null;
}

export const isLateIn = (text: Text, index: number): boolean =>
  text.sentences.length - index <= Math.max(LAST_SENTENCES, text.sentences.length / 3) ||
  endsLastPhase(text, text.sentences[index]?.line ?? 0);
/** The words before the colon that stands just before a name. */
const labelBefore = ({ text }: Sentence, { start }: NameMatch): string =>
  /([^:：,;.|「"]{1,40})[:：][ `]*$/.exec(text.slice(Math.max(0, start - 50), start))?.[1]?.toLowerCase() ?? "";
const labelOf = ({ text }: Sentence): string => /^[^:：]{1,24}(?=[:：])/.exec(text)?.[0].toLowerCase() ?? "";

/** In `ship.md`, "run /review before shipping" is about what should have been done. */
function comesBeforeOwnStep({ shownPath, cues }: Text, rest: string): boolean {
  const own = /([a-z]{3,30})(?:\/SKILL)?\.md$/.exec(shownPath.slice(-50))?.[1];
  return own !== undefined && cues.has("precedes", rest.toLowerCase().replace(new RegExp(`\\b${own}[a-z]*`), THIS));
}

/** Corrects what the words say by where the name stands: after a label, in brackets, among choices, or midway. */
export function meaningInPlace(meaning: Meaning, place: Place, previous: Mention | undefined): Meaning {
  if (!["plain", "run", "next"].includes(meaning)) return meaning;
  const { text, index, sentence, spots, spot, isLate, condition } = place;
  const isTyped = sentence.text[spot.start] === "/";
  const isSameLine = previous?.sentence.line === sentence.line;
  // The agent is not to run the step, but to name its command: it is the user's next step.
  if (isTyped && isSameLine && previous.meaning === "negated" && previous.to === spot.door) return "next";
  const labels = [text.sentences[index - 1], sentence].map((one) => (one?.line === sentence.line ? labelOf(one) : ""));
  const isLabelled = [...labels, labelBefore(sentence, spot)].some((label) => text.cues.has("nextHeading", label));
  if (isLabelled) return meaning === "next" || !isSameLine ? "next" : "option";
  // A block at the end of a step that holds another door's file is there for the user to paste.
  const isPasted = isLate && sentence.isCode && spot.end === sentence.text.length && sentence.text.endsWith(".md");
  if (meaning === "plain") return isPasted ? "next" : meaning;
  const isChoice = new Set(spots.filter(({ isMarked }) => isMarked).map(({ door }) => door)).size >= MIN_CHOICES;
  // A chain of arrows says what follows the name before it, and not what follows this text.
  if (isChoice && /(?:→|->)[ `]*$/.test(sentence.text.slice(0, spot.start))) return "related";
  if (isChoice && !isLate && /[;/] /.test(sentence.text)) return "related";
  // "Some case → answer" is a line to look up. A command is next after an outcome of one word, or at the step's end.
  const label = /^(.*\p{L}\S*) +(?:→|->)[ `]*$/u.exec(
    sentence.text.slice(Math.max(0, spot.start - 40), spot.start),
  )?.[1];
  if (label !== undefined && !(isTyped && (isLate || /^\p{L}+$/u.test(label)))) return "detour";
  if (meaning === "next") return meaning;
  if (comesBeforeOwnStep(text, sentence.text.slice(spot.end))) return "prerequisite";
  if (isBracketed(sentence, spot)) return "aside";
  // A skill that the agent invokes comes back. A command for the user ends the step, if the text ends there.
  if (condition !== null) return isLate && isTyped && !isChoice ? "run" : "detour";
  const isLast = isTyped ? isLate : text.sentences.length - index <= LAST_SENTENCES;
  const isPhase = !isTyped && /\d/.test(sentence.heading) && text.cues.has("sequence", sentence.heading);
  return isLast ? "run" : isPhase ? "phase" : "helper";
}
