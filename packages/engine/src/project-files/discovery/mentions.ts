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
  handoff: { way: "to", order: 6, why: "a handoff in the front matter" },
  closing: { way: "to", order: 6, why: "the first command given as next" },
  next: { way: "to", order: 4, why: "named as the next step" },
  call: { way: "to", order: 3, why: "called" },
  precedes: { way: "to", order: 3, why: "said to come later" },
  run: { way: "to", order: 2, why: "the text says to run it" },
  option: { way: "to", order: 2, why: "another of the next steps" },
  back: { way: "to", order: -3, why: "the text says to go back to it" },
  lap: { way: "to", order: -4, why: "run again for the next piece of work" },
  follows: { way: "from", order: -5, why: "said to come just before" },
  aside: { way: "to", order: 1, why: "offered beside the next step" },
  prerequisite: { way: null, order: -2, why: "a prerequisite, which only tells the order" },
  provenance: { way: null, order: -1, why: "it only says where something came from" },
  related: { way: null, order: 0, why: "named as related, not as next" },
  negated: { way: null, order: 0, why: "the text says not to use it" },
  example: { way: null, order: 0, why: "an example" },
  plain: { way: null, order: 0, why: "nothing says that it comes next" },
} as const;

type Meaning = keyof typeof MEANINGS;

export interface Mention {
  readonly to: string;
  readonly meaning: Meaning;
  /** The name is written as an ordinary word, so it may not be meant as a door. */
  readonly isWord: boolean;
  readonly condition: string | null;
  readonly max: number | null;
  readonly text: Text;
  readonly sentence: Pick<Sentence, "text" | "line">;
}

const NAME_CHARACTER = "A-Za-z0-9_\\u00c0-\\u024f";
/** Flags, placeholders and numbers after a name. */
const ARGUMENTS =
  /^(?: +(?:--?[a-z][\w-]*|\$?\{[^{}]{0,40}\}|\[[^[\]]{0,40}\]|<[^<>]{0,40}>|\$[A-Z_]+|\d+\b|[A-Z]\b(?! [a-z]))){0,8}/;
const CALL = /(?:Skill|SlashCommand)\((?:\w+ ?[=:] ?)?["'`]?$/;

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
      const spots = this.#spotsIn(sentence, text);
      for (const spot of spots) {
        const marked = markNames(sentence, spots, spot);
        const isWord = !spot.isMarked && !text.cues.has("door", marked);
        let meaning = isWord ? meaningOfWord(marked, text.cues) : meaningOf(marked, sentence, spot, text.cues);
        if (!meaning) continue;
        if (meaning === "closing" && closed.has(sentence.section)) meaning = "option";
        if (meaning === "closing") closed.add(sentence.section);
        const isWay = MEANINGS[meaning].way === "to";
        // A maximum may have a sentence of its own, just after the return.
        const after = text.sentences[index + 1];
        const trailing =
          meaning === "back" &&
          after?.section === sentence.section &&
          after.text.length < 60 &&
          this.#spotsIn(after, text).length === 0
            ? after.text
            : "";
        const max = isWay ? (maximumIn(`${marked} ${trailing}`, text.cues, meaning === "back") ?? null) : null;
        mentions.push({
          to: spot.door,
          meaning,
          isWord,
          condition: isWay ? conditionOf(sentence, spot.start, spot.end, text.cues) : null,
          max,
          text,
          sentence,
        });
      }
    });
    this.#found.set(text, mentions);
    return mentions;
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
        { to, meaning: index === 0 ? "handoff" : "next", isWord: false, condition: null, max: null, text, sentence },
      ];
    });
  }

  #spotsIn({ text }: Sentence, within: Text): NameMatch[] {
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
    cues.all(cue, marked).some(([phrase]) => phrase.length <= 24 && phrase.includes(THIS));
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
  if (cues.has("follows", marked)) return "follows";
  if (cues.has("precedes", marked)) return "precedes";
  // A line that is only a command takes its sense from the line that introduces it.
  const isAlone = /^(?:[-*+>|\s`"(]|\d+[.)])*$/.test(marked.slice(0, marked.indexOf(THIS)));
  const led = isAlone && lead !== "" ? `${lead.replace(/[:：]$/, "")} ${marked.slice(marked.indexOf(THIS))}` : marked;
  const isUnderNext = cues.has("nextHeading", heading) || cues.has("nextHeading", lead);
  const isLap = /\+ ?1/.test(spot.args) || cues.has("lap", spot.args.toLowerCase().replaceAll("_", " "));
  if (isLap) return "lap";
  if ((!isUnderNext && cues.has("prerequisite", led)) || cues.has("prerequisite", heading)) return "prerequisite";
  if (cues.has("provenance", marked)) return "provenance";
  if (cues.has("back", led)) return "back";
  if (cues.has("related", marked) || cues.has("related", lead)) return isUnderNext ? "aside" : "related";
  if (cues.has("related", heading)) return "related";
  if (CALL.test(sentence.text.slice(Math.max(0, spot.start - 30), spot.start))) return "call";
  const isNext = cues.has("next", led);
  // A flag asks for a special case of the step, which is seldom the main way.
  if (isUnderNext && (isAlone || isNext || cues.has("nextHeading", lead)))
    return spot.args.includes(" --") ? "option" : "closing";
  if (isNext) return "next";
  return cues.has("run", led) ? "run" : "plain";
}
