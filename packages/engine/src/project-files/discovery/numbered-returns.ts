// Finds the returns that a list of phases gives by number, as in "if it fails, go back to step 2".
import { matchesOf, THIS } from "./cues/cues.ts";
import { conditionOf, maximumIn } from "./limits.ts";
import type { Sentence } from "./markdown.ts";
import type { Way } from "./mentions.ts";
import type { Text } from "./text.ts";

const BY_NUMBER = /(?<!\p{L})(\p{L}{2,12}) (\d{1,2})(?: ?[-–] ?(\d{1,2}))?(?!\d|\.\d)/gu;

/** One item of a numbered list, with the door that it runs, if any. */
export interface Phase {
  readonly sentences: readonly Sentence[];
  readonly number: number;
  readonly door: string | undefined;
}

export function returnsAmong(phases: readonly Phase[], text: Text): Way[] {
  const { cues } = text;
  const doors = new Map(phases.map(({ number, door }) => [number, door]));
  let latest: string | undefined;
  return phases.flatMap(({ sentences, number, door }) => {
    latest = door ?? latest;
    return sentences.flatMap((sentence) =>
      matchesOf(BY_NUMBER, sentence.text).flatMap(({ 0: whole, 1: word = "", 2: first, 3: last, index }): Way[] => {
        const from = last === undefined ? latest : doors.get(Number(last));
        const to = doors.get(Number(first));
        if (from === undefined || to === undefined || from === to || Number(first) >= number) return [];
        const end = index + whole.length;
        const marked = (sentence.text.slice(0, index) + THIS + sentence.text.slice(end)).toLowerCase();
        if (!cues.has("sequence", word.toLowerCase()) || !cues.has("back", marked) || cues.forbids(marked)) return [];
        const condition = conditionOf(sentence, index, end, cues);
        const max = maximumIn(marked, cues, true) ?? null;
        // Phases that are repeated for no stated fault are run for the next piece of work, which is no rework.
        const meaning = condition === null && max === null ? "lap" : "back";
        const mention = { to, meaning, form: "name", isWord: false, isLate: true, condition, max } as const;
        return [{ from, to, mention: { ...mention, text, sentence } }];
      }),
    );
  });
}
