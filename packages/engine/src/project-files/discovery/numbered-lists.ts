// Finds the lists, headings and rows whose numbers count up by one.
import { getOrCreate } from "../../base/collections.ts";
import type { Text } from "./text.ts";

const MIN_ITEMS = 3;
/** The end of a long phase is this many lines. */
const LAST_LINES = 30;
/** The groups are what sets the level of the item, and its number, which may follow a word such as "Phase". */
const NUMBERED = /^(#{1,6} |\| ?|[ \t]{0,8})\*{0,2}(?:\p{L}{2,12} )?(\d{1,2})\*{0,2}(?:[.):](?!\d)| ?[|—–-] |$)/u;

interface Item {
  readonly line: number;
  /** The item's last line. */
  end: number;
}

interface NumberedList {
  readonly items: Item[];
  readonly isOfHeadings: boolean;
  last: number;
}

const listsByText = new WeakMap<Text, readonly NumberedList[]>();

export const numberedListsIn = (text: Text): readonly NumberedList[] =>
  getOrCreate(listsByText, text, () => findLists(text));

/** Whether a line is at the end of the last of a text's numbered phases, whatever notes and examples come after that. */
export function endsLastPhase(text: Text, line: number): boolean {
  const phases = numberedListsIn(text).filter(({ isOfHeadings }) => isOfHeadings);
  const last = phases.length === 1 ? phases[0]?.items.at(-1) : undefined;
  return last !== undefined && Math.max(last.line, last.end - LAST_LINES) <= line && line <= last.end;
}

/** An item ends at the next of its level, or at a heading. */
function findLists({ whole }: Text): NumberedList[] {
  const lists: NumberedList[] = [];
  const open = new Map<string, NumberedList>();
  let isFenced = false;
  whole.split("\n").forEach((line, index) => {
    const { 1: level, 2: written } = NUMBERED.exec(line) ?? [];
    if (/^ *```/.test(line)) isFenced = !isFenced;
    const depth = /^(#{1,6}) /.exec(line)?.[1]?.length;
    const isItem = level !== undefined;
    for (const [key, { isOfHeadings }] of open) {
      const isOver = isOfHeadings
        ? !isFenced && depth !== undefined && depth < key.length
        : /^[^\s`]/.test(line) || (isItem && level.length < key.length);
      if (isOver && key !== level) open.delete(key);
    }
    if (isItem) {
      const known = open.get(level);
      const list =
        known?.last === Number(written) - 1 ? known : { items: [], isOfHeadings: depth !== undefined, last: 0 };
      if (list !== known) lists.push(list);
      list.last = Number(written);
      list.items.push({ line: index + 1, end: index + 1 });
      open.set(level, list);
    }
    for (const { items } of open.values()) for (const item of items.slice(-1)) item.end = index + 1;
  });
  return lists.filter(({ items }) => items.length >= MIN_ITEMS);
}
