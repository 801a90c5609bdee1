// Finds the orders that are stated outright: numbered phases, chains of arrows, drawings and numbered commands.
import { groupBy } from "../../base/collections.ts";
import type { FoundDoor } from "./doors.ts";
import { pathsDrawnIn } from "./drawings.ts";
import { firstOfEach } from "./groups.ts";
import type { MentionFinder } from "./mention-finder.ts";
import type { Mention, Way } from "./mentions.ts";
import { numberedListsIn } from "./numbered-lists.ts";
import { returnsAmong } from "./numbered-returns.ts";
import type { Text } from "./text.ts";

/** Two names in a row are too often a choice, or an old name and a new one. */
const MIN_LENGTH = 3;
/** A text with more sequences than this is a book of recipes, and none of them is the main path. */
const MAX_PER_TEXT = 4;
const ARROW = /→|⟶|➜|➔|⇒|-{1,2}>|=>|─[>▶►]/;
const NUMBERED_NAME = /(?:^|[:/])(\p{L}{1,20}[-_.]?)?(\d{1,3})[-_.]\p{L}[^:/]*$/u;
const OWN_NUMBER = /(?:^|[([]|[-–—:] )(\p{L}{2,12}) (\d{1,2})(?: of \d|\/\d|[:)\]]| [-–—]|$)/u;

export interface Sequence {
  /** The mention of each step, in order. */
  readonly steps: readonly Mention[];
  /** The sequence is the outline of the text that holds it, and not only a line of it. */
  readonly isOutline: boolean;
  /** The list's first phase names no door. */
  readonly opensWithoutDoor?: boolean;
  /** The returns that the list gives by the numbers of its phases. */
  readonly returns?: readonly Way[];
}

const isLongEnough = ({ steps }: Sequence): boolean => steps.length >= MIN_LENGTH;
const distinct = (steps: readonly Mention[]): Mention[] => firstOfEach(steps, ({ to }) => to);
export const isOrder = ({ meaning }: Mention): boolean => ["run", "phase", "helper", "call", "next"].includes(meaning);

export const listedAt = (to: string, text: Text, sentence: Mention["sentence"]): Mention => ({
  to,
  meaning: "listed",
  form: "typed",
  isWord: false,
  isLate: false,
  condition: null,
  max: null,
  text,
  sentence,
});

/** `isGuide` is for a README, where an example of use is the workflow itself. */
export function sequencesIn(text: Text, finder: MentionFinder, isGuide: boolean): Sequence[] {
  const found = [
    ...chainsIn(text, finder, isGuide),
    ...drawingsIn(text, finder, isGuide),
    ...phasesIn(text, finder, isGuide),
  ].filter(isLongEnough);
  const all = firstOfEach(found, ({ steps }) => steps.map(({ to }) => to).join("\n"));
  if (all.length <= MAX_PER_TEXT) return all;
  // A README gives its main path before its variants.
  return isGuide
    ? all.toSorted((a, b) => (a.steps[0]?.sentence.line ?? 0) - (b.steps[0]?.sentence.line ?? 0)).slice(0, 1)
    : [];
}

