// Finds where a text names a door, and works out what it means by it.
import { asObjects, asText } from "../../base/json.ts";
import { doorKey } from "../../domain/workflow/graph.ts";
import { anyName, type Cues, OTHER, THIS } from "./cues/cues.ts";
import type { FoundDoor } from "./doors.ts";
import { conditionOf, maximumIn } from "./limits.ts";
import type { Sentence } from "./markdown.ts";
import { Spellings } from "./spellings.ts";
import type { Text } from "./text.ts";

/**
 * What a mention can mean. `way` is where it leads, if anywhere: to the named door, or from it. `order` is positive
 * if it says that the named door comes later, negative if earlier, and larger the surer it is.
 */
export const MEANINGS = {
  listed: { way: "to", order: 7, why: "next in a numbered list, a chain of arrows or the numbers of the files" },
  handoff: { way: "to", order: 6, why: "a handoff in the front matter" },
  closing: { way: "to", order: 6, why: "the first command given as next" },
  next: { way: "to", order: 4, why: "named as the next step" },
  call: { way: "to", order: 3, why: "called" },
  precedes: { way: "to", order: 4, why: "said to come later" },
  run: { way: "to", order: 2, why: "the text says to run it" },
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

type Meaning = keyof typeof MEANINGS;

export interface Mention {
  readonly to: string;
  readonly meaning: Meaning;
  /** The name is written as an ordinary word, so it may not be meant as a door. */
  readonly isWord: boolean;
  /** The mention is near the end of its text, where a step hands over. */
  readonly isLate: boolean;
  readonly condition: string | null;
  readonly max: number | null;
  readonly text: Text;
  readonly sentence: Pick<Sentence, "text" | "line">;
}

/** A mention that leads from one door to another. */
export interface Way {
  readonly from: string;
  readonly to: string;
  readonly mention: Mention;
}

const NAME_CHARACTER = "A-Za-z0-9_\\u00c0-\\u024f";
/** Flags, placeholders and numbers after a name. */
const ARGUMENTS =
  /^(?: +(?:--?[a-z][\w-]*|\$?\{[^{}]{0,40}\}|\[[^[\]]{0,40}\]|<[^<>]{0,40}>|\$[A-Z_]+|\d+\b|[A-Z]\b(?! [a-z]))){0,8}/;
const CALL = /(?:Skill|SlashCommand)\((?:\w+ ?[=:] ?)?["'`]?$/;

/** The end of a text is its last third, and at least this many sentences. */
const LAST_SENTENCES = 4;
/** A sentence that offers this many doors is a list of choices. */
const MIN_CHOICES = 3;
/** A verb is about a name that follows within this many words. */
const MAX_REACH = 4;

interface NameMatch {
  readonly door: string;
  readonly start: number;
  readonly end: number;
  readonly args: string;
  readonly isMarked: boolean;
}

/** Finds the names of some doors in texts. A text's mentions are worked out once, whoever includes it. */
export class MentionFinder {
  readonly #doors = new Map<string, string>();
  readonly #pattern: RegExp;
  readonly #spellings: Spellings;
  readonly #found = new Map<Text, readonly Mention[]>();

  constructor(doors: readonly FoundDoor[]) {
    this.#spellings = new Spellings(doors);
    // A plugin's own texts leave out its prefix.
    for (const { name, definition } of doors)
      if (definition.prefix) this.#doors.set(doorKey(name.slice(definition.prefix.length + 1)), name);
    for (const { name, also } of doors)
      for (const spelling of [...also, name]) this.#doors.set(doorKey(spelling), name);
    const names = anyName(this.#doors.keys(), "[-:._/]");
    this.#pattern = new RegExp(
      `(?<![${NAME_CHARACTER}/.:$-])([/$]?)(${names})(?![${NAME_CHARACTER}/]|[-.:][${NAME_CHARACTER}])`,
      "gi",
    );
  }

  mentionsIn(text: Text): readonly Mention[] {
    const known = this.#found.get(text);
    if (known) return known;
    const mentions = this.#handoffs(text);
    const closed = new Set<number>();
    text.sentences.forEach((sentence, index) => {
      const spots = this.#spotsIn(sentence.text, text);
      const isLate = text.sentences.length - index <= Math.max(LAST_SENTENCES, text.sentences.length / 3);
      for (const spot of spots) {
        const marked = markNames(sentence, spots, spot);
        const isWord = !spot.isMarked && !text.cues.has("door", marked);
        let meaning = isWord ? meaningOfWord(marked, text.cues) : meaningOf(marked, sentence, spot, text.cues);
        if (!meaning) continue;
        const condition = conditionOf(sentence, spot.start, spot.end, text.cues);
        meaning = meaningInPlace(meaning, { text, index, sentence, spots, spot, isLate, condition }, mentions.at(-1));
        if (meaning === "closing" && closed.has(sentence.section)) meaning = "option";
        if (meaning === "closing") closed.add(sentence.section);
        const isWay = MEANINGS[meaning].way === "to";
        // A maximum may have a sentence of its own, just after the return.
        const after = text.sentences[index + 1];
        const trailing =
          meaning === "back" &&
          after?.section === sentence.section &&
          after.text.length < 60 &&
          this.#spotsIn(after.text, text).length === 0
            ? after.text
            : "";
        const max = isWay ? (maximumIn(`${marked} ${trailing}`, text.cues, meaning === "back") ?? null) : null;
        mentions.push({
          to: spot.door,
          meaning,
          isWord,
          isLate,
          condition: isWay ? condition : null,
          max,
          text,
          sentence,
        });
      }
    });
    // Beside a step that is named as next, one that is run on some condition is a way out.
    const hasNext = mentions.some(({ meaning, isWord }) => !isWord && MEANINGS[meaning].order >= SURE);
    const settled = mentions.map(
      (one): Mention =>
        hasNext && one.meaning === "run" && one.condition !== null ? { ...one, meaning: "detour" } : one,
    );
    this.#found.set(text, settled);
    return settled;
  }

  /** The first or last door that a part of a sentence names. A plain word counts if the part has nothing else. */
  doorIn(part: string, within: Text, isLast: boolean): string | undefined {
    const named = this.#spotsIn(part, within).filter(({ isMarked }) => isMarked);
    const word = (isLast ? part.slice(part.lastIndexOf(": ") + 1) : part).replace(/\([^()]*\)|[`.[\]]/g, "").trim();
    return named.at(isLast ? -1 : 0)?.door ?? this.#doors.get(doorKey(word));
  }

  #handoffs(text: Text): Mention[] {
    const { handoffs, next } = text.frontMatter;
    const names = [...asObjects(handoffs).map(({ agent }) => agent), ...(Array.isArray(next) ? next : [next])];
    return names.flatMap((written, index) => {
      const to = this.#doors.get(doorKey(asText(written) ?? ""));
      if (to === undefined) return [];
      const lines = text.whole.split("\n", 400);
      const line = lines.findIndex((one) => /^\s*(?:- |agent:|next:)/.test(one) && one.includes(String(written)));
      const sentence = { text: lines[line] ?? "", line: line + 1 };
      return [
        {
          to,
          meaning: index === 0 ? "handoff" : "next",
          isWord: false,
          isLate: true,
          condition: null,
          max: null,
          text,
          sentence,
        },
      ];
    });
  }

  #spotsIn(text: string, within: Text): NameMatch[] {
    const spots: NameMatch[] = [];
    this.#pattern.lastIndex = 0;
    for (let found = this.#pattern.exec(text); found; found = this.#pattern.exec(text)) {
      const { 0: whole, 1: sigil, 2: name = "", index: start } = found;
      const door = this.#doors.get(doorKey(name));
      // `$PLAN` is a variable.
      if (door === undefined || (sigil === "$" && name !== name.toLowerCase())) continue;
      const isQuoted = text[start - 1] === "`" && text[start + whole.length] === "`";
      const isMarked =
        sigil !== "" || isQuoted || /[-:._]/.test(name) || CALL.test(text.slice(Math.max(0, start - 30), start));
      const args = isMarked ? (ARGUMENTS.exec(text.slice(start + whole.length))?.[0] ?? "") : "";
      spots.push({ door, start, end: start + whole.length + args.length, args, isMarked });
    }
    const others = this.#spellings
      .in(text, within)
      .filter(({ start, end }) => !spots.some((spot) => spot.start < end && start < spot.end))
      .map(({ door, start, end }) => {
        const args = ARGUMENTS.exec(text.slice(end))?.[0] ?? "";
        return { door, start, end: end + args.length, args, isMarked: true };
      });
    return [...spots, ...others].sort((a, b) => a.start - b.start);
  }
}

/** The sentence in lower case, with a sign in the place of each name, as the cues expect it. */
function markNames({ text }: Sentence, spots: readonly NameMatch[], subject: NameMatch): string {
  let marked = "";
  let at = 0;
  for (const spot of spots.filter((one) => one.isMarked || one === subject)) {
    marked += text.slice(at, Math.max(at, spot.start)) + (spot === subject ? THIS : OTHER);
    at = Math.max(at, spot.end);
  }
  return (marked + text.slice(at)).toLowerCase();
}

/** `plan` and `review` are everywhere. Such a word counts only at the end of a cued clause: "go back to build,". */
function meaningOfWord(marked: string, cues: Cues): Meaning | undefined {
  const isTight = (cue: "back" | "next"): boolean =>
    cues
      .all(cue, marked)
      .some(([phrase]) => phrase.trim().split(" ").length <= 3 && phrase.length <= 24 && phrase.includes(THIS));
  const endsClause =
    !/^ *[a-z\u00c0-\u024f(]/.test(marked.slice(marked.indexOf(THIS) + 1)) &&
    !/\b(?:the|a|an|your|this) $/.test(marked.slice(0, marked.indexOf(THIS)));
  if (!endsClause || cues.forbids(marked)) return undefined;
  return isTight("back") ? "back" : isTight("next") ? "next" : undefined;
}

function meaningOf(marked: string, sentence: Sentence, spot: NameMatch, cues: Cues): Meaning {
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
  const isLap =
    /\+ ?1/.test(spot.args) ||
    cues.has("lap", spot.args.toLowerCase().replaceAll("_", " ")) ||
    cues.has("nextPiece", marked);
  if (isLap) return "lap";
  if ((!isUnderNext && cues.has("prerequisite", led)) || cues.has("prerequisite", heading)) return "prerequisite";
  if (cues.has("provenance", marked)) return "provenance";
  if (cues.has("back", led)) return "back";
  if (cues.has("related", marked) || cues.has("related", lead)) return isUnderNext ? "aside" : "related";
  if (cues.has("related", heading)) return "related";
  if (CALL.test(sentence.text.slice(Math.max(0, spot.start - 30), spot.start))) return "call";
  const isNext = cues.has("next", led);
  // A flag asks for a special case of the step, which is seldom the main way.
  if (isUnderNext && (isAlone || isNext || isLedOn))
    return spot.args.includes(" --") || isBracketed(sentence, spot) ? "option" : "closing";
  if (isNext) return "next";
  // Under the next steps, a command that the user can type is on offer, whatever words lead up to it.
  if (isUnderNext && (sentence.text[spot.start] === "/" || cues.has("run", led))) return "option";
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

const isBracketed = ({ text }: Sentence, { start }: NameMatch): boolean =>
  text.lastIndexOf("(", start) > text.lastIndexOf(")", start);
const labelOf = ({ text }: Sentence): string => /^[^:：]{1,24}(?=[:：])/.exec(text)?.[0].toLowerCase() ?? "";

/** In `ship.md`, "run /review before shipping" is about what should have been done. */
function comesBeforeOwnStep({ shownPath, cues }: Text, rest: string): boolean {
  const own = /([a-z]{3,30})(?:\/SKILL)?\.md$/.exec(shownPath.slice(-50))?.[1];
  return own !== undefined && cues.has("precedes", rest.toLowerCase().replace(new RegExp(`\\b${own}[a-z]*`), THIS));
}

/** Corrects what the words say by where the name stands: after a label, in brackets, among choices, or midway. */
function meaningInPlace(meaning: Meaning, place: Place, previous: Mention | undefined): Meaning {
  if (!["plain", "run", "next"].includes(meaning)) return meaning;
  const { text, index, sentence, spots, spot, isLate, condition } = place;
  const isTyped = sentence.text[spot.start] === "/";
  const isSameLine = previous?.sentence.line === sentence.line;
  // The agent is not to run the step, but to name its command: it is the user's next step.
  if (isTyped && isSameLine && previous.meaning === "negated" && previous.to === spot.door) return "next";
  const isLabelled = [text.sentences[index - 1], sentence].some(
    (one) => one?.line === sentence.line && text.cues.has("nextHeading", labelOf(one)),
  );
  if (isLabelled) return meaning === "next" || !isSameLine ? "next" : "option";
  if (meaning === "plain") return meaning;
  const isChoice = new Set(spots.filter(({ isMarked }) => isMarked).map(({ door }) => door)).size >= MIN_CHOICES;
  // A chain of arrows says what follows the name before it, and not what follows this text.
  if (isChoice && /(?:→|->)[ `]*$/.test(sentence.text.slice(0, spot.start))) return "related";
  if (isChoice && !isLate && /[;/] /.test(sentence.text)) return "related";
  if (meaning === "next") return meaning;
  if (comesBeforeOwnStep(text, sentence.text.slice(spot.end))) return "prerequisite";
  if (isBracketed(sentence, spot)) return "aside";
  // A skill that the agent invokes comes back. A command for the user ends the step, if the text ends there.
  if (condition !== null) return isLate && isTyped ? "run" : "detour";
  const isPhase = !isTyped && /\d/.test(sentence.heading) && text.cues.has("sequence", sentence.heading);
  const isLast = isTyped ? isLate : text.sentences.length - index <= LAST_SENTENCES;
  return isLast || isPhase ? "run" : "helper";
}
