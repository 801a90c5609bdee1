// Finds the paths that a text draws: a column of commands with arrows between them, or a Mermaid flowchart.
import { addTo } from "../../base/collections.ts";
import { matchesOf } from "./cues/cues.ts";
import type { Text } from "./text.ts";

/** A longer line is no part of a drawing. */
const MAX_LINE = 300;
const MAY_DRAW = /[↓▼⬇]|[\n ]v *\n|```mermaid/;
const ONE_ARROW_DOWN = /^[\s│|]*(?:[↓▼⬇]|v\s*$)[^↓▼⬇]*$/u;
const TYPED = /(?<![\w/.<])\/\p{L}/gu;
const NODE = /(\w{1,40})[[({]{1,2}([^[\](){}]{1,120})[\])}]{1,2}/g;
const ARROW_LABEL = /\|[^|]{0,80}\||-- [^>-]{1,80}(?=-->)/g;

interface Box {
  readonly door: string;
  readonly text: string;
  readonly line: number;
}

interface DrawnPath {
  /** The heading above the drawing, in lower case. */
  readonly heading: string;
  readonly boxes: readonly Box[];
}

type Line = Omit<Box, "door">;
type DoorIn = (label: string) => string | undefined;

export function pathsDrawnIn({ whole }: Text, doorIn: DoorIn): DrawnPath[] {
  if (!whole.includes("```") || !MAY_DRAW.test(whole)) return [];
  const paths: DrawnPath[] = [];
  let heading = "";
  let fence: { isMermaid: boolean; lines: Line[] } | undefined;
  whole.split("\n").forEach((text, index) => {
    if (!text.trimStart().startsWith("```")) {
      if (fence && text.length <= MAX_LINE) fence.lines.push({ text, line: index + 1 });
      else if (text.startsWith("#")) heading = text.replace(/^#+ */, "").slice(0, MAX_LINE).toLowerCase();
      return;
    }
    if (fence) paths.push({ heading, boxes: (fence.isMermaid ? flowchartOf : columnOf)(fence.lines, doorIn) });
    fence = fence ? undefined : { isMermaid: text.includes("mermaid"), lines: [] };
  });
  return paths;
}

/** Each box lies between two arrows, and stands for its first command. A drawing that forks gives no path. */
function columnOf(lines: readonly Line[], doorIn: DoorIn): Box[] {
  const boxes: Box[] = [];
  let isOpen = true;
  for (const { text, line } of lines) {
    if (ONE_ARROW_DOWN.test(text)) isOpen = true;
    else if (/[↓▼⬇]/.test(text)) return [];
    else if (isOpen) {
      const typed = matchesOf(TYPED, text);
      const door = typed.length === 1 ? doorIn(text.slice(typed[0]?.index)) : undefined;
      if (door !== undefined) boxes.push({ door, text: text.trim(), line });
      isOpen = door === undefined;
    }
  }
  return boxes;
}

/** The path from the first node, along each node's first arrow to a new one, until two commands are on offer. */
function flowchartOf(lines: readonly Line[], doorIn: DoorIn): Box[] {
  const labels = new Map<string, string>();
  const arrows = new Map<string, (Line & { to: string })[]>();
  for (const { text, line } of lines) {
    for (const { 1: id = "", 2: label = "" } of matchesOf(NODE, text)) labels.set(id, label.replace(/"|<br\b.*/g, ""));
    const ids = text
      .replace(NODE, "$1")
      .replace(ARROW_LABEL, "")
      .split(/-->|==>/)
      .map((id) => id.trim().replace(/;$/, ""));
    ids.slice(1).forEach((to, index) => addTo(arrows, ids[index] ?? "", { to, text: text.trim(), line }));
  }
  const doorOf = (id: string): string | undefined => doorIn(labels.get(id) ?? id);
  const [[start, [opening] = []] = []] = arrows;
  const boxes: Box[] = [];
  const seen = new Set<string>();
  for (let at = opening && start !== undefined ? { ...opening, to: start } : undefined; at; ) {
    const { to: id, text, line } = at;
    seen.add(id);
    const door = doorOf(id);
    if (door !== undefined) boxes.push({ door, text, line });
    const onward = (arrows.get(id) ?? []).filter(({ to }) => !seen.has(to));
    at = onward.filter(({ to }) => doorOf(to) !== undefined).length > 1 ? undefined : onward[0];
  }
  return boxes;
}