function chainsIn(text: Text, finder: MentionFinder, isGuide: boolean): Sequence[] {
  return text.sentences.flatMap((sentence) => {
    const links = ARROW.test(sentence.text) ? sentence.text.split(ARROW) : [];
    if (links.length < MIN_LENGTH) return [];
    if (!isGuide && [sentence.lead, sentence.heading].some((above) => text.cues.has("example", above))) return [];
    // "Bugs → /debug; ideas → /plan" is a list of choices, in which a label stands between a name and the next arrow.
    if (links.slice(1, -1).some((link) => /[;,] /.test(link.replace(/\([^()]*\)/g, "")))) return [];
    const named = links.map((link, index) => finder.doorIn(link, text, index === 0));
    // A command that shows a chain through one that does not exist is showing a sample.
    if (!isGuide && links.some((link, index) => named[index] === undefined && /^[ `]*\/\w+[:.-]/.test(link))) return [];
    const names = named.filter((name) => name !== undefined);
    if (names.length * 2 <= links.length) return [];
    return { steps: distinct(names.map((name) => listedAt(name, text, sentence))), isOutline: false };
  });
}

function drawingsIn(text: Text, finder: MentionFinder, isGuide: boolean): Sequence[] {
  return pathsDrawnIn(text, (label) => finder.doorIn(label, text, false))
    .filter(({ heading }) => isGuide || !text.cues.has("example", heading))
    .map(({ boxes }) => ({
      steps: distinct(boxes.map(({ door, ...line }) => listedAt(door, text, { ...line, section: 0 }))),
      isOutline: false,
    }));
}

function phasesIn(text: Text, finder: MentionFinder, isGuide: boolean): Sequence[] {
  const unfit = isGuide ? ["negated"] : ["negated", "example", "related", "aside"];
  const mentions = finder.mentionsIn(text).filter(({ meaning }) => !unfit.includes(meaning));
  if (mentions.length < MIN_LENGTH) return [];
  const byLine = groupBy(mentions, ({ sentence }) => sentence.line);
  const places = new Map(
    text.sentences.toReversed().map((sentence, index) => [sentence.line, text.sentences.length - 1 - index]),
  );
  const sentencesAt = groupBy(text.sentences, ({ line }) => line);
  const lines = text.whole.split("\n");
  return numberedListsIn(text).flatMap(({ items, isOfHeadings }) => {
    const place = places.get(items[0]?.line ?? 0) ?? 0;
    const { heading = "", lead = "" } = text.sentences[place] ?? {};
    const above = `${heading}\n${isOfHeadings ? (text.sentences[place - 1]?.heading ?? "") : lead}`;
    // A step's list of what may come next is a menu.
    if (!isGuide && text.cues.has("nextHeading", above)) return [];
    const byItem = items.map(({ line, end }) => {
      const named = Array.from({ length: end - line + 1 }, (_, offset) => byLine.get(line + offset) ?? []).flat();
      // Below a command's own heading, a name counts if it is run there, and is not just shown in a sample.
      const isRun = (one: Mention): boolean =>
        one.meaning === "call" ||
        ((!isOfHeadings || isOrder(one)) && !text.sentences[places.get(one.sentence.line) ?? 0]?.isCode);
      const [first, ...rest] = named.filter((one) => isGuide || one.sentence.line === line || isRun(one));
      if (!first || isBranch(first)) return [];
      return [first, ...rest.filter(({ meaning }) => meaning === "next" && !isOfHeadings)];
    });
    const phases = byItem.filter((phase) => phase.length > 0);
    const steps = distinct(phases.flat());
    // Numbers alone may only count the entries of a catalogue.
    const isInOrder = text.cues.has("sequence", above) || steps.every(isOrder);
    if (!isInOrder || phases.length < 2 || phases.length * 2 < items.length) return [];
    const numbered = items.map(({ line, end }, index) => ({
      sentences: Array.from({ length: end - line + 1 }, (_, offset) => sentencesAt.get(line + offset) ?? []).flat(),
      number: Number(/\d+/.exec(lines[line - 1] ?? "")?.[0]),
      door: byItem[index]?.[0]?.to,
    }));
    return { steps, isOutline: true, opensWithoutDoor: byItem[0]?.length === 0, returns: returnsAmong(numbered, text) };
  });
}

/** A phase that opens with a condition is off the main path. */
function isBranch({ text, sentence }: Mention): boolean {
  const [cue] = text.cues.all("condition", sentence.text.toLowerCase());
  return cue?.index === 0;
}

/** The number that a door has in its name, or that it gives itself in its description or title, as in "Step 2". */
function numberOf({ name, description }: FoundDoor, text: Text): { series: string; number: number } | undefined {
  const named = NUMBERED_NAME.exec(name);
  if (named) return { series: `${name.slice(0, named.index)}\n${named[1] ?? ""}`, number: Number(named[2]) };
  const [first] = text.sentences;
  // A heading that opens the text's own numbered phases is no title.
  const isTitle =
    first?.isHeading &&
    OWN_NUMBER.test(first.text) &&
    !numberedListsIn(text).some(({ items }) => items[0]?.line === first.line);
  const said = OWN_NUMBER.exec(description) ?? (isTitle ? OWN_NUMBER.exec(first.text) : null);
  const word = said?.[1]?.toLowerCase() ?? "";
  const series = `${name.slice(0, name.lastIndexOf(":") + 1)} ${word}`;
  return said && text.cues.has("sequence", word) ? { series, number: Number(said[2]) } : undefined;
}

/** Commands of one folder, such as `1-plan` and `2-build`, with no number used twice. */
export function numberedNames(doors: readonly FoundDoor[]): Sequence[] {
  const numbered = doors.flatMap((door) => {
    const {
      name,
      definition,
      texts: [text],
    } = door;
    const found = text && numberOf(door, text);
    if (!text || !found) return [];
    const step = listedAt(name, text, { text: name, line: 1, section: 0 });
    return { family: `${definition.folder}\n${found.series}`, number: found.number, step };
  });
  return [...groupBy(numbered, ({ family }) => family).values()]
    .filter((family) => new Set(family.map(({ number }) => number)).size === family.length)
    .map((family) => ({
      steps: family.toSorted((a, b) => a.number - b.number).map(({ step }) => step),
      isOutline: false,
    }))
    .filter(isLongEnough);
}
