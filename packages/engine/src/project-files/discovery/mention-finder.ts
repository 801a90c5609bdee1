// Finds where a text names a door.
import { asObjects, asText } from "../../base/json.ts";
import { doorKey } from "../../domain/workflow/graph.ts";
import { anyName, OTHER, THIS } from "./cues/cues.ts";
import type { FoundDoor } from "./doors.ts";
import { conditionOf, maximumIn } from "./limits.ts";
import type { Sentence } from "./markdown.ts";
import { isLateIn, meaningInPlace } from "./meaning-of-place.ts";
import { isCalledAt, meaningOf, meaningOfWord, type NameMatch, namesNextPiece } from "./meaning-of-words.ts";
import { MEANINGS, type Mention } from "./mentions.ts";
import { Spellings } from "./spellings.ts";
import type { Text } from "./text.ts";

const NAME_CHARACTER = "A-Za-z0-9_\\u00c0-\\u024f";
/** Flags, placeholders and numbers after a name. */
const ARGUMENTS =
  /^(?: +(?:--?[a-z][\w-]*|\$?\{[^{}]{0,40}\}|\[[^[\]]{0,40}\]|<[^<>]{0,40}>|\$[A-Z_]+|\d+\b|[A-Z]\b(?! [a-z]))){0,8}/;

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
    for (const { name, also } of doors) for (const spelling of also) this.#doors.set(doorKey(spelling), name);
    for (const { name } of doors) this.#doors.set(doorKey(name), name);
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
      const isLate = spots.length > 0 && isLateIn(text, index);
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
          form: "/$".includes(sentence.text.charAt(spot.start)) ? "typed" : spot.isMarked ? "name" : "bare",
          isWord,
          isLate,
          hasNextPiece: meaning === "lap" && namesNextPiece(spot, text.cues),
          condition: isWay ? condition : null,
          max,
          text,
          sentence,
        });
      }
    });
    this.#found.set(text, mentions);
    return mentions;
  }

  /** The first or last door that a part of a sentence names. A plain word counts if the part has nothing else. */
  doorIn(part: string, within: Text, isLast: boolean): string | undefined {
    const named = this.#spotsIn(part, within).filter(({ isMarked }) => isMarked);
    const word = (isLast ? part.slice(part.lastIndexOf(": ") + 1) : part).replace(/\([^()]*\)|[`.[\]]/g, "").trim();
    return named.at(isLast ? -1 : 0)?.door ?? this.#doors.get(doorKey(word));
  }

  /** Each place where a line spells a door's name, whatever the line says of it. */
  namesIn(line: string, within: Text): readonly NameMatch[] {
    return this.#spotsIn(line, within);
  }

  #handoffs(text: Text): Mention[] {
    const { handoffs, next } = text.frontMatter;
    const names = [...asObjects(handoffs).map(({ agent }) => agent), ...(Array.isArray(next) ? next : [next])];
    return names.flatMap((written, index) => {
      const to = this.#doors.get(doorKey(asText(written) ?? ""));
      if (to === undefined) return [];
      const lines = text.whole.split("\n", 400);
      const line = lines.findIndex((one) => /^\s*(?:- |agent:|next:)/.test(one) && one.includes(String(written)));
      const sentence = { text: lines[line] ?? "", line: line + 1, section: 0 };
      return [
        {
          to,
          meaning: index === 0 ? "handoff" : "next",
          form: "name",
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
      const isMarked = sigil !== "" || isQuoted || /[-:._]/.test(name) || isCalledAt(text, start);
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
