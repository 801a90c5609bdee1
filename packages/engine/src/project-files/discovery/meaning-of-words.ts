// Works out what a sentence's words say of the door that it names.
import { type Cues, THIS } from "./cues/cues.ts";
import type { Sentence } from "./markdown.ts";
import type { Meaning } from "./mentions.ts";

const CALL = /(?:Skill|SlashCommand)\((?:\w+ ?[=:] ?)?["'`]?$/;
/** A verb is about a name that follows within this many words. */
const MAX_REACH = 4;

export interface NameMatch {
  readonly door: string;
  readonly start: number;
  readonly end: number;
  readonly args: string;
  readonly isMarked: boolean;
}

export const isCalledAt = (line: string, start: number): boolean =>
  CALL.test(line.slice(Math.max(0, start - 30), start));
export const isBracketed = ({ text }: Sentence, { start }: NameMatch): boolean =>
  text.lastIndexOf("(", start) > text.lastIndexOf(")", start);
export const namesNextPiece = ({ args }: NameMatch, cues: Cues): boolean =>
  /\+ ?1/.test(args) || cues.has("lap", args.toLowerCase().replaceAll("_", " "));

/** `plan` and `review` are everywhere. Such a word counts only at the end of a cued clause: "go back to build,". */
export function meaningOfWord(marked: string, cues: Cues): Meaning | undefined {
  const isTight = (cue: "back" | "next"): boolean =>
    cues
      .all(cue, marked)
      .some(([phrase]) => phrase.trim().split(" ").length <= 3 && phrase.length <= 24 && phrase.includes(THIS));
  const endsClause =
    !/^(?: *[a-z\u00c0-\u024f(]|: )/.test(marked.slice(marked.indexOf(THIS) + 1)) &&
    !/\b(?:the|a|an|your|this) $/.test(marked.slice(0, marked.indexOf(THIS)));
  if (!endsClause || cues.forbids(marked)) return undefined;
  return isTight("back") ? "back" : isTight("next") ? "next" : undefined;
}

export function meaningOf(marked: string, sentence: Sentence, spot: NameMatch, cues: Cues): Meaning {
  const { heading, lead } = sentence;
  if (cues.forbids(marked)) return "negated";
  if ([marked, lead, heading].some((text) => cues.has("example", text))) return "example";
  if ([lead, heading].some((text) => cues.has("outOfScope", text))) return "negated";
  if (cues.has("follows", marked)) return "follows";
  if (cues.has("precedes", marked)) return "precedes";
  // A line that is only a command takes its sense from the line that introduces it.
  const isAlone = /^(?:[-*+>|\s`"(]|\d+[.)])*$/.test(marked.slice(0, marked.indexOf(THIS)));
  const led = isAlone && lead !== "" ? `${lead.replace(/[:：]$/, "")} ${marked.slice(marked.indexOf(THIS))}` : marked;
  // A command that is called `/next` or `/handoff` does not announce the next steps.
  const isLedOn = cues.has("nextHeading", lead.replace(/(?<!\w)\/[\w:.-]+/g, ""));
  // A heading does not make a next step of "/ship's log".
  const isUnderNext = (isLedOn || cues.has("nextHeading", heading)) && !marked.includes(`${THIS}'s`);
  if (namesNextPiece(spot, cues) || cues.has("nextPiece", marked)) return "lap";
  if ((!isUnderNext && cues.has("prerequisite", led.replaceAll("the first ", ""))) || cues.has("prerequisite", heading))
    return "prerequisite";
  if (cues.has("provenance", led)) return "provenance";
  if (cues.has("back", led)) return "back";
  // What a later clause calls related is something else.
  const [after = ""] = marked.slice(marked.indexOf(THIS)).split(/, (?=[a-z]+ [a-z]+ [a-z])/);
  if (cues.has("related", marked.slice(0, marked.indexOf(THIS)) + after) || cues.has("related", lead))
    return isUnderNext ? "aside" : "related";
  if (cues.has("related", heading)) return "related";
  if (isCalledAt(sentence.text, spot.start)) return "call";
  const isNext = cues.has("next", led);
  // A flag asks for a special case of the step, which is seldom the main way.
  if (isUnderNext && (isAlone || isNext || isLedOn))
    return spot.args.includes(" --") || isBracketed(sentence, spot) ? "option" : "closing";
  if (isNext) return "next";
  // Under the next steps, a command that the user can type is on offer, whatever words lead up to it.
  if (isUnderNext && (sentence.text[spot.start] === "/" || cues.has("run", led))) return "option";
  // An item of a list of phases takes its sense from its number, and not from the list's introduction.
  if (isAlone && cues.has("sequence", lead)) return "plain";
  // To include a command's file is to run it.
  if (sentence.text[spot.start] === "@") return "run";
  // A verb that is far from the name is likelier to be about something else.
  const at = led.indexOf(THIS);
  const near =
    led
      .slice(0, at)
      .split(" ")
      .slice(-MAX_REACH - 1)
      .join(" ") + led.slice(at);
  return cues.has("run", near) ? "run" : "plain";
}
